//! The consumers of a reservation, and whether a person can edit them.

use serde::{Deserialize, Serialize};

use super::{ShareType, UPDATE_PERMISSION};
use crate::{projects::Project, reservation::Reservation};

/// What the sharing forms need, on whichever page they stand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShareList<C = Project> {
    pub share_type: ShareType,
    pub consumers: Vec<C>,
    /// Why this person cannot edit it. A permission that could not be checked does not lock it.
    pub read_only: Option<String>,
}

impl<C> ShareList<C> {
    pub fn new(reservation: &Reservation, consumers: Vec<C>, may_update: Option<bool>) -> Self {
        let (share_type, owner) = (
            reservation.sharing.share_type,
            &reservation.reference.project,
        );
        let lacks_permission = || {
            (may_update == Some(false)).then(|| {
                format!(
                    "Changing the sharing requires {UPDATE_PERMISSION} on {owner}, which you do not \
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
