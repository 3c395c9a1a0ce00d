//! Who is told what.

use axum::http::{Method, StatusCode};
use gcp::Webhook;
use serde_json::json;
use sim::{
    Commitment, Hardware, Maintenance, Reservation,
    demo::{self, TEAM_EVALS, TEAM_RANKING, TEAM_VISION},
};

use super::{DAY, NAMED, PAUSE, POOL, Watched, one_pool, watching};
use crate::harness::{Chat, NOW, TestApp};

#[tokio::test]
async fn a_team_hears_only_of_what_concerns_it_and_of_no_other_team() {
    // team-speech is given by number.
    let berth = Watched::start_with(
        one_pool(),
        &["team-vision", "726195483062", "team-llm", "team-evals"],
    )
    .await;
    berth.degrade(1, 1, 1);
    berth.degrade(1, 2, 2);
    berth.app.reservation(POOL, |pool| {
        pool.blocks[1].maintenance = Some(Maintenance::pending(NOW + DAY * 20));
        pool.consumers.remove(&TEAM_EVALS);
        pool.consumers.insert(TEAM_RANKING);
    });

    let mut told = berth.rounds(1).await;

    assert!(told.remove(0).contains("2 sub-blocks are degraded"));
    let fault = |channel: &str, team: &str, what: &str| {
        format!(
            "[project/{channel}] {NAMED}\n1 sub-block is degraded: block 0001, {what}.\nProjects affected: {team}.\n\
             Nearest spare: block 0001, sub-block 0003.\n/projects/{team}"
        )
    };
    assert_eq!(
        told,
        [
            format!(
                "[project/team-llm] {NAMED}\nMaintenance of 2 sub-blocks from 26 Nov 2026, 08:00 UTC starts in 20 days. \
                 Projects affected: team-llm.\n/projects/team-llm"
            ),
            format!(
                "[project/team-evals] {NAMED}\nChanged outside Berth: team-evals lost access.\n/projects/team-evals"
            ),
            fault(
                "team-vision",
                "team-vision",
                "sub-block 0001 (1 degraded host)"
            ),
            fault(
                "726195483062",
                "team-speech",
                "sub-block 0002 (2 degraded hosts)"
            ),
        ]
    );

    berth.degrade(1, 1, 0);
    let told = berth.rounds(3).await;
    assert!(
        told.len() == 2
            && told[1].starts_with("[project/team-vision]")
            && told[1].contains("healthy again"),
        "{told:?}"
    );
}

#[tokio::test]
async fn the_first_round_is_one_summary_however_much_is_wrong() {
    let app = super::with_channels(
        watching(TestApp::builder()),
        &["team-vision", "team-robotics"],
    )
    .start()
    .await;
    let berth = Watched { app };

    berth.read().await;

    assert_eq!(
        berth.messages().await,
        [
            "Berth is now watching 11 reservations in 4 owner projects.\n\
             Already degraded: a4x-pretrain (1 sub-block) and ironwood-train (2 sub-blocks).\n\
             Maintenance announced: ironwood-train.\nEnding within 30 days: v5p-finetune.\n/events",
            "[project/team-vision] Berth is now watching the capacity that team-vision uses.\n\
             Already degraded: ironwood-train (1 sub-block).\n/projects/team-vision",
        ]
    );
    assert_eq!(berth.rounds(1).await, [""; 0]);
}

#[tokio::test]
async fn an_end_is_told_at_30_7_and_1_days_and_when_it_is_put_off() {
    let berth = Watched::start().await;
    berth
        .app
        .reservation(POOL, |pool| pool.ends = Some(NOW + DAY * 9));

    let told = berth.rounds(35).await;
    berth
        .app
        .reservation(POOL, |pool| pool.ends = Some(NOW + DAY * 90));

    let lines: Vec<_> = [told, berth.rounds(2).await]
        .concat()
        .iter()
        .map(|text| text.lines().nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(
        lines,
        [
            "Due to end on 15 Nov 2026 (in 9 days).",
            "Due to end on 15 Nov 2026 (in 7 days).",
            "Due to end on 15 Nov 2026 (in 24 hours).",
            "The reservation no longer ends within 30 days.",
        ]
    );
}

#[tokio::test]
async fn a_commitment_s_end_is_told_and_only_a_reading_of_it_opens_or_closes_the_event() {
    let committed = one_pool().world(|world| {
        let mut pool = Reservation::new("ml-infra-dev", "us-central1-c", "pool", Hardware::A4);
        pool.commitment = Some("term".to_owned());
        let term = Commitment::new("ml-infra-dev", "us-central1", "term", NOW + DAY * 90);
        (world.reservations, world.commitments) = (vec![pool], vec![term]);
    });
    let berth = Watched::start_with(committed, &[]).await;
    let sim = &berth.app.sim;
    let end_in = |days| sim.edit(|world| world.commitments[0].ends = NOW + DAY * days);
    let told = |words: &str| [format!("{NAMED}\n{words}\n{POOL}/events")];

    for (days, words) in [
        (20, "Due to end on 26 Nov 2026 (in 20 days)."),
        (400, "The reservation no longer ends within 30 days."),
    ] {
        end_in(days);
        berth.app.fail_reads("/commitments");
        assert_eq!(berth.rounds(1).await, [""; 0]);
        sim.clear_faults();
        sim.clear_calls();
        assert_eq!(berth.rounds(1).await, told(words));
        assert_eq!(berth.app.calls_to("/commitments").len(), 1);
    }

    // Google may list the reservation for a while after the commitment has expired.
    end_in(2);
    assert_eq!(berth.rounds(3).await.len(), 1);
    assert_eq!(berth.rounds(2).await, [""; 0]);
    assert_eq!(berth.events().await[1], "ending pool [] 11-07 14..");
}

#[tokio::test]
async fn a_change_by_berth_is_no_event_and_one_beside_it_names_who_made_it() {
    let berth = Watched::start().await;
    berth
        .app
        .advance(PAUSE - jiff::SignedDuration::from_mins(10));
    let owner = berth.app.owner().await;
    owner
        .apply(&owner.review(POOL, "add=team-robotics&vertex=allow").await)
        .await;
    let address = format!(
        "{}/compute/v1{POOL}?paths=shareSettings.projectMap.{TEAM_EVALS}",
        berth.app.sim.origin()
    );
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .build()
        .unwrap();
    let removal = client
        .request(Method::PATCH, address)
        .bearer_auth("sim-berth-ci")
        .json(&json!({"name": "pool"}));
    assert!(removal.send().await.unwrap().status().is_success());
    berth
        .app
        .reservation(POOL, |pool| assert!(!pool.consumers.contains(&TEAM_EVALS)));
    berth.app.advance(jiff::SignedDuration::from_mins(10));

    berth.read().await;

    let words = format!(
        "Changed outside Berth by {}: team-evals lost access",
        demo::SERVICE_ACCOUNT
    );
    assert_eq!(
        berth.messages().await,
        [format!("{NAMED}\n{words}.\n{POOL}/events")]
    );
    let page = berth.app.viewer().await.get("/events").await;
    page.assert_says(&words)
        .assert_says("or as early as 6 Nov 2026, 08:00 UTC");
    assert!(
        page.link("Open the audit log")
            .starts_with("https://console.cloud.google.com/logs/query;query=")
    );

    let owner = berth.app.owner().await;
    owner
        .apply(&owner.review(POOL, "remove=team-robotics").await)
        .await;
    assert_eq!(berth.rounds(2).await, [""; 0]);
}

#[tokio::test]
async fn a_reply_without_the_list_of_projects_takes_nobody_s_access() {
    let berth = Watched::start().await;
    berth.app.reservation(POOL, |pool| {
        pool.overrides = json!({"shareSettings": {"projectMap": null}})
    });
    assert_eq!(berth.rounds(1).await, [""; 0]);

    berth.app.reservation(POOL, |pool| {
        pool.overrides = json!(null);
        pool.consumers.remove(&TEAM_VISION);
    });

    assert!(berth.rounds(1).await[0].contains("Changed outside Berth: team-vision lost access."));
}

/// Lends the pool to team-robotics until 11 November.
async fn lend(app: &TestApp) {
    let (owner, requester) = (app.owner().await, app.requester().await);
    let form = owner
        .get(&format!("{POOL}/listing"))
        .await
        .form("List in the catalog");
    let listing = owner.submit(&form).await.link("See it there");
    let form = requester.get(&listing).await.form("Send request");
    let form = form
        .fill("project", "team-robotics")
        .fill("reason", "Like team-llm.")
        .fill("until", "2026-11-11");
    let request = owner.get(&requester.submit(&form).await.address).await;
    let review = request.select("a[href*='/sharing/review']")[0]
        .attr("href")
        .unwrap()
        .to_owned();
    owner.apply(&owner.get(&review).await).await;
}

#[tokio::test]
async fn a_loan_is_told_three_days_before_its_last_day_and_when_it_is_overdue() {
    let berth = Watched::start_with(one_pool(), &["team-robotics"]).await;
    lend(&berth.app).await;

    assert_eq!(berth.rounds(6).await, [""; 0]);
    for (rounds, state) in [(1, "due"), (16, "overdue")] {
        let words = format!("{NAMED}\nLoan {state}. Lent to team-robotics until 11 Nov 2026.");
        assert_eq!(
            berth.rounds(rounds).await,
            [
                format!("{words}\n{POOL}/events"),
                format!("[project/team-robotics] {words}\n/projects/team-robotics")
            ]
        );
    }

    let owner = berth.app.owner().await;
    owner
        .apply(&owner.review(POOL, "remove=team-robotics").await)
        .await;
    assert!(berth.rounds(1).await[0].contains("The loan to team-robotics is no longer due."));
    assert_eq!(
        berth.events().await,
        ["loan-due pool [team-robotics] 11-08 02..11-12 08"]
    );
}

#[tokio::test]
async fn a_team_s_channel_gets_its_own_requests_and_changes_and_a_dead_one_holds_up_no_other() {
    let (owners, robotics, dead) = (
        Chat::start(Some(StatusCode::OK)).await,
        Chat::start(Some(StatusCode::OK)).await,
        Chat::start(Some(StatusCode::GONE)).await,
    );
    let channels = [("team-robotics", &robotics), ("team-evals", &dead)]
        .map(|(team, chat)| (team.parse().unwrap(), Webhook::new(&chat.url).unwrap()));
    let builder = owners.told_by(one_pool()).config(move |config| {
        config
            .options
            .notifications
            .as_mut()
            .unwrap()
            .project_webhooks = channels.clone().into()
    });
    let app = builder.start().await;

    lend(&app).await;
    let owner = app.owner().await;
    let form = owner
        .review(POOL, "remove=team-robotics,team-evals")
        .await
        .form("Apply");
    owner
        .submit_and_wait(&form.fill("reason", "team-llm needs it."))
        .await;

    let first_lines = |texts: Vec<String>| {
        Vec::from_iter(
            texts
                .iter()
                .map(|text| text.replace("\nhttps://berth.test/projects/team-robotics", "")),
        )
    };
    let wish = format!("team-robotics to use {NAMED} until 11 Nov 2026.");
    assert_eq!(
        first_lines(robotics.texts(3).await),
        [
            format!("requester@example.com asks for {wish}"),
            format!("owner@example.com granted the request for {wish}"),
            format!("team-robotics no longer has access to {NAMED}."),
        ]
    );
    assert!(dead.texts(1).await[0].starts_with("team-evals no longer has access"));
    assert_eq!(owners.texts(3).await.len(), 3);
}
