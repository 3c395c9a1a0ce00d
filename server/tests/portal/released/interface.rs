//! Every link, flag, form field and export field of the release is still there.

use clap::CommandFactory;
use domain::query::Query;
use jiff::SignedDuration;
use leptos::server_fn::axum::server_fn_paths;
use sim::{Effect, Fault};
use sqlx::AssertSqlSafe;

use super::{fixture, pins::Pins};
use crate::harness::{Browser, DEV, Page, TRAIN, TestApp, pattern_of};

const LINKS: &str = include_str!("pins/links.txt");

/// Berth on the release's database, with the released links to its pages.
async fn with_links() -> (TestApp, Vec<(u16, String)>) {
    let owners = [
        "ml-infra-prod",
        "ml-infra-dev",
        "research-sandbox",
        "finance-quant",
    ];
    let builder = TestApp::builder().owner_projects(&owners);
    let app = fixture::start(builder, fixture::database().await.0).await;
    let mut links = Vec::new();
    for line in LINKS
        .lines()
        .filter(|line| line.starts_with(|first: char| first.is_ascii_digit()))
    {
        let (status, link) = line.split_once(' ').unwrap();
        links.push((status.parse().unwrap(), filled_in(link, &app).await));
    }
    (app, links)
}

/// Spells out the reservations, and puts the ID of a row where `link` has `{TABLE WHERE}`.
async fn filled_in(link: &str, app: &TestApp) -> String {
    let places = [
        ("TRAIN", TRAIN),
        ("DEV", DEV),
        ("A4X", fixture::A4X),
        ("A4", fixture::A4),
    ];
    let mut link = places.iter().fold(link.to_owned(), |link, (short, path)| {
        link.replace(&format!("${short}"), path)
    });
    while let Some((before, rest)) = link.split_once('{') {
        let (row, after) = rest.split_once('}').unwrap();
        let (table, condition) = row.split_once(' ').unwrap();
        let select = format!("SELECT MIN(id) FROM {table} WHERE {condition}");
        let id = sqlx::query_scalar::<_, String>(AssertSqlSafe(select));
        link = format!(
            "{before}{}{after}",
            id.fetch_one(app.database()).await.unwrap()
        );
    }
    link
}

fn split(link: &str) -> (&str, Query) {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    (path, Query::parse(query))
}

async fn export(person: &Browser, link: &str, format: &str) -> Page {
    let (path, query) = split(link);
    person.get(&query.with("format", format).on(path)).await
}

/// What a link shows, without what merely repeats the link or is new each time.
async fn answer(person: &Browser, link: &str) -> String {
    let page = person.get(link).await;
    let typed = page.select("main input:not([type=hidden])");
    let typed: Vec<_> = typed.iter().map(|input| input.attr("value")).collect();
    let chosen = page.texts("main :is([selected], [aria-current])");
    let json = export(person, link, "json").await.body;
    let whole = format!(
        "{} {:?} {typed:?} {chosen:?} {json}",
        page.status,
        page.texts("main")
    );
    let words = whole.split(['"', ' ']);
    words
        .filter(|word| word.parse::<uuid::Uuid>().is_err())
        .collect()
}

#[tokio::test]
async fn every_link_opens_and_each_of_its_parameters_has_an_effect() {
    let (app, links) = with_links().await;
    let owner = app.owner().await;
    let mut faults = Vec::new();
    for (status, link) in &links {
        let found = owner.get(link).await.status;
        faults.extend((found != *status).then(|| format!("{link} answered {found}")));

        let (path, query) = split(link);
        let whole = answer(&owner, link).await;
        for (name, _) in query.pairs() {
            let is_ignored = answer(&owner, &query.without(name).on(path)).await == whole;
            faults.extend(is_ignored.then(|| format!("{link} ignores {name}")));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[tokio::test]
async fn exports_and_forms_keep_their_fields() {
    let (app, links) = with_links().await;
    let (mut json, mut csv, mut forms) = <(Pins, Pins, Pins)>::default();
    let mut visit = async |person: &Browser| {
        for (_, link) in &links {
            let route = pattern_of(link)
                .replace("/projects/{project}/zones/{zone}/reservations/{name}", "R");
            if route.ends_with("/raw") {
                continue;
            }
            let export_of = async |format| export(person, link, format).await;
            let document = export_of("json").await.json();
            let subject = if document.get("error").is_some() {
                "failure"
            } else {
                &route
            };
            json.add_shape(&format!("{subject} $"), &document);
            let table = export_of("csv").await;
            if table.status == 200 {
                let headings = table.body.lines().next().unwrap().split(',');
                for (column, heading) in headings.enumerate() {
                    csv.add(&route, format!("{column:02}={heading}"));
                }
            }
            add_fields(&mut forms, &person.get(link).await);
        }
    };

    let owner = app.owner().await;
    visit(&owner).await;
    visit(&app.requester().await).await;

    // Much shows only when something has gone wrong: a loan is overdue, or Google fails.
    app.advance(SignedDuration::from_hours(24));
    app.reservation(DEV, |dev| {
        dev.consumers.insert(sim::demo::TEAM_LLM);
        dev.vertex_allowed = true;
    });
    app.reservation(TRAIN, |train| {
        train.consumers.insert(sim::demo::TEAM_ROBOTICS)
    });
    app.sim
        .configure(|settings| settings.hosts_refusal = Some(403));
    let owner = app.owner().await;
    visit(&owner).await;
    let refusal = Effect::error(403, "forbidden", "No.");
    for part in [
        "/reservationSubBlocks$",
        "view=",
        "/advice/",
        "/a4x-pretrain/reservationBlocks$",
    ] {
        app.sim.inject(Fault::new("*", part, refusal.clone()));
    }
    visit(&app.viewer().await).await;
    app.advance(SignedDuration::from_mins(2));
    app.fail_reads("/compute/");
    visit(&owner).await;

    json.assert_keeps("json");
    csv.assert_keeps("csv");
    forms.assert_keeps("forms");
}

fn add_fields(forms: &mut Pins, page: &Page) {
    for form in page.select("form[method=post]") {
        for name in form
            .descendent_elements()
            .filter_map(|each| each.attr("name"))
        {
            let name = name.replace(|letter: char| letter.is_ascii_digit(), "");
            forms.add(form.attr("action").unwrap(), name);
        }
    }
}

#[test]
fn pages_and_server_functions_keep_their_addresses() {
    let mut routes = Pins::default();
    for path in server::page_paths() {
        routes.add(path, "GET");
    }
    for (path, method) in server_fn_paths() {
        routes.add(path, method);
    }
    routes.assert_keeps("routes");
}

#[test]
fn commands_keep_their_flags_variables_defaults_and_choices() {
    let mut berth = server::cli::Cli::command();
    berth.build();
    let mut flags = Pins::default();
    for command in berth.get_subcommands() {
        for flag in command.get_arguments() {
            let Some(long) = flag.get_long() else {
                continue;
            };
            let subject = format!("{} --{long}", command.get_name());
            flags.add(&subject, format!("{:?}", flag.get_action()));
            if !flag.is_required_set() {
                flags.add(&subject, "optional");
            }
            if let Some(variable) = flag.get_env() {
                flags.add(&subject, format!("env={}", variable.display()));
            }
            for default in flag.get_default_values() {
                flags.add(&subject, format!("default={}", default.display()));
            }
            for choice in flag
                .get_possible_values()
                .iter()
                .filter(|each| !each.is_hide_set())
            {
                flags.add(&subject, format!("takes={}", choice.get_name()));
            }
        }
    }
    flags.assert_keeps("flags");
}
