//! How an offboarding went, for each reservation.

use domain::{
    access::{Presence, StartedRemovals},
    changes::ChangeState,
    fleet, links,
    names::ProjectRef,
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::access::{OffboardingOutcome, RemovalOutcome};

use super::{offboarding::partial_notice, owned_row, owns_gap_note, project_crumbs, removal_row};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Badge, ChangeBadge, CoverageNote, Glyph, PageFrame, Panel},
};

#[server(endpoint = "offboarding_outcome")]
async fn load_outcome(project: ProjectRef, #[server(default)] query: Query) -> Result<OffboardingOutcome, ServerError> {
    Ok(signed_in()?.access().offboarding_outcome(&project, StartedRemovals::from_query(&query)?).await?)
}

pub fn route() -> Route {
    let load = || async { load_outcome(context::parameter("project")?, context::query()).await };
    Page::new(links::OFFBOARDING_OUTCOME, load, draw).route()
}

fn draw(outcome: OffboardingOutcome) -> impl IntoView {
    let is_running = outcome.is_running();
    let OffboardingOutcome { project, reservations, owned, owns_gap, coverage, freshness } = outcome;
    let (label, all) = (project.label(), reservations.len());
    let removed = reservations.iter().filter(|removal| removal.is_removed()).count();
    let lead = if is_running {
        context::reload_after(1);
        "Google is applying the changes. They carry on if you close this page.".to_owned()
    } else {
        format!("{label} was removed from {}.", text::part_of(removed as u64, all as u64, "reservation"))
    };
    let may_be_more = !fleet::unanswered(&coverage.gaps).is_empty();
    let again = (!is_running && (removed < all || may_be_more))
        .then(|| view! { <a class="button primary" href=links::offboarding(&label)>"Review the rest"</a> });
    let history = Query::default().with("project", &label).on(links::HISTORY);
    let (title, partial) = (format!("Offboarding of {label}"), partial_notice(&coverage, &project));
    let rows = reservations.into_iter().map(row).chain(owned.iter().map(owned_row)).collect_view();
    view! {
        <PageFrame title crumbs=project_crumbs(&project) freshness>
            <p class="lead" role="status">{lead}</p>
            {partial}
            <CoverageNote coverage />
            <Panel title="Reservations"><ul class="rows removals">{rows}</ul>{owns_gap_note(owns_gap)}</Panel>
            <p class="actions">{again}<a class="button" href=history>"History of its access"</a></p>
        </PageFrame>
    }
}

fn row(RemovalOutcome { reservation, change, state, presence, explanation, .. }: RemovalOutcome) -> AnyView {
    let badge = match state {
        Some(state) => view! { <ChangeBadge state /> }.into_any(),
        None => view! { <Badge glyph=Glyph::Dashed label="Not sent" strong=true /> }.into_any(),
    };
    let status = match (state, presence) {
        (Some(ChangeState::Running), _) => "Waiting for Google.",
        (Some(ChangeState::Done), Presence::NotListed) => "Removed, and a fresh read confirmed it.",
        (Some(ChangeState::Done), Presence::Listed) => "It was removed, but is on the list again.",
        (Some(ChangeState::Done), Presence::Unknown) => "Removed at the time. Its access now is unknown.",
        (_, Presence::Listed) => "Not removed.",
        (_, Presence::NotListed) => "Google's lists do not show the project there now.",
        (_, Presence::Unknown) => "Unknown: the project may still have access.",
    };
    let label = format!("See the change to {}", reservation.name);
    let link = change.map(|id| view! { " "<a href=links::change(id) aria-label=label>"See the change"</a> });
    let details = view! { <p>{status}{explanation.map(|why| format!(" {why}"))}{link}</p> };
    removal_row(badge, &reservation, details.into_any())
}
