//! Approval is an ordinary change, and a request has one outcome.

use jiff::SignedDuration;
use sim::{
    Effect, Fault,
    demo::{ADMIN, OWNER, TEAM_ROBOTICS},
    permission::RESERVATIONS_UPDATE,
};

use super::Asked;
use crate::harness::{DEV, TRAIN, until};

#[tokio::test]
async fn approval_is_one_patch_as_the_owner_and_gives_the_requester_launch_settings() {
    let asked = Asked::start().await;
    let review = asked.review().await;
    review
        .assert_says("Applying this grants the request of requester@example.com for team-robotics");

    let change = asked.owner.apply(&review).await;

    let writes = asked.app.writes();
    assert_eq!(
        (writes.len(), writes[0].account.as_deref()),
        (1, Some(OWNER))
    );
    assert_eq!(
        asked.app.reservation(DEV, |dev| dev.consumers.clone()),
        [TEAM_ROBOTICS].into()
    );
    assert_eq!(
        change.fact("Reason"),
        "Requested by requester@example.com: Training a grasping policy."
    );
    assert_eq!(change.link("See the request"), asked.request);

    asked.requester.get(DEV).await.assert_status(403);
    let granted = asked.requester.get(&asked.request).await;
    granted.assert_says("owner@example.com granted team-robotics the use of ironwood-dev.");
    let own = asked
        .owner
        .get(&format!("{DEV}/launch?project=team-robotics"))
        .await;
    assert_eq!(
        granted
            .assert_says("--project=team-robotics")
            .texts(".recipes"),
        own.texts(".recipes")
    );
}

#[tokio::test]
async fn while_its_change_runs_it_is_not_granted_and_cannot_be_decided_otherwise() {
    let asked = Asked::start().await;
    let (decline, withdraw) = (asked.decline_form().await, asked.withdraw_form().await);
    let apply = asked.review().await.form("Apply");
    asked.app.sim.hold_operations();
    asked.owner.press(&apply).send().await;

    let running = asked.requester.json(&asked.request).await;
    assert_eq!(running["state"], "approving");
    assert!(running["launch"].is_null() && running["launch_facts"].is_null());
    asked
        .owner
        .submit(&decline)
        .await
        .assert_says("Nothing was saved");
    asked
        .requester
        .submit(&withdraw)
        .await
        .assert_says("Nothing was saved");

    asked.app.sim.release_operations();
    asked.app.changes_finished().await;
    assert_eq!(asked.state().await, "granted");
}

#[tokio::test]
async fn a_failed_change_leaves_it_waiting_and_it_can_be_approved_again() {
    let asked = Asked::start().await;
    let failure = Effect::fail_operation("QUOTA_EXCEEDED", "No quota.");
    asked
        .app
        .sim
        .inject(Fault::new("PATCH", "", failure).times(1));

    let failed = asked.approve().await;

    let seen = asked.requester.get(&asked.request).await;
    seen.assert_says("the change did not finish")
        .assert_omits("Launch settings");
    assert_eq!(asked.state().await, "pending");

    asked
        .owner
        .apply(&asked.owner.click(&failed, "Review it again").await)
        .await;
    assert_eq!(asked.state().await, "granted");
}

#[tokio::test]
async fn a_change_whose_process_went_silent_frees_the_request() {
    let asked = Asked::start().await;
    let apply = asked.review().await.form("Apply");
    asked.app.sim.inject(Fault::new("PATCH", "", Effect::Hold));
    asked.owner.press(&apply).send().await;
    asked.app.sim.call_held().await;

    let other = asked.app.replica_with(|config| {
        config.clock = portal::Clock::new(|| crate::harness::NOW + SignedDuration::from_mins(1));
    });
    let other = other.await;
    other.run_jobs().await;
    let seen = asked.requester.on(&other).json(&asked.request).await;

    assert_eq!(seen["state"], "pending");
}

#[tokio::test]
async fn a_decision_made_while_an_approval_is_being_checked_wins() {
    let asked = Asked::start().await;
    let (withdraw, review) = (asked.withdraw_form().await, asked.review().await);
    let hold = Fault::new("GET", "/ironwood-dev$", Effect::Hold);
    asked.app.sim.inject(hold.account(OWNER).times(1));

    let (back, ()) = tokio::join!(asked.owner.apply(&review), async {
        asked.app.sim.call_held().await;
        asked.requester.press(&withdraw).send().await;
        asked.app.sim.release_calls();
    });

    back.assert_says("the request was already decided or withdrawn");
    assert!(!back.has_button("Apply") && asked.app.writes().is_empty());
    assert_eq!(asked.state().await, "withdrawn");
}

#[tokio::test]
async fn simultaneous_decisions_on_two_replicas_give_one_outcome() {
    let asked = Asked::start().await;
    let replica = asked.app.replica().await;
    let (here, there) = (&asked.owner, asked.owner.on(&replica));
    let (first, second) = (
        asked.review().await.form("Apply"),
        asked.review().await.form("Apply"),
    );
    let decline = asked.decline_form().await;
    // Each stops at its first read of the reservation, so that all three go on together.
    asked
        .app
        .sim
        .inject(Fault::new("GET", "/ironwood-dev$", Effect::Hold).times(3));

    tokio::join!(
        here.press(&first).send(),
        there.press(&second).send(),
        there.press(&decline).send(),
        async {
            asked.app.sim.calls_held(3).await;
            asked.app.sim.release_calls();
        }
    );
    tokio::join!(asked.app.changes_finished(), replica.changes_finished());

    let state = asked.state().await;
    let outcome = (state.as_str().unwrap(), asked.app.writes().len());
    assert!(
        matches!(outcome, ("granted", 1) | ("declined", 0)),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn a_second_click_finds_the_first() {
    let asked = Asked::start().await;
    let apply = asked.review().await.form("Apply");

    let (first, second) = tokio::join!(
        asked.owner.press(&apply).send(),
        asked.owner.press(&apply).send()
    );
    until(|| !asked.app.writes().is_empty()).await;
    asked.app.changes_finished().await;

    assert_eq!(first.location(), second.location());
    assert_eq!(
        (asked.state().await, asked.app.writes().len()),
        ("granted".into(), 1)
    );
}

#[tokio::test]
async fn a_change_to_another_project_or_reservation_grants_nothing() {
    let asked = Asked::start().await;
    let id = asked.request.strip_prefix("/requests/").unwrap();
    for (path, add) in [(DEV, "team-vision"), (TRAIN, "team-robotics")] {
        let review = asked
            .owner
            .review(path, &format!("add={add}&grants={id}"))
            .await;
        let form = review
            .assert_says("This change does not grant the request")
            .form("Apply");

        let forged = asked
            .owner
            .post(&form.action, &format!("{}&grants={id}", form.encoded()))
            .await;

        assert!(
            forged.location().contains("not_applied=not-an-approval"),
            "{forged}"
        );
    }
    assert!(asked.app.writes().is_empty());
    assert_eq!(asked.state().await, "pending");
}

#[tokio::test]
async fn a_project_that_has_access_already_is_marked_as_granted_without_a_change() {
    let asked = Asked::start().await;
    let share = |consumers: &[u64]| {
        asked.app.reservation(DEV, |dev| {
            dev.consumers = consumers.iter().copied().collect()
        })
    };
    share(&[TEAM_ROBOTICS]);
    let mark = asked
        .owner
        .get(&format!("{}?refresh=1", asked.request))
        .await
        .form("Mark as granted");

    share(&[]);
    asked
        .owner
        .submit(&mark)
        .await
        .assert_says("Nothing was saved");
    share(&[TEAM_ROBOTICS]);
    asked.owner.submit(&mark).await;

    asked
        .requester
        .get(&asked.request)
        .await
        .assert_says("projects/ml-infra-dev/reservations/ironwood-dev");
    assert!(asked.app.writes().is_empty());
}

#[tokio::test]
async fn an_owner_who_has_lost_the_permission_decides_nothing() {
    let asked = Asked::start().await;
    let (decline, review) = (asked.decline_form().await, asked.review().await);
    asked
        .app
        .sim
        .edit(|world| world.revoke(OWNER, "ml-infra-dev", &[RESERVATIONS_UPDATE]));

    asked.owner.submit(&decline).await.assert_status(403);
    asked.owner.apply(&review).await;

    assert!(asked.app.writes().is_empty());
    assert_eq!(asked.state().await, "pending");
}

#[tokio::test]
async fn the_requester_alone_finds_the_settings_on_their_project_s_page_until_it_is_reverted() {
    const PROJECT: &str = "/projects/team-robotics";
    let asked = Asked::start().await;
    asked
        .requester
        .get(PROJECT)
        .await
        .assert_omits("ironwood-dev");
    asked.approve().await;

    let page = asked.requester.get(PROJECT).await;
    let settings = asked.requester.get(&asked.request).await.texts(".recipes");
    page.assert_says("At your request, team-robotics was granted 1 reservation.");
    assert!(settings.concat().contains("--project=team-robotics"));
    assert_eq!(
        asked
            .requester
            .click(&page, "Launch settings")
            .await
            .texts(".recipes"),
        settings
    );
    assert_eq!(asked.requester.csv(PROJECT).await[0]["access"], "granted");
    let colleague = asked.app.signed_in(ADMIN).await;
    colleague
        .get(PROJECT)
        .await
        .assert_status(200)
        .assert_omits("ironwood-dev");

    let history = asked.owner.get(&format!("{DEV}/history")).await;
    asked
        .owner
        .apply(&asked.owner.click(&history, "Revert").await)
        .await;

    asked
        .requester
        .get(PROJECT)
        .await
        .assert_omits("ironwood-dev");
    assert_eq!(asked.state().await, "ended");
}
