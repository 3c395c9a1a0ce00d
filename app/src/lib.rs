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
        mod borrowed;
        mod calendar;
        mod catalog;
        mod changes;
        mod chooser;
        mod diagnose;
        mod events;
        mod fit;
        mod fleet;
        mod glossary;
        mod history;
        mod launch;
        mod loans;
        mod maintenance;
        mod overview;
        mod context;
        mod requests;
        mod export;
        mod page;
        mod search;
        mod sharing;
        mod signed_out;
        mod snapshots;
        mod topology;
        mod ui;
        mod usage;

        pub use context::{PathParameters, RequestId, Site};
        pub use page::{Export, Route, View};
        pub use ui::ProblemPage;

        /// Every page, with its exports.
        pub fn routes() -> impl Iterator<Item = Route> {
            let features = [
                access::routes(),
                borrowed::routes(),
                calendar::routes(),
                catalog::routes(),
                chooser::routes(),
                diagnose::routes(),
                events::routes(),
                fit::routes(),
                fleet::routes(),
                history::routes(),
                loans::routes(),
                maintenance::routes(),
                overview::routes(),
                requests::routes(),
                sharing::routes(),
                snapshots::routes(),
                topology::routes(),
                usage::routes(),
            ];
            let pages = [changes::route(), glossary::route(), launch::route(), search::route(), signed_out::route()];
            features.into_iter().flatten().chain(pages)
        }
    }
}
