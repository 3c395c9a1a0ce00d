//! The 90 days of events that the demo starts with.
//!
//! The real watcher makes one round. What it finds is given an earlier start, and made-up events
//! that have ended are added.

use std::collections::BTreeSet;

use domain::{
    acknowledgements::Silence,
    alerts,
    events::{DAY, Detail, Event, Onset},
    names::{ProjectRef, ResourceName},
    problem::Result,
    requests::day_of,
    reservation::Unit,
    reservation_key::ReservationKey,
    text,
};
use jiff::{SignedDuration, Timestamp};
use portal::{Options, Portal, store::Store};
use sim::demo::{TEAM_LLM, TEAM_SPEECH, TEAM_STEALTH, TEAM_VISION};

use crate::Config;

const DAYS: i32 = 90;
const TRAIN: &str = "ironwood-train";
const RACKS: &str = "a4x-pretrain";

/// A reservation, a block and a sub-block, the team there, hours ago, minutes, and degraded hosts.
type Fault = (&'static str, u8, u8, u64, i64, i64, u64);

const FAULTS: [Fault; 16] = [
    (TRAIN, 2, 5, TEAM_LLM, 9, 95, 1),
    (TRAIN, 1, 12, TEAM_LLM, 76, 40, 1),
    (TRAIN, 1, 7, TEAM_VISION, 149, 210, 1),
    (RACKS, 1, 2, TEAM_LLM, 205, 385, 1),
    (TRAIN, 2, 14, TEAM_SPEECH, 290, 55, 2),
    (TRAIN, 1, 7, TEAM_VISION, 441, 130, 2),
    (TRAIN, 2, 9, TEAM_LLM, 530, 25, 1),
    (TRAIN, 1, 3, TEAM_VISION, 655, 610, 3),
    (RACKS, 1, 4, TEAM_LLM, 830, 170, 1),
    (TRAIN, 1, 15, TEAM_LLM, 1_010, 75, 1),
    (TRAIN, 2, 2, TEAM_LLM, 1_190, 1_530, 4),
    (TRAIN, 1, 7, TEAM_VISION, 1_345, 60, 1),
    (RACKS, 1, 1, TEAM_LLM, 1_520, 245, 2),
    (TRAIN, 2, 11, TEAM_LLM, 1_705, 35, 1),
    (TRAIN, 1, 10, TEAM_LLM, 1_880, 150, 1),
    (TRAIN, 1, 1, TEAM_VISION, 2_075, 90, 2),
];

pub async fn enact(config: &Config, store: &Store) -> Result<()> {
    // It has no webhook, so nobody is told of what never happened.
    let options = Options {
        notifications: None,
        ..config.options.clone()
    };
    let portal = Portal::new(
        config.google.clone(),
        store.clone(),
        config.clock.clone(),
        config.owner_projects.clone(),
        options,
    );
    let now = portal.now();
    let rewrite = |found: Vec<Event>| {
        let ended = ended(&found, now);
        let mut events: Vec<_> = found
            .into_iter()
            .zip(0..)
            .map(|(event, index)| backdated(event, index, now))
            .chain(ended)
            .collect();
        alerts::take_news(&mut events, |_| Silence::None, now);
        events
    };
    portal::watcher::backdate(&portal, now - DAY * DAYS, rewrite).await
}

fn backdated(event: Event, index: i32, now: Timestamp) -> Event {
    let started_at = match event.detail {
        Detail::Fault { .. } if event.subject.ends_with("train-block-0001-subblock-0007") => {
            now - SignedDuration::from_mins(47)
        }
        Detail::Fault { .. } => now - SignedDuration::from_mins(1_711) * (index % 7 + 1),
        Detail::Maintenance {
            starts_at: Some(start),
            ..
        } => start - DAY * 28,
        Detail::Ending { ends_at } => ends_at - DAY * 30,
        Detail::Loan { last_day } => now - day_of(now).duration_since(last_day) - DAY * 3,
        Detail::Overrun { .. } => now - SignedDuration::from_mins(1_930),
        Detail::Idle { .. } => now - SignedDuration::from_hours(37) * (index % 5 + 3),
        _ => now - DAY * DAYS,
    };
    Event {
        started_at,
        onset: Onset::Seen,
        is_confirmed: true,
        ..event
    }
}

/// What has come and gone, on the reservations that have an event among those `found`.
fn ended(found: &[Event], now: Timestamp) -> Vec<Event> {
    let keys: BTreeSet<_> = found
        .iter()
        .filter_map(|event| event.key.as_ref())
        .collect();
    let key = |name: &str| -> Option<&ReservationKey> {
        keys.iter()
            .copied()
            .find(|key| key.reservation.name.as_str() == name)
    };
    let projects = |numbers: &[u64]| -> BTreeSet<ProjectRef> {
        numbers
            .iter()
            .filter_map(|number| number.to_string().parse().ok())
            .collect()
    };
    let ago = |hours: i64| now - SignedDuration::from_mins(hours * 60 + hours * 7 % 60);
    let lasting = |minutes: i64, event: Event| Event {
        ended_at: Some(event.started_at + SignedDuration::from_mins(minutes)),
        is_confirmed: true,
        ..event
    };

    let fault = |(name, block, sub_block, team, hours, minutes, hosts): Fault| {
        let block: ResourceName = format!("{name}-block-{block:04}").parse().ok()?;
        let sub_block = format!("{block}-subblock-{sub_block:04}").parse().ok()?;
        let detail = Detail::Fault {
            what: Some(text::count(hosts, "degraded host")),
            shows_everyone: true,
        };
        let event = Event::on(key(name)?, detail, ago(hours)).within(&block, Some(&sub_block));
        Some(lasting(
            minutes,
            Event {
                projects: projects(&[team]),
                ..event
            },
        ))
    };
    let mut events: Vec<_> = FAULTS.into_iter().filter_map(fault).collect();

    events.extend(key(TRAIN).map(|key| {
        let detail = Detail::Maintenance {
            starts_at: Some(ago(1_100)),
            sub_blocks: Some(24),
            has_begun: true,
            shows_everyone: true,
        };
        let event = Event {
            from_blocks: true,
            projects: projects(&[TEAM_LLM, TEAM_VISION]),
            ..Event::on(key, detail, ago(1_772))
        };
        lasting(678 * 60, event)
    }));
    events.extend(key("v5p-finetune").into_iter().flat_map(|key| {
        let gained = projects(&[TEAM_STEALTH]);
        let sharing = Detail::Sharing {
            after: ago(20) - SignedDuration::from_mins(5),
            gained: gained.clone(),
            lost: BTreeSet::new(),
            share_type: None,
            vertex_ai: None,
            by: [sim::demo::SERVICE_ACCOUNT.to_owned()].into(),
        };
        let idle = Event::on(
            key,
            Detail::Idle {
                amount: 224,
                unit: Unit::Chip,
            },
            ago(1_140),
        );
        [
            Event {
                projects: gained,
                ..Event::on(key, sharing, ago(20))
            },
            lasting(82 * 60, idle),
        ]
    }));
    let owners: BTreeSet<_> = keys.iter().map(|key| &key.reservation.project).collect();
    events.extend(
        owners
            .into_iter()
            .map(|owner| lasting(140, Event::in_project(owner, Detail::Stopped, ago(370)))),
    );
    events
}
