//! The review of giving one project the access that another has. Nothing has been sent when it shows.

use domain::{
    access::{Direction, MAX_CHANGES, Skipped},
    links,
    names::ProjectRef,
    paging::PageNumber,
    problem::Problem,
    projects::Project,
    query::Query,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::access::{Onboarding, ReviewedChange, Target, TargetStatus};

use super::{
    bulk::{self, LIKE},
    project_crumbs,
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{CoverageNote, Empty, PageFrame, Pager, Panel, hedged, not_known},
};

const EXPECTED: &str = "a project ID or number";

#[server(endpoint = "onboarding")]
async fn load_onboarding(project: ProjectRef, #[server(default)] query: Query) -> Result<Onboarding, ServerError> {
    let (like, page) = (query.parsed(LIKE, EXPECTED)?, PageNumber::from_query(&query)?);
    Ok(signed_in()?.access().onboarding(&project, like, page).await?)
}

/// Leads to the review, whose path holds the project and so cannot be a form's own action.
#[server(endpoint = "start_onboarding")]
async fn start_onboarding(project: String, like: String) -> Result<(), ServerError> {
    signed_in()?;
    let project: Option<ProjectRef> = Query::default().with("project", project).parsed("project", EXPECTED)?;
    let project = project.ok_or_else(|| Problem::invalid("Enter the project to onboard."))?;
    let like: Option<ProjectRef> = Query::default().with(LIKE, like).parsed(LIKE, EXPECTED)?;
    context::redirect(&Query::default().with_some(LIKE, like).on(&links::onboarding(project)));
    Ok(())
}

#[server(endpoint = "apply_onboarding")]
async fn apply_onboarding(
    project: ProjectRef,
    like: ProjectRef,
    #[server(default)] additions: Vec<ReviewedChange>,
    #[server(default)] reason: String,
    #[server(default)] skipped: String,
) -> Result<(), ServerError> {
    bulk::apply(Direction::Add, &project, additions, &reason, &skipped, Query::default().with(LIKE, like)).await
}

pub fn route() -> Route {
    let load = || async { load_onboarding(context::parameter("project")?, context::query()).await };
    Page::new(links::ONBOARDING, load, draw).route()
}

/// The way in from the access matrix.
pub fn start_panel() -> AnyView {
    view! {
        <Panel title="Onboard a project" id="onboarding" note="Give it the same access as another project">
            <form class="filters" method="post" action=StartOnboarding::PATH>
                {project_field("project", "Project to onboard", None)}
                {project_field(LIKE, "Same access as", None)}
                <button>"Review onboarding"</button>
            </form>
        </Panel>
    }
    .into_any()
}

fn project_field(name: &'static str, label: &'static str, value: Option<String>) -> AnyView {
    view! {
        <div class="field grow">
            <label for=name>{label}</label>
            <input id=name name=name value=value required placeholder="Project ID or number" spellcheck="false" autocapitalize="none" />
        </div>
    }
    .into_any()
}

fn draw(onboarding: Onboarding) -> impl IntoView {
    let Onboarding { project, like, freshness, .. } = &onboarding;
    let (title, crumbs, freshness) =
        (format!("Onboard {}", project.label()), project_crumbs(project), freshness.clone());
    let (field, action) = (
        project_field(LIKE, "Same access as", like.as_ref().map(|like| like.label().to_string())),
        links::onboarding(project.label()),
    );
    let form = view! { <div class="panel"><form class="filters" action=action>{field}<button>"Review onboarding"</button></form></div> }.into_any();
    let body = match like {
        Some(like) => review(&onboarding, like, form),
        None => view! { <p class="lead">{format!("Choose the project whose access {} should get.", project.label())}</p>{form} }.into_any(),
    };
    view! { <PageFrame title crumbs freshness>{body}</PageFrame> }
}

fn review(onboarding: &Onboarding, like: &Project, form: AnyView) -> AnyView {
    let Onboarding { project, reservations, page, loans, owns, coverage, .. } = onboarding;
    let ready: Vec<_> = reservations.iter().filter_map(Target::ready).collect();
    let lead = hedged(lead(onboarding, like, ready.len()), reservations.is_empty(), &coverage.gaps);
    let row = |target: &Target| {
        let terms = loans.iter().find(|(place, _)| *place == target.reservation).map(|(_, terms)| terms.in_words());
        let remark = terms.map(|terms| {
            format!(
                "{} has {terms}. These terms are not copied: {} gets standing access.",
                like.label(),
                project.label()
            )
        });
        bulk::row(Direction::Add, target, remark)
    };
    let rows: Vec<_> = reservations.iter().skip((page - 1) * MAX_CHANGES).take(MAX_CHANGES).map(row).collect();
    let list = match not_known(&coverage.gaps) {
        _ if !rows.is_empty() => view! { <ul class="rows removals">{rows}</ul> }.into_any(),
        Some(unknown) => unknown,
        None => {
            view! { <Empty title="Nothing to add">"Choose a project that is a consumer of some reservation."</Empty> }
                .into_any()
        }
    };
    let owned = (*owns > 0)
        .then(|| format!(" This leaves out the {} that {} owns.", text::count_of(*owns, "reservation"), like.label()));
    let confirm = bulk::confirm(
        Direction::Add,
        ApplyOnboarding::PATH,
        project,
        &ready,
        &onboarding.skipped().to_query(),
        Some(like),
    );
    let partial = bulk::partial_notice(Direction::Add, coverage, project);
    let (coverage, page, rows) = (coverage.clone(), *page, reservations.len());
    view! {
        <p class="lead">{lead}</p>
        <p class="description">"Nothing has been sent yet."{owned}</p>
        {partial}
        <CoverageNote coverage />
        <div class="with-aside">
            <Panel title="Reservations" id="table">{list}<Pager page page_size=MAX_CHANGES rows /></Panel>
            <div class="stack">{confirm}{form}</div>
        </div>
    }
    .into_any()
}

fn lead(Onboarding { project, reservations, .. }: &Onboarding, like: &Project, ready: usize) -> String {
    let (label, like, all) = (project.label(), like.label(), text::count_of(reservations.len(), "reservation"));
    let has_access = |target: &Target| matches!(target.status, TargetStatus::Left { cause: Skipped::HasAccess, .. });
    match ready {
        _ if reservations.is_empty() => format!("No reservation that you can read is shared with {like}."),
        0 if reservations.iter().all(has_access) => {
            format!("{label} already has access to the {all} that {like} may use.")
        }
        0 => format!("{like} may use {all}, and {label} cannot be added to any on this page now."),
        _ if ready == reservations.len() => format!("Add {label} to the {all} that {like} may use."),
        _ => format!("Add {label} to {ready} of the {all} that {like} may use."),
    }
}
