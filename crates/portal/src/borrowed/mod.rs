//! The borrower's side: what is lent to a person's projects, and the view that an owner can turn on.

mod upkeep;
mod view;

use std::collections::BTreeSet;

use domain::{
    borrowed::BorrowedReservation,
    damaged::{DamagedRow, Table},
    names::ProjectRef,
    paging::PageNumber,
    problem::Result,
    projects::Project,
};
use serde::{Deserialize, Serialize};
pub(crate) use upkeep::{on_event, on_watched};
pub use view::{BorrowedPage, BorrowerView, ViewSetting};

use crate::{
    authz,
    loans::Loans,
    reader::Reader,
    store::{self, borrowed::StoredView},
};

const MOST_LISTED: usize = 100;

/// What other projects share with the projects that a person works in, as far as Berth knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct YourCapacity {
    pub reservations: Vec<BorrowedReservation>,
    pub damaged: Vec<DamagedRow>,
    /// Whether there may be more, because not all of their projects could be checked.
    pub is_partial: bool,
}

/// Loans and borrower's views, for those who borrow.
#[derive(Clone, Copy)]
pub struct Borrowed<'a> {
    pub(crate) reader: &'a Reader,
}

impl Borrowed<'_> {
    /// The person's loans and views. What they lend is left out, even if they work in its borrower.
    pub async fn yours(&self) -> Result<YourCapacity> {
        let (reader, store) = (self.reader, self.reader.store());
        let parties = if self.has_views() {
            store::borrowed::parties(store).await?
        } else {
            Vec::new()
        };
        let mut lenders = store::lists::owners_in(store, Table::Loans).await?;
        lenders.extend(parties.iter().map(|each| each.owner_project.clone()));
        let managed = authz::managed_among(reader, lenders.clone()).await?;
        if lenders == *managed.owners() {
            return Ok(YourCapacity::default());
        }

        let mut borrowers = store::loans::borrowers(store).await?;
        borrowers.extend(parties.into_iter().flat_map(|each| each.consumers));
        let (member, is_partial) = Loans { reader }.member_among(borrowers).await?;
        let loans = store::loans::borrowed_by(store, &reader.person, member.projects());
        let loans = loans.page(PageNumber::<MOST_LISTED>::FIRST).await?;
        let mut all: Vec<_> = loans
            .batch
            .rows
            .iter()
            .map(BorrowedReservation::from)
            .collect();
        let views = self.add_views(&mut all, member.projects()).await?;

        all.retain(|each| {
            !managed.owners().contains(&each.key.reservation.project)
                && each.ends_at.is_none_or(|end| end > reader.now())
        });
        all.sort_by_cached_key(|each| (each.key.reservation.name.clone(), each.project.label()));
        Ok(YourCapacity {
            reservations: all,
            damaged: loans.batch.damaged,
            is_partial: is_partial || loans.matching > MOST_LISTED || views == MOST_LISTED,
        })
    }

    /// Without the watcher, nothing would keep a view fresh or notice that access has ended.
    fn has_views(&self) -> bool {
        self.reader.portal.options.watcher.is_some()
    }

    /// Adds the views of `projects` to their loans in `all`, and says how many there are.
    async fn add_views(
        &self,
        all: &mut Vec<BorrowedReservation>,
        projects: &BTreeSet<ProjectRef>,
    ) -> Result<usize> {
        if !self.has_views() || projects.is_empty() {
            return Ok(0);
        }
        let views = store::borrowed::open_to(self.reader.store(), projects, MOST_LISTED).await?;
        let names = self.reader.names_in_time(projects.clone()).await;
        for view in &views {
            for project in view.consumers.intersection(projects) {
                match all
                    .iter_mut()
                    .find(|each| each.key == view.key && each.project.answers_to(project))
                {
                    Some(lent) => lent.has_view = true,
                    None => all.push(through_view(view, names.get(project))),
                }
            }
        }
        Ok(views.len())
    }
}

fn through_view(view: &StoredView, project: Project) -> BorrowedReservation {
    BorrowedReservation {
        key: view.key.clone(),
        project,
        hardware: Some(view.launch_facts.hardware.label()),
        loan: None,
        has_view: true,
        ends_at: view.ends_at,
        last_seen: Some(view.last_seen.clone()),
        launch_facts: Some(view.launch_facts.clone()),
    }
}
