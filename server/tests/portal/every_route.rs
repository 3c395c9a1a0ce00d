//! What holds for all pages and server functions, found from the router so that none is missed.

use axum::http::Method;
use domain::{links, search::Search};
use leptos::server_fn::axum::server_fn_paths;
use sim::{Effect, Fault};

use crate::harness::{Browser, DEV, Page, TRAIN, TestApp, pattern_of};

const OPEN_PAGES: [&str; 5] = [
    "/auth/signed-out",
    "/choose",
    "/choose/compare",
    "/choose/plan",
    "/glossary",
];

/// Would end a script, an attribute or a text area, and start an element that a test can find.
const MARKUP: &str = "\"'></script></textarea></title><img id=injected>\n<!--";

/// The paths whose pages have no table, and so no CSV.
const WITHOUT_TABLE: [&str; 15] = [
    links::ATTENTION,
    links::CHANGE,
    links::LAUNCH,
    links::LISTED,
    links::LISTING,
    links::LOAN,
    links::LOAN_TERMS,
    links::MAKE_SNAPSHOT,
    links::OFFBOARDING,
    links::OFFBOARDING_OUTCOME,
    links::ONBOARDING,
    links::ONBOARDING_OUTCOME,
    links::RAW_JSON,
    links::REQUEST,
    links::REVIEW,
];

/// The server functions that need no argument, with the status of a call that gives none.
const WITHOUT_ARGUMENTS: [(&str, u16); 19] = [
    ("/api/access", 200),
    ("/api/add_owner_projects", 303),
    ("/api/calendar", 200),
    ("/api/catalog", 200),
    ("/api/choose", 200),
    ("/api/compare", 200),
    ("/api/count_waiting", 200),
    ("/api/events", 200),
    ("/api/find_owner_projects", 200),
    ("/api/fit-anywhere", 200),
    ("/api/fleet", 200),
    ("/api/history", 200),
    ("/api/loans", 200),
    ("/api/plan", 200),
    ("/api/requests", 200),
    ("/api/search", 200),
    ("/api/snapshots", 200),
    ("/api/suggest_projects", 200),
    ("/api/usage", 200),
];

/// `path` with `parameter` giving the value of each part that varies.
fn filled(path: &str, parameter: impl Fn(&str) -> String) -> String {
    let fill = |segment: &str| match segment.strip_prefix('{') {
        Some(name) => parameter(name.trim_end_matches('}')),
        None => segment.to_owned(),
    };
    path.split('/').map(fill).collect::<Vec<_>>().join("/")
}

/// Something that the demo world has.
fn example(parameter: &str) -> String {
    match parameter {
        "project" => "ml-infra-prod",
        "zone" => "us-central1-c",
        "name" => "ironwood-train",
        "block" => "ironwood-train-block-0001",
        "sub_block" => "ironwood-train-block-0001-subblock-0007",
        "instance" => "infra-train-0017-w0",
        _ => panic!("give an example of the parameter {parameter}"),
    }
    .to_owned()
}

#[test]
fn search_knows_a_link_to_every_page() {
    let others = [links::HOME, links::SEARCH, links::SIGNED_OUT];
    for pattern in server::page_paths().filter(|path| !others.contains(path)) {
        let page = filled(pattern, |_| "any-name".to_owned()) + "?page=2";
        let found = Search::parse(&format!("https://berth.test{page}"));
        assert!(
            matches!(&found, Ok(Some(Search::Path(path))) if path.page.as_ref() == Some(&page)),
            "{page}: {found:?}"
        );
    }
}

/// An address that opens for each path, after storing one row of each kind with `text` in it.
async fn every_address(app: &TestApp, owner: &Browser, text: &str) -> Vec<String> {
    let form = owner.review(TRAIN, "add=team-ranking").await.form("Apply");
    let change = owner.submit_and_wait(&form.fill("reason", text)).await;

    let form = owner
        .get(&format!("{DEV}/listing"))
        .await
        .form("List in the catalog");
    let listing = owner
        .submit(&form.fill("note", text))
        .await
        .link("See it there");

    let requester = app.requester().await;
    let form = requester.get(&listing).await.form("Send request");
    let form = form.fill("project", "team-robotics").fill("reason", text);
    let request = requester.submit(&form).await;

    let form = owner
        .get(&format!("{TRAIN}/snapshot"))
        .await
        .form("Create snapshot");
    let snapshot = owner.submit(&form).await;

    let form = owner
        .get("/projects/team-ranking/offboarding")
        .await
        .form("Apply");
    let outcome = owner.submit_and_wait(&form).await;
    app.changes_finished().await;

    let onboarding = "/projects/team-speech/onboarding?like=team-translate";
    let onboarded = owner.apply(&owner.get(onboarding).await).await;

    let terms = format!("{TRAIN}/sharing/loan?project=team-llm");
    let form = owner.get(&terms).await.form("Save terms");
    let sharing = owner
        .submit(&form.fill("until", "2026-11-20").fill("contact", text))
        .await;
    let loan = sharing.link("Lent until 20 Nov 2026");
    let address = |path| match path {
        links::LOAN => loan.clone(),
        links::LOAN_TERMS => terms.clone(),
        links::CHANGE => change.address.clone(),
        links::LISTED => listing.clone(),
        links::REQUEST => request.address.clone(),
        links::SNAPSHOT => snapshot.address.clone(),
        links::OFFBOARDING_OUTCOME => outcome.address.clone(),
        links::ONBOARDING => onboarding.to_owned(),
        links::ONBOARDING_OUTCOME => onboarded.address.clone(),
        links::REVIEW => filled(path, example) + "?add=team-robotics",
        _ => filled(path, example),
    };
    let addresses: Vec<_> = server::page_paths().map(address).collect();
    let reached = addresses.iter().map(|address| pattern_of(address));
    assert!(reached.eq(server::page_paths()), "{addresses:?}");
    addresses
}

fn with_parameter(address: &str, name: &str, value: &str) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    domain::query::Query::parse(query)
        .with(name, value)
        .on(path)
}

fn server_functions() -> Vec<(&'static str, Method)> {
    let functions: Vec<_> = server_fn_paths().collect();
    for (path, _) in WITHOUT_ARGUMENTS
        .iter()
        .chain(&[("/api/apply_change", 400)])
    {
        assert!(functions.iter().any(|(found, _)| found == path), "{path}");
    }
    functions
}

#[tokio::test]
async fn without_a_cookie_only_the_open_pages_answer() {
    let app = TestApp::start().await;
    let browser = app.anonymous();
    let addresses = every_address(&app, &app.owner().await, "A reason.").await;
    let calls = app.sim.calls().len();
    let lookalikes = [
        "/auth/signed-out/",
        "/auth/signed-out/..",
        "/health/..",
        "//health",
        "/choose/x",
    ];

    for address in addresses.iter().map(String::as_str).chain(lookalikes) {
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
    assert_eq!(app.sim.calls().len(), calls);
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
async fn a_server_function_refuses_arguments_that_are_missing_or_do_not_parse() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for (path, method) in server_functions() {
        let bare = WITHOUT_ARGUMENTS.iter().find(|(name, _)| *name == path);
        let bare = bare.map_or(400, |(_, status)| *status);
        let takes_typed = matches!(path, "/api/search" | "/api/suggest_projects");
        // A parameter that a function does not have is ignored.
        for (body, status) in [
            ("", bare),
            ("{\"query\": 1}", bare),
            (
                "reservation=%FF&id[=]&typed[0]=1",
                if takes_typed { 400 } else { bare },
            ),
        ] {
            let answer = owner.request(method.clone(), path).form(body).send().await;
            assert_eq!(answer.status, status, "{body}: {answer}");
        }
    }
    for (path, body) in [
        ("/api/compare", "query=machine%3Dabacus"),
        ("/api/plan", "query=training.machine%3Dabacus"),
    ] {
        assert_eq!(owner.post(path, body).await.status, 400, "{path}");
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
        for path in server::page_paths() {
            for part in path
                .split('/')
                .filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
            {
                let address = filled(path, |name| {
                    if name == part {
                        hostile.to_owned()
                    } else {
                        example(name)
                    }
                });
                // Text that is no ID names nothing, if it is text at all.
                let status = if part == "id" && !hostile.contains("%FF") {
                    404
                } else {
                    400
                };
                for address in [with_parameter(&address, "format", "json"), address] {
                    owner.get(&address).await.assert_status(status);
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
    let mut pages = every_address(&app, &owner, MARKUP).await;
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
async fn every_page_opens_and_has_the_exports_that_it_links_to() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    for address in every_address(&app, &owner, "A reason.").await {
        let export = async |format| owner.get(&with_parameter(&address, "format", format)).await;
        let (page, json, csv) = (
            owner.get(&address).await,
            export("json").await,
            export("csv").await,
        );
        page.assert_status(200);
        let path = pattern_of(&address);
        if [links::SIGNED_OUT, links::GLOSSARY].contains(&path) {
            assert_eq!([json.status, csv.status], [404; 2]);
            continue;
        }
        assert!(json.assert_status(200).json().is_object());
        csv.assert_status(if WITHOUT_TABLE.contains(&path) {
            400
        } else {
            200
        });
        for link in page.select(".page-foot a[href*='format=']") {
            owner
                .get(link.attr("href").unwrap())
                .await
                .assert_status(200);
        }
    }
}

#[tokio::test]
async fn an_empty_table_has_its_headings() {
    let app = TestApp::start().await;
    let table = app.owner().await.get("/snapshots?format=csv").await;
    assert_eq!(
        table.body,
        "id,project,zone,name,made_by,project_names,created_at,expires_at,problem\n"
    );
}

#[tokio::test]
async fn no_page_holds_a_token_or_a_cookie() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let secrets = owner.secrets();
    for address in every_address(&app, &owner, "A reason.").await {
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
