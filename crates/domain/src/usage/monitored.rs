//! Cloud Monitoring's history, which stands in for the time that the watcher did not observe.

use std::collections::BTreeMap;

use super::{Idle, Interval, Part, Span, Totals, sample::MOST_UNITS};
use crate::reservation::Reservation;

/// One reservation's values of one metric, by the second at which each ends.
pub type Series = BTreeMap<i64, f64>;

/// The most points of one metric that a view asks for. Each takes about 100 bytes to send.
const MOST_POINTS: i64 = 200_000;

/// What to ask Monitoring for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The time that each point is the mean of.
    pub span: Span,
    pub window: Interval,
}

impl Plan {
    /// The shortest of `spans` in which the `gaps` of all reservations are few enough points.
    pub fn span_for(gaps: impl IntoIterator<Item = Interval>, spans: &[Span]) -> Option<Span> {
        let seconds: i64 = gaps.into_iter().map(Interval::seconds).sum();
        spans
            .iter()
            .copied()
            .find(|span| seconds / span.next(0) <= MOST_POINTS)
    }

    /// Covers `gaps` in whole spans. One that has not ended by `now` has no mean yet.
    pub fn new(span: Span, gaps: impl IntoIterator<Item = Interval>, now: i64) -> Option<Self> {
        let hull = Self::hull(gaps)?;
        let window = Interval {
            start: span.floor(hull.start),
            end: span.next(hull.end - 1).min(span.floor(now)),
        };
        (window.seconds() > 0).then_some(Self { span, window })
    }

    /// From the first of `gaps` to the last.
    pub fn hull(gaps: impl IntoIterator<Item = Interval>) -> Option<Interval> {
        gaps.into_iter().reduce(|a, b| Interval {
            start: a.start.min(b.start),
            end: a.end.max(b.end),
        })
    }
}

/// What Monitoring says of one reservation.
pub struct Monitored<'a> {
    pub span: Span,
    pub reserved: &'a Series,
    pub used: &'a Series,
    /// Its latest `reserved` values, as they were sampled.
    pub latest: &'a Series,
}

impl Monitored<'_> {
    /// How many chips, GPUs or VMs one of Monitoring's units is. Google documents VMs and has been
    /// seen to report chips, so only a match with the reservation settles it.
    pub fn unit_size(&self, reservation: &Reservation) -> Option<u64> {
        let (reserved, latest) = (
            reservation.accelerators()?.reserved,
            *self.latest.values().next_back()?,
        );
        let mut sizes = [Some(1), reservation.hardware.accelerators_per_vm()]
            .into_iter()
            .flatten();
        sizes.find(|size| (latest * *size as f64 - reserved as f64).abs() < 0.5)
    }

    /// The totals within `gaps`, each with its start. Where either metric has no point, there is
    /// none: nobody knows whether Google leaves out a `used` of zero.
    pub fn totals(&self, gaps: &[Interval], unit_size: u64) -> Vec<(i64, Totals)> {
        let length = self.span.next(0);
        let mut found = Vec::new();
        for gap in gaps {
            for (&end, &reserved) in self.reserved.range(gap.start + 1..gap.end + length) {
                let Some(&used) = self.used.get(&end) else {
                    continue;
                };
                let time = Interval {
                    start: end - length,
                    end,
                }
                .within(*gap);
                let over_time = |mean: f64| {
                    ((mean * unit_size as f64).clamp(0.0, MOST_UNITS as f64)
                        * time.seconds() as f64)
                        .round() as i64
                };
                let (reserved, used) = (over_time(reserved), over_time(used.min(reserved)));
                let mut parts = vec![
                    (Part::Unattributed, used),
                    (Part::Idle(Idle::Unknown), reserved - used),
                ];
                parts.retain(|(_, seconds)| *seconds > 0);
                found.push((
                    time.start,
                    Totals {
                        observed: time.seconds(),
                        parts,
                    },
                ));
            }
        }
        found
    }
}
