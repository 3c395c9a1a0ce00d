//! The rules of signing in.

mod bearer;
mod claims;
mod return_path;
mod unsent_form;

pub use bearer::{
    Bearer, BearerPolicy, GCLOUD_AUDIENCES, LONGEST_TOKEN_LIFE, TokenInfo, is_service_account,
};
pub use claims::{Audience, Claims, ClaimsError, Expectation, Person};
pub use return_path::ReturnPath;
pub use unsent_form::refilled_form;

/// A sign-in ends once it has not been used for this long.
pub const IDLE_LIMIT: jiff::SignedDuration = jiff::SignedDuration::from_hours(12);
