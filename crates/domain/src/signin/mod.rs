//! The rules of signing in.

mod claims;
mod return_path;

pub use claims::{Audience, Claims, Expectation, Person, Refusal};
pub use return_path::ReturnPath;
