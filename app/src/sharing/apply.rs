//! The one form that changes anything at Google.

#![expect(clippy::too_many_arguments, reason = "each field of a form is an argument of its server function")]

use domain::{
    Keyword,
    changes::NotApplied,
    links,
    loans::TermsForm,
    names::ReservationRef,
    query::Query,
    requests::{AccessRequest, GRANTS, RequestState},
    sharing::SharingRequest,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::{changes::Application, sharing::Review};
use uuid::Uuid;

use crate::{
    context::{self, ServerError, signed_in},
    ui::{Glyph, LONGEST_REASON_KEPT, Notice, Panel, ReasonField, ReservationFields, hidden_inputs, terms_fields},
};

/// The parameter that says why the person is back at the review. It holds a keyword, never text.
const NOT_APPLIED: &str = "not_applied";

/// Always redirects: to the change, or back to the review with the reason kept.
#[server(endpoint = "apply_change")]
async fn apply_change(
    change_id: Uuid,
    reservation: ReservationRef,
    request: Query,
    fingerprint: String,
    #[server(default)] reason: String,
    grants: Option<Uuid>,
    amount: Option<String>,
    until: Option<String>,
) -> Result<(), ServerError> {
    let review = links::review(&reservation);
    let terms = TermsForm { amount, until };
    let again = review_query(&request, &terms, &reason, grants);
    let caller = signed_in()?;
    let application = SharingRequest::from_query(&request).map(|request| Application {
        change_id,
        reservation,
        request,
        fingerprint,
        reason,
    });
    let applied = match (application, grants) {
        (Ok(application), Some(id)) => caller.requests().approve(id, application, terms).await,
        (Ok(application), None) => caller.changes().lend(application, terms).await,
        (Err(_), _) => Ok(Err(NotApplied::Changed)),
    };
    context::redirect(&match applied.unwrap_or(Err(NotApplied::Failed)) {
        Ok(id) => links::change(id),
        Err(why) => again.with(NOT_APPLIED, why.keyword()).on(&review),
    });
    Ok(())
}

/// Shows the review again for other terms. It takes the same form, and sends nothing.
#[server(endpoint = "check_loan")]
async fn check_loan(
    reservation: ReservationRef,
    request: Query,
    #[server(default)] reason: String,
    grants: Option<Uuid>,
    #[server(default)] amount: String,
    #[server(default)] until: String,
) -> Result<(), ServerError> {
    signed_in()?;
    let terms = TermsForm { amount: Some(amount), until: Some(until) };
    context::redirect(&review_query(&request, &terms, &reason, grants).on(&links::review(&reservation)));
    Ok(())
}

fn review_query(request: &Query, terms: &TermsForm, reason: &str, grants: Option<Uuid>) -> Query {
    terms.added_to(request.clone()).with("reason", text::excerpt(reason, LONGEST_REASON_KEPT)).with_some(GRANTS, grants)
}

#[component]
pub fn NotAppliedNotice() -> impl IntoView {
    let why = context::query().get(NOT_APPLIED).and_then(NotApplied::from_keyword);
    why.map(|why| view! { <div role="alert"><Notice glyph=Glyph::Warning title=why.label() strong=true /></div> })
}

/// `grants` is the request for access that the change would meet.
#[component]
pub fn ApplyForm(review: Review, grants: Option<AccessRequest>, back: String) -> impl IntoView {
    let edit = view! { <a class="button" href=back>"Back to editing"</a> };
    let is_decided = grants.as_ref().is_some_and(|request| request.state != RequestState::Pending);
    if is_decided || !review.can_apply() {
        let why = match review.running_change {
            None if is_decided => {
                "The request is no longer waiting. To share the reservation anyway, go back to editing.".into_any()
            }
            Some(id) => view! {
                <a href=links::change(id)>"Another change"</a>
                " to this reservation is running. Reload this page when it ends."
            }
            .into_any(),
            None => "Fix the failed checks, then reload this page.".into_any(),
        };
        return view! {
            <Panel title="This cannot be applied"><div class="panel-body stack"><p>{why}</p>{edit}</div></Panel>
        }
        .into_any();
    }

    let reservation = review.reservation.reference;
    let check = review.loan.is_some().then(|| view! { <button formaction=CheckLoan::PATH>"Check terms"</button> });
    let terms = review.loan.map(|loan| {
        let each = if review.proposal.gaining.len() > 1 { "Each project gets these terms. " } else { "" };
        let hint = format!("{each}Leave both blank for standing access.");
        view! { {terms_fields(loan.unit, &loan.typed, &loan.mistakes)}<p class="hint">{hint}</p> }
    });
    let fields = [
        ("change_id", review.change_id.to_string()),
        ("request", review.request.to_string()),
        ("fingerprint", review.fingerprint),
    ];
    let email = context::caller().map(|caller| caller.person().email.clone()).unwrap_or_default();
    let reason =
        context::query().get("reason").map(str::to_owned).or_else(|| grants.as_ref().map(AccessRequest::as_reason));
    view! {
        <Panel title="Confirm">
            <form class="panel-body stack" method="post" action=ApplyChange::PATH>
                <ReservationFields reservation />
                {hidden_inputs(fields)}
                {grants.map(|request| view! { <input type="hidden" name=GRANTS value=request.id.to_string() /> })}
                {terms}
                <ReasonField reason hint=format!("Saved in the history. The change is made as {email}.") />
                <div class="actions"><button class="primary">"Apply change"</button>{check}{edit}</div>
            </form>
        </Panel>
    }
    .into_any()
}
