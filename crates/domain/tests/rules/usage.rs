//! The parts of use add up, however time is cut, and rates are read as people type them.

use domain::{
    names::ProjectRef,
    projects::Project,
    query::Query,
    reservation::{Capacity, Reservation, Unit},
    topology::{Tenant, Usage},
    usage::{
        Interval, Ledger, Monitored, Period, RateForm, Rates, Report, Sample, Series, Source, Span,
        Subject, hours_in_words, percent_in_words,
    },
};
use jiff::{Timestamp, ToSpan, civil::date};
use proptest::prelude::*;

use crate::{
    fit_search::{TPU7X, cubes, reservation, topology},
    seeded,
};

/// 2026-11-06T08:00:00Z.
const NOW: Timestamp = Timestamp::constant(1_793_952_000, 0);
const HOUR: i64 = 3_600;

fn project(number: u64) -> Project {
    Project::Unreadable(ProjectRef::Number(number.to_string().parse().unwrap()))
}

/// A sample of counts that need not agree with each other, as Google's need not, and what is reserved.
fn sample() -> impl Strategy<Value = (Sample, u64)> {
    (
        cubes(6),
        0..600_u64,
        0..700_u64,
        prop::collection::vec((1..4_u64, 0..40_u64), 0..4),
    )
        .prop_map(|(cubes, reserved, in_use, tenants)| {
            let capacity = Some(Capacity {
                unit: Unit::Chip,
                reserved,
                in_use: Some(in_use),
                assured: None,
            });
            let (pool, mut topology) = (
                Reservation {
                    capacity,
                    ..reservation(TPU7X)
                },
                topology(&cubes, &TPU7X),
            );
            let first = topology
                .blocks
                .iter_mut()
                .flat_map(|block| &mut block.sub_blocks)
                .next()
                .unwrap();
            first.tenants.seen = tenants
                .into_iter()
                .map(|(number, vms)| Tenant {
                    project: project(number),
                    vms,
                    hosts: vms,
                })
                .collect();
            let usage = Usage::from_blocks(&pool, &topology, project(9), Vec::new());
            let sample = Sample::of(&pool, &topology, &usage).unwrap();
            let used: u64 = sample
                .0
                .iter()
                .filter(|(part, _)| !part.is_idle())
                .map(|(_, amount)| amount)
                .sum();
            assert_eq!(used, in_use.min(reserved));
            (sample, reserved)
        })
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-6
}

proptest! {
    #![proptest_config(seeded::config())]

    /// Each hour is observed by the watcher for a while, and Monitoring may have the rest.
    #[test]
    fn the_parts_add_up_to_what_was_reserved(hours in prop::collection::vec((sample(), 0..=HOUR, prop::option::of((0..500_u16, 0..600_u16))), 1..12), days in 0..700_i32) {
        let from = date(2026, 11, 5) - days.days();
        let period = Period::from_query(&Query::default().with("from", from).with("to", "2026-11-05"), NOW).unwrap();
        let step = period.step(1);
        let mut ledger = Ledger::new(Subject::of(&reservation(TPU7X)), Rates::default(), &period, step, true);
        let (mut reserved, mut used, mut covered, mut expected, mut observed) = (Series::new(), Series::new(), Vec::new(), 0, 0);
        for (index, ((sample, size), watched, monitored)) in hours.iter().enumerate() {
            let start = period.elapsed.end - 12 * HOUR + index as i64 * HOUR;
            prop_assert_eq!(sample.0.iter().map(|(_, amount)| amount).sum::<u64>(), *size);
            ledger.add(Source::Watcher, start, &sample.lasting(*watched));
            covered.push(Interval { start, end: start + watched });
            (expected, observed) = (expected + *size as i64 * watched, observed + watched);
            if let Some((size, in_use)) = monitored {
                reserved.insert(start + HOUR, f64::from(*size));
                used.insert(start + HOUR, f64::from(*in_use));
                (expected, observed) = (expected + i64::from(*size) * (HOUR - watched), observed + HOUR - watched);
            }
        }
        let monitored = Monitored { span: Span::Hour, reserved: &reserved, used: &used, latest: &reserved };
        for (start, totals) in monitored.totals(&period.elapsed.without(&covered), 1) {
            ledger.add(Source::Monitoring, start, &totals);
        }

        let mut report = Report::new(&period, step);
        report.add(ledger);
        let (groups, rows) = report.finish(|each| Project::Unreadable(each.clone()));
        let (figures, expected) = (&rows[0].figures, expected as f64 / HOUR as f64);
        let parts = groups[0].projects.iter().map(|each| each.hours).chain(figures.idle.iter().map(|each| each.hours));
        prop_assert!(is_close(parts.sum(), expected));
        prop_assert!(is_close(figures.reserved_hours, expected) && is_close(figures.used_hours + figures.idle_hours, expected));
        prop_assert!(is_close(figures.observed_percent, observed as f64 * 100.0 / period.elapsed.seconds() as f64));
    }

    #[test]
    fn stored_totals_cover_a_time_once_and_never_reach_across_a_new_rate(start in 0..20_000_i64, length in 0..20_000_i64, cut in 0..1_600_i64) {
        let [start, end] = [start, start + length].map(|hour| NOW.as_second() + hour * HOUR);
        let cut = Span::Day.floor(NOW.as_second()) + cut * 24 * HOUR;

        let mut next = start;
        for (span, run) in Span::Month.cover(Interval { start, end }, &[cut]) {
            for total in run.split(|second| span.next(second)) {
                prop_assert_eq!((total.start, total.start, total.end), (next, span.floor(next), span.next(next)));
                prop_assert!(cut <= total.start || total.end <= cut);
                next = total.end;
            }
        }
        prop_assert_eq!(next, end);
    }

    #[test]
    fn no_text_in_a_rate_panics(rate in seeded::awkward_text(), currency in seeded::awkward_text()) {
        prop_assert!(!read(&rate, &currency).unwrap_or_else(|why| why).is_empty());
    }
}

fn read(rate: &str, currency: &str) -> Result<String, String> {
    let form = RateForm(Query::from_iter([("rate", rate), ("currency", currency)]));
    let read = form.read(&Rates::default(), date(2026, 11, 6), "owner@example.com");
    read.map(|rate| rate.price.to_string())
        .map_err(|mistakes| mistakes[0].message.clone())
}

#[test]
fn a_rate_is_read_as_people_type_it() {
    for (price, typed) in [
        (
            "$1.89",
            &[
                "1.89",
                "1,89",
                "$1.89",
                " $ 1.89\u{a0}",
                "1.890",
                "USD 1.89",
                "1.89usd",
                "US$1.89",
                "$1.89 USD",
                "“1.89”",
                "$1.89/hr",
                "1.89 per chip-hour",
                "$1.89 / chip / hour",
            ][..],
        ),
        ("€1.89", &["€1,89", "1,89 €", "eur 1.89"]),
        (
            "$1,234.50",
            &["1,234.50", "1.234,5", "1 234,50", "1'234.50"],
        ),
        ("$1,234,567.00", &["1,234,567", "1.234.567"]),
        ("$0.89", &["0,890", ".89", ",89"]),
        ("$0.000001", &["0.000001"]),
        ("$0.00", &["0"]),
    ] {
        for typed in typed {
            assert_eq!(read(typed, "").as_deref(), Ok(price), "{typed}");
        }
    }
    assert_eq!(read("$2", "cad").as_deref(), Ok("CAD 2.00"));
}

#[test]
fn a_rate_that_could_be_misread_is_refused_with_the_cause() {
    for (typed, currency, why) in [
        ("1,890", "", "Does 1,890 mean 1.89 or 1890?"),
        ("$12,345", "", "Does 12,345 mean"),
        ("", "", "Enter a price"),
        ("-1.89", "", "zero or more"),
        ("1.89/month", "", "for one hour"),
        ("1.2.3", "", "not a price"),
        ("1,23.4", "", "not a price"),
        ("1e3", "", "not a price"),
        ("1.89 2.10", "", "not a price"),
        ("2 3", "", "not a price"),
        ("free", "", "not a price"),
        ("2k", "", "not a currency"),
        ("0.0000001", "", "6 after it"),
        ("99999999999999999999", "", "7 digits"),
        ("€1.89", "USD", "two currencies"),
        ("1.89", "dollars", "not a currency"),
    ] {
        assert!(
            read(typed, currency)
                .as_ref()
                .is_err_and(|message| message.contains(why)),
            "{typed}: {:?}",
            read(typed, currency)
        );
    }
}

#[test]
fn only_nothing_is_shown_as_zero_in_hours_and_in_percent() {
    for (amount, hours, percent) in [
        (0.0, "0 chip-hours", "0%"),
        (0.01, "<1 chip-hour", "<1%"),
        (0.5, "1 chip-hour", "1%"),
        (99.9, "100 chip-hours", "99%"),
        (100.0, "100 chip-hours", "100%"),
    ] {
        assert_eq!(hours_in_words(amount, Unit::Chip), hours);
        assert_eq!(percent_in_words(amount), percent);
    }
}
