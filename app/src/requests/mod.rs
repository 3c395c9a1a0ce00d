//! Requests for access: those to decide, one's own, and one in full.

mod decide;
mod exports;
mod one;
mod table;

use domain::{
    Keyword, links,
    requests::{self, AccessRequest, RequestState},
    text,
};
use leptos::prelude::*;
pub use one::load_request;
use portal::requests::RequestsView;
use table::{RequestGroup, RequestTable};

use crate::{
    context::{ServerError, signed_in},
    page::{Page, Route},
    ui::{Badge, Document, Empty, Glyph, Heading, Notice, Panel, RecordFooter},
};

pub fn routes() -> Vec<Route> {
    vec![route(), one::route()]
}

#[server(endpoint = "requests")]
async fn load_requests() -> Result<RequestsView, ServerError> {
    Ok(signed_in()?.requests().list().await?)
}

fn route() -> Route {
    Page::new(links::REQUESTS, load_requests, draw).csv("requests", exports::requests).route()
}

fn draw(view: RequestsView) -> impl IntoView {
    let lead = lead(&view);
    let RequestsView { to_decide, mine, decided, is_partial, shown_at: now } = view;
    let none = (to_decide.is_empty() && mine.is_empty() && decided.is_empty()).then(|| {
        view! {
            <Panel title="Your requests">
                <Empty title="You have asked for nothing">
                    "Find a reservation in the "<a href=links::CATALOG>"catalog"</a>", and ask for access there."
                </Empty>
            </Panel>
        }
    });
    view! {
        <Document title="Requests">
            <Heading title="Requests">
                <span class="spacer"></span>
                <a class="button" href=links::CATALOG>"Browse the catalog"</a>
            </Heading>
            <p class="lead">{lead}</p>
            {is_partial.then(|| view! {
                <Notice glyph=Glyph::Dashed title="This may leave out requests that you can decide" strong=true>
                    <p>"Google did not say whether you may update some reservations. Reload in a moment."</p>
                </Notice>
            })}
            <RequestTable group=RequestGroup::ToDecide requests=to_decide now />
            <RequestTable group=RequestGroup::Mine requests=mine now />
            <RequestTable group=RequestGroup::Decided requests=decided now />
            {none}
            <RecordFooter>
                {format!("As of {}. ", text::date_time(now))}
                {format!("A closed request is kept for {} days.", requests::CLOSED_KEPT_DAYS)}
            </RecordFooter>
        </Document>
    }
}

fn lead(RequestsView { to_decide, mine, is_partial, .. }: &RequestsView) -> String {
    let theirs = to_decide.iter().filter(|request| request.state == RequestState::Pending).count();
    let own = mine.iter().filter(|request| request.state.is_open()).count();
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
