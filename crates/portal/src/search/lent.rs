//! Finds what Google does not show a borrower: their loans and views, and the catalog's listings.

use domain::{links, names::ReservationRef, problem::Result, search::Search};

use super::{Hit, MAX_HITS, Searcher};
use crate::{borrowed::Borrowed, store::listings};

impl Searcher<'_> {
    /// Adds those that `term` names. Its other hits begin at `first`.
    pub(super) async fn find_lent(&mut self, term: &Search, first: usize) -> Result<()> {
        let word = match term {
            Search::Word(word) => word.as_str(),
            Search::InProject(_, name) => name.as_str(),
            Search::Path(path) if let Some(name) = &path.reservation => name.as_str(),
            _ => return Ok(()),
        };
        let reader = self.reader;
        if self.borrowed.is_none() {
            let yours = Borrowed { reader }.yours().await?;
            if yours.is_partial {
                self.skip(
                    "Some of your loans may not have been searched".to_owned(),
                    "Berth could not check all of your projects.",
                );
            }
            self.borrowed = Some(yours.reservations);
        }
        let is_meant = |place: &ReservationRef, hardware: &str| match term {
            Search::InProject(owner, name) => (&place.project, &place.name) == (owner, name),
            Search::Path(path) => {
                place.name.as_str() == word
                    && path
                        .project
                        .as_ref()
                        .is_none_or(|project| *project == place.project)
                    && path.zone.as_ref().is_none_or(|zone| *zone == place.zone)
            }
            _ => format!("{} {} {} {hardware}", place.name, place.project, place.zone)
                .to_lowercase()
                .contains(word),
        };

        let mut found = Vec::new();
        for each in self.borrowed.iter().flatten() {
            let place = &each.key.reservation;
            if is_meant(place, each.hardware.as_deref().unwrap_or_default())
                || each.project.label().to_string() == word
            {
                let kind = if each.loan.is_some() {
                    "Lent to"
                } else {
                    "Shared with"
                };
                found.push((
                    place.clone(),
                    Hit::at(
                        format!("{kind} {}", each.project.label()),
                        place,
                        each.link(),
                    ),
                ));
            }
        }
        let listed = listings::current(reader.store(), None, Some(word), reader.now()).await?;
        for listing in listed.first(MAX_HITS).await? {
            let place = listing.key.reservation;
            if is_meant(&place, &listing.figures.hardware) {
                let hit = Hit::at(
                    "Catalog listing".to_owned(),
                    &place,
                    links::listed(listing.id),
                );
                found.push((place, hit));
            }
        }

        // Whoever can read the reservation is better served by its own pages.
        found.retain(|(place, _)| {
            self.fleet
                .iter()
                .flat_map(|all| all.iter())
                .all(|each| each.reference != *place)
        });
        if let (Search::Path(path), Some((place, _))) = (term, found.first()) {
            let is_refused = reader
                .reservation(place)
                .await
                .is_err_and(|problem| problem.is_refusal());
            if !is_refused
                || path
                    .page
                    .as_ref()
                    .is_some_and(|page| page.starts_with(&links::borrowed(place)))
            {
                return Ok(());
            }
            // The link would lead to a refusal.
            self.view.hits.truncate(first);
        }
        self.view.hits.extend(found.into_iter().map(|(_, hit)| hit));
        Ok(())
    }
}
