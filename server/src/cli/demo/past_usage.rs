//! The use and the rates that the demo starts with. Monitoring has the rest of the past.

use std::hash::{DefaultHasher, Hash, Hasher};

use domain::{
    names::ReservationRef,
    problem::Result,
    query::Query,
    usage::{Idle, Interval, NOTE, PRICE, Part, RateForm, Sample, Span},
};
use jiff::Timestamp;
use portal::Caller;

const DAY: i64 = 86_400;

/// For how long the watcher seems to have sampled.
const SAMPLED_DAYS: i64 = 45;

/// A reservation, its price, and whether the watcher seems to have sampled it.
const RESERVATIONS: [([&str; 3], &str, bool); 5] = [
    (
        ["ml-infra-prod", "us-central1-c", "ironwood-train"],
        "4.20",
        true,
    ),
    (
        ["ml-infra-prod", "us-east5-b", "trillium-serve"],
        "1.50",
        true,
    ),
    (["gpu-platform", "us-central1-b", "a4x-pretrain"], "6", true),
    (
        ["ml-infra-prod", "us-east5-a", "v5p-finetune"],
        "2.50",
        false,
    ),
    (
        ["gpu-platform", "europe-west4-b", "a4-inference"],
        "5",
        false,
    ),
];

pub async fn enact(owner: &Caller) -> Result<()> {
    let now = Timestamp::now().as_second();
    let past = Interval {
        start: Span::Day.floor(now) - SAMPLED_DAYS * DAY,
        end: now,
    };
    for ([project, zone, name], price, is_sampled) in RESERVATIONS {
        let reference = ReservationRef::parse(project, zone, name)?;
        let form = Query::from_iter([(PRICE.name, price), (NOTE.name, "Made up for the demo")]);
        owner.usage().save_rate(&reference, &RateForm(form)).await?;
        if is_sampled {
            let days = |today: &Sample| {
                past.split(|second| Span::Day.next(second))
                    .map(|day| (day, varied(today, day, now)))
                    .collect()
            };
            owner.usage().backdate(&reference, days).await?;
        }
    }
    Ok(())
}

/// As things are `today`, except that some projects ran less, and what they left was idle.
fn varied(today: &Sample, day: Interval, now: i64) -> Sample {
    let (number, mut freed) = (day.start / DAY, 0);
    let vary = |(part, amount): &(Part, u64)| {
        let mut hasher = DefaultHasher::new();
        (part, number / 4).hash(&mut hasher);
        // The epoch began on a Thursday.
        let percent =
            100 - hasher.finish() % 5 * 8 - if matches!(number % 7, 2 | 3) { 12 } else { 0 };
        let kept = if part.is_idle() || day.end == now {
            *amount
        } else {
            amount * percent / 400 * 4
        };
        freed += amount - kept;
        (part.clone(), kept)
    };
    let mut parts: Vec<_> = today.0.iter().map(vary).collect();
    parts.extend([
        (Part::Idle(Idle::Free), freed / 64 * 64),
        (Part::Idle(Idle::Stranded), freed % 64),
    ]);
    parts.retain(|(_, amount)| *amount > 0);
    Sample(parts)
}
