//! The two promises to whoever uses a release: its interface keeps working, and its data opens.
//!
//! The files in `pins/` and `e8217a5.sql` were written by that commit. Add to them; never take away.

mod database;
mod fixture;
mod interface;
mod pins;
