//! The review of removing one project from every reservation. Nothing has been sent when it shows.

use domain::{
    access::{Direction, MAX_CHANGES},
    links,
    names::ProjectRef,
    paging::PageNumber,
    projects::Project,
    query::Query,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::access::{Offboarding, ReviewedChange, Target};

use super::{
    bulk::{self, partial_notice},
    owned_row, owns_gap_note, project_crumbs,
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{CoverageNote, Empty, PageFrame, Pager, Panel, hedged, not_known},
};

#[server(endpoint = "offboarding")]
async fn load_offboarding(project: ProjectRef, #[server(default)] query: Query) -> Result<Offboarding, ServerError> {
    Ok(signed_in()?.access().offboarding(&project, PageNumber::from_query(&query)?).await?)
}

#[server(endpoint = "apply_offboarding")]
async fn apply_offboarding(
    project: ProjectRef,
    #[server(default)] removals: Vec<ReviewedChange>,
    #[server(default)] reason: String,
    #[server(default)] skipped: String,
) -> Result<(), ServerError> {
    bulk::apply(Direction::Remove, &project, removals, &reason, &skipped, Query::default()).await
}

pub fn route() -> Route {
    let load = || async { load_offboarding(context::parameter("project")?, context::query()).await };
    Page::new(links::OFFBOARDING, load, draw).route()
}

fn draw(offboarding: Offboarding) -> impl IntoView {
    let skipped = offboarding.skipped().to_query();
    let Offboarding { project, reservations, page, owns, owned, owns_gap, coverage, freshness } = offboarding;
    let ready: Vec<_> = reservations.iter().filter_map(Target::ready).collect();
    let title = format!("Offboard {}", project.label());
    let lead = hedged(lead(&project, ready.len(), reservations.len()), reservations.is_empty(), &coverage.gaps);
    let confirm = bulk::confirm(Direction::Remove, ApplyOffboarding::PATH, &project, &ready, &skipped, None);
    let partial = partial_notice(Direction::Remove, &coverage, &project);
    let rows = reservations.len();
    let keeps = (owns > 0).then(|| format!(" It keeps the {} that it owns.", text::count_of(owns, "reservation")));
    let list = if reservations.is_empty() && owned.is_empty() {
        not_known(&coverage.gaps).unwrap_or_else(|| {
            view! { <Empty title="Nothing to remove">"No reservation that you can read is shared with it."</Empty> }
                .into_any()
        })
    } else {
        let rows: Vec<_> = reservations
            .iter()
            .skip((page - 1) * MAX_CHANGES)
            .take(MAX_CHANGES)
            .map(|target| bulk::row(Direction::Remove, target, None))
            .chain(owned.iter().take(MAX_CHANGES).map(owned_row))
            .collect();
        view! { <ul class="rows removals">{rows}</ul> }.into_any()
    };
    view! {
        <PageFrame title crumbs=project_crumbs(&project) freshness>
            <p class="lead">{lead}</p>
            <p class="description">"Nothing has been sent yet."{keeps}</p>
            {partial}
            <CoverageNote coverage />
            <div class="with-aside">
                <Panel title="Reservations" id="table">
                    {list}
                    <Pager page page_size=MAX_CHANGES rows />
                    {owns_gap_note(owns_gap)}
                </Panel>
                {confirm}
            </div>
        </PageFrame>
    }
}

fn lead(project: &Project, ready: usize, all: usize) -> String {
    let (label, reservations) = (project.label(), text::count_of(all, "reservation"));
    match ready {
        _ if all == 0 => format!("No reservation was found to remove {label} from."),
        0 if all > MAX_CHANGES => {
            format!("{label} may use {reservations}, and cannot be removed from those on this page now.")
        }
        0 => format!("{label} may use {reservations}, and cannot be removed from any now."),
        _ if ready == all => format!("Remove {label} from {reservations}."),
        _ => format!("Remove {label} from {ready} of {reservations}. It keeps its access to the rest."),
    }
}
