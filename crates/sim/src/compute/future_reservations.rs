//! Future reservations, the only place where a reservation's start time shows.

use serde_json::{Value, json};

use super::{
    Location, link,
    lists::{self, Collection},
    reservations::{aggregate, instance_properties, share_settings},
    zone_link,
};
use crate::{
    Reservation,
    clock::{days, hours, pacific, shifted, utc},
    context::Context,
    permission::FUTURE_RESERVATIONS_LIST,
    wire::ApiResult,
    world::stable_id,
};

const FUTURE_RESERVATIONS: Collection = Collection {
    name: "futureReservations",
    list_kind: "compute#futureReservationsListResponse",
    aggregated_kind: "compute#futureReservationsAggregatedListResponse",
};

/// Lists the request behind each reservation that has a start time, and those with none yet.
pub fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, FUTURE_RESERVATIONS_LIST)?;
    lists::refuse_filter(context)?;
    let made = context.world.reservations.iter().map(|each| (each, None));
    let waiting = context.world.future_reservations.iter();
    let booked = made
        .chain(waiting.map(|each| (&each.wanted, Some(each.status.as_str()))))
        .filter(|(each, _)| each.project == at.project && each.starts.is_some())
        .map(|(each, status)| ((each.zone.as_str(), name(each)), (each, status)));
    lists::by_zone(
        context,
        at,
        &FUTURE_RESERVATIONS,
        booked.collect(),
        |(found, status)| render(context, found, status),
    )
}

fn name(reservation: &Reservation) -> String {
    format!("{}-request", reservation.name)
}

/// `waiting` is the status of a request that has no reservation yet.
fn render(context: &Context, reservation: &Reservation, waiting: Option<&str>) -> Value {
    let zone = zone_link(&reservation.project, &reservation.zone);
    let id = stable_id((reservation.id, "request"));
    let capacity = reservation.capacity();
    let aggregate = aggregate(reservation, capacity, 0);
    let specific = aggregate.is_none().then(|| {
        json!({
            "instanceProperties": instance_properties(reservation.hardware),
            "totalCount": capacity.to_string(),
        })
    });
    let started = waiting.is_none() && reservation.has_started(context.now);
    // It locks 56 days before its start, or soon after a later approval.
    let approved = shifted(reservation.created, hours(1));
    let lock = (reservation.starts).map(|start| shifted(start, days(-56)).max(approved));
    let status = waiting.unwrap_or(if started { "FULFILLED" } else { "APPROVED" });
    let is_locked = status == "APPROVED" && lock.is_some_and(|lock| lock <= context.now);
    let is_approved = matches!(status, "APPROVED" | "FULFILLED");
    json!({
        "kind": "compute#futureReservation",
        "id": id.to_string(),
        "creationTimestamp": pacific(reservation.created),
        "selfLink": format!("{zone}/futureReservations/{}", name(reservation)),
        "selfLinkWithId": format!("{zone}/futureReservations/{id}"),
        "zone": zone,
        "name": name(reservation),
        "reservationName": reservation.name,
        "reservationMode": if reservation.calendar { "CALENDAR" } else { "DEFAULT" },
        "planningStatus": "SUBMITTED",
        "aggregateReservation": aggregate,
        "specificSkuProperties": specific,
        "specificReservationRequired": reservation.specifically_targeted,
        "deploymentType": reservation.dense.then_some("DENSE"),
        "autoDeleteAutoCreatedReservations": reservation.ends.is_some(),
        "shareSettings": share_settings(reservation),
        "timeWindow": {"startTime": reservation.starts.map(utc), "endTime": reservation.ends.map(utc)},
        "status": {
            "procurementStatus": if is_locked { "PROCURING" } else { status },
            "lockTime": lock.filter(|_| is_approved).map(utc),
            "autoCreatedReservations": waiting.is_none().then(|| [link(&reservation.path())]),
            "fulfilledCount": if started { capacity } else { 0 }.to_string(),
        },
    })
}
