//! Use and cost over time.
//!
//! Capacity is counted in whole unit-seconds (of chips, GPUs or VMs), so that sums are exact. The
//! watcher's [`Sample`]s and Monitoring's [`Series`] both become [`Totals`]. A [`Ledger`] gathers
//! those of one reservation, and a [`Report`] adds ledgers up.

mod chart;
mod ledger;
mod money;
mod monitored;
mod period;
mod rate;
mod report;
mod sample;
mod summary;
mod tally;
mod time;

pub use chart::{Band, Chart, Column, Trend, TrendDay};
pub use ledger::{Ledger, Line, Subject};
pub use money::{Cost, Currency, Price};
pub use monitored::{Monitored, Plan, Series};
pub use period::{Period, Preset, kept_since};
pub use rate::{CURRENCY, FIRST_DAY, NOTE, PRICE, Rate, RateForm, Rates};
pub use report::{Group, ProjectShare, Report, ReservationUse};
pub use sample::{Idle, Part, Sample, Source, Totals};
pub use summary::{hours_in_words, percent_in_words, rounded, summary};
pub use tally::{Figures, IdleShare};
pub use time::{Interval, Span, Step};
