//! History and quota from Cloud Monitoring, read with the person's own token.

use sim::{Effect, Fault, Hardware, Quota, Reservation, Stretch, demo, permission};

use super::{POOL, POOL_ID, USAGE, between, hours, stretch, with_history};
use crate::harness::{DEV, Launch, TestApp};

const OCTOBER: [f64; 4] = [744.0 * 256.0, 744.0 * 64.0, 744.0 * 192.0, 100.0];

fn steady() -> [Stretch; 1] {
    [stretch("09-01T00", "12-01T00", 256, Some(64))]
}

async fn october(app: &TestApp) -> [f64; 4] {
    hours(&between(&app.owner().await, "10-01", "10-31").await)
}

#[tokio::test]
async fn history_is_there_on_the_first_day_in_chips_or_vms_and_over_many_pages() {
    for (counts_vms, page_size) in [(false, 500), (true, 500), (false, 1)] {
        let app = with_history(steady()).start().await;
        app.sim.configure(|settings| {
            (settings.monitoring_counts_vms, settings.page_size) = (counts_vms, page_size)
        });

        assert_eq!(october(&app).await, OCTOBER);

        let calls = app.calls_to("/timeSeries");
        assert_eq!(calls.len(), if page_size == 1 { 8 + 8 + 1 } else { 3 });
        assert!(
            calls
                .iter()
                .all(|call| call.account.as_deref() == Some(demo::OWNER))
        );
    }
}

#[tokio::test]
async fn one_query_serves_a_project_and_hardware_adds_up_only_as_money() {
    let gpus = Reservation::new("ml-infra-dev", "us-central1-b", "gpus", Hardware::A4).with_size(4);
    let builder = with_history(steady()).world(|world| {
        world
            .use_history
            .insert(gpus.id, vec![stretch("09-01T00", "12-01T00", 4, Some(3))]);
        world.add_reservation(gpus);
    });
    let app = builder.start().await;
    let (owner, fleet) = (app.owner().await, "/usage?from=2026-10-01&to=2026-10-31");

    let page = owner.get(fleet).await;

    assert_eq!(app.calls_to("/timeSeries").len(), 3);
    assert_eq!(
        page.texts(".lead"),
        ["In October 2026, use was 25% of TPU7x and 75% of A4."]
    );
    assert_eq!(
        page.column("By hardware", "Idle"),
        ["142,848 chip-hours", "5,952 GPU-hours"]
    );
    page.assert_omits("cost")
        .assert_says("run Berth with --watch-credentials");

    super::save_rate(&owner, "1", "").await;
    let gpus = "/projects/ml-infra-dev/zones/us-central1-b/reservations/gpus/usage";
    for (rate, cost) in [("2", "$154,752."), ("€2", "€11,904 and $142,848.")] {
        let form = owner.get(gpus).await.form("Save");
        owner
            .submit(&form.fill("rate", rate).fill("applies_from", "2026-01-01"))
            .await;
        owner
            .get(fleet)
            .await
            .assert_says(&format!("Idle capacity cost an estimated {cost}"));
    }
}

#[tokio::test]
async fn a_resize_counts_from_its_time_and_a_missing_point_is_never_zero() {
    let history = [
        stretch("10-01T00", "10-11T00", 64, Some(64)),
        stretch("10-12T00", "10-13T00", 256, None),
        stretch("10-21T00", "12-01T00", 256, Some(0)),
    ];
    let app = with_history(history).start().await;

    assert_eq!(
        october(&app).await,
        [
            240.0 * 64.0 + 264.0 * 256.0,
            240.0 * 64.0,
            264.0 * 256.0,
            504.0 * 100.0 / 744.0
        ]
    );
}

#[tokio::test]
async fn a_figure_in_no_known_unit_is_left_out() {
    let app = with_history([stretch("09-01T00", "12-01T00", 512, Some(64))])
        .start()
        .await;

    assert_eq!(october(&app).await, [0.0; 4]);
    app.owner()
        .await
        .get(USAGE)
        .await
        .assert_says("its unit is unknown")
        .assert_says("no use was observed");
}

#[tokio::test]
async fn a_withheld_scope_still_signs_in_and_a_new_sign_in_brings_the_history() {
    let app = with_history(steady()).start().await;
    app.sim
        .configure(|settings| settings.withheld_scopes = vec!["monitoring.read".to_owned()]);
    let owner = app.owner().await;

    let page = owner.get(USAGE).await;

    page.assert_status(200)
        .assert_says("Your sign-in does not cover Cloud Monitoring")
        .assert_omits("% was used");
    assert!(
        page.link("Sign in again")
            .starts_with("/auth/login?next=%2Fprojects")
    );
    assert_eq!(
        owner.get("/").await.column("Reservations", "Last 7 days"),
        ["Unknown"]
    );
    app.sim
        .configure(|settings| settings.withheld_scopes.clear());
    owner.sign_in(demo::OWNER).await;
    owner.get(USAGE).await.assert_says("25% was used");
}

#[tokio::test]
async fn a_missing_role_an_outage_or_a_partial_reply_only_leaves_that_part_out() {
    let app = with_history(steady()).start().await;
    app.sim.edit(|world| {
        world.revoke(
            demo::VIEWER,
            "ml-infra-dev",
            &[permission::TIME_SERIES_LIST],
        )
    });
    let (owner, viewer) = (app.owner().await, app.viewer().await);
    viewer
        .get(USAGE)
        .await
        .assert_status(200)
        .assert_says("a role with the permission monitoring.timeSeries.list");

    for (effect, cause) in [
        (Effect::Html, "answered with an error"),
        (
            Effect::raw(200, r#"{"executionErrors": [{"code": 4}]}"#),
            "Google's list is incomplete",
        ),
        (
            Effect::raw(200, r#"{"nextPageToken": "again"}"#),
            "list has too many pages",
        ),
    ] {
        app.sim.clear_faults();
        app.sim
            .inject(Fault::new("GET", "reservation%2Fused", effect));
        owner
            .get(USAGE)
            .await
            .assert_status(200)
            .assert_says(cause)
            .assert_says("0% of this period was observed");
        assert!(owner.csv(USAGE).await[0]["problem"].contains(cause));
    }
}

#[tokio::test]
async fn monitoring_follows_the_compute_endpoint_unless_it_has_its_own() {
    let (app, elsewhere) = (TestApp::start().await, TestApp::start().await);
    for (launch, asked) in [
        (
            Launch::serve(&app).set("BERTH_MONITORING_ENDPOINT", &elsewhere.sim.origin()),
            &elsewhere,
        ),
        (Launch::serve(&app), &app),
    ] {
        assert!(app.calls_to("/timeSeries").is_empty());
        let berth = launch.start().await;

        berth
            .app
            .owner()
            .await
            .get(&format!("{DEV}/usage?last=24h"))
            .await;

        assert!(!asked.calls_to("/timeSeries").is_empty());
    }
}

#[tokio::test]
async fn a_review_shows_a_new_consumers_quota_and_never_blocks_on_it() {
    let quota = |project: &str, limit, usage| Quota {
        project: project.into(),
        region: "us-central1".into(),
        family: "tpu7x".into(),
        limit,
        usage,
    };
    let quotas = vec![quota("team-llm", 1_024, 24), quota("team-ranking", 64, 64)];
    let app = with_history([])
        .world(|world| world.quotas = quotas)
        .start()
        .await;
    let owner = app.owner().await;
    let check = async |projects: &str| {
        let review = owner
            .json(&format!("{POOL}/sharing/review?add={projects}"))
            .await;
        let found = review["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["rule"] == "quota");
        found.map(|check| {
            format!(
                "{}: {}",
                check["outcome"].as_str().unwrap(),
                check["finding"].as_str().unwrap()
            )
        })
    };

    assert_eq!(
        check("team-llm").await.unwrap(),
        "passed: team-llm has TPU7x quota for 1,000 chips more in us-central1 (24 of 1,024 in use)."
    );
    assert!(
        check("team-ranking")
            .await
            .unwrap()
            .starts_with("unknown: team-ranking has TPU7x quota for 0 chips more")
    );
    assert!(
        check("team-llm,team-evals")
            .await
            .unwrap()
            .ends_with("Monitoring gave no quota for team-evals.")
    );
    assert_eq!(check("team-evals").await, None);

    let review = owner.review(POOL, "add=team-ranking").await;
    review.assert_says("a launch may need more quota");
    owner
        .apply(&review)
        .await
        .assert_says("Google applied the change");
    assert_eq!(
        app.reservation(POOL, |pool| (pool.id, pool.consumers.len())),
        (POOL_ID, 3)
    );
}
