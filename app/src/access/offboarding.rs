//! The review of removing one project from every reservation. Nothing has been sent when it shows.

use domain::{
    access::{MAX_REMOVALS, StartedRemovals},
    changes, links,
    names::ProjectRef,
    paging::PageNumber,
    projects::Project,
    query::Query,
    sharing::Outcome,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::{
    Coverage,
    access::{Offboarding, Removal, RemovalStatus, Target},
    sharing::Review,
};

use super::{owned_row, owns_gap_note, project_crumbs, removal_row};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Badge, CoverageNote, Empty, Glyph, LONGEST_REASON_KEPT, Notice, PageFrame, Pager, Panel, ReasonField, hedged,
        hidden_inputs, not_known,
    },
};

#[server(endpoint = "offboarding")]
async fn load_offboarding(project: ProjectRef, #[server(default)] query: Query) -> Result<Offboarding, ServerError> {
    Ok(signed_in()?.access().offboarding(&project, PageNumber::from_query(&query)?).await?)
}

/// Redirects to the outcome, or back to the review if the reason is too long.
#[server(endpoint = "apply_offboarding")]
async fn apply_offboarding(
    project: ProjectRef,
    #[server(default)] removals: Vec<Removal>,
    #[server(default)] reason: String,
    #[server(default)] skipped: String,
) -> Result<(), ServerError> {
    context::redirect(&if changes::reason(&reason).is_err() {
        Query::default().with("reason", text::excerpt(&reason, LONGEST_REASON_KEPT)).on(&links::offboarding(&project))
    } else {
        let skipped = StartedRemovals::skipping(StartedRemovals::skipped_in(&Query::parse(&skipped))?);
        let started = signed_in()?.access().offboard(&project, removals, skipped, &reason).await?;
        started.to_query().on(&links::offboarding_outcome(&project))
    });
    Ok(())
}

pub fn route() -> Route {
    let load = || async { load_offboarding(context::parameter("project")?, context::query()).await };
    Page::new(links::OFFBOARDING, load, draw).route()
}

fn draw(offboarding: Offboarding) -> impl IntoView {
    let skipped = offboarding.skipped().to_query();
    let Offboarding { project, reservations, page, owns, owned, owns_gap, coverage, freshness } = offboarding;
    let ready: Vec<_> = reservations.iter().filter_map(review_if_ready).collect();
    let title = format!("Offboard {}", project.label());
    let lead = hedged(lead(&project, ready.len(), reservations.len()), reservations.is_empty(), &coverage.gaps);
    let (confirm, partial) = (confirm(&project, &ready, &skipped), partial_notice(&coverage, &project));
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
            .skip((page - 1) * MAX_REMOVALS)
            .take(MAX_REMOVALS)
            .map(row)
            .chain(owned.iter().take(MAX_REMOVALS).map(owned_row))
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
                    <Pager page page_size=MAX_REMOVALS rows />
                    {owns_gap_note(owns_gap)}
                </Panel>
                {confirm}
            </div>
        </PageFrame>
    }
}

fn review_if_ready(target: &Target) -> Option<&Review> {
    match &target.status {
        RemovalStatus::Ready { review } => Some(review),
        RemovalStatus::Blocked { .. } | RemovalStatus::Left { .. } => None,
    }
}

fn lead(project: &Project, ready: usize, all: usize) -> String {
    let (label, reservations) = (project.label(), text::count_of(all, "reservation"));
    match ready {
        _ if all == 0 => format!("No reservation was found to remove {label} from."),
        0 if all > MAX_REMOVALS => {
            format!("{label} may use {reservations}, and cannot be removed from those on this page now.")
        }
        0 => format!("{label} may use {reservations}, and cannot be removed from any now."),
        _ if ready == all => format!("Remove {label} from {reservations}."),
        _ => format!("Remove {label} from {ready} of {reservations}. It keeps its access to the rest."),
    }
}

/// An offboarding that misses a reservation looks finished, so this must not be overlooked.
pub fn partial_notice(coverage: &Coverage, project: &Project) -> Option<AnyView> {
    let unread = text::short_list(coverage.gaps.iter().map(|gap| &gap.project));
    let warning =
        format!("The reservations of {unread} were not read in full, so {} may keep access there.", project.label());
    let (glyph, title) = (Glyph::Dashed, "This offboarding may be incomplete");
    coverage.is_partial().then(|| view! { <Notice glyph title strong=true><p>{warning}</p></Notice> }.into_any())
}

fn row(Target { reservation, status }: &Target) -> AnyView {
    let (glyph, label, details) = match status {
        RemovalStatus::Ready { review } => (Glyph::Minus, "Loses access", findings(review)),
        RemovalStatus::Blocked { review } => (Glyph::Cross, "Blocked", findings(review)),
        RemovalStatus::Left { reason, .. } => {
            (Glyph::Question, "Left out", view! { <p>{reason.clone()}</p> }.into_any())
        }
    };
    let strong = !matches!(status, RemovalStatus::Ready { .. });
    let badge = view! { <Badge glyph label strong /> }.into_any();
    removal_row(badge, reservation, view! { <div>{details}</div> }.into_any())
}

/// What the reservation's own review would make someone stop and read.
fn findings(review: &Review) -> AnyView {
    let doubts = review.checks.iter().filter(|check| check.outcome != Outcome::Passed);
    let mut lines: Vec<_> = doubts.map(|check| check.finding.clone()).collect();
    if review.running_change.is_some() {
        lines.push("Another change to it is running.".to_owned());
    } else if review.proposal.plan.steps.is_empty() {
        lines.extend(review.proposal.notes.iter().cloned());
    } else if lines.is_empty() {
        lines.push("Every check passes.".to_owned());
    }
    if review.can_apply() && review.proposal.plan.ends_sharing() {
        lines.push("It is the last consumer, so the reservation is no longer shared.".to_owned());
        lines.extend(review.reminders.iter().map(|reminder| reminder.text.clone()));
    }
    let link = review.request.on(&links::review(&review.reservation.reference));
    let label = format!("Full review for {}", review.reservation.reference.name);
    view! { <p>{lines.join(" ")}" "<a href=link aria-label=label>"Full review"</a></p> }.into_any()
}

fn confirm(project: &Project, ready: &[&Review], skipped: &Query) -> AnyView {
    let back = view! { <a class="button" href=links::project(project.label())>"Back to the project"</a> }.into_any();
    if ready.is_empty() {
        let advice = view! { <p>"This page reads Google afresh, so reload it once something has changed."</p> };
        return view! {
            <Panel title="Nothing can be applied">
                <div class="panel-body stack">{advice}{back}</div>
            </Panel>
        }
        .into_any();
    }
    let mut fields =
        vec![("project".to_owned(), project.key().to_string()), ("skipped".to_owned(), skipped.to_string())];
    for (index, review) in ready.iter().enumerate() {
        let place = &review.reservation.reference;
        let values = [
            ("[change_id]", review.change_id.to_string()),
            ("[fingerprint]", review.fingerprint.clone()),
            ("[reservation][project]", place.project.to_string()),
            ("[reservation][zone]", place.zone.to_string()),
            ("[reservation][name]", place.name.to_string()),
        ];
        fields.extend(values.map(|(name, value)| (format!("removals[{index}]{name}"), value)));
    }
    let email = context::caller().map(|caller| caller.person().email.clone()).unwrap_or_default();
    let reason = context::query().get("reason").map(str::to_owned);
    let hint = format!("Each removal is a change of its own, made as {email}. One that fails stops no other.");
    let button = format!("Apply {}", text::count_of(ready.len(), "removal"));
    view! {
        <Panel title="Confirm">
            <form class="panel-body stack" method="post" action=ApplyOffboarding::PATH>
                {hidden_inputs(fields)}
                <ReasonField reason hint />
                <div class="actions"><button class="primary">{button}</button>{back}</div>
            </form>
        </Panel>
    }
    .into_any()
}
