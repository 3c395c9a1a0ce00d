//! Who may use a reservation, and the review of a change to that.

mod review;

use domain::{
    loans::Loan, names::ReservationRef, problem::Result, projects::Project,
    reservation::Reservation, reservation_key::ReservationKey, sharing::ShareList, topology::Usage,
};
pub use review::{Review, ReviewOutcome};
use serde::{Deserialize, Serialize};

use crate::{Freshness, authz, loans, reader::Reader};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharingView {
    #[serde(flatten)]
    pub list: ShareList,
    pub vertex_ai: bool,
    pub owner: Project,
    pub usage: Usage,
    /// Only for those who can update the reservation, as its requests are.
    pub loans: Vec<Loan>,
    pub reservation: Reservation,
    pub freshness: Freshness,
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
        let loans = match authz::updatable(self.reader, &ReservationKey::of(&reservation)).await {
            Ok(Some(proof)) => loans::on(self.reader.store(), &proof).await?,
            _ => Vec::new(),
        };
        Ok(SharingView {
            loans,
            list: ShareList::new(&reservation, names.consumers(&reservation), may_update),
            vertex_ai: reservation.sharing.vertex_ai,
            owner: names.get(&reservation.reference.project),
            freshness: survey.freshness,
            usage,
            reservation,
        })
    }
}
