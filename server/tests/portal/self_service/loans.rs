//! A granted request with a last day is a loan.

use jiff::SignedDuration;
use sim::demo::TEAM_ROBOTICS;

use super::{Asked, DAY, ask_form, list};
use crate::harness::{DEV, NOW, TestApp};

/// The clock stands at 08:00 on 6 November.
async fn lent_until_today() -> Asked {
    let asked = Asked::on(TestApp::start().await, "2026-11-06").await;
    asked.approve().await;
    asked
}

const OVERDUE: &str = "Lent to team-robotics until 6 Nov 2026";

#[tokio::test]
async fn an_overdue_loan_needs_attention_and_its_removal_is_one_click_from_review() {
    let Asked { app, request, .. } = lent_until_today().await;
    app.advance(SignedDuration::from_hours(15));
    app.owner().await.get("/").await.assert_omits(OVERDUE);

    app.advance(SignedDuration::from_hours(1));
    let (owner, requester) = (app.owner().await, app.requester().await);
    let fleet = owner.get("/").await;
    fleet.assert_says(OVERDUE);
    app.viewer().await.get("/").await.assert_omits(OVERDUE);
    requester
        .get(&request)
        .await
        .assert_says("past its last day");
    assert_eq!(
        app.reservation(DEV, |dev| dev.consumers.clone()),
        [TEAM_ROBOTICS].into()
    );

    let review = owner.click(&fleet, "Review its removal").await;
    owner
        .apply(review.assert_says("Stop sharing with team-robotics"))
        .await;

    owner.get("/").await.assert_omits(OVERDUE);
    requester
        .get(&request)
        .await
        .assert_says("no longer has access")
        .assert_omits("Launch settings");
}

#[tokio::test]
async fn a_later_request_extends_the_loan() {
    let Asked { app, listing, .. } = lent_until_today().await;
    app.advance(DAY);
    let (owner, requester) = (app.owner().await, app.requester().await);
    let longer = requester
        .submit(
            &ask_form(&requester, &listing)
                .await
                .fill("until", "2026-12-01"),
        )
        .await;
    owner.get("/").await.assert_says(OVERDUE);

    owner
        .submit(&owner.get(&longer.address).await.form("Mark as granted"))
        .await;

    owner.get("/").await.assert_omits("Loan overdue");
}

#[tokio::test]
async fn access_that_was_removed_elsewhere_is_noticed() {
    let Asked { app, request, .. } = lent_until_today().await;
    app.reservation(DEV, |dev| dev.consumers.clear());
    app.advance(DAY);
    let owner = app.owner().await;

    owner.get("/").await.assert_omits(OVERDUE);
    assert_eq!(
        owner.get("/requests").await.column("Decided", "State"),
        ["Access ended"]
    );
    app.requester()
        .await
        .get(&request)
        .await
        .assert_omits("Launch settings");
}

#[tokio::test]
async fn the_sharing_page_marks_a_loan_and_shows_its_request_only_to_those_who_decide_it() {
    let asked = Asked::on(TestApp::start().await, "2026-11-20").await;
    asked.approve().await;
    let sharing = format!("{DEV}/sharing");

    let page = asked.owner.get(&sharing).await;
    assert_eq!(page.link("Lent until 20 Nov 2026"), asked.request);
    let viewer = asked.app.viewer().await;
    let loan = viewer
        .click(&viewer.get(&sharing).await, "Lent until 20 Nov 2026")
        .await;
    assert_eq!(loan.fact("Last day"), "20 Nov 2026");
    for page in [&sharing, &loan.address] {
        assert!(!viewer.json(page).await.to_string().contains("grasping"));
        let page = viewer.get(page).await;
        page.assert_omits("grasping")
            .assert_omits("Edit")
            .assert_omits("Give it back");
    }
}

#[tokio::test]
async fn a_borrower_gets_settings_for_the_size_that_they_choose() {
    let asked = Asked::start().await;
    asked.approve().await;
    let form = asked
        .requester
        .get(&asked.request)
        .await
        .form("Show settings");

    let cube = asked
        .requester
        .submit(&form.clone().fill("shape", "4x4x4"))
        .await;
    let cube = asked.requester.click(&cube, "xpk").await;
    cube.assert_status(200)
        .assert_says("--tpu-type=tpu7x-4x4x4");
    let mistaken = asked.requester.submit(&form.fill("shape", "3x3x3")).await;
    mistaken.assert_status(400).assert_omits("gcloud compute");
}

#[tokio::test]
async fn the_later_of_two_last_days_counts_everywhere() {
    let asked = Asked::on(TestApp::start().await, "2027-06-30").await;
    asked.approve().await;
    let Asked {
        app,
        owner,
        requester,
        listing,
        request,
    } = asked;
    app.advance(SignedDuration::from_mins(1));
    let form = ask_form(&requester, &listing)
        .await
        .fill("until", "2026-12-01");
    let shorter = requester.submit(&form).await.address;
    owner
        .submit(&owner.get(&shorter).await.form("Mark as granted"))
        .await;

    let sharing = owner.get(&format!("{DEV}/sharing")).await;
    assert_eq!(sharing.link("Lent until 30 Jun 2027"), request);
    app.advance(DAY * 30);
    let requester = app.requester().await;
    for page in [&shorter, "/requests", "/projects/team-robotics"] {
        let page = requester.get(page).await;
        page.assert_says("30 Jun 2027")
            .assert_omits("1 Dec 2026")
            .assert_omits("passed");
    }
    app.owner()
        .await
        .get("/")
        .await
        .assert_omits("Loan overdue");
}

#[tokio::test]
async fn standing_access_stays_so_and_the_requester_is_told_before_asking() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    owner
        .apply(&owner.review(DEV, "add=team-robotics,team-llm").await)
        .await;
    let listing = list(&owner, DEV).await;
    requester
        .get(&listing)
        .await
        .assert_says("team-robotics already has standing access");
    let export = requester.json(&listing).await.to_string();
    assert!(!export.contains(&sim::demo::TEAM_LLM.to_string()) && !export.contains("team-llm"));

    let form = ask_form(&requester, &listing)
        .await
        .fill("until", "2026-11-06");
    let request = owner.get(&requester.submit(&form).await.address).await;
    owner
        .submit(&request.assert_says("stays so").form("Mark as granted"))
        .await;
    app.advance(DAY * 2);

    let owner = app.owner().await;
    owner.get("/").await.assert_omits("Loan overdue");
    owner
        .get(&format!("{DEV}/sharing"))
        .await
        .assert_omits("Lent");
    let request = owner.get(&request.address).await;
    assert_eq!(request.fact("Last day"), "None: standing access");
}

#[tokio::test]
async fn a_request_cannot_be_approved_after_its_last_day() {
    let app = TestApp::start().await;
    app.advance(SignedDuration::from_hours(15));
    let asked = Asked::on(app, "2026-11-06").await;
    let in_time = asked.review().await.form("Apply change");
    asked.app.advance(SignedDuration::from_hours(1));

    let review = asked.review().await;
    review
        .assert_says("last day, 6 Nov 2026, has passed")
        .assert_omits("Every check passes");
    assert!(!review.has_button("Apply change"));
    asked
        .owner
        .submit(&in_time)
        .await
        .assert_says("Nothing was sent, because the last day");
    assert_eq!(asked.state().await, "pending");
    assert!(asked.app.writes().is_empty());
}

#[tokio::test]
async fn anyone_s_read_ends_a_loan_that_was_removed_elsewhere() {
    for page in ["/", DEV] {
        let asked = lent_until_today().await;
        asked.app.reservation(DEV, |dev| dev.consumers.clear());
        asked.app.advance(SignedDuration::from_mins(2));
        assert_eq!(asked.state().await, "granted");

        asked.app.viewer().await.get(page).await;

        assert_eq!(asked.state().await, "ended");
    }
}

#[tokio::test]
async fn a_loan_ends_with_its_reservation_though_nobody_reads_that() {
    let app = TestApp::start().await;
    app.reservation(DEV, |dev| {
        dev.ends = Some(NOW + SignedDuration::from_hours(2))
    });
    let asked = Asked::on(app, "").await;
    asked.approve().await;

    asked.app.advance(SignedDuration::from_hours(2));
    asked.app.run_jobs().await;

    assert_eq!(asked.state().await, "ended");
}
