//! What was typed, and the page that was asked for, survive a sign-in.

use axum::http::Method;
use jiff::SignedDuration;
use sim::demo::{OWNER, REQUESTER};

use crate::harness::{Browser, DEV, Page, TestApp};

const PAST_THE_IDLE_LIMIT: SignedDuration = SignedDuration::from_hours(13);
const TEXT: &str = "50% more & “soon”, a=b #1";

async fn sign_in_from(browser: &Browser, screen: &Page, email: &str) -> Page {
    let link = screen.select(".screen a.primary")[0].attr("href").unwrap();
    let issuer = browser.get(link).await.location().parse().unwrap();
    let callback = browser.consent(&issuer, email).await;
    browser.follow(browser.get(&callback).await).await
}

/// Fills in a form, lets the session end, sends the form and signs in. Gives the page after that.
async fn assert_kept(
    app: &TestApp,
    email: &str,
    page: &str,
    button: &str,
    typed: &[(&str, &str)],
) -> Page {
    let browser = app.signed_in(email).await;
    let form = browser.get(page).await.form(button);
    let form = typed
        .iter()
        .fold(form, |form, (name, value)| form.fill(name, value));
    app.advance(PAST_THE_IDLE_LIMIT);

    let screen = browser.submit(&form).await;
    screen
        .assert_status(401)
        .assert_says("The form was not sent.");
    let again = sign_in_from(&browser, &screen, email).await;

    for (name, value) in typed {
        assert_eq!(
            again.assert_status(200).form(button).values(name),
            [*value],
            "{button}"
        );
    }
    assert!(app.writes().is_empty());
    again
}

#[tokio::test]
async fn the_reason_for_a_change_is_kept_and_nothing_is_applied() {
    let app = TestApp::start().await;
    let review = format!("{DEV}/sharing/review?add=team-llm&reason=old&not_applied=failed");

    let again = assert_kept(&app, OWNER, &review, "Apply", &[("reason", TEXT)]).await;

    assert!(!again.address.contains("not_applied"));
    let change = app.owner().await.apply(&again).await;
    change
        .assert_says("Google applied the change")
        .assert_says(TEXT);
}

#[tokio::test]
async fn the_owners_other_forms_are_kept() {
    let app = TestApp::with_world(|world| {
        let reservation =
            sim::Reservation::new("ml-infra-prod", "us-west1-a", "solo", sim::Hardware::V5p);
        world.add_project("team-gone", 7_001);
        world.grant(OWNER, "team-gone", sim::permission::READ_PROJECT);
        world.add_reservation(reservation.shared_with([7_001]));
    })
    .await;
    let (listing, snapshot) = (format!("{DEV}/listing"), format!("{DEV}/snapshot"));
    for (page, button, typed) in [
        (
            "/projects/team-gone/offboarding",
            "Apply",
            &[("reason", TEXT)][..],
        ),
        (
            &listing,
            "List in the catalog",
            &[("note", TEXT), ("contact", "#capacity")],
        ),
        (&snapshot, "Create snapshot", &[("days", "1")]),
        ("/", "Add", &[("add_project", "ml-infra-dev\ngpu-platform")]),
    ] {
        assert_kept(&app, OWNER, page, button, typed).await;
    }
    assert!(app.owner().await.csv("/catalog").await.is_empty());
}

#[tokio::test]
async fn a_request_and_the_reason_to_decline_it_are_kept() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let draft = owner
        .get(&format!("{DEV}/listing"))
        .await
        .form("List in the catalog");
    let listing = owner
        .submit(&draft.fill("note", "Free."))
        .await
        .link("See it there");
    let typed = [
        ("project", "team-robotics"),
        ("reason", TEXT),
        ("until", "2026-12-01"),
    ];

    let again = assert_kept(&app, REQUESTER, &listing, "Send request", &typed).await;

    let requester = app.requester().await;
    assert!(requester.csv("/requests").await.is_empty());
    let request = requester.submit(&again.form("Send request")).await.address;
    assert_kept(&app, OWNER, &request, "Decline", &[("reason", "Full.")]).await;
    assert_eq!(
        app.requester().await.json(&request).await["state"],
        "pending"
    );
}

#[tokio::test]
async fn a_script_gets_its_401_and_another_site_cannot_fill_in_a_form() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let post = || {
        let request = browser
            .request(Method::POST, "/api/apply_change")
            .form("reason=planted");
        request.header(
            "referer",
            &format!("{}{DEV}/sharing/review", app.public_url),
        )
    };

    let answer = post().send().await;
    assert_eq!(
        answer.assert_status(401).json()["error"]["kind"],
        "signed-out"
    );

    let foreign = post()
        .header("accept", "text/html")
        .header("origin", "https://other.test");
    let answer = foreign.header("sec-fetch-site", "cross-site").send().await;
    assert!(!answer.assert_status(403).body.contains("planted"));
}

#[tokio::test]
async fn going_back_and_choosing_the_account_again_opens_the_page_that_was_asked_for() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let issuer = browser.begin_sign_in(DEV).await;
    browser.get(&browser.consent(&issuer, OWNER).await).await;

    let again = browser.get(&browser.consent(&issuer, OWNER).await).await;

    assert_eq!((again.location(), again.header("set-cookie")), (DEV, None));
    assert_eq!(app.calls_to("/token").len(), 1);

    app.advance(SignedDuration::from_mins(11));
    let late = browser.get(&browser.consent(&issuer, OWNER).await).await;
    assert_eq!(late.location(), "/");
}

#[tokio::test]
async fn a_used_state_signs_nobody_in_but_still_leads_to_the_page() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let issuer = browser.begin_sign_in(DEV).await;
    browser.get(&browser.consent(&issuer, OWNER).await).await;
    browser.post("/auth/logout", "").await;

    let screen = browser.get(&browser.consent(&issuer, OWNER).await).await;

    screen.assert_status(401).assert_says("no longer valid");
    assert!(!browser.is_signed_in().await);
    assert_eq!(sign_in_from(&browser, &screen, OWNER).await.address, DEV);
}
