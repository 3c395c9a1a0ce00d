//! What needs attention on a reservation: the thresholds, the keys and the sentences.

use domain::{
    finding::Finding,
    fleet::{Breach, BreachedLoan, findings},
    projects::Project,
    reservation::{Health, Reservation},
    reservation_key::ReservationKey,
    sharing::ShareType,
};
use jiff::{SignedDuration, Timestamp, civil::date};

use crate::fit_search::{TPU7X, reservation};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A reservation of 1,024 chips.
fn using(in_use: Option<u64>) -> Reservation {
    let mut pool = reservation(TPU7X);
    pool.capacity.as_mut().unwrap().in_use = in_use;
    pool
}

#[test]
fn idle_is_below_a_quarter_and_never_unknown() {
    assert!(Finding::idle(&using(Some(255))).is_some());
    assert_eq!(Finding::idle(&using(Some(256))), None);
    assert_eq!(Finding::idle(&using(None)), None);
}

#[test]
fn an_end_is_found_from_30_days_before_it_and_after_it() {
    let ending = |left| {
        let pool = Reservation {
            ends_at: Some(NOW + left),
            ..using(None)
        };
        Finding::ending(&pool, NOW).map(|finding| finding.to_string())
    };
    assert_eq!(ending(30 * DAY + SignedDuration::from_secs(1)), None);
    assert_eq!(ending(30 * DAY).unwrap(), "Ends in 30 days, on 31 Jan 1970");
    assert_eq!(
        ending(-3 * DAY).unwrap(),
        "Was due to end 3 days ago, on 29 Dec 1969"
    );
}

#[test]
fn findings_come_most_urgent_first_and_keep_their_keys_as_numbers_change() {
    let mut pool = using(Some(64));
    (pool.health, pool.ends_at) = (Health::Degraded, Some(NOW + 9 * DAY));
    (pool.blocks.degraded, pool.blocks.total) = (Some(2), Some(4));
    pool.sharing.share_type = ShareType::Projects;
    pool.sharing.consumers.insert("222".parse().unwrap());
    let loans = ["222", "333"].map(|number| BreachedLoan {
        key: ReservationKey::of(&pool),
        project: Project::Unreadable(number.parse().unwrap()),
        breach: Breach::Overdue(date(1969, 12, 1)),
    });

    let found = findings(&pool, &Default::default(), &loans, NOW);
    let keys = |found: &[Finding]| found.iter().map(Finding::key).collect::<Vec<_>>();
    assert_eq!(keys(&found), ["degraded", "overdue/222", "ending", "idle"]);
    assert_eq!(
        found.iter().map(Finding::to_string).collect::<Vec<_>>(),
        [
            "Faults in 2 of 4 blocks",
            "Lent to project 222 until 1 Dec 1969",
            "Ends in 9 days, on 10 Jan 1970",
            "64 of 1,024 chips in use",
        ]
    );

    pool.blocks.degraded = Some(1);
    let later = findings(&pool, &Default::default(), &loans, NOW + DAY);
    assert_ne!(later, found);
    assert_eq!(keys(&later), keys(&found));
}
