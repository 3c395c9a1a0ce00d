//! What holds for all pages and server functions, found from the router so that none is missed.

use axum::http::Method;
use leptos::server_fn::axum::server_fn_paths;
use sim::{Effect, Fault};

use crate::harness::{Browser, DEV, Page, TRAIN, TestApp};

const OPEN_PAGES: [&str; 4] = [
    "/auth/signed-out",
    "/choose",
    "/choose/compare",
    "/choose/plan",
];

/// Would end a script, an attribute or a text area, and start an element that a test can find.
const MARKUP: &str = "\"'></script></textarea></title><img id=injected>\n<!--";

/// An address for each page, with `parameter` giving the value of each part that varies.
fn addresses(parameter: impl Fn(&str, &str) -> String) -> Vec<String> {
    let address = |path: &str| {
        let name_in =
            |segment: &str| Some(segment.strip_prefix('{')?.strip_suffix('}')?.to_owned());
        let filled = |segment: &str| {
            name_in(segment).map_or_else(|| segment.to_owned(), |name| parameter(path, &name))
        };
        path.split('/').map(filled).collect::<Vec<_>>().join("/")
    };
    let addresses: Vec<_> = server::page_paths().map(address).collect();
    assert!(addresses.len() >= 7);
    addresses
}

/// Something that the demo world has, where this file knows of one.
fn example(path: &str, parameter: &str) -> String {
    match parameter {
        "project" => "ml-infra-prod",
        "zone" => "us-central1-c",
        "name" => "ironwood-train",
        "block" => "ironwood-train-block-0001",
        "sub_block" => "ironwood-train-block-0001-subblock-0007",
        "instance" => "infra-train-0017-w0",
        "id" if path.starts_with("/changes/") => CHANGE,
        _ => "unknown",
    }
    .to_owned()
}

/// Stands for the ID of a change, which is not known until one is made.
const CHANGE: &str = "a-change";

/// The address of each page, after making a change with `reason` so that there is one to show.
async fn pages_after_a_change(owner: &Browser, reason: &str) -> Vec<String> {
    let form = owner.review(TRAIN, "add=team-ranking").await.form("Apply");
    let change = owner.submit_and_wait(&form.fill("reason", reason)).await;
    let id = change.address.strip_prefix("/changes/").unwrap();
    let complete = |address: String| match address.ends_with("/sharing/review") {
        true => format!("{address}?add=team-robotics"),
        false => address.replace(CHANGE, id),
    };
    addresses(example).into_iter().map(complete).collect()
}

fn with_parameter(address: &str, name: &str, value: &str) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    domain::query::Query::parse(query)
        .with(name, value)
        .on(path)
}

fn server_functions() -> Vec<(&'static str, Method)> {
    let functions: Vec<_> = server_fn_paths().collect();
    assert!(
        functions
            .iter()
            .any(|(path, _)| *path == "/api/apply_change")
    );
    functions
}

#[tokio::test]
async fn without_a_cookie_only_the_open_pages_answer() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let raw = format!("{DEV}/raw");
    let lookalikes = [
        "/auth/signed-out/",
        "/auth/signed-out/..",
        "/health/..",
        "//health",
        "/choose/x",
        &raw,
    ];

    for address in addresses(example)
        .iter()
        .map(String::as_str)
        .chain(lookalikes)
    {
        if OPEN_PAGES.contains(&address) {
            browser.get(address).await.assert_status(200);
            continue;
        }
        for suffix in ["", "?x=/health", "?/auth/signed-out", "#/health"] {
            let request = browser.request(Method::GET, &format!("{address}{suffix}"));
            let answer = request.header("user-agent", "GoogleHC/1.0").send().await;
            assert!(
                answer.location().starts_with("/auth/login?next="),
                "{answer}"
            );
        }
        for format in ["json", "csv"] {
            browser
                .get(&with_parameter(address, "format", format))
                .await
                .assert_status(401);
        }
        browser.post(address, "").await.assert_status(401);
    }
    for (path, method) in server_functions() {
        browser
            .request(method, path)
            .form("typed=team")
            .send()
            .await
            .assert_status(401);
    }
    assert!(app.sim.calls().is_empty());
}

#[tokio::test]
async fn a_write_from_another_site_is_refused() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let apply = owner.review(DEV, "add=team-llm").await.form("Apply");
    let posts = server_functions()
        .into_iter()
        .filter(|(_, method)| method != Method::GET);

    for path in posts.map(|(path, _)| path).chain(["/auth/logout"]) {
        for (site, origin) in [
            ("cross-site", "https://other.test"),
            ("same-site", "https://other.berth.test"),
            ("cross-site", "null"),
            ("", "https://berth.test.other.test"),
            ("", "null"),
        ] {
            let request = owner.request(Method::POST, path).form(&apply.encoded());
            let answer = request
                .header("sec-fetch-site", site)
                .header("origin", origin)
                .send()
                .await;
            assert!(
                answer
                    .assert_status(403)
                    .body
                    .contains("came from another site")
            );
        }
        let by_link = owner.get(&format!("{path}?{}", apply.encoded())).await;
        assert!((400..500).contains(&by_link.status), "{by_link}");
    }
    app.changes_finished().await;
    assert!(app.writes().is_empty());
    assert!(owner.is_signed_in().await);
}

#[tokio::test]
async fn no_nonsense_makes_a_server_function_panic() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (path, method) in server_functions() {
        for body in ["", "reservation=%FF&id[=]&typed[0]=1", "{\"query\": 1}"] {
            let answer = owner.request(method.clone(), path).form(body).send().await;
            assert!(answer.status != 503, "{answer}");
        }
    }
}

#[tokio::test]
async fn a_name_that_could_alter_a_url_never_reaches_google() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    // A browser resolves a bare `..` before it asks, so here the dots come with a slash.
    for hostile in [
        "..%2f",
        "%2e%2e%2fzz",
        "x%2fzz",
        "x%252fzz",
        "x%3Fzz",
        "x%23zz",
        "x%0d%0azz",
        "x%00zz",
        "x%FFzz",
    ] {
        for part in ["project", "zone", "name", "block", "sub_block", "instance"] {
            let parameter = |path: &str, name: &str| {
                if name == part {
                    hostile.to_owned()
                } else {
                    example(path, name)
                }
            };
            for address in addresses(parameter)
                .iter()
                .filter(|address| address.contains(hostile))
            {
                for address in [address.clone(), with_parameter(address, "format", "json")] {
                    let answer = owner.get(&address).await;
                    assert!(matches!(answer.status, 400 | 404), "{answer}");
                }
            }
        }
    }
    assert!(app.calls_to("/projects/").is_empty());
}

#[track_caller]
fn assert_guarded(answer: &Page) {
    let policy = answer.header("content-security-policy").unwrap_or_default();
    assert!(policy.starts_with("default-src 'none';"), "{answer}");
    assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe-inline"));
    for (name, value) in [
        ("cache-control", "no-store"),
        ("x-frame-options", "DENY"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("strict-transport-security", "max-age=31536000"),
    ] {
        assert_eq!(answer.header(name), Some(value), "{answer}");
    }
    if answer
        .header("content-type")
        .is_some_and(|kind| kind.starts_with("text/html"))
    {
        assert!(
            answer.select("#injected, [style], style").is_empty(),
            "{answer}"
        );
        for script in answer.select("script") {
            let nonce = script.attr("nonce").unwrap_or("missing");
            assert!(policy.contains(&format!("'nonce-{nonce}'")), "{answer}");
        }
    }
}

#[tokio::test]
async fn every_answer_has_the_security_headers_and_keeps_hostile_text_inert() {
    let app = TestApp::with_world(|world| {
        for reservation in &mut world.reservations {
            reservation.description = MARKUP.into();
        }
        for project in &mut world.projects {
            project.display_name = MARKUP.into();
        }
    })
    .await;
    let (owner, anonymous) = (app.owner().await, app.anonymous());
    let mut pages = pages_after_a_change(&owner, MARKUP).await;
    pages.extend(["/nowhere", "/health", "/auth/callback", "/auth/logout"].map(String::from));
    owner.get(TRAIN).await.assert_says("<img id=injected>");

    for address in &pages {
        assert_guarded(&anonymous.get(address).await);
        assert_guarded(&owner.get(address).await);
        for (name, value) in [
            ("format", "json"),
            ("format", "csv"),
            ("q", MARKUP),
            ("add", MARKUP),
            ("reason", MARKUP),
        ] {
            assert_guarded(&owner.get(&with_parameter(address, name, value)).await);
        }
    }
    app.sim.inject(Fault::new(
        "*",
        "/projects",
        Effect::error(400, "invalid", MARKUP),
    ));
    for address in &pages {
        assert_guarded(&owner.get(&with_parameter(address, "refresh", "1")).await);
    }
    owner
        .get(TRAIN)
        .await
        .assert_status(400)
        .assert_says("<img id=injected>");
}

#[tokio::test]
async fn the_script_nonce_is_new_each_time() {
    let app = TestApp::start().await;
    let (first, second) = (
        app.anonymous().get("/health").await,
        app.anonymous().get("/health").await,
    );
    assert_ne!(
        first.header("content-security-policy"),
        second.header("content-security-policy")
    );
}

#[tokio::test]
async fn every_data_page_answers_json() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for address in pages_after_a_change(&owner, "").await {
        if !OPEN_PAGES.contains(&address.as_str()) {
            let export = owner.get(&with_parameter(&address, "format", "json")).await;
            assert!(
                export
                    .assert_status(owner.get(&address).await.status)
                    .json()
                    .is_object()
            );
        }
    }
}

#[tokio::test]
async fn no_page_holds_a_token_or_a_cookie() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let secrets = owner.secrets();
    for address in pages_after_a_change(&owner, "").await {
        for address in [with_parameter(&address, "format", "json"), address] {
            let answer = owner.get(&address).await;
            let whole = format!("{:?}{}", answer.headers, answer.body);
            assert!(
                !secrets.iter().any(|secret| whole.contains(secret)),
                "{answer}"
            );
        }
    }
}
