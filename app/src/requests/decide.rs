//! What can be done with a request that is waiting.

use domain::{
    links,
    loans::TermsForm,
    problem::Problem,
    query::Query,
    requests::{DECLINE_REASON, RequestState},
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::requests::RequestView;
use uuid::Uuid;

use super::approval_link;
use crate::{
    context::{ServerError, signed_in},
    ui::{Panel, TextInput, finish_form, terms_fields},
};

#[server(endpoint = "decline_request")]
async fn decline_request(id: Uuid, #[server(default)] reason: String) -> Result<(), ServerError> {
    let form = &Query::default().with(DECLINE_REASON.name, &reason);
    back_to(id, signed_in()?.requests().decline(id, &reason).await, form)
}

#[server(endpoint = "grant_request")]
async fn grant_request(id: Uuid, amount: Option<String>, until: Option<String>) -> Result<(), ServerError> {
    let terms = TermsForm { amount, until };
    let form = terms.added_to(Query::default());
    back_to(id, signed_in()?.requests().mark_as_granted(id, terms).await, &form)
}

#[server(endpoint = "withdraw_request")]
async fn withdraw_request(id: Uuid) -> Result<(), ServerError> {
    back_to(id, signed_in()?.requests().withdraw(id).await, &Query::default())
}

fn back_to(id: Uuid, decided: Result<(), Problem>, typed: &Query) -> Result<(), ServerError> {
    let page = links::request(id);
    finish_form(decided.map(|()| page.clone()), typed, &page)
}

pub fn actions(view: &RequestView) -> Option<AnyView> {
    let id = view.request.id.to_string();
    let withdrawal = view.is_mine.then(|| {
        view! {
            <Panel title="Waiting for a decision">
                <form class="panel-body stack" method="post" action=WithdrawRequest::PATH>
                    <input type="hidden" name="id" value=id />
                    <p>
                        "Those who can update the reservation see this under Requests. You can also send them this \
                         page's link."
                    </p>
                    <button>"Withdraw request"</button>
                </form>
            </Panel>
        }
    });
    let decision = view.may_decide.then(|| decision(view));
    (view.request.state == RequestState::Pending)
        .then(|| view! { <div class="stack">{decision}{withdrawal}</div> }.into_any())
}

fn decision(RequestView { request, has_access, has_loan, terms_if_granted, mistakes, .. }: &RequestView) -> AnyView {
    let terms = terms_if_granted.map(|terms| terms_fields(terms.unit, &TermsForm::default().or(terms), mistakes));
    let (id, mistakes) = (request.id.to_string(), mistakes.clone());
    let approval = if *has_access == Some(true) {
        view! {
            <form class="panel-body stack" method="post" action=GrantRequest::PATH>
                <input type="hidden" name="id" value=id.clone() />
                <p>
                    {format!("{} already has access, so there is nothing to send to Google.", request.project.label())}
                    {match (has_loan, terms_if_granted) {
                        (true, _) => " Its loan then has these terms.",
                        (false, Some(_)) => " It gets a loan on these terms.",
                        (false, None) => " It is standing access and stays so: the request's amount and last day do not apply.",
                    }}
                </p>
                {terms}
                <button class="primary">"Mark as granted"</button>
            </form>
        }
        .into_any()
    } else {
        view! {
            <div class="panel-body stack">
                <p>"You review the change before anything is sent, and it is made as you."</p>
                <a class="button primary" href=approval_link(request)>"Approve"</a>
            </div>
        }
        .into_any()
    };
    let hint = format!("The requester sees it. Up to {} characters.", DECLINE_REASON.limit);
    view! {
        <Panel title="Decide" id="decide">
            {approval}
            <form class="panel-body panel-part stack" method="post" action=DeclineRequest::PATH>
                <input type="hidden" name="id" value=id />
                <TextInput field=DECLINE_REASON hint mistakes />
                <button>"Decline"</button>
            </form>
        </Panel>
    }
    .into_any()
}
