//! One question over every reservation.

use crate::harness::TestApp;

async fn two_projects() -> TestApp {
    TestApp::builder()
        .owner_projects(&["ml-infra-prod", "ml-infra-dev"])
        .start()
        .await
}

#[tokio::test]
async fn reservations_of_the_right_hardware_are_ranked_by_answer_then_tightness() {
    let app = two_projects().await;
    let owner = app.owner().await;

    let page = owner
        .submit(
            &owner
                .get("/fit")
                .await
                .form("Check the fit")
                .fill("shape", "4x4x4"),
        )
        .await;

    page.assert_says("It fits now in ironwood-dev and ironwood-train.")
        .assert_says("3 that cannot form this slice");
    let rows = owner.csv(&page.address).await;
    let answers: Vec<_> = rows
        .iter()
        .map(|row| (row["name"].as_str(), row["verdict"].as_str()))
        .collect();
    assert_eq!(
        answers,
        [
            ("ironwood-dev", "fits"),
            ("ironwood-train", "fits"),
            ("v4-pool", "may-fit"),
            ("v5p-finetune", "may-fit")
        ]
    );
    owner
        .click(&page, "See where")
        .await
        .assert_says("One 4x4x4 slice fits now.");
}

#[tokio::test]
async fn a_project_narrows_it_to_what_that_project_owns_or_may_use() {
    let app = two_projects().await;
    let owner = app.owner().await;

    let expected: [(_, &[&str]); 4] = [
        ("team-vision", &["ironwood-train"]),
        ("projects/318640927153", &["ironwood-train"]),
        ("ML-Infra-Dev", &["ironwood-dev"]),
        ("team-robotics", &[]),
    ];
    for (project, names) in expected {
        let rows = owner
            .csv(&format!("/fit?shape=tpu7x-128&project={project}"))
            .await;
        assert_eq!(
            rows.iter().map(|row| &row["name"]).collect::<Vec<_>>(),
            names,
            "{project}"
        );
    }
    let unreadable = owner.csv("/fit?shape=tpu7x-128&project=team-stealth").await;
    assert_eq!(
        (unreadable.len(), unreadable[0]["access"].as_str()),
        (1, "unknown")
    );
}

#[tokio::test]
async fn an_unreadable_owner_project_turns_no_into_unknown() {
    let readable = two_projects().await;
    assert_eq!(
        readable.owner().await.json("/fit?shape=16x24x24").await["verdict"],
        "no"
    );

    let app = TestApp::builder()
        .owner_projects(&["ml-infra-prod", "finance-quant"])
        .start()
        .await;
    let owner = app.owner().await;
    assert_eq!(
        owner.json("/fit?shape=16x24x24").await["verdict"],
        "unknown"
    );
    owner
        .get("/fit?shape=16x24x24")
        .await
        .assert_says("may leave out reservations of finance-quant");
}

#[tokio::test]
async fn gpu_vms_have_a_form_of_their_own() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    let form = owner
        .click(&owner.get("/fit").await, "GPU VMs")
        .await
        .form("Check the fit");
    let page = owner.submit(&form.fill("vms", "12")).await;

    assert_eq!(
        page.column("Reservations", "Answer"),
        ["Fits", "May fit", "Does not fit"]
    );
    assert_eq!(page.column("Reservations", "Hardware"), ["A4X", "A4", "N2"]);
}

#[tokio::test]
async fn vms_are_asked_of_cpu_reservations_too_and_1x72_of_a4x_alone() {
    let app = TestApp::builder()
        .owner_projects(&["gpu-platform"])
        .start()
        .await;
    let owner = app.owner().await;

    let expected: [(_, &[&str]); 3] = [
        ("2", &["a4x-pretrain", "a4-inference", "login-nodes"]),
        ("8+GPUs", &["a4x-pretrain", "a4-inference"]),
        ("1x72", &["a4x-pretrain"]),
    ];
    for (vms, names) in expected {
        let rows = owner.csv(&format!("/fit?vms={vms}")).await;
        assert_eq!(
            rows.iter().map(|row| &row["name"]).collect::<Vec<_>>(),
            names,
            "{vms}"
        );
    }
    let domain = owner.get("/fit?vms=1x72").await;
    owner
        .click(&domain, "See where")
        .await
        .assert_says("18 VMs in one sub-block fit now.");

    let mistyped = owner.get("/fit?vms=1x27").await;
    mistyped
        .assert_status(400)
        .assert_says("an NVLink domain (1x72)")
        .assert_omits("v6e");
    assert_eq!(mistyped.form("Check the fit").values("vms"), ["1x27"]);
}

#[tokio::test]
async fn an_absurd_shape_is_refused_before_google_is_asked() {
    let app = TestApp::start().await;
    let owner = app.owner().await;

    for shape in ["24x24x24", "999999999999x999999999999x999999999999"] {
        owner
            .get(&format!("/fit?shape={shape}"))
            .await
            .assert_status(400)
            .assert_says(shape);
    }
    assert!(app.calls_to("/compute/").is_empty());
}
