//! Find my owner projects: the progress of the scan, and the projects that it offers.

use domain::{fleet::Gap, links, names::ProjectRef, query::Query, text};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::fleet::{MAX_ADDED_PROJECTS, OwnerScan, ScanProgress};
use serde::Serialize;

use super::owner_projects::{AddOwnerProjects, FIELD};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Crumb, Empty, GapNotices, Notice, PageFrame, Panel, SimpleTable, hidden_inputs},
};

#[server(endpoint = "find_owner_projects")]
async fn load_scan(#[server(default)] query: Query) -> Result<OwnerScan, ServerError> {
    Ok(signed_in()?.fleet().scan(ScanProgress::from_query(&query)?).await?)
}

pub fn route() -> Route {
    Page::new(links::FIND_OWNERS, || load_scan(context::query()), draw).csv("owner-projects", rows).route()
}

fn draw(scan: OwnerScan) -> impl IntoView {
    let (lead, results) = (lead(&scan), results(&scan));
    let OwnerScan { gaps, checked, total, is_cut_short, next, freshness, .. } = scan;
    let next = next.map(|next| next.to_query().on(links::FIND_OWNERS));
    let limit = (next.is_none() && (is_cut_short || checked < total)).then(|| {
        view! {
            <Notice title="The scan reached its limit">
                <p>"You can see more projects than it checked. Add any other by its ID, on the "<a href="/#owner-projects">"list of reservations"</a>"."</p>
            </Notice>
        }
    });
    let progress = next.map(|next| {
        context::continue_at(&next);
        view! {
            <div class="actions">
                <progress value=checked max=total aria-label="Projects checked"></progress>
                <a class="button" href=next>"Continue"</a>
            </div>
        }
    });
    view! {
        <PageFrame title="Find my owner projects" crumbs=vec![Crumb::new("Reservations", links::HOME)] freshness>
            <p class="lead" role="status">{lead}</p>
            {progress}
            {limit}
            <GapNotices gaps />
            {results}
        </PageFrame>
    }
}

fn lead(OwnerScan { found, gaps, checked, total, next, .. }: &OwnerScan) -> String {
    let checked = text::part_of(*checked as u64, *total as u64, "project");
    let so_far = if next.is_some() { " so far" } else { "" };
    let unanswered = match gaps.len() {
        0 => String::new(),
        count => format!(" Google gave no full answer for {}.", text::count_of(count, "project")),
    };
    match found.len() {
        _ if *total == 0 => "Google lists no project for you, apart from any that are on your list.".to_owned(),
        0 => format!("Checked {checked}, and found no new owner project{so_far}.{unanswered}"),
        count => {
            format!("Checked {checked}, and found {}{so_far}.{unanswered}", text::count_of(count, "owner project"))
        }
    }
}

fn results(OwnerScan { found, next, .. }: &OwnerScan) -> Option<AnyView> {
    let add = |projects: String, label: String, class: &'static str| {
        view! {
            <form method="post" action=AddOwnerProjects::PATH>
                {hidden_inputs([(FIELD, projects)])}
                <button class=class>{label}</button>
            </form>
        }
    };
    let row = |(project, count): &(ProjectRef, usize)| {
        view! {
            <tr>
                <th scope="row"><a class="name" href=links::reservations_of(project)>{project.to_string()}</a></th>
                <td class="numeric">{text::number(*count as u64)}</td>
                <td>{add(project.to_string(), format!("Add {project}"), "")}</td>
            </tr>
        }
    };
    let body = if found.is_empty() {
        next.is_none().then(|| {
            view! {
                <Empty title="No new owner project was found">
                    "The scan leaves out the projects on your list, and those whose reservations you may not list. \
                     To borrow capacity, "<a href=links::CATALOG>"browse the catalog"</a>"."
                </Empty>
            }
            .into_any()
        })?
    } else {
        let all = text::comma_separated(found.iter().take(MAX_ADDED_PROJECTS).map(|(project, _)| project));
        let (rows, all): (Vec<_>, _) =
            (found.iter().map(row).collect(), add(all, "Add all to my list".to_owned(), "primary"));
        view! {
            <SimpleTable label="Owner projects" columns=&["Project", "Reservations"] numeric=&["Reservations"] action="Add">{rows}</SimpleTable>
            <div class="panel-foot">{all}</div>
        }
        .into_any()
    };
    Some(view! { <Panel title="Projects that own reservations" id="table">{body}</Panel> }.into_any())
}

#[derive(Default, Serialize)]
struct OwnerRow {
    project: Option<ProjectRef>,
    reservations: Option<usize>,
    problem: String,
}

fn rows(scan: &OwnerScan) -> Vec<OwnerRow> {
    let found = |(project, count): &(ProjectRef, usize)| OwnerRow {
        project: Some(project.clone()),
        reservations: Some(*count),
        problem: String::new(),
    };
    let gap = |Gap { project, problem }: &Gap| OwnerRow {
        project: Some(project.clone()),
        reservations: None,
        problem: problem.to_string(),
    };
    let unfinished = (scan.checked < scan.total || scan.is_cut_short).then(|| OwnerRow {
        problem: format!("Only {} of your projects were checked.", scan.checked),
        ..OwnerRow::default()
    });
    scan.found.iter().map(found).chain(scan.gaps.iter().map(gap)).chain(unfinished).collect()
}
