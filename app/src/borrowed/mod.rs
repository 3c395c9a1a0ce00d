//! The borrower's view of one reservation, and where its owners turn that on.

mod events;
mod setting;
mod view;

use domain::{launch::LaunchRequest, links, names::ReservationRef, query::Query};
use leptos::prelude::*;
use portal::borrowed::BorrowedPage;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
};

#[server(endpoint = "borrowed")]
async fn load_borrowed(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<BorrowedPage, ServerError> {
    let project = query.parsed("project", "a project ID or number")?;
    Ok(signed_in()?.borrowed().view(&reservation, project, &LaunchRequest::from_query(&query)).await?)
}

pub fn routes() -> Vec<Route> {
    let load = || async { load_borrowed(context::reservation()?, context::query()).await };
    vec![Page::new(links::BORROWED, load, draw).csv("events", events::rows).route()]
}

fn draw(BorrowedPage { view, setting, shown_at }: BorrowedPage) -> AnyView {
    match (setting, view) {
        (Some(setting), view) => setting::page(setting, view.map(|view| view::body(view, shown_at))),
        (None, view) => view.map(|view| view::page(view, shown_at)).into_any(),
    }
}
