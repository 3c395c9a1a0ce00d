//! Berth's pages.
//!
//! Only [`islands`] reaches the browser. Everything else is rendered on the server, where each
//! page awaits one server function and draws the struct that comes back.

#![recursion_limit = "256"]

pub mod islands;

cfg_select! {
    feature = "ssr" => {
        mod access;
        mod changes;
        mod chooser;
        mod fit;
        mod fleet;
        mod history;
        mod launch;
        mod overview;
        mod catalog;
        mod requests;
        mod snapshots;
        mod request;
        mod routes;
        mod search;
        mod sharing;
        mod signed_out;
        mod topology;
        mod ui;

        pub use request::{RequestId, Site};
        pub use routes::App;
        pub use ui::ProblemPage;
    }
    _ => {}
}
