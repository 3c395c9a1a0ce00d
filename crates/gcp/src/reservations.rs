//! Reading reservations.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    names::{ProjectRef, ReservationRef, last_segment},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    sharing::UPDATE_PERMISSION,
    text,
};
use futures::future::BoxFuture;
use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use crate::{
    transport::{Call, Client},
    wire::{self, Warning, future::FutureReservation},
};

const READ_PERMISSION: &str = "compute.reservations.get";

/// The reservations of one owner project, in every zone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReservationList {
    pub reservations: Vec<Reservation>,
    /// Why some may be missing.
    pub incomplete: Option<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scope {
    /// Decoded one by one, so that an odd reservation does not hide the others.
    reservations: Vec<Box<RawValue>>,
    warning: Option<Warning>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Granted {
    pub permissions: Vec<String>,
}

/// A call on `reservation`, or on the path `below` it.
pub(crate) fn call_on(
    reservation: &ReservationRef,
    method: Method,
    below: &str,
    permission: &'static str,
) -> Call {
    Call::compute(method, format!("{reservation}{below}"))
        .about(format!("reservation {}", reservation.name))
        .needing(permission, &reservation.project)
}

pub(crate) fn get(reservation: &ReservationRef, below: &str, permission: &'static str) -> Call {
    call_on(reservation, Method::GET, below, permission)
}

impl Client {
    pub async fn reservation(&self, reference: &ReservationRef) -> Result<Reservation> {
        let call = get(reference, "", READ_PERMISSION);
        let reservation: wire::reservation::Reservation = self.read(&call).await?;
        // Every field is optional, so any JSON object would pass for an unshared reservation.
        if reservation.name.get().is_none() {
            return Err(call.garbled());
        }
        let reservation = reservation.into_domain(reference.clone());
        self.link_names(&reference.project, &reservation.reference.project)
            .await;
        Ok(reservation)
    }

    /// The reservation exactly as Google sends it.
    pub async fn reservation_json(&self, reference: &ReservationRef) -> Result<Value> {
        self.read(&get(reference, "", READ_PERMISSION)).await
    }

    pub fn reservations<'a>(
        &'a self,
        project: &'a ProjectRef,
    ) -> BoxFuture<'a, Result<ReservationList>> {
        Box::pin(self.list_reservations(project))
    }

    async fn list_reservations(&self, project: &ProjectRef) -> Result<ReservationList> {
        let path = format!("projects/{project}/aggregated/reservations");
        let call = Call::compute(Method::GET, path)
            .about(format!("project {project}"))
            .needing("compute.reservations.list", project);
        let mut reservations = Vec::new();
        let mut missing = BTreeSet::new();
        let mut is_partial = false;
        let warns = |warning: Option<Warning>| warning.is_some_and(|it| it.means_incomplete());

        for page in self.pages::<BTreeMap<String, Scope>>(&call).await? {
            is_partial |= warns(page.warning);
            missing.extend(
                page.unreachables
                    .iter()
                    .map(|at| last_segment(at).to_owned()),
            );
            for (key, scope) in page.items {
                let listed = scope.reservations.len();
                let read = scope
                    .reservations
                    .into_iter()
                    .filter_map(|json| listed_reservation(&json, project, &key));
                let read: Vec<_> = read.collect();
                if read.len() < listed || warns(scope.warning) {
                    missing.insert(last_segment(&key).to_owned());
                }
                reservations.extend(read);
            }
        }

        if let Some(first) = reservations.first() {
            self.link_names(project, &first.reference.project).await;
        }
        let incomplete = (is_partial || !missing.is_empty()).then(|| {
            let place = if missing.is_empty() {
                "some zones".to_owned()
            } else {
                text::short_list(&missing)
            };
            Problem::new(
                ProblemKind::Upstream,
                format!("Google's list of {project} is incomplete"),
                format!("Reservations in {place} may be missing. Try again in a minute."),
            )
        });
        Ok(ReservationList {
            reservations,
            incomplete,
        })
    }

    /// Whether the person may change the reservation's sharing.
    ///
    /// If the reservation's own test fails, the project's decides.
    pub async fn may_update(&self, reservation: &ReservationRef) -> Result<bool> {
        match self.test_update_permission(reservation).await {
            Err(problem) if problem.kind != ProblemKind::SignedOut => self
                .missing_permissions(&reservation.project, &[UPDATE_PERMISSION])
                .await
                .map(|missing| missing.is_empty())
                .map_err(|_| problem),
            answer => answer,
        }
    }

    async fn test_update_permission(&self, reservation: &ReservationRef) -> Result<bool> {
        let needed = "compute.reservations.list";
        let call = call_on(reservation, Method::POST, "/testIamPermissions", needed)
            .body(json!({ "permissions": [UPDATE_PERMISSION] }));
        let granted: Granted = self.read(&call).await?;
        Ok(granted.permissions.iter().any(|it| it == UPDATE_PERMISSION))
    }

    /// When the reservation starts. Only the future reservation that made it says so.
    pub async fn start_time(&self, reservation: &ReservationRef) -> Result<Option<Timestamp>> {
        let (project, zone, name) = (&reservation.project, &reservation.zone, &reservation.name);
        let path = format!("projects/{project}/zones/{zone}/futureReservations");
        let call = Call::compute(Method::GET, path)
            .about(format!("the future reservations of {project}"))
            .needing("compute.futureReservations.list", project);
        let made_it = |future: &&FutureReservation| {
            let created = &future.status.auto_created_reservations;
            created
                .iter()
                .any(|link| last_segment(link) == name.as_str())
        };
        let futures: Vec<FutureReservation> = self.list(&call).await?;
        let names_it = || {
            futures
                .iter()
                .find(|future| future.reservation_name.get() == Some(name.as_str()))
        };
        Ok(futures
            .iter()
            .find(made_it)
            .or_else(names_it)
            .and_then(|future| future.time_window.start_time.time()))
    }
}

fn listed_reservation(json: &RawValue, project: &ProjectRef, scope: &str) -> Option<Reservation> {
    let reservation: wire::reservation::Reservation = serde_json::from_str(json.get()).ok()?;
    let reference = ReservationRef {
        project: project.clone(),
        zone: last_segment(reservation.zone.get().unwrap_or(scope))
            .parse()
            .ok()?,
        name: reservation.name.parse()?,
    };
    Some(reservation.into_domain(reference))
}
