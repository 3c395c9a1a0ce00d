//! Berth's pages.
//!
//! Only [`islands`] reaches the browser. Everything else is rendered on the server, where each
//! page awaits one server function and draws the struct that comes back.

#![recursion_limit = "256"]

pub mod islands;

// Unlike `cfg_select!`, this macro lets rustfmt find the modules inside.
cfg_if::cfg_if! {
    if #[cfg(feature = "ssr")] {
        mod access;
        mod catalog;
        mod changes;
        mod chooser;
        mod fit;
        mod fleet;
        mod history;
        mod launch;
        mod overview;
        mod context;
        mod requests;
        mod routes;
        mod search;
        mod sharing;
        mod signed_out;
        mod snapshots;
        mod topology;
        mod ui;

        pub use context::{RequestId, Site};
        pub use routes::App;
        pub use ui::ProblemPage;
    }
}
