//! The limits on bodies, addresses and each person's rate.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use futures::future::join_all;
use sim::demo;

use super::serving;
use crate::{
    harness::{DEV, Launch, Process, TestApp, eventually},
    pool::{POOL, POOL_SHARING},
};

/// The first line of the answer to bytes that no ordinary client would send.
fn status_line(berth: &Process, request: &str) -> String {
    let mut connection = TcpStream::connect(&berth.address).unwrap();
    connection.write_all(request.as_bytes()).unwrap();
    BufReader::new(connection).lines().next().unwrap().unwrap()
}

#[tokio::test]
async fn a_burst_of_300_requests_is_within_the_default_limit() {
    let app = TestApp::start().await;
    let launch = Launch::serve(&app).unset("BERTH_REQUESTS_PER_MINUTE");
    let berth = launch.start().await;
    let owner = berth.app.owner().await;
    let export = format!("{DEV}?format=json");

    for answer in join_all((0..300).map(|_| owner.get(&export))).await {
        answer.assert_status(200);
    }
}

#[tokio::test]
async fn one_person_over_the_limit_is_told_when_to_come_back_and_holds_up_nobody_else() {
    let app = TestApp::start().await;
    let launch = Launch::serve(&app).set("BERTH_REQUESTS_PER_MINUTE", "1");
    let berth = launch.start().await;
    let (laptop, phone) = (berth.app.owner().await, berth.app.owner().await);
    let form = laptop.review(DEV, "add=team-llm").await.form("Apply");
    app.sim.clear_calls();

    let page = phone.get(DEV).await;
    let export = phone.get(&format!("{DEV}?format=json")).await;
    let write = laptop.press(&form).send().await;

    for answer in [&page, &export, &write] {
        let wait = answer.assert_status(429).header("retry-after").unwrap();
        assert!((1..=60).contains(&wait.parse().unwrap()), "{wait}");
    }
    page.assert_says("may make 1 request a minute")
        .assert_says(demo::OWNER);
    assert_eq!(page.link("Try again"), DEV);
    assert_eq!(export.json()["error"]["kind"], "too-fast");
    assert!(app.sim.calls().is_empty());
    berth.app.viewer().await.get(DEV).await.assert_status(200);
    laptop.get("/ready").await.assert_status(200);
    laptop.post("/auth/logout", "").await.assert_status(303);
}

#[tokio::test]
async fn the_allowance_refills() {
    let app = TestApp::builder()
        .config(|config| config.requests_per_minute = 30.try_into().unwrap())
        .start()
        .await;
    let owner = app.owner().await;
    for status in [429, 200] {
        eventually(async || (owner.get("/search").await.status == status).then_some(())).await;
    }
}

#[tokio::test]
async fn the_longest_list_fits_in_an_address_and_a_longer_address_is_refused() {
    let (app, _berth, owner) = serving().await;
    let longest = format!("add=team-b{}", "%0A".repeat(16_000 - "team-b".len()));
    let review = owner.review(POOL, &longest).await;
    owner
        .apply(&review)
        .await
        .assert_says("Google applied the change");
    app.sim.clear_calls();

    let refusal = owner
        .get(&format!("{POOL_SHARING}?q={}", "x".repeat(50_000)))
        .await;

    refusal
        .assert_status(414)
        .assert_says("The limit is 50,000 characters");
    assert!(refusal.body.len() < 10_000 && app.sim.calls().is_empty());
}

#[tokio::test]
async fn an_address_beyond_what_http_libraries_take_is_refused_too() {
    let (_app, berth, _owner) = serving().await;
    let request = format!(
        "GET /{} HTTP/1.1\r\nHost: berth.test\r\n\r\n",
        "x".repeat(70_000)
    );
    assert_eq!(status_line(&berth, &request), "HTTP/1.1 414 URI Too Long");
}

#[tokio::test]
async fn a_form_that_is_too_large_gets_a_page_and_changes_nothing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.review(DEV, "add=team-llm").await.form("Apply");

    let refusal = owner
        .submit_and_wait(&form.fill("reason", &"x".repeat(128 << 10)))
        .await;

    refusal
        .assert_status(413)
        .assert_says("The limit is 128 KiB");
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn a_body_that_is_too_large_is_refused_without_waiting_for_its_end() {
    let (_app, berth, _owner) = serving().await;
    let head = "POST /api/apply_change HTTP/1.1\r\nHost: berth.test\r\n";
    let size = (128 << 10) + 1;
    for rest in [
        "Content-Length: 5000000000\r\n\r\n".to_owned(),
        format!(
            "Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n{}",
            "x".repeat(size)
        ),
    ] {
        let answer = status_line(&berth, &format!("{head}{rest}"));
        assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");
    }
}

#[tokio::test]
async fn a_review_of_a_thousand_projects_is_refused_before_any_is_looked_up() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let unknown = domain::text::comma_separated((0..1_000).map(|each| format!("unknown-{each}")));

    let review = owner.review(DEV, &format!("add={unknown}")).await;

    review
        .assert_status(400)
        .assert_says("This names 1,000 projects, and one review takes at most 200.");
    assert!(app.calls_to("unknown-").is_empty());
}

#[tokio::test]
async fn a_filter_is_refused_past_its_limit() {
    let owner = TestApp::start().await.owner().await;
    for page in ["/", "/access", "/history"] {
        let filtered = async |length| owner.get(&format!("{page}?q={}", "x".repeat(length))).await;
        filtered(500).await.assert_status(200);
        filtered(501)
            .await
            .assert_status(400)
            .assert_says("over the limit of 500 characters");
    }
}

#[tokio::test]
async fn a_connection_that_is_idle_or_half_sent_is_closed() {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpStream,
    };

    let app = crate::harness::TestApp::start().await;
    let launch = crate::harness::Launch::serve(&app).set("BERTH_IDLE_CONNECTION_SECONDS", "1");
    let berth = launch.start().await;
    let until_closed = async |sent: &str| {
        let (mut stream, mut answer) = (
            TcpStream::connect(&berth.address).await.unwrap(),
            String::new(),
        );
        stream.write_all(sent.as_bytes()).await.unwrap();
        let closed =
            tokio::time::timeout(crate::harness::PATIENCE, stream.read_to_string(&mut answer));
        closed.await.expect("Berth closes it").unwrap();
        answer
    };

    let (silent, half_sent, kept_alive) = tokio::join!(
        until_closed(""),
        until_closed("GET /health HTTP/1.1\r\nHost: be"),
        until_closed("GET /health HTTP/1.1\r\nHost: berth\r\n\r\n"),
    );
    assert_eq!([silent, half_sent], ["", ""]);
    assert!(kept_alive.starts_with("HTTP/1.1 200"), "{kept_alive}");
}
