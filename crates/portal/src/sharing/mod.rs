//! Who may use a reservation, and the review of a change to that.

mod lending;
mod quota;
mod review;

use domain::{
    damaged::DamagedRow,
    loans::{Loan, Terms},
    names::ReservationRef,
    problem::Result,
    projects::Project,
    requests::{AccessRequest, RequestState},
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::ShareList,
    topology::Usage,
};
pub use lending::BlockingVms;
pub use review::{Review, ReviewOutcome};
use serde::{Deserialize, Serialize};

use crate::{
    Freshness,
    batches::Batch,
    reader::Reader,
    store::{self, requests::Which},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharingView {
    #[serde(flatten)]
    pub list: ShareList<Consumer>,
    pub vertex_ai: bool,
    pub owner: Project,
    pub usage: Usage,
    /// The consumers' terms and contacts.
    pub loans: Vec<Loan>,
    /// The requests that wait for a decision, for those who can update the reservation.
    pub requests: Vec<AccessRequest>,
    pub damaged: Vec<DamagedRow>,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Consumer {
    #[serde(flatten)]
    pub project: Project,
    /// `None` for standing access.
    pub loan: Option<Terms>,
    pub contact: Option<String>,
}

impl SharingView {
    pub fn projects(&self) -> Vec<Project> {
        self.list
            .consumers
            .iter()
            .map(|each| each.project.clone())
            .collect()
    }
}

/// Who may use a reservation.
#[derive(Clone, Copy)]
pub struct Shares<'a> {
    pub(crate) reader: &'a Reader,
}

impl Shares<'_> {
    pub async fn get(&self, reference: &ReservationRef) -> Result<SharingView> {
        let (survey, may_update) = tokio::join!(
            self.reader.survey(reference),
            self.reader.may_update(reference)
        );
        let mut survey = survey?;
        let usage = self.reader.usage(&mut survey, |_| true).await;
        let (reservation, names) = (survey.reservation, survey.names);
        let (store, key) = (self.reader.store(), ReservationKey::of(&reservation));
        let Batch {
            rows: mut loans,
            damaged,
            ..
        } = store::loans::with_gaps_on(store, &key).await?;
        loans.retain(|loan| reservation.sharing.admits(&loan.project) != Some(false));
        let consumer = |project: Project| {
            let loan = loans
                .iter()
                .find(|loan| loan.project.key() == project.key());
            Consumer {
                loan: loan
                    .map(|loan| loan.terms)
                    .filter(|terms| !terms.is_standing()),
                contact: loan.and_then(|loan| loan.contact.clone()),
                project,
            }
        };
        let consumers = names
            .consumers(&reservation)
            .into_iter()
            .map(consumer)
            .collect();
        let mut requests = Vec::new();
        if may_update == Some(true) {
            requests = store::requests::list(store, Which::LiveOn(&key.reservation)).await?;
            requests.retain(|each| each.key == key && each.state == RequestState::Pending);
        }
        Ok(SharingView {
            loans,
            requests,
            damaged,
            list: ShareList::new(&reservation, consumers, may_update),
            vertex_ai: reservation.sharing.vertex_ai,
            owner: names.get(&reservation.reference.project),
            freshness: survey.freshness,
            usage,
            reservation,
        })
    }
}
