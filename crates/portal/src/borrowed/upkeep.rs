//! Keeps each view's reading fresh, and its list of consumers as anyone last saw it.

use domain::{problem::Result, sharing::ShareType};
use futures::future::BoxFuture;

use crate::{
    Portal,
    events::{Event, Round},
    store::borrowed,
};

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
    round: &'a Round<'a>,
) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        for view in borrowed::owned_by(&portal.store, round.owner).await? {
            if let Some(it) = round.watched.get(&view.key) {
                borrowed::set_reading(&portal.store, &it.reservation, &it.topology, it.read_at)
                    .await?;
            }
        }
        Ok(())
    })
}
