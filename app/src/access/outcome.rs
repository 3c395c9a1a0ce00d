//! How an onboarding or an offboarding went, for each reservation.

use domain::{
    Keyword,
    access::{Direction, Presence, StartedChanges},
    changes::ChangeState,
    fleet, links,
    names::ProjectRef,
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::access::{BulkOutcome, TargetOutcome};

use super::{
    bulk::{LIKE, partial_notice, review_link},
    owned_row, owns_gap_note, project_crumbs, target_row,
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Badge, ChangeBadge, CoverageNote, Glyph, PageFrame, Panel},
};

#[server(endpoint = "offboarding_outcome")]
async fn load_outcome(project: ProjectRef, #[server(default)] query: Query) -> Result<BulkOutcome, ServerError> {
    Ok(signed_in()?.access().outcome(Direction::Remove, &project, StartedChanges::from_query(&query)?).await?)
}

#[server(endpoint = "onboarding_outcome")]
async fn load_onboarded(project: ProjectRef, #[server(default)] query: Query) -> Result<BulkOutcome, ServerError> {
    Ok(signed_in()?.access().outcome(Direction::Add, &project, StartedChanges::from_query(&query)?).await?)
}

pub fn of_onboarding() -> Route {
    let load = || async { load_onboarded(context::parameter("project")?, context::query()).await };
    Page::new(links::ONBOARDING_OUTCOME, load, draw).route()
}

pub fn of_offboarding() -> Route {
    let load = || async { load_outcome(context::parameter("project")?, context::query()).await };
    Page::new(links::OFFBOARDING_OUTCOME, load, draw).route()
}

fn draw(outcome: BulkOutcome) -> impl IntoView {
    let is_running = outcome.is_running();
    let BulkOutcome { direction, project, reservations, owned, owns_gap, coverage, freshness } = outcome;
    let (label, all) = (project.label(), reservations.len());
    let done = reservations.iter().filter(|each| each.is_done(direction)).count();
    let is_adding = direction == Direction::Add;
    let unfinished = reservations
        .iter()
        .any(|each| if is_adding { each.presence != Presence::Listed } else { !each.is_done(direction) });
    let lead = if is_running {
        context::reload_after(1);
        "Google is applying the changes. You can close this page.".to_owned()
    } else {
        let verb = if is_adding { "added to" } else { "removed from" };
        let rest = if is_adding && !unfinished && done < all { " It already had access to the rest." } else { "" };
        format!("{label} was {verb} {}.{rest}", text::part_of(done as u64, all as u64, "reservation"))
    };
    let may_be_more = !fleet::unanswered(&coverage.gaps).is_empty();
    let review = Query::default().with_some(LIKE, context::query().get(LIKE)).on(&review_link(direction, &label));
    let again = (!is_running && (unfinished || may_be_more))
        .then(|| view! { <a class="button primary" href=review>"Review the remaining changes"</a> });
    let history = Query::default().with("project", &label).on(links::HISTORY);
    let (title, partial) = (
        format!("{} of {label}", text::capitalized(direction.label())),
        partial_notice(direction, &coverage, &project),
    );
    let rows =
        reservations.into_iter().map(|each| row(direction, each)).chain(owned.iter().map(owned_row)).collect_view();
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

fn row(
    direction: Direction,
    TargetOutcome { reservation, change, state, presence, explanation, .. }: TargetOutcome,
) -> AnyView {
    let badge = match state {
        Some(state) => view! { <ChangeBadge state /> }.into_any(),
        None if direction == Direction::Add && presence == Presence::Listed => {
            view! { <Badge glyph=Glyph::Check label="Has access" /> }.into_any()
        }
        None => view! { <Badge glyph=Glyph::Dashed label="Not sent" strong=true /> }.into_any(),
    };
    let status = match (state, presence) {
        (Some(ChangeState::Running), _) => "Waiting for Google.",
        _ if direction == Direction::Add => match (state == Some(ChangeState::Done), presence) {
            (true, Presence::Listed) => "Added, and a fresh read confirmed it.",
            (true, Presence::NotListed) => "It was added, but is no longer on the list.",
            (true, Presence::Unknown) => "Added at the time. Its access now is unknown.",
            (false, Presence::Listed) if state.is_none() => "Nothing was sent.",
            (false, Presence::Listed) => "Google's lists show the project there now.",
            (false, Presence::NotListed) => "Not added.",
            (false, Presence::Unknown) => "Unknown: the project may not have access.",
        },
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
    target_row(badge, &reservation, details.into_any())
}
