//! The catalog: reservations that anyone who is signed in may see, and ask for.

mod publishing;

use std::collections::BTreeSet;

use domain::{
    anchor::Anchor,
    catalog::{Figures, Offer},
    names::ReservationRef,
    problem::{Problem, ProblemKind},
    query::Query,
    reservation::{Kind, Reservation},
    sharing::Sharing,
};
use jiff::Timestamp;
pub use publishing::ListingDraft;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    Caller, fan_out,
    rows::{Columns, about, select, to_json, write},
    spawn,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub id: Uuid,
    #[serde(flatten)]
    pub anchor: Anchor,
    #[serde(flatten)]
    pub offer: Offer,
    pub figures: Figures,
    /// As of `figures`. It is not for the catalog's readers to see.
    #[serde(skip)]
    pub(crate) sharing: Option<Sharing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CatalogView {
    /// Those of the `kind` asked for.
    pub listings: Vec<Listing>,
    pub kind: Option<Kind>,
    /// The kinds that the whole catalog has.
    pub kinds: BTreeSet<Kind>,
    pub shown_at: Timestamp,
}

impl Caller {
    pub async fn catalog(&self, query: &Query) -> Result<CatalogView, Problem> {
        let kind = query.keyword("kind")?;
        let (caller, stored) = (self.clone(), self.listings().await?);
        let refreshing = spawn(async move { caller.refresh_listings(stored).await });
        // It needs nothing from Google to show.
        let patience = self.portal.google.limits().slow_project_after;
        tokio::time::timeout(patience, refreshing).await.ok();

        let mut listings = self.listings().await?;
        listings.retain(|listing| !listing.figures.have_ended(self.now()));
        let kinds = listings.iter().map(|each| each.figures.kind).collect();
        listings.retain(|listing| kind.is_none_or(|kind| listing.figures.kind == kind));
        listings
            .sort_by_cached_key(|each| (each.figures.kind, each.anchor.reservation.name.clone()));
        Ok(CatalogView {
            listings,
            kind,
            kinds,
            shown_at: self.now(),
        })
    }

    /// Takes one call for each owner project. Whatever fails keeps its old figures and their date.
    async fn refresh_listings(&self, listings: Vec<Listing>) {
        let refresh = |listing: Listing| async move {
            let owner = &listing.anchor.reservation.project;
            let list = self.reservations(owner).await?;
            let mut reservations = list.value.reservations.iter();
            match reservations.find(|each| listing.anchor.is(each)) {
                Some(found) => {
                    self.store_figures(&listing, found, list.freshness.read_at)
                        .await
                }
                None => self.visit(&listing.anchor).await.map(drop),
            }
        };
        fan_out(listings, refresh).await;
    }

    /// Brings the listing of a reservation that the person has opened up to date, if it has one.
    pub(crate) async fn refresh_listing(
        &self,
        reference: &ReservationRef,
    ) -> Result<Option<Listing>, Problem> {
        let Some(listing) = self.listing_at(reference).await? else {
            return Ok(None);
        };
        if let Ok(Some(read)) = self.visit(&listing.anchor).await {
            // Whatever fails keeps its old figures and their date.
            self.store_figures(&listing, &read.value, read.freshness.read_at)
                .await
                .ok();
        }
        self.listing_at(reference).await
    }

    async fn store_figures(
        &self,
        listing: &Listing,
        reservation: &Reservation,
        read_at: Timestamp,
    ) -> Result<(), Problem> {
        let figures = Figures::of(reservation, read_at);
        let is_reshared = listing.sharing.as_ref() != Some(&reservation.sharing)
            && read_at >= listing.figures.read_at;
        if figures.supersede(&listing.figures) || is_reshared {
            let sql = "UPDATE listings SET figures = $3, sharing = $4 WHERE reservation = $1 AND reservation_id = $2";
            write(
                self.pool(),
                about(&listing.anchor, sql)
                    .bind(to_json(&figures)?)
                    .bind(to_json(&reservation.sharing)?),
            )
            .await?;
        }
        Ok(())
    }

    pub(crate) async fn listing(&self, id: Uuid) -> Result<Listing, Problem> {
        let statement = sqlx::query("SELECT * FROM listings WHERE id = $1").bind(id.to_string());
        let found = select(self.pool(), statement, listing_from).await?.pop();
        found
            .filter(|listing| !listing.figures.have_ended(self.now()))
            .ok_or_else(no_such_listing)
    }

    async fn listing_at(&self, reference: &ReservationRef) -> Result<Option<Listing>, Problem> {
        let statement = sqlx::query("SELECT * FROM listings WHERE reservation = $1");
        let statement = statement.bind(reference.to_string());
        Ok(select(self.pool(), statement, listing_from).await?.pop())
    }

    async fn listings(&self) -> Result<Vec<Listing>, Problem> {
        let statement = sqlx::query("SELECT * FROM listings ORDER BY reservation");
        select(self.pool(), statement, listing_from).await
    }

    pub(crate) async fn drop_listing(&self, anchor: &Anchor) -> Result<(), Problem> {
        let sql = "DELETE FROM listings WHERE reservation = $1 AND reservation_id = $2";
        write(self.pool(), about(anchor, sql)).await.map(drop)
    }
}

fn listing_from(row: &Columns) -> Result<Listing, Problem> {
    Ok(Listing {
        id: row.parsed("id")?,
        anchor: row.anchor()?,
        offer: Offer {
            note: row.text("note")?,
            contact: row.text("contact")?,
        },
        figures: row.json("figures")?,
        sharing: row.json("sharing")?,
    })
}

pub fn no_such_listing() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "This is not in the catalog",
        "Its owners may have taken it out, or the reservation may have ended. The catalog shows what is on offer now.",
    )
}
