//! Pasted text may hold secrets, so it is bounded and goes nowhere.

use axum::http::Method;
use domain::query::Query;

use super::{SECRET, address, command};
use crate::{
    harness::{DEV, Launch, TestApp},
    serve_command::everything_stored,
};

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
