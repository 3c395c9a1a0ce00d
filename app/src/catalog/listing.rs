//! Putting a reservation in the catalog, and taking it out.

use domain::{
    catalog::{CONTACT, MAX_LISTINGS_PER_PERSON, NOTE, Offer},
    links,
    names::ReservationRef,
    query::Query,
    sharing::UPDATE_PERMISSION,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::catalog::ListingDraft;

use super::Card;
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Glyph, NotSaved, Notice, Panel, ReservationFields, ReservationFrame, Tab, TextInput, finish_form},
};

#[server(endpoint = "listing")]
async fn load_listing(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<ListingDraft, ServerError> {
    let typed = query.lines(CONTACT.name).map(|_| Offer::from_query(&query));
    Ok(signed_in()?.catalog().draft(&reservation, typed).await?)
}

#[server(endpoint = "publish_listing")]
async fn publish_listing(
    reservation: ReservationRef,
    #[server(default)] note: String,
    #[server(default)] contact: String,
) -> Result<(), ServerError> {
    let (reservation, form) = (&reservation, &Query::default().with(NOTE.name, note).with(CONTACT.name, contact));
    let published = signed_in()?.catalog().publish(reservation, &Offer::from_query(form)).await;
    let page = links::listing(reservation);
    finish_form(published.map(|_| page.clone()), form, &page)
}

#[server(endpoint = "remove_listing")]
async fn remove_listing(reservation: ReservationRef) -> Result<(), ServerError> {
    let page = links::listing(&reservation);
    signed_in()?.catalog().unlist(&reservation).await?;
    context::redirect(&page);
    Ok(())
}

pub fn route() -> Route {
    let load = || async { load_listing(context::reservation()?, context::query()).await };
    Page::new(links::LISTING, load, draw).route()
}

fn draw(draft: ListingDraft) -> impl IntoView {
    let limit = draft.is_over_limit.then(|| {
        format!("You have listed {MAX_LISTINGS_PER_PERSON} reservations, which is the limit. Remove one first.")
    });
    let limit = draft.unshareable.as_ref().map(|why| format!("This reservation cannot be listed. {why}")).or(limit);
    let not_saved = view! { <NotSaved mistakes=&draft.mistakes limit /> };
    let forms = if draft.may_edit { forms(&draft) } else { read_only(&draft.reservation.reference) };
    let ListingDraft { listed, offer, figures, may_edit, reservation, freshness, .. } = draft;
    let lead = match &listed {
        Some(listing) => view! {
            "It is in the catalog, where anyone signed in can see it and ask for access. "
            <a href=links::listed(listing.id)>"See it there"</a>
        }
        .into_any(),
        None => "It is not in the catalog. Listing it lets anyone signed in see it and ask for access.".into_any(),
    };
    let caption = if listed.as_ref().is_some_and(|listing| listing.offer == offer) {
        "What the catalog shows"
    } else {
        "Preview of the listing"
    };
    let (reference, now) = (reservation.reference.clone(), freshness.shown_at);
    let preview = (may_edit || listed.is_some()).then(|| {
        view! {
            <div class="stack">
                <p class="eyebrow">{caption}</p>
                <Card reservation=reference offer figures now />
            </div>
        }
    });
    view! {
        <ReservationFrame reservation tab=Tab::Overview title="Listing" freshness>
            <p class="lead" role="status">{lead}</p>
            {not_saved}
            <div class="with-aside">{forms}{preview}</div>
        </ReservationFrame>
    }
}

fn forms(ListingDraft { listed, offer, mistakes, reservation, .. }: &ListingDraft) -> AnyView {
    let (reference, offer, mistakes) = (reservation.reference.clone(), offer.clone(), mistakes.clone());
    let publish = if listed.is_some() { "Save listing" } else { "List in the catalog" };
    let removal = listed.as_ref().map(|_| reference.clone()).map(|reservation| {
        view! {
            <Panel title="Remove the listing">
                <form class="panel-body stack" method="post" action=RemoveListing::PATH>
                    <ReservationFields reservation />
                    <p>"Nobody loses access, and requests that are waiting can still be decided."</p>
                    <button>"Remove from the catalog"</button>
                </form>
            </Panel>
        }
    });
    let here = links::listing(&reference);
    view! {
        <div class="stack">
            <Panel title="Listing">
                <form class="panel-body stack" method="post" action=PublishListing::PATH>
                    <ReservationFields reservation=reference />
                    <TextInput
                        field=NOTE
                        hint=format!("Its purpose and terms of use. Up to {} characters.", NOTE.limit)
                        initial=offer.note
                        mistakes=mistakes.clone()
                    />
                    <TextInput
                        field=CONTACT
                        hint=format!(
                            "An email address or a chat channel. Up to {} characters.",
                            CONTACT.limit,
                        )
                        initial=offer.contact
                        mistakes
                    />
                    <div class="actions">
                        <button formmethod="get" formaction=here>"Preview"</button>
                        <button class="primary">{publish}</button>
                    </div>
                </form>
            </Panel>
            {removal}
        </div>
    }
    .into_any()
}

fn read_only(reservation: &ReservationRef) -> AnyView {
    let why = format!(
        "Listing it requires {UPDATE_PERMISSION} on {}. Ask an administrator of that project.",
        reservation.project
    );
    view! { <Notice glyph=Glyph::Lock title="You have read-only access"><p>{why}</p></Notice> }.into_any()
}
