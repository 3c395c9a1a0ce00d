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
    clock::{pacific, utc},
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

/// Lists the request behind each reservation that has a start time.
pub fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, FUTURE_RESERVATIONS_LIST)?;
    lists::refuse_filter(context)?;
    let booked = (context.world.reservations.iter())
        .filter(|reservation| reservation.project == at.project && reservation.starts.is_some())
        .map(|reservation| ((reservation.zone.as_str(), name(reservation)), reservation));
    lists::by_zone(
        context,
        at,
        &FUTURE_RESERVATIONS,
        booked.collect(),
        |found| render(context, found),
    )
}

fn name(reservation: &Reservation) -> String {
    format!("{}-request", reservation.name)
}

fn render(context: &Context, reservation: &Reservation) -> Value {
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
    let started = reservation.has_started(context.now);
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
            "procurementStatus": if started { "FULFILLED" } else { "APPROVED" },
            "autoCreatedReservations": [link(&reservation.path())],
            "fulfilledCount": if started { capacity } else { 0 }.to_string(),
        },
    })
}
