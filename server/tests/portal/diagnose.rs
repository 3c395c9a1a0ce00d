//! “Why did my launch fail?”: each cause with its fix, what a borrower learns, and where pasted text goes.

use axum::http::Method;
use domain::query::Query;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    harness::{Browser, DEV, Launch, NOW, Page, TRAIN, TestApp},
    serve_command::everything_stored,
    watcher::watching,
};

const PATH: &str = "projects/ml-infra-prod/reservations/ironwood-train";
const DEV_PATH: &str = "projects/ml-infra-dev/reservations/ironwood-dev";
const BLOCK: &str = "reservationBlocks/ironwood-train-block-0001";
const SECRET: &str = "hunter2-do-not-keep";

/// A command that works, with each of `changes` made to it.
fn command(changes: &[(&str, &str)]) -> String {
    let works = format!(
        "gcloud compute instances create probe --project=team-llm --zone=us-central1-c \\\n\
         --machine-type=tpu7x-standard-4t --provisioning-model=reservation-bound --metadata=token={SECRET} \\\n\
         --reservation-affinity=specific --reservation={PATH}"
    );
    changes
        .iter()
        .fold(works, |command, (old, new)| command.replace(old, new))
}

fn error(value: &str, words: &str) -> String {
    format!(
        "ERROR: (gcloud.compute.instances.create) Could not fetch resource:\n - Invalid value for field \
         'resource.reservationAffinity': '{value}'. {words}"
    )
}

fn address(text: &str) -> String {
    Query::default().with("text", text).on("/diagnose")
}

async fn paste(person: &Browser, text: &str) -> Page {
    person
        .submit(
            &person
                .get("/diagnose")
                .await
                .form("Find the cause")
                .fill("text", text),
        )
        .await
}

async fn causes(person: &Browser, text: &str) -> Value {
    person.json(&address(text)).await["causes"].clone()
}

fn outcomes(diagnosis: &Value) -> Vec<&str> {
    let checks = diagnosis["checks"].as_array().unwrap().iter();
    checks
        .map(|check| check["outcome"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_command_that_works_passes_every_check() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(&owner, &command(&[])).await;

    assert_eq!(
        page.texts(".lead"),
        ["All checks pass. This launch matches the reservation."]
    );
    let diagnosis = owner.json(&page.address).await;
    assert_eq!(
        (outcomes(&diagnosis), &diagnosis["causes"]),
        (vec!["passed"; 9], &json!([]))
    );
    assert_eq!(
        owner.csv(&page.address).await[3]["finding"],
        "Both are in us-central1-c."
    );
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn each_mistake_is_named_and_its_corrected_command_passes() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let (no_block, full) = (
        format!("{PATH}/reservationBlocks/gone"),
        format!("{PATH}/{BLOCK}/reservationSubBlocks/ironwood-train-block-0001-subblock-0001"),
    );
    for (change, cause, lead) in [
        (
            ("-train", "-trian"),
            "not-found",
            "ml-infra-prod has no reservation named ironwood-trian.",
        ),
        (
            (PATH, no_block.as_str()),
            "not-found",
            "ironwood-train has no block gone.",
        ),
        (
            (PATH, "ironwood-train"),
            "missing-owner",
            "Google looked for ironwood-train in team-llm.",
        ),
        (
            (PATH, &TRAIN[1..]),
            "wrong-path",
            "The reservation path has a zone",
        ),
        (
            ("central1-c", "east5-a"),
            "wrong-zone",
            "is in us-central1-c, but the launch was in us-east5-a.",
        ),
        (
            ("tpu7x-", "ct6e-"),
            "wrong-machine",
            "is for TPU7x, but the launch asked for ct6e-standard-4t.",
        ),
        (
            ("--provisioning-model=reservation-bound", ""),
            "wrong-provisioning",
            "but the launch used standard.",
        ),
        (
            ("reservation-bound", "SPOT"),
            "wrong-provisioning",
            "Spot VMs cannot use a reservation.",
        ),
        (
            (PATH, full.as_str()),
            "no-room",
            "Sub-block 0001 of block 0001: One 2x2x1 slice does not fit now.",
        ),
    ] {
        let page = paste(&owner, &command(&[change])).await;

        assert!(page.texts(".lead")[0].contains(lead), "{page}");
        assert_eq!(
            owner.json(&page.address).await["causes"],
            json!([cause]),
            "{page}"
        );
        let corrected = owner.json(&address(&page.texts("#fix code")[0])).await;
        assert_eq!(corrected["causes"], json!([]), "{page}");
        assert_eq!(corrected["reservation"]["name"], "ironwood-train");
    }
}

#[tokio::test]
async fn a_project_without_access_is_sent_to_the_review() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(
        &owner,
        &command(&[("team-llm", "team-robotics"), ("central1-c", "east5-a")]),
    )
    .await;

    assert_eq!(
        page.texts(".lead"),
        ["ironwood-train is not shared with team-robotics. 1 other check also failed."]
    );
    assert_eq!(
        owner.json(&page.address).await["causes"],
        json!(["not-shared", "wrong-zone"])
    );
    owner
        .click(&page, "Review sharing")
        .await
        .assert_says("Gains access team-robotics");
}

#[tokio::test]
async fn dates_properties_and_automatic_reservations_are_checked() {
    let app = TestApp::start().await;
    let (owner, login) = (
        app.owner().await,
        "/projects/gpu-platform/zones/us-central1-b/reservations/login-nodes",
    );
    app.reservation(TRAIN, |train| {
        train.ends = Some(NOW - SignedDuration::from_hours(1))
    });
    let properties = json!({"machineType": "n2-standard-8", "minCpuPlatform": "Intel Ice Lake"});
    app.reservation(login, |it| {
        it.overrides = json!({"specificReservation": {"instanceProperties": properties}})
    });

    paste(&owner, &command(&[]))
        .await
        .assert_says("ironwood-train ended on 6 Nov 2026, 07:00 UTC.");
    assert_eq!(causes(&owner, &command(&[])).await, json!(["ended"]));

    let early = [
        (PATH, "trillium-next"),
        ("team-llm", "ml-infra-dev"),
        ("central1-c", "east5-b"),
        ("tpu7x-", "ct6e-"),
    ];
    paste(&owner, &command(&early))
        .await
        .assert_says("trillium-next has not started. It starts on 26 Nov 2026");
    assert_eq!(
        causes(&owner, &command(&early)).await,
        json!(["not-started"])
    );

    let named = "gcloud compute instances create x --project=gpu-platform --zone=us-central1-b \
                 --machine-type=n2-standard-8 --reservation=login-nodes";
    assert_eq!(
        causes(&owner, named).await,
        json!(["not-targetable", "wrong-machine"])
    );
    paste(&owner, named)
        .await
        .assert_says(
            "Minimum CPU platform: login-nodes has Intel Ice Lake, but the launch had automatic.",
        )
        .assert_says("--reservation-affinity=any");
}

#[tokio::test]
async fn the_fix_is_for_the_tool_and_the_size_that_were_used() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (text, expected) in [
        (
            "xpk cluster create --tpu-type=tpu7x-4x4x8 --project=team-llm --reservation=ironwood-train",
            "--tpu-type=tpu7x-4x4x8",
        ),
        (
            "gcloud container node-pools create p --project=team-llm --num-nodes=16 --reservation=ironwood-train",
            "--num-nodes=16",
        ),
        (
            "project_id: team-llm specific_reservations: - name: ironwood-train",
            "project: \"ml-infra-prod\"",
        ),
        (
            "googleapi: Error 404: reservation \"ironwood-train\" not found in 'team-llm'",
            "\"RESERVATION_BOUND\"",
        ),
    ] {
        let page = paste(&owner, text).await;
        assert!(
            page.texts("#fix code").concat().contains(expected),
            "{page}"
        );
        assert_eq!(
            causes(&owner, text).await,
            json!(["missing-owner"]),
            "{text}"
        );
    }
}

#[tokio::test]
async fn an_error_alone_gives_its_cause_and_the_form_adds_what_is_missing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let page = paste(
        &owner,
        &error(
            "ironwood-train",
            "The machine type does not match the reservation.",
        ),
    )
    .await;
    page.assert_says("The error says that the machine does not match the reservation.")
        .assert_says("Enter the project of the VMs below");

    let form = page
        .form("Check these details")
        .fill("project", " Team-LLM ");
    let page = owner.submit(&form).await;
    page.assert_says("--machine-type=tpu7x-standard-4t")
        .assert_says(&format!("--reservation={PATH}"));
    assert_eq!(
        owner.json(&page.address).await["causes"],
        json!(["wrong-machine"])
    );

    let wrong = owner
        .submit(
            &page
                .form("Check these details")
                .fill("zone", "us central")
                .fill("shape", "4x"),
        )
        .await;
    wrong
        .assert_status(400)
        .assert_says("“zone” must be a zone")
        .assert_says("“4x” is not a shape");
    assert_eq!(
        wrong.form("Check these details").values("zone"),
        ["us central"]
    );
    paste(&owner, "It did not work.")
        .await
        .assert_status(200)
        .assert_says("found no reservation or known error");
    assert_eq!(causes(&owner, "It did not work.").await, json!([]));
}

#[tokio::test]
async fn what_google_fails_to_answer_is_unknown_and_not_a_cause() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.fail_reads("/reservationBlocks$");
    let diagnosis = owner.json(&address(&command(&[]))).await;
    assert_eq!(
        (outcomes(&diagnosis)[8], &diagnosis["causes"]),
        ("unknown", &json!([]))
    );

    app.fail_reads("ml-infra-prod/aggregated/reservations");
    let viewer = app.viewer().await;
    let page = paste(&viewer, &command(&[])).await;
    page.assert_says("No cause found. 9 of 9 checks could not be completed.")
        .assert_says("may leave out reservations of ml-infra-prod");
}

#[tokio::test]
async fn a_stranger_gets_the_same_answer_whether_or_not_a_reservation_exists() {
    let app = TestApp::start().await;
    let requester = app.requester().await;
    let not_shared = error(PATH, "The reservation is not shared with this project.");
    for text in [
        command(&[("team-llm", "team-robotics")]),
        command(&[]),
        not_shared.clone(),
    ] {
        let real = paste(&requester, &text).await;
        let invented = paste(
            &requester,
            &text.replace("ironwood-train", "ironwood-trait"),
        )
        .await;
        assert_eq!(
            real.text(),
            invented.text().replace("ironwood-trait", "ironwood-train")
        );
        assert!(requester.json(&real.address).await["reservation"].is_null());
    }
    assert_eq!(causes(&requester, &not_shared).await, json!(["not-shared"]));
}

#[tokio::test]
async fn a_borrower_is_checked_against_the_catalog_and_their_loan() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    for path in [DEV, TRAIN] {
        owner
            .submit(
                &owner
                    .get(&format!("{path}/listing"))
                    .await
                    .form("List in the catalog"),
            )
            .await;
    }
    // Whether another team has access is not for them to learn.
    for other in ["team-llm", "team-ranking", &sim::demo::TEAM_LLM.to_string()] {
        let diagnosis = requester
            .json(&address(&command(&[("team-llm", other)])))
            .await;
        assert_eq!(
            outcomes(&diagnosis)[..3],
            ["passed", "passed", "unknown"],
            "{other}"
        );
    }

    let own = command(&[("team-llm", "team-robotics"), (PATH, DEV_PATH)]);
    let page = paste(&requester, &own).await;
    page.assert_says("ironwood-dev is not shared with team-robotics. (Last seen")
        .assert_omits("Review sharing");
    assert_eq!(
        requester
            .click(&page, "Request access")
            .await
            .form("Send request")
            .values("project"),
        ["team-robotics"]
    );

    owner
        .apply(
            &owner
                .review(DEV, "add=team-robotics&amount=16&until=2026-11-20")
                .await,
        )
        .await;
    let page = paste(&requester, &own.replace("central1-c", "east5-a")).await;
    page.assert_says("Launch in us-central1-c.")
        .assert_says(&format!("--reservation={DEV_PATH}"));
    let diagnosis = requester.json(&address(&own)).await;
    assert_eq!(outcomes(&diagnosis)[..8], ["passed"; 8]);
    assert_eq!(
        outcomes(&diagnosis)[8],
        "unknown",
        "a count never proves room"
    );
    assert_eq!(
        causes(&requester, &format!("{own} --count=32")).await,
        json!(["no-room"])
    );
}

#[tokio::test]
async fn a_borrower_s_view_shows_room_at_a_place_and_names_no_other_team() {
    let app = watching(TestApp::builder())
        .owner_projects(&["ml-infra-prod"])
        .start()
        .await;
    app.reservation(TRAIN, |train| {
        train.consumers.insert(sim::demo::TEAM_ROBOTICS)
    });
    let (owner, requester) = (app.owner().await, app.requester().await);
    let full =
        format!("{PATH}/{BLOCK}/reservationSubBlocks/ironwood-train-block-0001-subblock-0001");
    let text = command(&[("team-llm", "team-robotics"), (PATH, &full)]);
    assert_eq!(
        outcomes(&requester.json(&address(&text)).await),
        ["unknown"; 9]
    );

    owner
        .submit(
            &owner
                .get(&format!("{TRAIN}/borrowed"))
                .await
                .form("Turn on"),
        )
        .await;
    portal::watcher::round(app.portal.clone()).await.unwrap();

    let diagnosis = requester.json(&address(&text)).await;
    assert_eq!(diagnosis["causes"], json!(["no-room"]));
    for other in ["team-vision", &sim::demo::TEAM_VISION.to_string()] {
        assert!(!diagnosis.to_string().contains(other), "{diagnosis}");
    }
    let corrected = requester
        .json(&address(
            diagnosis["fix"]["snippets"][0]["text"].as_str().unwrap(),
        ))
        .await;
    assert_eq!(
        outcomes(&corrected),
        [["passed"; 8].as_slice(), &["unknown"]].concat()
    );
}

#[tokio::test]
async fn a_deleted_reservation_has_ended_for_those_who_knew_it() {
    let app = watching(TestApp::builder())
        .owner_projects(&["ml-infra-dev"])
        .start()
        .await;
    let gone = |name: &str, zone: &str| {
        format!(
            "ERROR: The resource 'projects/ml-infra-dev/zones/{zone}/reservations/{name}' was not found"
        )
    };
    let (lent, unlent) = (
        gone("ironwood-dev", "us-central1-c"),
        gone("v3-legacy", "europe-west4-a"),
    );
    app.reservation(DEV, |dev| {
        dev.ends = Some(NOW + SignedDuration::from_hours(5))
    });
    let owner = app.owner().await;
    owner
        .apply(&owner.review(DEV, "add=team-robotics&amount=16").await)
        .await;
    portal::watcher::round(app.portal.clone()).await.unwrap();

    app.sim.edit(|world| {
        world
            .reservations
            .retain(|each| !["ironwood-dev", "v3-legacy"].contains(&each.name.as_str()))
    });
    for _ in 0..2 {
        app.advance(SignedDuration::from_hours(6));
        portal::watcher::round(app.portal.clone()).await.unwrap();
    }
    app.run_jobs().await;

    let (viewer, requester) = (app.viewer().await, app.requester().await);
    assert_eq!(causes(&viewer, &lent).await, json!(["ended"]));
    assert_eq!(causes(&viewer, &unlent).await, json!(["ended"]));
    paste(&requester, &lent)
        .await
        .assert_says("ironwood-dev ended on 6 Nov 2026, 13:00 UTC.");
    assert_eq!(causes(&requester, &unlent).await, json!(["not-found"]));
}

#[tokio::test]
async fn text_over_the_limit_is_refused_before_any_call() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let (form, long) = (
        owner.get("/diagnose").await.form("Find the cause"),
        command(&[]) + &" x".repeat(8_200),
    );
    let calls = app.calls_to("/reservations").len();
    for refusal in [
        owner.press(&form.fill("text", &long)).send().await,
        owner.get(&address(&long)).await,
    ] {
        refusal.assert_status(413).assert_says("The limit is 16 kB");
        assert!(!refusal.body.contains(SECRET));
    }
    owner
        .get(&format!("{}&format=json", address(&long)))
        .await
        .assert_status(413);
    assert_eq!(app.calls_to("/reservations").len(), calls);
}

#[tokio::test]
async fn pasted_text_reaches_no_address_page_log_or_row() {
    let app = TestApp::start().await;
    let berth = Launch::serve(&app).set("BERTH_LOG", "trace").start().await;
    let (owner, text) = (
        berth.app.owner().await,
        command(&[("central1-c", "east5-a")]),
    );
    let (link, search) = (
        address(&text),
        Query::default().with("q", &text).on("/search"),
    );
    let forms = [
        owner
            .get("/diagnose")
            .await
            .form("Find the cause")
            .fill("text", &text),
        owner.get("/search").await.form("Search").fill("q", &text),
    ];

    let mut seen = Vec::new();
    for person in [&owner, &berth.app.anonymous()] {
        let export = person
            .request(Method::GET, &format!("{link}&format=json"))
            .header("accept", "text/html");
        let mut answers = vec![
            person.get(&link).await,
            person.get(&search).await,
            export.send().await,
        ];
        for form in &forms {
            answers.push(person.press(form).send().await);
        }
        for answer in answers {
            seen.push(format!("{:?}{}", answer.headers, answer.body));
            let end = person.follow(answer).await;
            seen.push(format!("{:?}{}", end.headers, end.body));
        }
    }
    owner.apply(&owner.review(DEV, "add=team-llm").await).await;
    owner.begin_sign_in(&search).await;
    let stranger = berth.app.anonymous();
    let callback = stranger
        .consent(&stranger.begin_sign_in(&link).await, sim::demo::OWNER)
        .await;
    let back = stranger.get(&callback).await.location().to_owned();
    stranger
        .get(&back)
        .await
        .assert_says("Launch in us-central1-c.");

    for form in &forms {
        assert_eq!(owner.submit(form).await.address, back);
    }
    assert_eq!(owner.get(&search).await.location(), back);
    seen.extend([
        back,
        berth.log(),
        everything_stored(&app).await,
        format!("{:?}", app.sim.calls()),
    ]);
    assert_eq!(seen.iter().find(|text| text.contains(SECRET)), None);
}
