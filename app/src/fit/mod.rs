//! Will it fit: in one reservation, or in any.

mod anywhere;
mod page;
mod places;
mod verdict;

pub use anywhere::AnywherePage;
pub use page::FitPage;
