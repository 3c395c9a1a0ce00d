//! Past changes, to one reservation or to all.

mod exports;
mod table;

use domain::{
    history::{ChangedElsewhere, Filter},
    links,
    names::ReservationRef,
    paging,
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::history::{FleetHistory, History, ReservationHistory};
use table::{Changes, HistoryScope};

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        CoverageNote, Document, Footer, Glyph, Heading, Notice, PageFrame, ReservationFrame, Tab, crumbs_to,
        damaged_rows, filter_mistakes, hedged, not_known, usable_query,
    },
};

const MOST_NOTICES: usize = 5;

pub fn routes() -> Vec<Route> {
    vec![all_route(), one_route()]
}

#[server(endpoint = "reservation_history")]
async fn load_history(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<ReservationHistory, ServerError> {
    let (filter, page) = (Filter::from_query(&query)?, paging::PageNumber::from_query(&query.paged())?);
    Ok(signed_in()?.history().of(&reservation, filter, page).await?)
}

#[server(endpoint = "history")]
async fn load_all_history(#[server(default)] query: Query) -> Result<FleetHistory, ServerError> {
    let (filter, page) = (Filter::from_query(&query)?, paging::PageNumber::from_query(&query.paged())?);
    Ok(signed_in()?.history().all(filter, page).await?)
}

fn one_route() -> Route {
    let load = || async { load_history(context::reservation()?, usable_query(Filter::set_aside_mistakes)).await };
    Page::new(links::RESERVATION_HISTORY, load, draw_one)
        .csv("history", |one| exports::changes(&one.history.changes, &one.history.damaged, &[]))
        .streamed(
            "changes",
            |one| one.history.rest.clone(),
            |_, batch| exports::changes(&batch.rows, &batch.damaged, &[]),
        )
        .route()
}

fn draw_one(loaded: ReservationHistory) -> impl IntoView {
    let ReservationHistory { history, reference, reservation } = loaded;
    let (freshness, lead, notices) = (history.freshness.clone(), lead(&history, " to it"), drift_notices(&history));
    let body = view! {
        <p class="lead">{lead}</p>
        {notices}
        {filter_mistakes(Filter::set_aside_mistakes)}
        <Changes history scope=HistoryScope::OneReservation />
    }
    .into_any();
    match reservation {
        Some(reservation) => view! {
            <ReservationFrame reservation tab=Tab::History freshness>
                {body}
            </ReservationFrame>
        }
        .into_any(),
        None => view! {
            <Document title=format!("History · {}", reference.name)>
                <Heading title=reference.name.to_string() crumbs=crumbs_to(&reference)>
                    <span class="tag">"Deleted"</span>
                </Heading>
                <Notice title="This reservation no longer exists">
                    <p>"Its history stays, for those who can list the reservations of its owner project."</p>
                </Notice>
                {body}
                <Footer freshness />
            </Document>
        }
        .into_any(),
    }
}

fn all_route() -> Route {
    Page::new(links::HISTORY, || load_all_history(usable_query(Filter::set_aside_mistakes)), draw_all)
        .csv("history", |all| exports::changes(&all.history.changes, &all.history.damaged, &all.coverage.gaps))
        .streamed(
            "changes",
            |all| all.history.rest.clone(),
            |_, batch| exports::changes(&batch.rows, &batch.damaged, &[]),
        )
        .route()
}

fn draw_all(FleetHistory { history, coverage }: FleetHistory) -> impl IntoView {
    let (freshness, notices) = (history.freshness.clone(), drift_notices(&history));
    let is_empty = history.changes.is_empty();
    let lead = hedged(lead(&history, " to the reservations that you can read"), is_empty, &coverage.gaps);
    let unknown = not_known(&coverage.gaps);
    view! {
        <PageFrame title="History" freshness>
            <p class="lead">{lead}</p>
            <CoverageNote coverage />
            {notices}
            {filter_mistakes(Filter::set_aside_mistakes)}
            <Changes history scope=HistoryScope::AllReservations unknown />
        </PageFrame>
    }
}

fn lead(history: &History, to_what: &str) -> String {
    let recorded = format!("Berth has recorded {}{to_what}.", text::count_of(history.total, "change"));
    match history.changes.first() {
        _ if history.total == 0 => format!("Berth has recorded no changes{to_what}."),
        _ if history.filter.is_backwards() => format!("{recorded} None can match, because “From” is after “To”."),
        _ if !history.filter.is_empty() => {
            format!("{recorded} {} {} the filter.", history.matching, text::agree(history.matching, "matches", "match"))
        }
        Some(latest) if history.page == 1 && history.damaged.is_empty() => {
            let when = text::relative(latest.entry.created_at, history.freshness.shown_at);
            format!("{recorded} The latest was {when}, by {}.", latest.entry.made_by)
        }
        _ => recorded,
    }
}

fn drift_notices(history: &History) -> AnyView {
    let notice = |ChangedElsewhere { reservation, drift }: ChangedElsewhere| {
        view! {
            <Notice
                glyph=Glyph::Warning
                title=format!("The sharing of {} was changed elsewhere", reservation.name)
                strong=true
            >
                <p>
                    {format!("Since Berth last changed it, {}. Cloud Audit Logs say who did it. ", drift.in_words())}
                    <a href=links::sharing(&reservation)>"See its sharing"</a>
                </p>
            </Notice>
        }
    };
    let shown = history.changed_elsewhere.iter().take(MOST_NOTICES).cloned().map(notice).collect_view();
    let more =
        Some(history.changed_elsewhere.len().saturating_sub(MOST_NOTICES)).filter(|more| *more > 0).map(|more| {
            let title = format!("The sharing of {} was changed elsewhere", text::count_of(more, "more reservation"));
            view! { <Notice glyph=Glyph::Warning title><p>"The JSON export lists them all."</p></Notice> }
        });
    (shown, more, damaged_rows(&history.damaged)).into_any()
}
