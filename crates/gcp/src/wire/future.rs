use domain::{
    calendar::FutureReservation as Future,
    names::{ProjectRef, ReservationRef, last_segment, segment_after},
    reservation::{Capacity, Hardware, Unit},
};
use jiff::Timestamp;
use serde::Deserialize;

use super::{
    Text,
    reservation::{Aggregate, Duration, ShareSettings, Specific},
};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct FutureReservation {
    name: Text,
    self_link: Text,
    pub reservation_name: Text,
    aggregate_reservation: Option<Aggregate>,
    specific_sku_properties: Option<Specific>,
    share_settings: ShareSettings,
    pub time_window: TimeWindow,
    auto_delete_auto_created_reservations: bool,
    auto_created_reservations_delete_time: Text,
    auto_created_reservations_duration: Duration,
    pub status: Status,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TimeWindow {
    pub start_time: Text,
    end_time: Text,
    duration: Duration,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Status {
    procurement_status: Text,
    lock_time: Text,
    pub auto_created_reservations: Vec<String>,
}

impl FutureReservation {
    /// `asked` is the project that was listed, which may be by number.
    pub fn into_domain(self, asked: &ProjectRef, zone: &str) -> Option<Future> {
        let linked = || {
            segment_after(self.self_link.get()?, "projects")?
                .parse()
                .ok()
        };
        let project = matches!(asked, ProjectRef::Number(_))
            .then(linked)
            .flatten();
        let (hardware, capacity) =
            match (&self.aggregate_reservation, &self.specific_sku_properties) {
                (Some(aggregate), _) => aggregate.holding(),
                (None, Some(specific)) => specific.holding(),
                (None, None) => (Hardware::Unknown, None),
            };
        let in_accelerators = |all: Capacity| match hardware {
            Hardware::Gpu { gpus_per_vm, .. } => Capacity {
                unit: Unit::Gpu,
                reserved: all.reserved.saturating_mul(gpus_per_vm),
                ..all
            },
            _ => all,
        };
        let created = self.status.auto_created_reservations.first();
        let created = created.and_then(|link| last_segment(link).parse().ok());
        let consumers = self.share_settings.project_map.keys();
        Some(Future {
            reference: ReservationRef {
                project: project.unwrap_or_else(|| asked.clone()),
                zone: zone.parse().ok()?,
                name: self.name.parse()?,
            },
            reservation: created.or_else(|| self.reservation_name.parse()),
            capacity: capacity.map(in_accelerators),
            starts_at: self.time_window.start_time.time(),
            ends_at: self.end(),
            locks_at: self.status.lock_time.time(),
            consumers: consumers.filter_map(|key| key.parse().ok()).collect(),
            status: self.status.procurement_status.0,
            hardware,
        })
    }

    fn end(&self) -> Option<Timestamp> {
        let (window, start) = (&self.time_window, self.time_window.start_time.time());
        let of_window = window.end_time.time().or(window.duration.after(start));
        (self.auto_created_reservations_delete_time.time())
            .or(self.auto_created_reservations_duration.after(start))
            .or(of_window.filter(|_| self.auto_delete_auto_created_reservations))
    }
}
