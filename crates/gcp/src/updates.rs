//! Who updated a reservation, from its zone's recent operations.

use domain::{problem::Result, reservation::Reservation};
use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    transport::{Call, Client},
    wire::Text,
};

/// An update of a reservation that succeeded. Google does not say what it changed.
#[derive(Clone, Debug)]
pub struct Update {
    pub operation: String,
    /// An email address, a workforce name, or `system`.
    pub user: String,
    pub ended_at: Timestamp,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    name: Text,
    operation_type: Text,
    target_id: Text,
    user: Text,
    end_time: Text,
    error: Option<Value>,
}

impl Client {
    /// The updates that Google still has, which it promises for an hour.
    pub async fn updates(&self, reservation: &Reservation) -> Result<Vec<Update>> {
        let Some(id) = reservation
            .id
            .as_ref()
            .and_then(|id| id.parse::<u64>().ok())
        else {
            return Ok(Vec::new());
        };
        let (project, zone) = (&reservation.reference.project, &reservation.reference.zone);
        let call = Call::compute(
            Method::GET,
            format!("projects/{project}/zones/{zone}/operations"),
        )
        .about(format!("the operations of {project}"))
        .needing("compute.zoneOperations.list", project)
        .query("filter", format!("targetId={id}"));
        let update = |listed: Listed| {
            let kind = listed.operation_type.get()?;
            // Google documents the filter only for VMs, so its matches are checked.
            let is_update = listed.target_id.parse() == Some(id)
                && (kind.contains("update") || kind.contains("patch"));
            Some(Update {
                ended_at: listed
                    .end_time
                    .time()
                    .filter(|_| is_update && listed.error.is_none())?,
                operation: listed.name.0?,
                user: listed.user.0?.replace(char::is_control, " "),
            })
        };
        Ok(self
            .list::<Listed>(&call)
            .await?
            .into_iter()
            .filter_map(update)
            .collect())
    }
}
