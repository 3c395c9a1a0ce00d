//! What the reviews of an onboarding and an offboarding share.

use domain::{
    Keyword,
    access::{Direction, Skipped, StartedChanges},
    changes, links,
    names::ProjectRef,
    projects::Project,
    query::Query,
    sharing::Outcome,
    text,
};
use leptos::prelude::*;
use portal::{
    Coverage,
    access::{ReviewedChange, Target, TargetStatus},
    sharing::Review,
};

use super::target_row;
use crate::{
    context::{self, ServerError, signed_in},
    ui::{Badge, Glyph, LONGEST_REASON_KEPT, Notice, Panel, ReasonField, hidden_inputs},
};

/// The parameter that names the project whose access an onboarding copies.
pub const LIKE: &str = "like";

pub fn review_link(direction: Direction, project: &ProjectRef) -> String {
    match direction {
        Direction::Add => links::onboarding(project),
        Direction::Remove => links::offboarding(project),
    }
}

/// Redirects to the outcome, or back to the review if the reason is too long. Both links keep `kept`.
pub async fn apply(
    direction: Direction,
    project: &ProjectRef,
    reviewed: Vec<ReviewedChange>,
    reason: &str,
    skipped: &str,
    kept: Query,
) -> Result<(), ServerError> {
    if changes::reason(reason).is_err() {
        let typed = kept.with("reason", text::excerpt(reason, LONGEST_REASON_KEPT));
        context::redirect(&typed.on(&review_link(direction, project)));
        return Ok(());
    }
    let skipped = StartedChanges::skipping(StartedChanges::skipped_in(&Query::parse(skipped))?);
    let started = signed_in()?.access().start_each(direction, project, reviewed, skipped, reason).await?;
    let outcome = match direction {
        Direction::Add => links::onboarding_outcome(project),
        Direction::Remove => links::offboarding_outcome(project),
    };
    context::redirect(&started.to_query().pairs().chain(kept.pairs()).collect::<Query>().on(&outcome));
    Ok(())
}

/// A review that misses a reservation looks finished, so this must not be overlooked.
pub fn partial_notice(direction: Direction, coverage: &Coverage, project: &Project) -> Option<AnyView> {
    let unread = text::short_list(coverage.gaps.iter().map(|gap| &gap.project));
    let verb = if direction == Direction::Add { "lack" } else { "keep" };
    let warning =
        format!("The reservations of {unread} were not read in full, so {} may {verb} access there.", project.label());
    let (glyph, title) = (Glyph::Dashed, format!("This {} may be incomplete", direction.label()));
    coverage.is_partial().then(|| view! { <Notice glyph title strong=true><p>{warning}</p></Notice> }.into_any())
}

pub fn row(direction: Direction, Target { reservation, status }: &Target, remark: Option<String>) -> AnyView {
    let (glyph, label, strong) = match status {
        TargetStatus::Ready { .. } if direction == Direction::Add => (Glyph::Plus, "Gains access", false),
        TargetStatus::Ready { .. } => (Glyph::Minus, "Loses access", false),
        TargetStatus::Blocked { .. } => (Glyph::Cross, "Blocked", true),
        TargetStatus::Left { cause: Skipped::HasAccess, .. } => (Glyph::Check, "Has access", false),
        TargetStatus::Left { .. } => (Glyph::Question, "Left out", true),
    };
    let details = match status {
        TargetStatus::Ready { review } | TargetStatus::Blocked { review } => findings(review),
        TargetStatus::Left { reason, .. } => view! { <p>{reason.clone()}</p> }.into_any(),
    };
    let remark = remark.map(|remark| view! { <p><strong>{remark}</strong></p> });
    let badge = view! { <Badge glyph label strong /> }.into_any();
    target_row(badge, reservation, view! { <div>{details}{remark}</div> }.into_any())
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

pub fn confirm(
    direction: Direction,
    action: &'static str,
    project: &Project,
    ready: &[&Review],
    skipped: &Query,
    like: Option<&Project>,
) -> AnyView {
    let back = view! { <a class="button" href=links::project(project.label())>"Back to the project"</a> }.into_any();
    if ready.is_empty() {
        let advice = view! { <p>"Reload this page to check again."</p> };
        return view! {
            <Panel title="Nothing can be applied">
                <div class="panel-body stack">{advice}{back}</div>
            </Panel>
        }
        .into_any();
    }
    let mut fields =
        vec![("project".to_owned(), project.key().to_string()), ("skipped".to_owned(), skipped.to_string())];
    fields.extend(like.map(|like| (LIKE.to_owned(), like.label().to_string())));
    let noun = if direction == Direction::Add { "addition" } else { "removal" };
    for (index, review) in ready.iter().enumerate() {
        let place = &review.reservation.reference;
        let values = [
            ("[change_id]", review.change_id.to_string()),
            ("[fingerprint]", review.fingerprint.clone()),
            ("[reservation][project]", place.project.to_string()),
            ("[reservation][zone]", place.zone.to_string()),
            ("[reservation][name]", place.name.to_string()),
        ];
        fields.extend(values.map(|(name, value)| (format!("{noun}s[{index}]{name}"), value)));
    }
    let email = context::caller().map(|caller| caller.person().email.clone()).unwrap_or_default();
    let reason = context::query().get("reason").map(str::to_owned);
    let hint = format!("Each {noun} is a separate change, made as {email}. If one fails, the others continue.");
    let button = format!("Apply {}", text::count_of(ready.len(), noun));
    view! {
        <Panel title="Confirm">
            <form class="panel-body stack" method="post" action=action>
                {hidden_inputs(fields)}
                <ReasonField reason hint />
                <div class="actions"><button class="primary">{button}</button>{back}</div>
            </form>
        </Panel>
    }
    .into_any()
}
