//! The only code that runs in the browser. Each island adds convenience and owns no facts.
//!
//! Props are public, since they appear in the page's source, and are kept small.

mod copy_button;
mod dom;
mod late_count;
mod live_regions;
mod local_times;
mod map_keys;
mod project_suggestions;
mod search_shortcut;

pub use copy_button::CopyButton;
pub use late_count::{LateCount, count_badge};
pub use live_regions::LiveRegions;
pub use local_times::LocalTimes;
pub use map_keys::MapKeys;
pub use project_suggestions::ProjectSuggestions;
pub use search_shortcut::SearchShortcut;

/// The error of an island's server function. The browser needs to know only that it failed.
#[cfg(not(feature = "ssr"))]
type ServerError = leptos::prelude::ServerFnError;
#[cfg(feature = "ssr")]
type ServerError = crate::context::ServerError;
