//! Requests for access: those to decide, one's own, and one in full.

mod decide;
mod exports;
mod one;
mod table;

use domain::{
    Keyword, links,
    loans::LoanFilter,
    paging::PageNumber,
    query::Query,
    requests::{self, AccessRequest, RequestGroup, RequestState},
    text,
};
use leptos::prelude::*;
pub use one::load_request;
use portal::requests::RequestsView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Badge, Document, Empty, Glyph, Heading, Panel, RecordFooter, damaged_rows, loan_table, unchecked_notice},
};

pub fn routes() -> Vec<Route> {
    vec![route(), one::route()]
}

#[server(endpoint = "requests")]
async fn load_requests(#[server(default)] query: Query) -> Result<RequestsView, ServerError> {
    Ok(signed_in()?.requests().list(query.keyword("show")?, PageNumber::from_query(&query.paged())?).await?)
}

fn route() -> Route {
    Page::new(links::REQUESTS, || load_requests(context::query()), draw)
        .csv("requests", exports::first)
        .streamed(
            "to_decide",
            |view| view.rest_of(RequestGroup::ToDecide),
            |_, batch| exports::requests(&batch.rows, &batch.damaged),
        )
        .streamed(
            "mine",
            |view| view.rest_of(RequestGroup::Mine),
            |view, batch| exports::requests(exports::own(view, &batch.rows), &batch.damaged),
        )
        .streamed(
            "decided",
            |view| view.rest_of(RequestGroup::Decided),
            |_, batch| exports::requests(&batch.rows, &batch.damaged),
        )
        .route()
}

fn draw(view: RequestsView) -> impl IntoView {
    let lead = lead(&view);
    let tables: Vec<_> = view.groups.iter().filter_map(|group| table::of_group(&view, group)).collect();
    let RequestsView { loans, loans_waiting, damaged, is_partial, owners, shown_at: now, .. } = view;
    let loans = (!loans.is_empty()).then(|| {
        let all = Query::default().with("show", LoanFilter::Waiting.keyword()).on(links::LOANS);
        let more = (loans_waiting > loans.len()).then(|| view! { <p class="panel-foot"><a href=all>"Show all"</a></p> });
        view! {
            <Panel title="Loans to decide" note=text::count_of(loans_waiting, "loan")>{loan_table("Loans to decide", &loans, now)}{more}</Panel>
        }
    });
    let none = (tables.is_empty() && loans.is_none() && damaged.is_empty()).then(|| {
        view! {
            <Panel title="Your requests">
                <Empty title="You have no requests">
                    "Find a reservation in the "<a href=links::CATALOG>"catalog"</a>", and ask for access there."
                </Empty>
            </Panel>
        }
    });
    view! {
        <Document title="Requests">
            <Heading title="Requests">
                <span class="spacer"></span>
                {(!owners.is_empty()).then(|| view! { <a class="button" href=links::LOANS>"All loans"</a> })}
                <a class="button" href=links::CATALOG>"Browse the catalog"</a>
            </Heading>
            <p class="lead">{lead}</p>
            {is_partial.then(|| unchecked_notice("This may leave out requests that you can decide"))}
            {damaged_rows(&damaged)}
            {loans}
            {tables}
            {none}
            <RecordFooter filter=context::query().without("page")>
                {format!("As of {}. ", text::date_time(now))}
                {format!("A closed request is kept for {} days.", requests::CLOSED_KEPT_DAYS)}
            </RecordFooter>
        </Document>
    }
}

fn lead(RequestsView { pending, loans_waiting, own_open, is_partial, .. }: &RequestsView) -> String {
    let (theirs, own) = (pending + loans_waiting, *own_open);
    let waiting = |count| format!("{} waiting", text::agree(count, "is", "are"));
    match (theirs, own) {
        (0, 0) if *is_partial => "No request is known to be waiting.".to_owned(),
        (0, 0) => "No request is waiting.".to_owned(),
        (0, _) => format!("{own} of your requests {} for a decision.", waiting(own)),
        _ => format!("{} {} for your decision.", text::count_of(theirs, "request"), waiting(theirs)),
    }
}

#[component]
fn StateBadge(state: RequestState) -> impl IntoView {
    let glyph = match state {
        RequestState::Pending | RequestState::Approving => Glyph::Clock,
        RequestState::Granted => Glyph::Check,
        RequestState::Declined => Glyph::Cross,
        RequestState::Withdrawn | RequestState::Ended | RequestState::Lapsed => Glyph::Minus,
    };
    view! { <Badge glyph label=state.label() /> }
}

fn approval_link(request: &AccessRequest) -> String {
    request.approval().on(&links::review(&request.key.reservation))
}
