//! Making a request, declining it and withdrawing it.

use domain::requests::{MAX_OPEN_PER_PERSON, MAX_PER_PERSON_PER_DAY};
use futures::future::join_all;
use sim::{Effect, Fault};

use super::{Asked, DAY, add_robot_projects, ask_form, list};
use crate::harness::{DEV, TestApp};

#[tokio::test]
async fn a_request_reaches_those_who_may_update_and_sends_nothing() {
    let Asked {
        app,
        owner,
        requester,
        ..
    } = Asked::on(TestApp::start().await, "2026-12-01").await;

    let inbox = owner.get("/requests").await;
    let row = &inbox
        .assert_says("1 request is waiting for your decision.")
        .table("For you to decide")[0];
    assert!(row["Request"].starts_with("team-robotics on ironwood-dev"));
    assert_eq!(
        [&row["Reason"], &row["Last day"]],
        ["Training a grasping policy.", "1 Dec 2026"]
    );
    assert_eq!(
        requester
            .get("/requests")
            .await
            .column("Your requests", "State"),
        ["Waiting"]
    );
    assert!(app.viewer().await.csv("/requests").await.is_empty());
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn each_mistake_is_named_and_nothing_typed_is_lost() {
    let app = TestApp::start().await;
    let listing = list(&app.owner().await, DEV).await;
    let (requester, viewer) = (app.requester().await, app.viewer().await);
    let long = "x".repeat(501);
    for (person, field, typed, complaint) in [
        (&requester, "project", "", "Enter the ID or number"),
        (
            &requester,
            "project",
            "Team/A",
            "“Team/A” is not a project ID or number.",
        ),
        (
            &requester,
            "project",
            "team-vision",
            "only for a project that you can read",
        ),
        (&viewer, "project", "ml-infra-dev", "owns this reservation"),
        (&requester, "reason", " ", "Describe what you will run"),
        (
            &requester,
            "reason",
            &long,
            "501 characters, and the limit is 500",
        ),
        (&requester, "until", "soon", "“soon” is not a date"),
        (&requester, "until", "2026-11-05", "5 Nov 2026 has passed."),
        (
            &requester,
            "until",
            "9999-12-31",
            "The reservation itself ends on 23 Aug 2027.",
        ),
    ] {
        let form = ask_form(person, &listing).await.fill(field, typed);

        let again = person.submit(&form).await;

        again.assert_status(400).assert_says(complaint);
        assert_eq!(again.form("Send request").encoded(), form.encoded());
    }
    assert!(app.owner().await.csv("/requests").await.is_empty());
}

#[tokio::test]
async fn the_text_is_kept_when_google_cannot_check_the_project() {
    let app = TestApp::start().await;
    let listing = list(&app.owner().await, DEV).await;
    let requester = app.requester().await;
    let form = ask_form(&requester, &listing).await;
    app.sim
        .inject(Fault::new("GET", "/v3/projects/", Effect::Html));

    let again = requester.submit(&form).await;

    assert_eq!(
        again
            .assert_says("Nothing was saved")
            .form("Send request")
            .encoded(),
        form.encoded()
    );
}

#[tokio::test]
async fn a_project_has_one_open_request_for_a_reservation() {
    let Asked {
        app,
        owner,
        requester,
        listing,
        request,
    } = Asked::start().await;

    let second_click = requester
        .submit(&ask_form(&requester, &listing).await)
        .await;
    assert_eq!(second_click.address, request);

    let viewer = app.viewer().await;
    let by_number = ask_form(&viewer, &listing)
        .await
        .fill("project", &sim::demo::TEAM_ROBOTICS.to_string());
    viewer
        .submit(&by_number)
        .await
        .assert_says("team-robotics to use this reservation is already waiting");
    assert_eq!(owner.csv("/requests").await.len(), 1);
}

#[tokio::test]
async fn requests_sent_at_once_do_not_pass_the_limit() {
    let app = TestApp::with_world(|world| add_robot_projects(world, 13)).await;
    let listing = list(&app.owner().await, DEV).await;
    let requester = app.requester().await;
    let form = ask_form(&requester, &listing).await;
    let forms: Vec<_> = (1..=13)
        .map(|number| form.clone().fill("project", &format!("robots-{number}")))
        .collect();

    join_all(forms.iter().map(|form| requester.press(form).send())).await;

    assert_eq!(requester.csv("/requests").await.len(), MAX_OPEN_PER_PERSON);
    requester
        .submit(&form)
        .await
        .assert_says("You have 10 requests waiting, which is the limit.");
}

#[tokio::test]
async fn asking_and_withdrawing_cannot_go_on_all_day() {
    let app = TestApp::start().await;
    let listing = list(&app.owner().await, DEV).await;
    let requester = app.requester().await;
    let form = ask_form(&requester, &listing).await;
    for _ in 0..MAX_PER_PERSON_PER_DAY {
        let request = requester.submit(&form).await;
        requester.press(&request.form("Withdraw")).send().await;
    }

    requester
        .submit(&form)
        .await
        .assert_says("You can make 20 requests in 24 hours.");

    app.advance(DAY);
    assert!(
        app.requester()
            .await
            .submit(&form)
            .await
            .has_button("Withdraw")
    );
}

#[tokio::test]
async fn declining_takes_a_reason_which_the_requester_sees() {
    let asked = Asked::start().await;
    let form = asked.decline_form().await;

    asked
        .owner
        .submit(&form.clone().fill("reason", ""))
        .await
        .assert_status(400)
        .assert_says("Enter a reason");
    assert_eq!(asked.state().await, "pending");

    asked.owner.submit(&form).await;
    let seen = asked.requester.get(&asked.request).await;
    seen.assert_says("owner@example.com declined this request.")
        .assert_says("It is full this month.")
        .assert_omits("Launch settings");
    assert_eq!(
        asked
            .owner
            .get("/requests")
            .await
            .column("Decided", "State"),
        ["Declined"]
    );
}

#[tokio::test]
async fn a_withdrawn_request_cannot_be_declined_and_is_forgotten_in_time() {
    let asked = Asked::start().await;
    let decline = asked.decline_form().await;
    asked.requester.submit(&asked.withdraw_form().await).await;

    asked
        .owner
        .submit(&decline)
        .await
        .assert_says("was already decided or withdrawn");
    assert_eq!(asked.state().await, "withdrawn");

    asked.app.advance(DAY * 91);
    asked.app.run_jobs().await;
    assert!(
        asked
            .app
            .requester()
            .await
            .csv("/requests")
            .await
            .is_empty()
    );
}

#[tokio::test]
async fn when_google_fails_the_list_says_that_it_may_be_short() {
    let Asked {
        app,
        owner,
        requester,
        request,
        ..
    } = Asked::start().await;
    for path in ["/compute/", ":testIamPermissions"] {
        app.sim.inject(Fault::new("*", path, Effect::Html));
    }
    let restarted = app.replica().await;
    let owner = owner.on(&restarted);

    owner
        .get("/requests")
        .await
        .assert_says("This may leave out requests");
    assert!(owner.csv("/requests").await[0]["problem"].starts_with("Rows may be missing"));
    owner
        .get(&request)
        .await
        .assert_status(502)
        .assert_omits("grasping");
    requester
        .get(&request)
        .await
        .assert_status(200)
        .assert_says("grasping");
}

#[tokio::test]
async fn people_s_text_stays_text() {
    const MARKUP: &str = "=1+\"'><img id=injected>\0</title>";
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let draft = owner.get(&format!("{DEV}/listing")).await.form("List in");
    let draft = owner
        .submit(&draft.fill("note", MARKUP).fill("contact", MARKUP))
        .await;
    let form = ask_form(&requester, &draft.link("See it there")).await;
    let request = requester.submit(&form.fill("reason", MARKUP)).await;
    let to_decide = owner.get(&request.address).await;
    let review = owner.click(&to_decide, "Approve").await;
    let declined = owner
        .submit(&to_decide.form("Decline").fill("reason", MARKUP))
        .await;

    for page in [
        draft,
        request,
        review,
        declined,
        owner.get("/catalog").await,
        owner.get("/requests").await,
    ] {
        assert!(
            page.assert_says("<img id=injected>")
                .select("#injected")
                .is_empty(),
            "{page}"
        );
    }
    let row = &owner.csv("/requests").await[0];
    assert!(row["reason"].starts_with("'=") && row["decision_reason"].starts_with("'="));
}

#[tokio::test]
async fn a_double_click_on_a_decision_has_one_outcome() {
    for state in ["declined", "withdrawn"] {
        let asked = Asked::start().await;
        let (person, form) = match state {
            "declined" => (&asked.owner, asked.decline_form().await),
            _ => (&asked.requester, asked.withdraw_form().await),
        };

        let (first, second) = tokio::join!(person.submit(&form), person.submit(&form));

        first.assert_omits("Nothing was saved");
        second.assert_omits("Nothing was saved");
        assert_eq!(asked.state().await, state);
    }
}
