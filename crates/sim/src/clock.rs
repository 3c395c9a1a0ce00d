//! Date arithmetic that cannot overflow, and Google's two spellings of a timestamp.

use jiff::{SignedDuration, Timestamp, tz::Offset};

/// `time` moved by `by`, stopping at the ends of the representable range.
pub fn shifted(time: Timestamp, by: SignedDuration) -> Timestamp {
    // Only a span with calendar units can fail.
    time.saturating_add(by).unwrap_or(time)
}

pub const fn hours(count: i64) -> SignedDuration {
    SignedDuration::from_hours(count)
}

pub const fn days(count: i64) -> SignedDuration {
    hours(24 * count)
}

/// `2026-11-06T08:00:00Z`, the form of deadlines and windows.
pub fn utc(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// `2025-11-05T14:16:30.571-08:00`, the form of Compute's creation and operation times.
pub fn pacific(time: Timestamp) -> String {
    format!("{:.3}", time.display_with_offset(Offset::constant(-8)))
}
