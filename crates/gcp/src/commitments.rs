//! Reading what an owner project has agreed to buy: commitments and future reservations.

use std::collections::BTreeMap;

use domain::{
    calendar::FutureReservation,
    names::{ProjectRef, last_segment},
    problem::{Problem, ProblemKind, Result},
    reservation::Commitment,
};
use http::Method;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    transport::{Call, Client},
    wire::{self, Text, Warning},
};

/// What a project has in all zones or regions.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregated<T> {
    pub items: Vec<T>,
    /// Why some may be missing.
    pub incomplete: Option<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scope {
    /// Decoded one by one, so that an odd one does not hide the others.
    #[serde(rename = "commitments", alias = "futureReservations")]
    items: Vec<Value>,
    warning: Option<Warning>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireCommitment {
    name: Text,
    plan: Text,
    status: Text,
    end_timestamp: Text,
    auto_renew: bool,
}

impl Client {
    pub async fn commitments(&self, project: &ProjectRef) -> Result<Aggregated<Commitment>> {
        let call = Call::compute(
            Method::GET,
            format!("projects/{project}/aggregated/commitments"),
        )
        .about(format!("the commitments of {project}"))
        .needing("compute.commitments.list", project);
        let read = |listed: WireCommitment, region: &str| {
            Some(Commitment {
                name: listed.name.parse()?,
                region: region.parse().ok()?,
                plan: listed.plan.0,
                status: listed.status.0,
                ends_at: listed.end_timestamp.time(),
                auto_renew: listed.auto_renew,
            })
        };
        self.aggregated(&call, read).await
    }

    pub async fn future_reservations(
        &self,
        project: &ProjectRef,
    ) -> Result<Aggregated<FutureReservation>> {
        let call = Call::compute(
            Method::GET,
            format!("projects/{project}/aggregated/futureReservations"),
        )
        .about(format!("the future reservations of {project}"))
        .needing("compute.futureReservations.list", project);
        let read =
            |listed: wire::future::FutureReservation, zone: &str| listed.into_domain(project, zone);
        self.aggregated(&call, read).await
    }

    /// `read` gets each item with the name of its zone or region.
    async fn aggregated<W: DeserializeOwned, T>(
        &self,
        call: &Call,
        read: impl Fn(W, &str) -> Option<T>,
    ) -> Result<Aggregated<T>> {
        let (mut items, mut is_partial) = (Vec::new(), false);
        let warns =
            |warning: &Option<Warning>| warning.as_ref().is_some_and(Warning::means_incomplete);
        for page in self.pages::<BTreeMap<String, Scope>>(call).await? {
            is_partial |= warns(&page.warning) || !page.unreachables.is_empty();
            for (key, scope) in page.items {
                is_partial |= warns(&scope.warning);
                for json in scope.items {
                    let decoded = serde_json::from_value(json).ok();
                    let item = decoded.and_then(|item| read(item, last_segment(&key)));
                    is_partial |= item.is_none();
                    items.extend(item);
                }
            }
        }
        let advice = "Some may be missing. Try again in a minute.";
        let incomplete = is_partial
            .then(|| Problem::new(ProblemKind::Upstream, "Google's list is incomplete", advice));
        Ok(Aggregated { items, incomplete })
    }
}
