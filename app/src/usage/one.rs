//! The use of one reservation, and its rates.

use domain::{
    links,
    names::ReservationRef,
    query::Query,
    usage::{PRICE, RateForm},
};
use leptos::prelude::*;
use portal::usage::ReservationUsage;

use super::{chart::chart_panel, exports, notes, periods::periods, rates, tables};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{NotSaved, Notice, PageFrame, ReservationFrame, Tab, crumbs_to},
};

#[server(endpoint = "reservation-usage")]
async fn load_reservation_usage(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<ReservationUsage, ServerError> {
    let caller = signed_in()?;
    let typed = query.lines(PRICE.name).map(|_| RateForm(query.clone()));
    let request = super::request(&query, &caller)?;
    Ok(caller.usage().of(&reservation, query.single("id")?, &request, typed.as_ref()).await?)
}

pub fn route() -> Route {
    let load = || async { load_reservation_usage(context::reservation()?, context::query()).await };
    Page::new(links::RESERVATION_USAGE, load, draw)
        .csv("usage", |one| exports::gaps(&one.report, &[]))
        .streamed("lines", |one| one.report.lines.clone(), |_, batch| exports::lines(&batch.rows))
        .route()
}

fn draw(one: ReservationUsage) -> AnyView {
    let report = &one.report;
    let figures = report.hardware.first().map(|group| {
        view! {
            {tables::stats(&one.figures, group.unit)}
            {chart_panel(group)}
            <div class="halves">{tables::by_project(group)}{tables::by_cause(group)}</div>
        }
    });
    let body = view! {
        <p class="lead">{report.summary.clone()}</p>
        <NotSaved mistakes=&one.mistakes />
        {notes::caveats(&report.caveats)}
        {periods(&report.period, report.freshness.shown_at, Vec::new())}
        {notes::sources(&one.figures, "of this period", report)}
        {figures}
        {rates::panel(&one)}
    }
    .into_any();

    let freshness = report.freshness.clone();
    match one.reservation {
        Some(reservation) => {
            view! { <ReservationFrame reservation tab=Tab::Usage freshness>{body}</ReservationFrame> }.into_any()
        }
        None => view! {
            <PageFrame title=format!("Usage of {}", one.reference.name) crumbs=crumbs_to(&one.reference) freshness>
                <Notice title="This reservation has been deleted">
                    <p>"Google erased its history. This is what Berth's watcher recorded."</p>
                </Notice>
                {body}
            </PageFrame>
        }
        .into_any(),
    }
}
