//! Putting a reservation in the catalog, and taking it out.

use domain::{
    anchor::Anchor,
    catalog::{CONTACT, Figures, MAX_LISTINGS_PER_PERSON, Offer},
    forms::Mistake,
    names::ReservationRef,
    problem::Problem,
    query::Query,
    reservation::Reservation,
};
use serde::{Deserialize, Serialize};
use sqlx::{Any, Executor};
use uuid::Uuid;

use super::{Listing, listing_from};
use crate::{
    Caller, Freshness,
    rows::{about, select, to_json, write},
    store::in_time,
};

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

impl Caller {
    pub async fn listing_draft(
        &self,
        reference: &ReservationRef,
        form: &Query,
    ) -> Result<ListingDraft, Problem> {
        let (read, may_update) =
            tokio::join!(self.reservation(reference), self.may_update(reference));
        let read = read?;
        let reference = &read.value.reference;
        let listed = self.refresh_listing(reference).await?;
        let listed = listed.filter(|listing| listing.anchor.is(&read.value));
        let current = listed.as_ref().map(|listing| listing.offer.clone());
        let current = current.unwrap_or_else(|| Offer {
            note: String::new(),
            contact: self.person.email.clone(),
        });
        let (offer, mistakes) = match form.lines(CONTACT.name).map(|_| Offer::read(form)) {
            Some(Ok(typed)) => (typed, Vec::new()),
            Some(Err(mistakes)) => (current, mistakes),
            None => (current, Vec::new()),
        };
        Ok(ListingDraft {
            unshareable: self.why_unshareable(&read.value).await,
            is_over_limit: self.has_most_listings(self.pool(), reference).await?,
            figures: Figures::of(&read.value, read.freshness.read_at),
            may_edit: may_update != Some(false),
            reservation: Reservation::clone(&read.value),
            freshness: read.freshness,
            listed,
            offer,
            mistakes,
        })
    }

    /// Lists the reservation, or edits its listing. If not, [`Self::listing_draft`] says why.
    pub async fn publish(
        &self,
        reference: &ReservationRef,
        form: &Query,
    ) -> Result<Option<Uuid>, Problem> {
        let reservation = self.read_to_update(reference).await?;
        let Ok(offer) = Offer::read(form) else {
            return Ok(None);
        };
        if self.why_unshareable(&reservation).await.is_some() {
            return Ok(None);
        }
        let anchor = Anchor::of(&reservation);
        let mut transaction = self.begin_alone().await?;
        if self
            .has_most_listings(&mut *transaction, &anchor.reservation)
            .await?
        {
            return Ok(None);
        }
        let namesake = "DELETE FROM listings WHERE reservation = $1 AND reservation_id <> $2";
        write(&mut *transaction, about(&anchor, namesake)).await?;
        let upsert = about(
            &anchor,
            "INSERT INTO listings (reservation, reservation_id, id, person_sub, note, contact, figures, sharing)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (reservation) DO UPDATE SET person_sub = $4, note = $5, contact = $6, figures = $7, sharing = $8
             RETURNING id",
        )
        .bind(Uuid::new_v4().to_string())
        .bind(&self.person.sub)
        .bind(offer.note)
        .bind(offer.contact)
        .bind(to_json(&Figures::of(&reservation, self.now()))?).bind(to_json(&reservation.sharing)?);
        let mut ids = select(&mut *transaction, upsert, |row| row.parsed("id")).await?;
        in_time(transaction.commit()).await?;
        Ok(ids.pop())
    }

    /// Requests that are waiting can still be decided.
    pub async fn unlist(&self, reference: &ReservationRef) -> Result<(), Problem> {
        let reservation = self.read_to_update(reference).await?;
        self.drop_listing(&Anchor::of(&reservation)).await
    }

    async fn has_most_listings<'a>(
        &self,
        database: impl Executor<'a, Database = Any>,
        besides: &ReservationRef,
    ) -> Result<bool, Problem> {
        let statement =
            sqlx::query("SELECT * FROM listings WHERE person_sub = $1 AND reservation <> $2")
                .bind(&self.person.sub)
                .bind(besides.to_string());
        let mut others = select(database, statement, listing_from).await?;
        others.retain(|listing| !listing.figures.have_ended(self.now()));
        Ok(others.len() >= MAX_LISTINGS_PER_PERSON)
    }
}
