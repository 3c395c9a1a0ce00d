//! The rules of signing in.

mod claims;
mod return_path;
mod unsent_form;

pub use claims::{Audience, Claims, ClaimsError, Expectation, Person};
pub use return_path::ReturnPath;
pub use unsent_form::refilled_form;

/// A sign-in ends once it has not been used for this long.
pub const IDLE_LIMIT: jiff::SignedDuration = jiff::SignedDuration::from_hours(12);
