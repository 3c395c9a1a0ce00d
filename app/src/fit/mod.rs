//! Will it fit: in one reservation, or in any.

mod anywhere;
mod form;
mod page;
mod places;
mod verdict;

pub use anywhere::AnywherePage;
pub use form::{AskForm, SizeFields, TextField};
pub use page::FitPage;
pub use verdict::{LargestLink, verdict_glyph};
