//! Loans: the owners' list, one loan as its borrower sees it, and the form that edits one.

mod edit;
mod one;

use domain::{
    Keyword,
    damaged::DamagedRow,
    links,
    loans::{Loan, LoanFilter, LoanState, Wanted},
    names::{ProjectId, ProjectNumber},
    paging::{LIST_PAGE_SIZE, PageNumber},
    query::Query,
    reservation::Unit,
    text,
};
use jiff::{Timestamp, civil::Date};
use leptos::prelude::*;
use portal::loans::LoansView;
use serde::Serialize;
use uuid::Uuid;

use crate::{
    context::{self, ServerError, signed_in},
    export::{OwnerColumns, some_left_out, with_gaps},
    page::{Page, Route},
    ui::{
        Document, Empty, Heading, NOT_ENFORCED, Pager, Panel, RecordFooter, damaged_rows, loan_table, unchecked_notice,
    },
};

pub fn routes() -> Vec<Route> {
    vec![route(), one::route(), edit::route()]
}

#[server(endpoint = "loans")]
async fn load_loans(#[server(default)] query: Query) -> Result<LoansView, ServerError> {
    Ok(signed_in()?.loans().list(query.keyword("show")?, PageNumber::from_query(&query.paged())?).await?)
}

fn route() -> Route {
    Page::new(links::LOANS, || load_loans(context::query()), draw)
        .csv("loans", first_rows)
        .streamed("loans", |view| view.rest.clone(), |_, batch| rows(&batch.rows, &batch.damaged))
        .route()
}

fn draw(view: LoansView) -> impl IntoView {
    let LoansView { loans, filter, page, matching, damaged, is_partial, shown_at, .. } = view;
    let segment = |each: Option<LoanFilter>| {
        let link = Query::default().with_some("show", each.map(Keyword::keyword)).on(links::LOANS);
        view! { <a href=link aria-current=(each == filter).then_some("true")>{each.map_or("Active", Keyword::label)}</a> }
    };
    let segments: Vec<_> = [None].into_iter().chain(LoanFilter::ALL.iter().copied().map(Some)).map(segment).collect();
    let state = match filter {
        None => "active",
        Some(LoanFilter::Overdue) => "past the last day",
        Some(LoanFilter::Waiting) => "waiting for an answer",
        Some(LoanFilter::Ended) => "over",
    };
    let known = if is_partial { "known to be " } else { "" };
    let lead = match matching {
        0 => format!("No loan on your reservations is {known}{state}."),
        _ => format!(
            "{} on your reservations {} {known}{state}.",
            text::count_of(matching, "loan"),
            text::agree(matching, "is", "are")
        ),
    };
    let body = if loans.is_empty() {
        view! {
            <Empty title="No loans to show">
                "Give an amount or a last day when you share a reservation. What is lent to you is on the "
                <a href=links::HOME>"home page"</a>"."
            </Empty>
        }
        .into_any()
    } else {
        loan_table("Loans", &loans, shown_at)
    };
    view! {
        <Document title="Loans">
            <Heading title="Loans">
                <span class="spacer"></span>
                <nav class="segments" aria-label="Show">{segments}</nav>
            </Heading>
            <p class="lead">{lead}</p>
            {is_partial.then(|| unchecked_notice("This may leave out loans"))}
            {damaged_rows(&damaged)}
            <Panel title="Loans" id="table" note="On reservations that you can update">
                {body}
                <Pager page page_size=LIST_PAGE_SIZE rows=matching />
            </Panel>
            <RecordFooter filter=context::query().without("page")>
                {format!("As of {}. {NOT_ENFORCED}", text::date_time(shown_at))}
            </RecordFooter>
        </Document>
    }
}

#[derive(Default, Serialize)]
struct LoanRow {
    id: Option<Uuid>,
    state: Option<LoanState>,
    project: Option<ProjectId>,
    project_number: Option<ProjectNumber>,
    #[serde(flatten)]
    place: OwnerColumns,
    amount: Option<u64>,
    unit: Option<Unit>,
    until: Option<Date>,
    contact: Option<String>,
    waiting_for: Option<Wanted>,
    created_at: Option<Timestamp>,
    request: Option<Uuid>,
    change: Option<Uuid>,
    problem: String,
}

fn first_rows(view: &LoansView) -> Vec<LoanRow> {
    let mut rows = rows(&view.loans, &view.damaged);
    rows.extend(view.is_partial.then(|| LoanRow { problem: some_left_out(), ..LoanRow::default() }));
    rows
}

fn rows(loans: &[Loan], damaged: &[DamagedRow]) -> Vec<LoanRow> {
    let row = |loan: &Loan| LoanRow {
        id: Some(loan.id),
        state: Some(loan.state),
        project: loan.project.id().cloned(),
        project_number: loan.project.number(),
        place: OwnerColumns::of(&loan.key.reservation),
        amount: loan.terms.amount,
        unit: Some(loan.terms.unit),
        until: loan.terms.until,
        contact: loan.contact.clone(),
        waiting_for: loan.waiting().map(|asked| asked.wanted),
        created_at: Some(loan.created_at),
        request: loan.request,
        change: loan.change,
        problem: String::new(),
    };
    with_gaps(loans, damaged, row, |problem| LoanRow { problem, ..LoanRow::default() })
}
