//! Who may use a reservation, and the review of a change to that.

mod review;

use domain::{
    names::ReservationRef,
    problem::Problem,
    projects::Project,
    reservation::Reservation,
    sharing::{ShareType, UPDATE_PERMISSION},
};
pub use review::{Review, ReviewOutcome};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharingView {
    pub share_type: ShareType,
    pub vertex_ai: bool,
    pub consumers: Vec<Project>,
    pub owner: Project,
    /// Why this person cannot edit it. A permission that could not be checked does not lock it.
    pub read_only: Option<String>,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl Caller {
    pub async fn sharing(&self, reference: &ReservationRef) -> Result<SharingView, Problem> {
        let (read, may_update, directory) = tokio::join!(
            self.reservation(reference),
            self.may_update(reference),
            self.directory()
        );
        let read = read?;
        let reservation = Reservation::clone(&read.value);
        let (sharing, owner) = (&reservation.sharing, &reservation.reference.project);
        let names = self
            .names(
                &directory,
                sharing.consumers.iter().chain([owner]).cloned().collect(),
            )
            .await;
        Ok(SharingView {
            share_type: sharing.share_type,
            vertex_ai: sharing.vertex_ai,
            consumers: names.sorted(&sharing.consumers),
            owner: names.get(owner),
            read_only: why_read_only(&reservation, may_update),
            freshness: read.freshness,
            reservation,
        })
    }
}

pub(crate) fn why_read_only(reservation: &Reservation, may_update: Option<bool>) -> Option<String> {
    let owner = &reservation.reference.project;
    reservation.sharing.share_type.why_read_only().map(str::to_owned).or_else(|| {
        (may_update == Some(false)).then(|| {
            format!("Changing the sharing takes {UPDATE_PERMISSION} on {owner}, which you do not have. Ask an administrator of that project.")
        })
    })
}
