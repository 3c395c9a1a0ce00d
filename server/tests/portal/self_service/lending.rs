//! A loan's amount and last day: asked for, reviewed, edited, extended and given back.

use axum::http::StatusCode;
use jiff::SignedDuration;
use serde_json::{Value, json};
use sim::{
    Effect, Fault,
    demo::{self, TEAM_ROBOTICS},
    permission::READ_INSTANCES,
};

use super::{Asked, DAY, ask_form, list};
use crate::harness::{Browser, Chat, DEV, Page, TRAIN, TestApp};

const SHARING: &str =
    "/projects/ml-infra-dev/zones/us-central1-c/reservations/ironwood-dev/sharing";
const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";

async fn loan_of(person: &Browser, path: &str, project: &str) -> Value {
    let sharing = person.json(&format!("{path}/sharing")).await;
    let mut consumers = sharing["consumers"].as_array().unwrap().iter();
    consumers.find(|each| each["id"] == project).unwrap()["loan"].clone()
}

/// Lends 16 chips of `ironwood-dev` to team-robotics until 20 November, and gives the loan's page.
pub(super) async fn lend(owner: &Browser) -> String {
    owner
        .apply(
            &owner
                .review(DEV, "add=team-robotics&amount=16&until=2026-11-20")
                .await,
        )
        .await;
    owner.get(SHARING).await.link("Lent until 20 Nov 2026")
}

/// Has team-robotics run this many VMs, of 4 chips each, on `ironwood-dev`.
pub(super) fn run_vms(app: &TestApp, count: usize) {
    app.reservation(DEV, |dev| {
        let cube = dev.blocks[0].sub_blocks.last_mut().unwrap();
        cube.vacate();
        cube.occupy(TEAM_ROBOTICS, 0..count, Some("grasp"));
    });
    app.advance(SignedDuration::from_mins(1));
}

fn findings(review: &Page) -> Vec<String> {
    review.texts(".loan-checks li")
}

#[tokio::test]
async fn the_approver_can_grant_less_than_was_asked_for() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let form = ask_form(&requester, &list(&owner, DEV).await).await;
    let request = requester
        .submit(
            &form
                .fill("amount", " 4 × 4 × 4 ")
                .fill("until", "2026-12-01"),
        )
        .await;
    request.assert_says("to use 64 chips of ironwood-dev until 1 Dec 2026");

    let review = owner
        .click(&owner.get(&request.address).await, "Approve")
        .await;
    assert!(
        findings(&review)[0].contains("One 4x4x4 slice fits now"),
        "{review}"
    );
    let smaller = review
        .form("Check terms")
        .fill("amount", "32")
        .fill("until", "2026-11-20");
    let review = owner.submit(&smaller).await;
    review
        .assert_says("32 chips until 20 Nov 2026")
        .assert_says("Applying this grants");
    assert!(app.writes().is_empty());
    owner.apply(&review).await;

    assert_eq!(
        loan_of(&owner, DEV, "team-robotics").await,
        json!({"amount": 32, "unit": "chips", "until": "2026-11-20"})
    );
    let request = requester.get(&request.address).await;
    assert_eq!(request.fact("Amount"), "32 chips (asked for 64 chips)");
    assert_eq!(
        requester
            .click(&request, "See the loan")
            .await
            .fact("Last day"),
        "20 Nov 2026"
    );
    crate::harness::eventually(async || {
        let texts = chat.texts(2).await;
        texts
            .into_iter()
            .find(|text| text.contains("32 chips") && text.contains("until 20 Nov 2026"))
    })
    .await;
}

#[tokio::test]
async fn an_amount_is_read_in_the_reservation_s_unit_or_refused_with_its_cause() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (path, typed, amount) in [
        (DEV, "1,024+chips", 1_024),
        (DEV, "2+cubes", 128),
        (DEV, "tpu7x-64", 32),
        (DEV, "100", 100),
        (A4, "16", 16),
        (A4, "3+VMs", 24),
    ] {
        let review = owner
            .json(&format!(
                "{path}/sharing/review?add=team-robotics&amount={typed}"
            ))
            .await;
        assert_eq!(review["loan"]["terms"]["amount"], amount, "{typed}");
    }
    for (path, query, cause) in [
        (DEV, "amount=0", "at least 1"),
        (DEV, "amount=-4", "is not a shape"),
        (DEV, "amount=8+GPUs", "counted in chips"),
        (DEV, "amount=v6e-64", "TPU v6e slice"),
        (DEV, "amount=999999x999999x999999", "far larger"),
        (A4, "amount=4x4", "counted in GPUs"),
        (A4, "amount=lots", "not a number of GPUs"),
        (DEV, "until=Friday", "is not a date"),
        (DEV, "until=2026-11-05", "has passed"),
    ] {
        let review = owner
            .review(path, &format!("add=team-robotics&{query}"))
            .await;
        review.assert_status(400).assert_says(cause);
        let again = owner
            .submit(&review.form("Apply").fill("reason", "Kept"))
            .await;
        again
            .assert_says("Nothing was sent, because the amount")
            .assert_says(cause);
        assert_eq!(again.form("Apply").values("reason"), ["Kept"]);
    }
    owner
        .review(DEV, "add=team-stealth&amount=8")
        .await
        .assert_status(400)
        .assert_says("needs the project number");
    assert!(app.writes().is_empty());

    let (requester, listing) = (app.requester().await, list(&owner, DEV).await);
    let form = ask_form(&requester, &listing)
        .await
        .fill("amount", "4x4x16");
    let refused = requester.submit(&form).await;
    refused
        .assert_status(400)
        .assert_says("The whole reservation has 128 chips");
    assert_eq!(refused.form("Send request").values("amount"), ["4x4x16"]);
}

#[tokio::test]
async fn the_review_warns_of_room_promises_maintenance_and_the_end_and_never_blocks() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner
        .get(&format!("{TRAIN}/sharing"))
        .await
        .form("Review addition");
    let review = owner
        .submit(
            &form
                .fill("add", "team-ranking")
                .fill("amount", "64")
                .fill("until", "2026-11-10"),
        )
        .await;
    let passed = review.texts("details .loan-checks li");
    assert!(
        passed[0].starts_with("OK") && passed[0].contains("fits now"),
        "{review}"
    );
    owner.apply(&review).await;

    let review = owner
        .review(TRAIN, "add=team-robotics&amount=3072&until=2030-01-01")
        .await;
    let found = findings(&review);
    for (finding, words) in found.iter().zip([
        "not fit now",
        "Already promised: 64 chips, to 1 other project. With this loan: 3,136 of 3,072 chips. 5 consumer projects have access without an amount.",
        "in progress now, and more is scheduled from 15 Nov 2026",
        "The reservation ends during the loan",
    ]) {
        assert!(finding.starts_with("Warning") && finding.contains(words), "{finding}");
    }
    assert_eq!(found.len(), 4);
    owner.apply(review.assert_says("does not enforce")).await;
    assert_eq!(
        loan_of(&owner, TRAIN, "team-robotics").await["amount"],
        3_072
    );
    assert_eq!(loan_of(&owner, TRAIN, "team-llm").await, Value::Null);
}

#[tokio::test]
async fn a_loan_begins_only_if_its_change_adds_the_project() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    app.sim
        .inject(Fault::new("PATCH", "", Effect::error(400, "invalid", "No.")).times(1));
    let failed = owner
        .apply(&owner.review(DEV, "add=team-robotics&amount=16").await)
        .await;
    assert_eq!(owner.json("/loans").await["matching"], 0);

    owner
        .apply(&owner.click(&failed, "Review it again").await)
        .await;
    assert_eq!(loan_of(&owner, DEV, "team-robotics").await["amount"], 16);

    // The process stopped between the end of the change and its event.
    super::run_sql(&app, "UPDATE loans SET state = 'starting'").await;
    assert_eq!(owner.json("/loans").await["matching"], 0);
    app.run_jobs().await;
    assert_eq!(owner.csv("/loans").await[0]["amount"], "16");
}

#[tokio::test]
async fn an_owner_sees_promised_against_used_and_edits_it_without_a_write_to_google() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    lend(&owner).await;
    run_vms(&app, 4);
    owner.get(SHARING).await.assert_omits("Needs attention");
    run_vms(&app, 5);
    let page = owner.get(SHARING).await;
    page.assert_says("team-robotics uses 20 of 16 chips")
        .assert_says("Google does not enforce the amount");
    let row = &page.table("Loans")[0];
    assert_eq!(
        [&row["Promised"], &row["Used"], &row["Last day"]],
        ["16 chips", "20 chips Over", "20 Nov 2026"]
    );

    let (sent, edit) = (app.writes().len(), owner.click(&page, "Edit").await);
    let form = edit
        .form("Save terms")
        .fill("amount", "32")
        .fill("contact", "=robots <b>");
    app.viewer().await.submit(&form).await.assert_status(403);
    owner
        .submit(&form.clone().fill("until", "soon"))
        .await
        .assert_status(400)
        .assert_says("is not a date");
    let page = owner.submit(&form).await;
    assert_eq!(
        page.assert_omits("Needs attention")
            .column("Loans", "Contact"),
        ["=robots <b>"]
    );
    let row = &owner.csv(SHARING).await[0];
    assert_eq!([&row["promised"], &row["contact"]], ["32", "'=robots <b>"]);

    let page = owner
        .submit(&owner.click(&page, "Edit").await.form("Remove the limits"))
        .await;
    assert_eq!(page.column("Loans", "Last day"), ["Standing access"]);
    assert_eq!(loan_of(&owner, DEV, "team-robotics").await, Value::Null);
    assert_eq!(app.writes().len(), sent);
    owner
        .get(&format!("{SHARING}/loan?project=team-llm"))
        .await
        .assert_status(404);
}

#[tokio::test]
async fn an_extension_waits_for_an_owner_who_is_one_click_from_its_review() {
    let (chat, app) = Chat::with_berth(Some(StatusCode::OK)).await;
    let (owner, borrower) = (app.owner().await, app.requester().await);
    let loan = lend(&owner).await;
    let form = borrower
        .get(&loan)
        .await
        .form("Ask to extend")
        .fill("reason", "One more run @here");
    for (day, cause) in [
        ("2026-11-20", "already lasts until"),
        ("2040-01-01", "The reservation itself ends"),
        ("", "Enter the last day"),
    ] {
        borrower
            .submit(&form.clone().fill("until", day))
            .await
            .assert_status(400)
            .assert_says(cause);
    }
    let form = form.fill("until", "2026-12-04");
    app.viewer().await.submit(&form).await.assert_status(403);
    assert_eq!(borrower.submit(&form).await.fact("Last day"), "20 Nov 2026");
    assert!(
        chat.texts(2).await[1]
            .contains("to team-robotics until 4 Dec 2026.\nReason: “One more run ＠here”")
    );

    assert_eq!(owner.post("/api/count_waiting", "").await.body, "1");
    let review = owner
        .click(&owner.get("/requests").await, "Review extension")
        .await;
    borrower
        .submit(&review.form("Decline extension"))
        .await
        .assert_status(403);
    owner.submit(&review.form("Decline extension")).await;
    borrower
        .get(&loan)
        .await
        .assert_says("An owner declined to extend it until 4 Dec 2026");

    borrower.submit(&form).await;
    let review = owner
        .click(&owner.get(SHARING).await, "Review extension")
        .await;
    owner
        .submit(&review.assert_says("One more run").form("Approve extension"))
        .await;
    let page = borrower.get(&loan).await;
    assert_eq!(
        [page.fact("Amount"), page.fact("Last day")],
        ["16 chips", "4 Dec 2026"]
    );
    page.assert_omits("asks to extend");
    assert_eq!(owner.post("/api/count_waiting", "").await.body, "0");
}

#[tokio::test]
async fn giving_back_removes_nobody_and_blocking_vms_come_with_a_notice() {
    let app = TestApp::start().await;
    let (owner, borrower) = (app.owner().await, app.requester().await);
    let loan = lend(&owner).await;
    run_vms(&app, 2);
    let given_back = borrower
        .submit(&borrower.get(&loan).await.form("Give it back"))
        .await;
    let kept = borrower.submit(&given_back.form("Withdraw")).await;
    borrower
        .submit(&kept.form("Give it back"))
        .await
        .assert_says("gives back the loan");
    app.run_jobs().await;
    assert_eq!(app.writes().len(), 1);

    let review = owner
        .click(&owner.get("/requests").await, "Review removal")
        .await;
    assert!(!review.has_button("Apply"));
    let notice = review.texts(".blocking pre").concat();
    assert!(
        notice.contains("still has 2 VMs on it") && notice.matches("- grasp").count() == 2,
        "{notice}"
    );

    run_vms(&app, 0);
    owner.apply(&owner.get(&review.address).await).await;
    let page = borrower.get(&loan).await;
    page.assert_says("This loan has ended")
        .assert_omits("Launch settings")
        .assert_omits("Health");
    assert_eq!(owner.post("/api/count_waiting", "").await.body, "0");
    assert_eq!(
        owner
            .get("/loans?show=ended")
            .await
            .column("Loans", "Project"),
        ["team-robotics"]
    );
}

#[tokio::test]
async fn a_loan_is_for_readers_and_for_those_who_work_in_its_project() {
    let app = TestApp::start().await;
    let (owner, borrower) = (app.owner().await, app.requester().await);
    let loan = lend(&owner).await;
    app.anonymous().get(&loan).await.assert_status(303);
    assert!(
        !app.viewer()
            .await
            .get(&loan)
            .await
            .assert_status(200)
            .has_button("Give it back")
    );
    let give_back = borrower
        .get(&loan)
        .await
        .assert_says("Launch settings")
        .form("Give it back");
    borrower
        .get(&format!("{SHARING}/loan?project=team-robotics"))
        .await
        .assert_status(403);

    app.sim
        .edit(|world| world.revoke(demo::REQUESTER, "team-robotics", READ_INSTANCES));
    borrower.submit(&give_back).await.assert_status(403);
    app.advance(SignedDuration::from_mins(1));
    borrower
        .get(&loan)
        .await
        .assert_status(403)
        .assert_omits("ironwood");
}

#[tokio::test]
async fn a_loan_ends_when_its_access_goes_and_new_access_does_not_inherit_it() {
    let asked = Asked::on(TestApp::start().await, "2026-11-20").await;
    asked.approve().await;
    let app = &asked.app;
    app.reservation(DEV, |dev| dev.consumers.clear());
    app.advance(DAY);
    let owner = app.owner().await;
    owner
        .apply(&owner.review(DEV, "add=team-robotics").await)
        .await;
    assert_eq!(loan_of(&owner, DEV, "team-robotics").await, Value::Null);
    assert_eq!(owner.json("/loans?show=ended").await["matching"], 1);
}

#[tokio::test]
async fn launch_settings_start_at_the_size_of_the_loan() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    owner
        .apply(&owner.review(DEV, "add=team-robotics&amount=64").await)
        .await;
    app.run_jobs().await;

    let requester = app.requester().await;
    let loan = requester.click(&requester.get("/").await, "Loan").await;
    loan.assert_says("which is a 4x4x4 slice");
    let smaller = requester
        .submit(&loan.form("Show settings").fill("shape", "2x2x1"))
        .await;
    smaller.assert_says("One VM, which is a 2x2x1 slice");
}
