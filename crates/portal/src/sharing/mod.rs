//! Who may use a reservation, and the review of a change to that.

mod review;

use domain::{
    names::ReservationRef,
    problem::Problem,
    projects::Project,
    reservation::Reservation,
    sharing::{ShareType, UPDATE_PERMISSION},
    topology::Usage,
};
pub use review::{Review, ReviewOutcome};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness, requests::Loan};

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

/// What the sharing forms need, on whichever page they stand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShareList {
    pub share_type: ShareType,
    pub consumers: Vec<Project>,
    /// Why this person cannot edit it. A permission that could not be checked does not lock it.
    pub read_only: Option<String>,
}

impl ShareList {
    pub(crate) fn new(
        reservation: &Reservation,
        consumers: Vec<Project>,
        may_update: Option<bool>,
    ) -> Self {
        let (share_type, owner) = (
            reservation.sharing.share_type,
            &reservation.reference.project,
        );
        let lacks_permission = || {
            (may_update == Some(false)).then(|| {
                format!(
                    "Changing the sharing takes {UPDATE_PERMISSION} on {owner}, which you do not \
                     have. Ask an administrator of that project."
                )
            })
        };
        Self {
            share_type,
            consumers,
            read_only: share_type
                .why_read_only()
                .map(str::to_owned)
                .or_else(lacks_permission),
        }
    }
}

impl Caller {
    pub async fn sharing(&self, reference: &ReservationRef) -> Result<SharingView, Problem> {
        let (survey, may_update) = tokio::join!(self.survey(reference), self.may_update(reference));
        let mut survey = survey?;
        let usage = self.usage(&mut survey, |_| true).await;
        let (reservation, names) = (survey.reservation, survey.names);
        let loans = match may_update {
            Some(true) => self.loans_of(&reservation).await?,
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
