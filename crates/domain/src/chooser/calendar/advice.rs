//! Asking Google when and where capacity is free, and the command that would book it.

use std::fmt;

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::limits::{breaches, earliest_start, hours_after, latest_start};
use crate::{
    Keyword,
    chooser::{Machine, Needs, parameters::Parameters},
    names::{ProjectRef, Region, Zone},
    query::Query,
    reservation::TpuVersion,
    shell::Command,
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BookingPlace {
    pub project: ProjectRef,
    pub region: Region,
}

impl fmt::Display for BookingPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.project, self.region)
    }
}

impl BookingPlace {
    pub(in crate::chooser) fn read(parameters: &mut Parameters, query: &Query) -> Option<Self> {
        let project = parameters.parsed("project", "a project ID or number");
        let region = parameters.parsed("region", "a region such as us-central1");
        for (name, other) in [("project", "region"), ("region", "project")] {
            if query.get(name).is_none() && query.get(other).is_some() {
                parameters.reject(
                    name,
                    format!("“{name}” is needed with “{other}” to ask for availability."),
                );
            }
        }
        Some(Self {
            project: project?,
            region: region?,
        })
    }
}

/// A machine as calendar mode names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Tpu(TpuVersion),
    Gpu { machine_type: &'static str },
}

impl Product {
    fn of(machine: Machine) -> Option<Self> {
        let gpu = |machine_type| Self::Gpu { machine_type };
        Some(match machine {
            Machine::A4 => gpu("a4-highgpu-8g"),
            Machine::A3Ultra => gpu("a3-ultragpu-8g"),
            Machine::A3Mega => gpu("a3-megagpu-8g"),
            Machine::Tpu7x => Self::Tpu(TpuVersion::Tpu7x),
            Machine::V6e => Self::Tpu(TpuVersion::V6e),
            Machine::V5p => Self::Tpu(TpuVersion::V5p),
            Machine::A4xMax | Machine::A4x | Machine::N2 | Machine::C4a => return None,
        })
    }
}

/// A question for Google that is within calendar mode's limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enquiry {
    pub machine: Machine,
    pub product: Product,
    pub size: u32,
    pub days: u32,
    pub earliest_start: Timestamp,
    pub latest_start: Timestamp,
}

impl Enquiry {
    /// How much later than wanted a start may be.
    const WINDOW_DAYS: i64 = 30;

    /// Fails with what must be given or changed first.
    pub fn new(needs: &Needs, now: Timestamp) -> Result<Self, String> {
        let product = needs.machine.and_then(Product::of);
        let (Some(machine), Some(product), Some(size), Some(days)) =
            (needs.machine, product, needs.size, needs.days)
        else {
            let missing = [
                product.is_none().then_some("a machine"),
                needs.size.is_none().then_some("a size"),
                needs.days.is_none().then_some("a duration"),
            ];
            let missing = text::and_list(missing.into_iter().flatten());
            return Err(format!(
                "Give {missing} above, and Berth can ask Google when the capacity is free."
            ));
        };
        if !breaches(needs, now).is_empty() {
            return Err("Bring the request within the limits, and Berth can ask Google when the capacity is free.".to_owned());
        }
        // The spare hour keeps an offer bookable while someone reads it.
        let soonest = hours_after(earliest_start(machine, now), 1);
        let wanted = needs.start.map(|start| {
            TimeZone::UTC
                .to_timestamp(start.into())
                .unwrap_or(Timestamp::MAX)
        });
        let earliest_start = wanted.map_or(soonest, |wanted| wanted.max(soonest));
        let window_end = hours_after(earliest_start, 24 * Self::WINDOW_DAYS);
        let latest_start = latest_start(machine, now).min(window_end);
        Ok(Self {
            machine,
            product,
            size,
            days,
            earliest_start,
            latest_start,
        })
    }

    pub fn booking_command(&self, project: &ProjectRef, offer: &CalendarOffer) -> String {
        let name = format!(
            "{}-{}",
            self.machine.keyword(),
            offer.start.strftime("%Y%m%d")
        );
        let command = Command::new("gcloud compute future-reservations create")
            .argument(&name)
            .flag("project", project)
            .flag("zone", &offer.zone);
        let command = match self.product {
            Product::Tpu(version) => command
                .flag("tpu-version", version.keyword().to_uppercase())
                .flag("chip-count", self.size),
            Product::Gpu { machine_type } => command
                .flag("machine-type", machine_type)
                .flag("total-count", self.size)
                .flag("deployment-type", "DENSE"),
        };
        let command = command
            .flag("start-time", format!("{:.0}", offer.start))
            .flag("end-time", format!("{:.0}", offer.end))
            .flag("reservation-name", &name)
            .flag("reservation-mode", "CALENDAR")
            .flag("planning-status", "SUBMITTED")
            .line("--require-specific-reservation")
            .line("--auto-delete-auto-created-reservations");
        command.to_string()
    }
}

/// Google's reply. It holds nothing for anyone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// `None` when nothing is on offer.
    pub offer: Option<CalendarOffer>,
    pub other_zones: Vec<OtherZone>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CalendarOffer {
    pub zone: Zone,
    pub start: Timestamp,
    pub end: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OtherZone {
    pub zone: String,
    /// One of Google's constants, such as `NO_CAPACITY`.
    pub status: Option<String>,
    pub details: Option<String>,
}
