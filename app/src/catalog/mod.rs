//! The catalog, the form that asks for access, and the form that lists a reservation.

mod ask;
mod card;
mod exports;
mod listing;

use card::Card;
use domain::{
    Keyword,
    borrowed::BorrowedReservation,
    catalog::{Listing, PAGE_SIZE},
    links,
    paging::PageNumber,
    query::Query,
    reservation::Kind,
    text,
};
use leptos::prelude::*;
use portal::catalog::CatalogView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Document, Empty, Glyph, Heading, Icon, Pager, RecordFooter, damaged_rows},
};

pub fn routes() -> Vec<Route> {
    vec![route(), ask::route(), listing::route()]
}

#[server(endpoint = "catalog")]
async fn load_catalog(#[server(default)] query: Query) -> Result<CatalogView, ServerError> {
    Ok(signed_in()?.catalog().list(query.keyword("kind")?, PageNumber::from_query(&query.paged())?).await?)
}

fn route() -> Route {
    Page::new(links::CATALOG, || load_catalog(context::query()), draw)
        .csv("catalog", |view| exports::listings(&view.listings, &view.damaged))
        .streamed("listings", |view| view.rest.clone(), |_, batch| exports::listings(&batch.rows, &batch.damaged))
        .route()
}

fn draw(catalog: CatalogView) -> impl IntoView {
    let (lead, kinds) = (lead(&catalog), kinds(&catalog));
    let CatalogView { listings, yours, page, matching, damaged, shown_at: now, .. } = catalog;
    let card = |Listing { id, key, offer, figures, .. }| {
        let label = format!("Ask for access to {}", key.reservation.name);
        let held: Vec<_> = yours.iter().filter(|each| each.key == key).map(already_yours).collect();
        view! {
            <Card reservation=key.reservation offer figures now>
                {held}
                <a class="button" href=links::listed(id) aria-label=label>"Ask for access"</a>
            </Card>
        }
    };
    let body = if listings.is_empty() {
        view! {
            <div class="panel">
                <Empty title="The catalog is empty">
                    "An owner can list a reservation here from its overview page. To get capacity from \
                     Google, "
                    <a href=links::CHOOSE>"compare the options"</a>"."
                </Empty>
            </div>
        }
        .into_any()
    } else {
        view! { <div class="cards" id="table">{listings.into_iter().map(card).collect_view()}</div> }.into_any()
    };
    view! {
        <Document title="Catalog">
            <Heading title="Catalog"><span class="spacer"></span>{kinds}</Heading>
            <p class="lead">{lead}</p>
            {damaged_rows(&damaged)}
            {body}
            <Pager page page_size=PAGE_SIZE rows=matching />
            <RecordFooter filter=context::query().without("page")>
                "Figures are refreshed whenever Berth reads the reservation for someone who has access, and by the watcher."
            </RecordFooter>
        </Document>
    }
}

fn already_yours(held: &BorrowedReservation) -> AnyView {
    let terms = held.loan.as_ref().map_or("standing access".to_owned(), |loan| loan.terms().in_words());
    let (words, link) = (format!("{} already has {terms}", held.project.label()), held.link());
    view! { <p class="card-held"><Icon glyph=Glyph::Check /><a href=link>{words}</a></p> }.into_any()
}

fn lead(CatalogView { matching, damaged, kind, .. }: &CatalogView) -> String {
    let noun = if kind.is_some() { "matching reservation" } else { "reservation" };
    match matching.saturating_sub(damaged.len()) {
        0 => format!("No {noun} is listed."),
        listed => format!(
            "{} {} open to requests for access.",
            text::count_of(listed, noun),
            text::agree(listed, "is", "are")
        ),
    }
}

fn kinds(CatalogView { kind: chosen, kinds, .. }: &CatalogView) -> Option<AnyView> {
    let segment = |kind: Option<Kind>| {
        let link = Query::default().with_some("kind", kind.map(Keyword::keyword)).on(links::CATALOG);
        view! { <a href=link aria-current=(kind == *chosen).then_some("true")>{kind.map_or("All", Keyword::label)}</a> }
    };
    let segments: Vec<_> = [None].into_iter().chain(kinds.iter().copied().map(Some)).map(segment).collect();
    (kinds.len() > 1 || chosen.is_some())
        .then(|| view! { <nav class="segments" aria-label="Kind">{segments}</nav> }.into_any())
}
