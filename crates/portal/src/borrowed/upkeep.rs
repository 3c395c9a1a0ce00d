//! Keeps each view's reading fresh, and its list of consumers as anyone last saw it.

use std::collections::BTreeSet;

use domain::{problem::Result, reservation_key::ReservationKey, sharing::ShareType};
use futures::future::BoxFuture;

use crate::{Portal, Watched, events::Event, store::borrowed};

/// A change of Berth's ends with a fresh read, so this hears of that too.
pub(crate) fn on_event<'a>(portal: &'a Portal, event: &'a Event) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        let (store, Event::Observed(seen)) = (&portal.store, event) else {
            return Ok(());
        };
        let views = match seen.only() {
            Some(place) => Vec::from_iter(borrowed::at(store, place).await?),
            None => borrowed::owned_by(store, &seen.owner).await?,
        };
        for view in views
            .iter()
            .filter(|view| view.consumers_at <= seen.read_at)
        {
            if seen.shows_deleted(&view.key) {
                borrowed::delete(store, &view.key).await?;
            } else if let Some(found) = seen.find(&view.key)
                && found.sharing.share_type != ShareType::Unknown
                && found.sharing.consumers != view.consumers
            {
                borrowed::set_consumers(store, found, seen.read_at).await?;
            }
        }
        Ok(())
    })
}

pub(crate) fn on_watched<'a>(
    portal: &'a Portal,
    watched: &'a [Watched],
) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        let Some(first) = watched.first() else {
            return Ok(());
        };
        let views = borrowed::owned_by(&portal.store, &first.reservation.reference.project).await?;
        let viewed: BTreeSet<_> = views.into_iter().map(|view| view.key).collect();
        for Watched {
            reservation,
            topology,
            read_at,
        } in watched
        {
            if viewed.contains(&ReservationKey::of(reservation)) {
                borrowed::set_reading(&portal.store, reservation, topology, *read_at).await?;
            }
        }
        Ok(())
    })
}
