//! Berth's rules and types.
//!
//! Everything here is a pure function of its arguments: there is no I/O, and a rule that
//! needs the time is handed it.

pub mod access;
pub mod acknowledgements;
pub mod alerts;
pub mod borrowed;
pub mod calendar;
pub mod catalog;
pub mod changes;
pub mod chooser;
pub mod damaged;
pub mod diagnose;
pub mod events;
pub mod figures;
pub mod finding;
pub mod fit;
pub mod fleet;
pub mod forms;
pub mod history;
pub mod incident;
pub mod launch;
pub mod links;
pub mod loans;
pub mod names;
pub mod notifications;
pub mod observation;
pub mod paging;
pub mod pasted;
pub mod problem;
pub mod projects;
pub mod query;
pub mod requests;
pub mod reservation;
pub mod reservation_key;
pub mod search;
pub mod sharing;
pub mod shell;
pub mod signin;
pub mod snapshots;
pub mod spreadsheet;
pub mod terraform;
pub mod text;
pub mod topology;
pub mod usage;
pub mod watch;
pub mod waves;

mod keyword;

pub use keyword::Keyword;
