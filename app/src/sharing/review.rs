//! The review of a proposed change. Nothing has been sent when it shows.

use domain::{
    Keyword, links,
    loans::TermsForm,
    names::ReservationRef,
    query::Query,
    requests::{AccessRequest, GRANTS},
    sharing::{Check, Outcome, Reminder, SharingRequest},
    text,
};
use leptos::prelude::*;
use portal::sharing::{BlockingVms, Review, ReviewOutcome};
use serde::Serialize;

use super::{
    Editor,
    apply::{ApplyForm, NotAppliedNotice},
    approval::{ApprovalNotice, load_request_under_review},
};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Badge, CommandBlock, Diff, ExternalLink, Glyph, Notice, Panel, ReservationFrame, Tab, folded_checks,
        loan_checks,
    },
};

#[server(endpoint = "review")]
async fn load_review(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<ReviewOutcome, ServerError> {
    let caller = signed_in()?;
    let reviewed = match SharingRequest::from_query(&query) {
        Ok(request) => caller.sharing().review(&reservation, &request).await?,
        Err(mistakes) => Err(mistakes),
    };
    match reviewed {
        Ok(mut review) => {
            let typed = TermsForm::from_query(&query);
            match query.parsed(GRANTS, "the ID of a request") {
                Ok(Some(id)) => caller.requests().review_approval(id, &mut review, typed).await?,
                _ => caller.sharing().review_loan(&mut review, typed, None).await?,
            }
            caller.sharing().check_quota(&mut review).await;
            caller.sharing().name_blocking_vms(&mut review).await?;
            Ok(ReviewOutcome::Reviewed(review.into()))
        }
        Err(mistakes) => {
            Ok(ReviewOutcome::Mistaken { mistakes, sharing: caller.sharing().get(&reservation).await?.into() })
        }
    }
}

/// A review, and the request for access that it approves. Only the review is exported.
#[derive(Serialize)]
#[serde(transparent)]
struct UnderReview {
    outcome: ReviewOutcome,
    #[serde(skip)]
    asked: Option<AccessRequest>,
}

pub fn route() -> Route {
    let load = || async {
        let outcome = load_review(context::reservation()?, context::query()).await?;
        Ok(UnderReview { outcome, asked: load_request_under_review().await? })
    };
    Page::new(links::REVIEW, load, draw)
        .mistaken_if(|under| match &under.outcome {
            ReviewOutcome::Reviewed(review) => review.has_mistaken_terms(),
            ReviewOutcome::Mistaken { .. } => true,
        })
        .route()
}

fn draw(UnderReview { outcome, asked }: UnderReview) -> impl IntoView {
    match outcome {
        ReviewOutcome::Reviewed(review) => view! { <Reviewed review=*review asked /> }.into_any(),
        ReviewOutcome::Mistaken { mistakes, sharing } => {
            context::set_status(400);
            view! { <Editor sharing=*sharing mistakes /> }.into_any()
        }
    }
}

#[component]
fn Reviewed(review: Review, asked: Option<AccessRequest>) -> impl IntoView {
    let grants = asked.clone().filter(|request| review.grants(request));
    let approval = asked.map(|request| view! { <ApprovalNotice request is_met=grants.is_some() /> });
    let Review { reservation, freshness, proposal, .. } = review.clone();
    if review.has_mistaken_terms() {
        context::set_status(400);
    }
    let back = TermsForm::from_query(&context::query())
        .added_to(review.request.clone())
        .on(&links::sharing(&reservation.reference));
    let notes = proposal.notes.iter().map(|note| view! { <Notice title=note.clone() /> }).collect_view();
    let (headline, verdict) = (proposal.headline(), verdict(&review));
    let terraform = super::terraform::proposed(&reservation, &proposal);
    let body = if proposal.plan.steps.is_empty() && !review.is_blocked() {
        view! { <p class="actions"><a class="button" href=back>"Back to sharing"</a></p> }.into_any()
    } else {
        view! { <Details review grants back /> }.into_any()
    };
    view! {
        <ReservationFrame reservation tab=Tab::Sharing title="Review" freshness>
            <NotAppliedNotice />
            <div>
                <p class="eyebrow">"Review"</p>
                <h2 class="lead">{format!("{headline}.")}</h2>
                <p class="description">{verdict}</p>
            </div>
            {approval}
            {notes}
            {body}
            {terraform}
        </ReservationFrame>
    }
}

fn verdict(review: &Review) -> String {
    let with = |outcome| review.checks.iter().filter(|check| check.outcome == outcome).count();
    match (with(Outcome::Blocked), with(Outcome::Unknown)) {
        (0, _) if review.proposal.plan.steps.is_empty() => {
            "The sharing already matches, so there is nothing to send.".to_owned()
        }
        (0, _) if review.has_mistaken_terms() => "Fix the amount or the last day. Nothing has been sent.".to_owned(),
        (0, 0) if review.loan.iter().flat_map(|loan| &loan.checks).any(|check| check.is_warning) => {
            "Google should accept it, but read the warnings about the loan. Nothing has been sent yet.".to_owned()
        }
        (0, 0) => "Every check passes. Nothing has been sent yet.".to_owned(),
        (0, unknown) => format!(
            "{} could not be completed. Read the {} below. You can still apply, but Google may refuse the change. \
             Nothing has been sent yet.",
            text::count_of(unknown, "check"),
            text::agree(unknown, "warning", "warnings")
        ),
        (blocked, _) => {
            format!("This change is blocked by {}. Nothing has been sent.", text::count_of(blocked, "check"))
        }
    }
}

#[component]
fn Details(review: Review, grants: Option<AccessRequest>, back: String) -> impl IntoView {
    let Review { proposal, checks, reminders, command, loan, blocking, .. } = review.clone();
    let loan = loan.and_then(|loan| loan_checks(loan.checks, loan.terms?.in_words()));
    let steps = proposal
        .plan
        .steps
        .iter()
        .map(|step| view! { <li>{step.describe(|key| proposal.label_of(key))}</li> })
        .collect_view();
    let all_pass = checks.iter().all(|check| check.outcome == Outcome::Passed);
    let checks = checks.into_iter().map(|check| (check.outcome == Outcome::Passed, check_row(check).into_any()));
    let checks = view! { <Panel title="Checks">{folded_checks("checks", checks.collect())}</Panel> };
    let requests = text::count_of(proposal.plan.steps.len(), "request");
    let is_read_only = proposal.plan.before.share_type.why_read_only().is_some();
    let command_hint = if proposal.plan.ends_sharing() {
        "The same change from a shell. It uses curl, because gcloud refuses --share-setting=local on its own."
    } else {
        "The same change from a shell."
    };
    view! {
        <div class="with-aside">
            <div class="stack">
                {(!is_read_only).then(|| view! { <Diff proposal title="What changes" /> })}
                {if all_pass { (loan, checks).into_any() } else { (checks, loan).into_any() }}
                {blocking.into_iter().map(blocking_panel).collect_view()}
                {(!reminders.is_empty()).then(|| view! {
                    <Panel title="Before you apply">
                        <ul class="rows reminders">{reminders.into_iter().map(reminder_row).collect_view()}</ul>
                    </Panel>
                })}
            </div>
            <div class="stack">
                <ApplyForm review grants back />
                {(!is_read_only).then(|| view! {
                    <Panel title="Steps" note=requests>
                        <div class="panel-body stack">
                            <ol class="steps">{steps}</ol>
                            <p class="hint">{command_hint}</p>
                            <CommandBlock command />
                        </div>
                    </Panel>
                })}
            </div>
        </div>
    }
}

fn blocking_panel(BlockingVms { project, count, contact, notice, .. }: BlockingVms) -> AnyView {
    let to = contact.unwrap_or_else(|| "its team".to_owned());
    view! {
        <Panel title=format!("VMs of {}", project.label()) note=text::count(count, "VM")>
            <div class="panel-body stack blocking">
                <p>{format!("Berth does not stop VMs. You can send this notice to {to}.")}</p>
                <CommandBlock command=notice />
            </div>
        </Panel>
    }
    .into_any()
}

fn check_row(Check { rule, outcome, finding, remedy }: Check) -> impl IntoView {
    let glyph = match outcome {
        Outcome::Passed => Glyph::Check,
        Outcome::Unknown => Glyph::Question,
        Outcome::Blocked => Glyph::Cross,
    };
    let source = rule
        .source()
        .filter(|_| outcome != Outcome::Passed)
        .map(|href| view! { " "<ExternalLink href label="Google's rule" /> });
    view! {
        <li>
            <span><Badge glyph label=outcome.label() strong={outcome == Outcome::Unknown} /></span>
            <strong>{rule.label()}</strong>
            <div class="stack">
                <p>{finding}{source}</p>
                {remedy.map(|command| view! { <CommandBlock command /> })}
            </div>
        </li>
    }
}

fn reminder_row(Reminder { topic, text, source }: Reminder) -> impl IntoView {
    view! {
        <li>
            <strong>{topic}</strong>
            <p>{text}" "<ExternalLink href=source label="Google's guide" /></p>
        </li>
    }
}
