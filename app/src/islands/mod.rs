//! The only code that runs in the browser. Each island adds convenience and owns no facts.
//!
//! Props are public, since they appear in the page's source, and are kept small.

mod copy_button;
mod project_suggestions;

pub use copy_button::CopyButton;
pub use project_suggestions::ProjectSuggestions;
