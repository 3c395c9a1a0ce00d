//! Calendar-mode advice. The call is a `POST`, but it only reads.

use std::collections::BTreeMap;

use domain::{
    chooser::calendar::{Advice, BookingPlace, CalendarOffer, Enquiry, OtherZone, Product},
    names::last_segment,
    problem::Result,
    reservation::TpuVersion,
};
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Client, transport::Call, wire::Text};

/// Google takes one spec in a call, under a key of the caller's choosing.
const SPEC: &str = "spec";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    recommendations: Vec<PerSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PerSpec {
    recommendations_per_spec: BTreeMap<String, Recommendation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Recommendation {
    location: Text,
    start_time: Text,
    end_time: Text,
    other_locations: BTreeMap<String, OtherLocation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OtherLocation {
    status: Text,
    details: Text,
}

impl Recommendation {
    /// `None` for an offer that cannot be read, which must not pass for no offer.
    fn into_advice(self) -> Option<Advice> {
        let offer = match self.location.get() {
            Some(location) => Some(CalendarOffer {
                zone: last_segment(location).parse().ok()?,
                start: self.start_time.time()?,
                end: self.end_time.time()?,
            }),
            None => None,
        };
        let other_zone = |(location, other): (String, OtherLocation)| OtherZone {
            zone: last_segment(&location).to_owned(),
            status: other.status.0,
            details: other.details.0,
        };
        Some(Advice {
            offer,
            other_zones: self.other_locations.into_iter().map(other_zone).collect(),
        })
    }
}

impl Client {
    pub async fn calendar_advice(&self, place: &BookingPlace, enquiry: &Enquiry) -> Result<Advice> {
        let BookingPlace { project, region } = place;
        let call = Call::compute(
            Method::POST,
            format!("projects/{project}/regions/{region}/advice/calendarMode"),
        )
        .about(format!("calendar-mode advice for {project} in {region}"))
        .needing("compute.advice.calendarMode", project)
        .body(json!({ "futureResourcesSpecs": { SPEC: spec(enquiry) } }));
        let reply: Reply = self.read(&call).await?;
        (reply.recommendations.into_iter())
            .find_map(|mut each| each.recommendations_per_spec.remove(SPEC))
            .unwrap_or_default()
            .into_advice()
            .ok_or_else(|| call.garbled())
    }
}

fn spec(enquiry: &Enquiry) -> Value {
    let size = enquiry.size.to_string();
    let target = match enquiry.product {
        Product::Tpu(version) => json!({
            "aggregateResources": { "acceleratorCount": size, "vmFamily": vm_family(version), "workloadType": "BATCH" }
        }),
        Product::Gpu { machine_type } => json!({
            "specificSkuResources": { "instanceCount": size, "machineType": machine_type }
        }),
    };
    let duration = format!("{}s", u64::from(enquiry.days) * 86_400);
    json!({
        "deploymentType": "DENSE",
        "targetResources": target,
        "timeRangeSpec": {
            "minDuration": duration,
            "maxDuration": duration,
            "startTimeNotEarlierThan": format!("{:.0}", enquiry.earliest_start),
            "startTimeNotLaterThan": format!("{:.0}", enquiry.latest_start),
        },
    })
}

fn vm_family(version: TpuVersion) -> String {
    let family = match version {
        TpuVersion::V3 => "POD_SLICE_CT3P",
        TpuVersion::V4 => "POD_SLICE_CT4P",
        TpuVersion::V5e => "LITE_POD_SLICE_CT5LP",
        TpuVersion::V5p => "POD_SLICE_CT5P",
        TpuVersion::V6e => "LITE_POD_SLICE_CT6E",
        TpuVersion::Tpu7x => "POD_SLICE_TPU7X",
    };
    format!("VM_FAMILY_CLOUD_TPU_{family}")
}
