//! The catalog: reservations that anyone who is signed in may see, and ask for.

use std::collections::BTreeSet;

use domain::{
    Keyword,
    borrowed::BorrowedReservation,
    catalog::{Figures, LargestSlice, Listing, MAX_LISTINGS_PER_PERSON, Offer, PAGE_SIZE},
    damaged::{DamagedRow, Table},
    forms::Mistake,
    names::ReservationRef,
    paging::PageNumber,
    problem::{Problem, ProblemKind, Result},
    reservation::{Kind, Reservation},
    reservation_key::ReservationKey,
};
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    Freshness, Portal, authz,
    batches::{Batch, Rest},
    borrowed::Borrowed,
    events::{Event, Round, with_watched_end},
    reader::{Reader, Survey},
    sharing::Shares,
    store::{
        damaged,
        listings::{self, WhichListings},
    },
    tasks::{fan_out, spawn_and_wait},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CatalogView {
    /// Those of the `kind` asked for.
    pub listings: Vec<Listing>,
    /// What the person's projects may use already.
    pub yours: Vec<BorrowedReservation>,
    pub kind: Option<Kind>,
    /// The kinds that the whole catalog has.
    pub kinds: BTreeSet<Kind>,
    pub page: usize,
    /// How many are of the `kind`, on all pages.
    pub matching: usize,
    pub damaged: Vec<DamagedRow>,
    #[serde(skip)]
    pub rest: Rest<Listing>,
    pub shown_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListingDraft {
    /// What the catalog shows now.
    pub listed: Option<Listing>,
    /// What it would show, with `figures`: the form's words, or else those that it has.
    pub offer: Offer,
    pub figures: Figures,
    pub mistakes: Vec<Mistake>,
    /// Whether the person has as many other listings as one may.
    pub is_over_limit: bool,
    /// Why no request for it could be granted, and so it cannot be listed.
    pub unshareable: Option<String>,
    /// A permission that could not be checked does not lock the form.
    pub may_edit: bool,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

/// The listings.
#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    pub(crate) reader: &'a Reader,
}

impl Catalog<'_> {
    pub async fn list(
        &self,
        kind: Option<Kind>,
        page: PageNumber<PAGE_SIZE>,
    ) -> Result<CatalogView> {
        let (store, now) = (self.reader.store(), self.reader.now());
        let current = listings::current(store, kind, None, now).await?;

        // Reading the owner projects refreshes the listings of those that this person can read.
        let (reader, stored) = (
            self.reader.clone(),
            current.clone().page(page).await?.batch.rows,
        );
        let owners: BTreeSet<_> = stored
            .into_iter()
            .map(|each| each.key.reservation.project)
            .collect();
        let reading = async move {
            let reader = &reader;
            let read = |owner| async move { reader.reservations(&owner).await };
            fan_out(owners, read).await;
        };
        let borrowed = Borrowed {
            reader: self.reader,
        };
        let ((), yours) = tokio::join!(
            spawn_and_wait(self.reader.patience(), reading),
            borrowed.yours()
        );

        let mut kinds = BTreeSet::new();
        for kind in Kind::ALL {
            kinds.extend(
                listings::has_kind(store, *kind, now)
                    .await?
                    .then_some(*kind),
            );
        }
        let found = current.page(page).await?;
        let Batch {
            rows,
            damaged,
            rest,
        } = found.batch;
        Ok(CatalogView {
            listings: rows,
            yours: yours?.reservations,
            kind,
            kinds,
            page: found.page,
            matching: found.matching,
            damaged,
            rest,
            shown_at: now,
        })
    }

    /// The form that lists a reservation, with what was `typed` in it, if anything.
    pub async fn draft(
        &self,
        reference: &ReservationRef,
        typed: Option<Offer>,
    ) -> Result<ListingDraft> {
        let reader = self.reader;
        let (read, may_update) =
            tokio::join!(reader.reservation(reference), reader.may_update(reference));
        let read = read?;
        let listed = self.listing_of(&read.value).await?;
        let current = listed.as_ref().map(|listing| listing.offer.clone());
        let current = current.unwrap_or_else(|| Offer {
            note: String::new(),
            contact: reader.person.email.clone(),
        });
        let (offer, mistakes) = match typed.as_ref().map(Offer::checked) {
            Some(Ok(typed)) => (typed, Vec::new()),
            Some(Err(mistakes)) => (current, mistakes),
            None => (current, Vec::new()),
        };
        let own = listings::list(reader.store(), WhichListings::MadeBy(&reader.person)).await?;
        let listed_end = listed.as_ref().and_then(|listing| listing.figures.ends_at);
        let shown = with_watched_end(&reader.portal, &read.value, listed_end);
        Ok(ListingDraft {
            is_over_limit: self.check_limit(&own, &read.value.reference).is_err(),
            unshareable: Shares { reader }.why_unshareable(&read.value).await,
            figures: self.figures(&shown, read.freshness.read_at).await,
            may_edit: may_update != Some(false),
            reservation: Reservation::clone(&read.value),
            freshness: read.freshness,
            listed,
            offer,
            mistakes,
        })
    }

    /// Lists the reservation, or edits its listing.
    pub async fn publish(&self, reference: &ReservationRef, typed: &Offer) -> Result<Uuid> {
        let reader = self.reader;
        let proof = authz::require_update(reader, reference).await?;
        let reservation = proof.reservation();
        let listing = Listing {
            id: Uuid::new_v4(),
            key: ReservationKey::of(reservation),
            offer: typed.checked().map_err(Problem::in_fields)?,
            figures: self.figures(reservation, reader.now()).await,
            sharing: Some(reservation.sharing.clone()),
        };
        if let Some(why) = (Shares { reader }).why_unshareable(reservation).await {
            return Err(Problem::conflict(why));
        }
        let admit = |own: &[Listing]| self.check_limit(own, &reservation.reference);
        listings::upsert(reader.store(), &reader.person, listing, admit).await
    }

    /// Takes the reservation out of the catalog. Requests that are waiting can still be decided.
    pub async fn unlist(&self, reference: &ReservationRef) -> Result<()> {
        let proof = authz::require_update(self.reader, reference).await?;
        listings::delete(
            self.reader.store(),
            &ReservationKey::of(proof.reservation()),
        )
        .await
    }

    pub(crate) async fn get(&self, id: Uuid) -> Result<Listing> {
        let store = self.reader.store();
        let found = listings::list(store, WhichListings::Id(id)).await?.pop();
        let found = damaged::require(store, Table::Listings, id, found, no_such_listing).await?;
        let is_current = |listing: &Listing| !listing.figures.have_ended(self.reader.now());
        Some(found).filter(is_current).ok_or_else(no_such_listing)
    }

    async fn listing_of(&self, reservation: &Reservation) -> Result<Option<Listing>> {
        let mut found = listings::list(
            self.reader.store(),
            WhichListings::Of(&reservation.reference),
        )
        .await?;
        Ok(found.pop_if(|listing| listing.key.is(reservation)))
    }

    /// With the largest slice, if the person can read the blocks that show it.
    async fn figures(&self, reservation: &Reservation, read_at: Timestamp) -> Figures {
        let figures = Figures::of(reservation, read_at);
        if figures.kind != Kind::Tpu || !reservation.has_blocks() {
            return figures;
        }
        let survey = self.reader.survey(&reservation.reference).await.ok();
        let largest = survey.and_then(|read| {
            LargestSlice::of(&read.reservation, &read.topology, read.freshness.read_at)
        });
        figures.keeping(largest.as_ref())
    }

    /// The ID of the listing of what a page has just read, whose largest slice is updated on the way.
    pub(crate) async fn refresh(&self, survey: &Survey) -> Result<Option<Uuid>> {
        let Some(listing) = self.listing_of(&survey.reservation).await? else {
            return Ok(None);
        };
        if let Some(new) = listing.with_topology(
            &survey.reservation,
            &survey.topology,
            survey.freshness.read_at,
        ) {
            listings::update_figures(self.reader.store(), new).await?;
        }
        Ok(Some(listing.id))
    }

    fn check_limit(&self, own: &[Listing], besides: &ReservationRef) -> Result<()> {
        let counts = |each: &&Listing| {
            each.key.reservation != *besides && !each.figures.have_ended(self.reader.now())
        };
        if own.iter().filter(counts).count() < MAX_LISTINGS_PER_PERSON {
            return Ok(());
        }
        Err(Problem::limit_reached(format!(
            "You can list {MAX_LISTINGS_PER_PERSON} reservations."
        )))
    }
}

/// Keeps listings as anyone last saw their reservations.
pub(crate) fn on_event<'a>(portal: &'a Portal, event: &'a Event) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        let Event::Observed(seen) = event else {
            return Ok(());
        };
        let which = seen
            .only()
            .map_or(WhichListings::OwnedBy(&seen.owner), WhichListings::Of);
        for listing in listings::list(&portal.store, which).await? {
            let found = seen.find(&listing.key);
            let found = found.map(|found| with_watched_end(portal, found, listing.figures.ends_at));
            if let Some(new) = found.and_then(|found| listing.refreshed(&found, seen.read_at)) {
                listings::update_figures(&portal.store, new).await?;
            } else if seen.shows_deleted(&listing.key) && listing.figures.read_at <= seen.read_at {
                listings::delete(&portal.store, &listing.key).await?;
            }
        }
        Ok(())
    })
}

/// Keeps each listing's largest slice and end as the watcher last saw them.
pub(crate) fn on_watched<'a>(
    portal: &'a Portal,
    round: &'a Round<'a>,
) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        for listing in listings::list(&portal.store, WhichListings::OwnedBy(round.owner)).await? {
            let Some(it) = round.watched.get(&listing.key) else {
                continue;
            };
            let new = listing.with_topology(&it.reservation, &it.topology, it.read_at);
            let mut new = new.unwrap_or_else(|| listing.clone());
            new.figures.ends_at = it.reservation.ends_at;
            if new != listing {
                listings::update_figures(&portal.store, new).await?;
            }
        }
        Ok(())
    })
}

pub fn no_such_listing() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "This is not in the catalog",
        "An owner may have removed the listing, or the reservation may have ended. See the catalog for what is available now.",
    )
}
