//! A month of faults, outages, restarts and replicas, against lists that are written out in full.

use sim::{
    Maintenance,
    demo::{TEAM_EVALS, TEAM_RANKING},
};

use super::{DAY, NAMED, PAUSE, POOL, Watched, one_pool, watching, with_channels};
use crate::harness::NOW;

/// Round 0 is on 6 November at 08:00, and there are four a day.
async fn live_through_the_month() -> (Watched, Vec<String>) {
    let builder = one_pool().world(|world| {
        world.reservations[0].ends = Some(NOW + DAY * 35);
        world.reservations[0].blocks[1].sub_blocks[1].degraded_hosts = 1;
    });
    let mut berth = Watched {
        app: with_channels(watching(builder), &[]).start().await,
    };
    let other = Watched {
        app: berth.app.replica().await,
    };
    let window = NOW + PAUSE * 60;
    let mut told = Vec::new();
    for round in 0..=120 {
        let maintain = |state| {
            berth
                .app
                .reservation(POOL, |pool| pool.blocks[0].maintenance = state)
        };
        match round {
            2 => berth.degrade(2, 2, 0),
            8 => {
                berth.degrade(1, 1, 2);
                berth.degrade(1, 2, 1);
            }
            10 | 88 => berth.degrade(1, 1, 0),
            13 => berth.app.fail_reads("/compute/"),
            14 => berth.degrade(1, 2, 0),
            17 => berth.app.sim.clear_faults(),
            24..=33 => berth.degrade(2, 1, (round + 1) % 2),
            40 => maintain(Some(Maintenance::pending(window))),
            60 => maintain(Some(Maintenance::ongoing(window))),
            62 => maintain(None),
            70 => berth.app.reservation(POOL, |pool| {
                pool.consumers.remove(&TEAM_EVALS);
                pool.consumers.insert(TEAM_RANKING);
            }),
            82 => berth.degrade(1, 1, 1),
            95 => berth.degrade(1, 2, 3),
            _ => {}
        }
        if [9, 16, 27, 34, 57].contains(&round) {
            berth = Watched {
                app: berth.app.replica().await,
            };
        }
        match round {
            80..=84 => {}
            89..=100 => drop(tokio::join!(berth.read(), other.read())),
            101.. if round % 2 == 0 => other.read().await,
            _ => berth.read().await,
        }
        told.extend(
            berth
                .messages()
                .await
                .into_iter()
                .map(|text| format!("{round}: {text}")),
        );
        berth.app.advance(PAUSE);
    }
    (berth, told)
}

#[tokio::test]
async fn a_month_gives_these_events_and_these_messages() {
    let (berth, told) = live_through_the_month().await;

    assert_eq!(
        berth.events().await,
        [
            "degraded cube 2.2 [] 11-06 08..11-06 20 before-watching",
            "degraded cube 1.2 [team-speech] 11-08 08..11-10 14",
            "degraded cube 1.1 [team-vision] 11-08 08..11-08 20",
            "unreadable ml-infra-dev [] 11-09 14..11-10 14",
            "unreadable gpu-platform [] 11-09 14..11-10 14",
            "ending pool [team-llm team-ranking team-speech team-vision] 11-11 08..",
            "degraded cube 2.1 [team-llm] 11-12 08..11-14 14",
            "maintenance pool [team-speech team-vision] 11-16 08..11-21 20",
            "sharing-changed pool [team-evals team-ranking] 11-23 20..11-23 20",
            "unreadable ml-infra-dev [] 11-26 02..11-27 14",
            "unreadable gpu-platform [] 11-26 02..11-27 14",
            "degraded cube 1.1 [team-vision] 11-27 14..11-28 08 unobserved",
            "degraded cube 1.2 [team-speech] 11-30 02..",
        ]
    );

    let on_pool =
        |round: u8, lines: &str, page: &str| format!("{round}: {NAMED}\n{lines}\n{POOL}/{page}");
    let healthy = |round, place: &str, after: &str| {
        on_pool(
            round,
            &format!("1 sub-block is healthy again: {place} (after {after})."),
            "events",
        )
    };
    let maintenance = "Maintenance of 3 sub-blocks from 21 Nov 2026, 08:00 UTC";
    let teams = "Projects affected: team-speech, team-vision.";
    assert_eq!(
        told,
        [
            "0: Berth is now watching 1 reservation in 2 owner projects.\nAlready degraded: pool (1 sub-block).\n/events".to_owned(),
            healthy(4, "block 0002, sub-block 0002", "12 h"),
            on_pool(
                8,
                &format!(
                    "2 sub-blocks are degraded: block 0001, sub-block 0001 (2 degraded hosts); block 0001, sub-block 0002 (1 degraded host).\n\
                     {teams}\nNearest spare: block 0001, sub-block 0003."
                ),
                "topology"
            ),
            healthy(12, "block 0001, sub-block 0001", "12 h"),
            "15: The watcher could not read gpu-platform: Google answered with an error. Unobserved since 9 Nov 2026, 14:00 UTC.\n\
             The watcher could not read ml-infra-dev: Google answered with an error. Unobserved since 9 Nov 2026, 14:00 UTC.\n/events"
                .to_owned(),
            "17: The watcher can read gpu-platform again (after 24 h).\nThe watcher can read ml-infra-dev again (after 24 h).\n/events".to_owned(),
            healthy(19, "block 0001, sub-block 0002", "2 days"),
            on_pool(20, "Due to end on 11 Dec 2026 (in 30 days).", "events"),
            on_pool(
                24,
                "1 sub-block is degraded: block 0002, sub-block 0001 (1 degraded host).\n\
                 Projects affected: team-llm.\nNearest spare: block 0002, sub-block 0002.",
                "topology"
            ),
            healthy(35, "block 0002, sub-block 0001", "2 days"),
            on_pool(40, &format!("{maintenance} starts in 5 days. {teams}"), "events"),
            on_pool(56, &format!("{maintenance} starts in 24 hours. {teams}"), "events"),
            on_pool(62, &format!("{maintenance} is over."), "events"),
            on_pool(70, "Changed outside Berth: team-ranking gained access and team-evals lost access.", "events"),
            on_pool(
                85,
                "1 sub-block is degraded: block 0001, sub-block 0001 (1 degraded host).\n\
                 Projects affected: team-vision.\nNearest spare: block 0001, sub-block 0003.",
                "topology"
            ),
            "85: The watcher was not running for 36 h, from 26 Nov 2026, 02:00 UTC.\n/events".to_owned(),
            healthy(90, "block 0001, sub-block 0001", "18 h"),
            on_pool(
                95,
                "1 sub-block is degraded: block 0001, sub-block 0002 (3 degraded hosts).\n\
                 Projects affected: team-speech.\nNearest spare: block 0001, sub-block 0003.",
                "topology"
            ),
            on_pool(112, "Due to end on 11 Dec 2026 (in 7 days).", "events"),
        ]
    );
    assert!(berth.app.writes().is_empty());
}
