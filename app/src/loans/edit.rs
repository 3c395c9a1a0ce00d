//! The form in which an owner sets a consumer's amount, last day and contact.

use domain::{
    links,
    loans::{CONTACT, Loan, TermsForm, Wanted},
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    query::Query,
    sharing::UPDATE_PERMISSION,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::loans::LoanDraft;

use super::one::decline_form;
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Glyph, NotSaved, Notice, Panel, ReservationFields, ReservationFrame, Tab, TextInput, finish_form,
        hidden_inputs, loan_checks, terms_fields,
    },
};

#[server(endpoint = "loan_terms")]
async fn load_terms(reservation: ReservationRef, #[server(default)] query: Query) -> Result<LoanDraft, ServerError> {
    let project = query.parsed("project", "a project ID or number")?;
    let project = project.ok_or_else(|| Problem::invalid("“project” must name a consumer project."))?;
    let (typed, contact) = (TermsForm::from_query(&query), query.lines(CONTACT.name));
    Ok(signed_in()?.loans().draft(&reservation, &project, typed, contact.as_deref()).await?)
}

/// With `then=check` it saves nothing, and shows the review of what was typed.
#[server(endpoint = "save_loan")]
async fn save_loan(
    reservation: ReservationRef,
    project: ProjectRef,
    #[server(default)] amount: String,
    #[server(default)] until: String,
    #[server(default)] contact: String,
    #[server(default)] then: String,
) -> Result<(), ServerError> {
    let (caller, page) = (signed_in()?, links::loan_terms(&reservation));
    let typed = TermsForm { amount: Some(amount), until: Some(until) };
    let form = typed
        .added_to(Query::default().with("project", &project))
        .with(CONTACT.name, domain::text::excerpt(&contact, 2 * CONTACT.limit));
    let terms = match then.as_str() {
        "check" => return finish_form(Ok(form.on(&page)), &form, &page),
        "standing" => TermsForm::default(),
        _ => typed,
    };
    let saved = caller.loans().edit(&reservation, &project, &terms, &contact).await;
    finish_form(saved.map(|()| format!("{}#loans", links::sharing(&reservation))), &form, &page)
}

pub fn route() -> Route {
    let load = || async { load_terms(context::reservation()?, context::query()).await };
    Page::new(links::LOAN_TERMS, load, draw).mistaken_if(|draft| !draft.review.mistakes.is_empty()).route()
}

fn draw(draft: LoanDraft) -> impl IntoView {
    let not_saved = view! { <NotSaved mistakes=&draft.review.mistakes /> };
    let form = if draft.may_edit {
        form(&draft)
    } else {
        let why = format!("Editing a loan requires {UPDATE_PERMISSION} on {}.", draft.reservation.reference.project);
        view! { <Notice glyph=Glyph::Lock title="You have read-only access"><p>{why}</p></Notice> }.into_any()
    };
    let LoanDraft { project, loan, review, may_edit, reservation, freshness } = draft;
    let current = loan.as_ref().map_or("standing access".to_owned(), |loan| loan.terms.in_words());
    let lead = format!("{} has {current}.", project.label());
    let asked = loan.as_ref().and_then(|loan| waiting_notice(loan, may_edit));
    let checks = review.terms.and_then(|terms| loan_checks(review.checks, terms.in_words()));
    view! {
        <ReservationFrame reservation tab=Tab::Sharing title="Loan" freshness>
            <p class="lead">{lead}</p>
            {not_saved}
            {asked}
            <div class="with-aside">{checks}{form}</div>
        </ReservationFrame>
    }
}

fn waiting_notice(loan: &Loan, may_edit: bool) -> Option<AnyView> {
    let asked = loan.waiting()?;
    let title = format!("{} {}", asked.by, asked.deed("the loan"));
    let reason = asked.reason.clone().map(|reason| view! { <p>{format!("“{reason}”")}</p> });
    let decline = may_edit.then(|| decline_form(loan.id, asked.wanted));
    Some(view! { <Notice glyph=Glyph::Clock title>{reason}{decline}</Notice> }.into_any())
}

fn form(LoanDraft { project, loan, review, reservation, .. }: &LoanDraft) -> AnyView {
    let terms = terms_fields(review.unit, &review.typed, &review.mistakes);
    let (reservation, mistakes) = (reservation.reference.clone(), review.mistakes.clone());
    let (project, back) = (hidden_inputs([("project", project.key())]), links::sharing(&reservation));
    let initial = loan.as_ref().and_then(|loan| loan.contact.clone()).unwrap_or_default();
    let hint = format!("The contact for this project. Up to {} characters.", CONTACT.limit);
    let extends = loan.as_ref().and_then(Loan::waiting).is_some_and(|asked| asked.wanted == Wanted::Extension);
    let is_loan = loan.as_ref().is_some_and(|loan| !loan.terms.is_standing());
    view! {
        <Panel title="Terms" note="Nothing is sent to Google">
            <form class="panel-body stack" method="post" action=SaveLoan::PATH>
                <ReservationFields reservation />
                {project}
                {terms}
                <TextInput field=CONTACT hint initial mistakes />
                <div class="actions">
                    <button class="primary">{if extends { "Approve extension" } else { "Save terms" }}</button>
                    <button name="then" value="check">"Check terms"</button>
                    {is_loan.then(|| view! { <button name="then" value="standing">"Remove the limits"</button> })}
                    <a href=back>"Back to sharing"</a>
                </div>
            </form>
        </Panel>
    }
    .into_any()
}
