//! The requests that a person made or may decide, a page at a time.

use std::collections::BTreeSet;

use domain::{
    damaged::{DamagedRow, Table},
    loans::{Loan, LoanFilter},
    names::ProjectRef,
    paging::{LIST_PAGE_SIZE, PageNumber},
    problem::Result,
    requests::{AccessRequest, RequestGroup},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Requests, waiting};
use crate::{
    batches::{Batch, Rest},
    store::{self, lists::owners_in},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RequestsView {
    /// The open requests that this person may decide, oldest first.
    pub to_decide: Vec<AccessRequest>,
    /// Their own, newest first.
    pub mine: Vec<AccessRequest>,
    /// Other people's that are no longer open, newest first.
    pub decided: Vec<AccessRequest>,
    /// Of each of those three, or of the one that was asked for.
    pub groups: Vec<GroupPage>,
    /// The first loans whose borrower waits for this person, and how many there are.
    pub loans: Vec<Loan>,
    pub loans_waiting: usize,
    /// How many requests they can decide now, and how many of their own are open.
    pub pending: usize,
    pub own_open: usize,
    pub damaged: Vec<DamagedRow>,
    /// Whether Google failed to say which of some owner projects they manage.
    pub is_partial: bool,
    #[serde(skip)]
    pub owners: BTreeSet<ProjectRef>,
    pub shown_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupPage {
    pub group: RequestGroup,
    pub page: usize,
    /// On all pages.
    pub total: usize,
    #[serde(skip)]
    pub rest: Rest<AccessRequest>,
}

impl RequestsView {
    pub fn rest_of(&self, group: RequestGroup) -> Rest<AccessRequest> {
        let found = self.groups.iter().find(|each| each.group == group);
        found.map(|each| each.rest.clone()).unwrap_or_default()
    }

    pub fn is_to_decide(&self, request: &AccessRequest) -> bool {
        request.state.is_open() && self.owners.contains(&request.key.reservation.project)
    }
}

impl Requests<'_> {
    /// One `page` of each group, or of `only` one.
    pub async fn list(
        &self,
        only: Option<RequestGroup>,
        page: PageNumber<LIST_PAGE_SIZE>,
    ) -> Result<RequestsView> {
        let (reader, store, now) = (self.reader, self.reader.store(), self.reader.now());
        let waiting = store::requests::waiting(store).await?;
        let mut owners = owners_in(store, Table::Requests).await?;
        owners.extend(waiting.iter().map(|(owner, _)| owner.clone()));
        let managed = waiting::ask_google(reader, owners).await?;
        let owners = managed.owners();

        let loans = store::loans::lent_by(store, owners, Some(LoanFilter::Waiting), now);
        let loans = loans.page(PageNumber::<LIST_PAGE_SIZE>::FIRST).await?;
        let waiting = waiting.iter().filter(|(owner, _)| owners.contains(owner));
        let mut view = RequestsView {
            to_decide: Vec::new(),
            mine: Vec::new(),
            decided: Vec::new(),
            groups: Vec::new(),
            loans: loans.batch.rows,
            loans_waiting: loans.matching,
            pending: waiting
                .map(|(_, total)| total)
                .sum::<usize>()
                .saturating_sub(loans.matching),
            own_open: store::requests::open_of(store, &reader.person)
                .count()
                .await?,
            damaged: loans.batch.damaged,
            is_partial: managed.is_partial,
            owners: owners.clone(),
            shown_at: now,
        };
        let lists = [
            (RequestGroup::ToDecide, &mut view.to_decide),
            (RequestGroup::Mine, &mut view.mine),
            (RequestGroup::Decided, &mut view.decided),
        ];
        for (group, shown) in lists {
            if only.is_some_and(|only| only != group) {
                continue;
            }
            let found = store::requests::group(store, group, &reader.person, owners)
                .page(page)
                .await?;
            let store = store.clone();
            let with_loans = move |rows| {
                let store = store.clone();
                async move { store::requests::shown(&store, rows).await.map(Batch::from) }
            };
            let Batch {
                rows,
                mut damaged,
                rest,
            } = found.batch.then(with_loans).await?;
            *shown = rows;
            damaged.retain(|row| !view.damaged.contains(row));
            view.damaged.extend(damaged);
            view.groups.push(GroupPage {
                group,
                page: found.page,
                total: found.matching,
                rest,
            });
        }
        Ok(view)
    }
}
