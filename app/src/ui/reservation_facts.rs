//! A reservation's fields in plain words.

use domain::{
    Keyword,
    finding::Finding,
    launch::LaunchFacts,
    reservation::{Hardware, Reservation},
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;

use super::{Badge, Fact, Facts, Glyph, Panel};

#[component]
pub fn CapacityFacts(reservation: Reservation) -> impl IntoView {
    view! {
        <Panel title="Capacity">
            <Facts>
                <Fact label="Hardware" value=Some(reservation.hardware.label()) />
                <Fact label="In use" value=Some(reservation.use_in_words()) />
                <Fact label="Blocks" value=reservation.blocks.total.map(text::number) />
            </Facts>
        </Panel>
    }
}

fn machine_facts(reservation: &Reservation) -> AnyView {
    let machine_type = reservation.hardware.machine_type().map(|machine_type| machine_type.0.to_owned());
    let (accelerator, gpus_per_vm) = match reservation.hardware.clone() {
        Hardware::Tpu { accelerator, .. } => (accelerator, None),
        Hardware::Gpu { accelerator, gpus_per_vm, .. } => (accelerator, Some(gpus_per_vm)),
        Hardware::Vm { .. } | Hardware::Unknown => (None, None),
    };
    let vm_properties = vm_properties(reservation);
    let usable = reservation.capacity.and_then(|capacity| Some(text::count(capacity.assured?, capacity.unit.label())));
    view! {
        {machine_type.map(|name| view! { <Fact label="Machine type" value=Some(name) mono=true /> })}
        {accelerator.map(|name| view! { <Fact label="Accelerator type" value=Some(name) mono=true /> })}
        {gpus_per_vm.map(|gpus| view! { <Fact label="GPUs in each VM" value=Some(gpus.to_string()) /> })}
        {vm_properties}
        {usable.map(|usable| view! { <Fact label="Usable now" value=Some(usable) /> })}
    }
    .into_any()
}

/// What else a VM must match to use the reservation.
fn vm_properties(reservation: &Reservation) -> Option<AnyView> {
    let properties = reservation.vm_properties.as_ref()?;
    let of_machine = reservation.hardware.machine_type().map(|machine_type| {
        let unlisted = if machine_type.includes_local_ssds() { "Included with the machine type" } else { "None" };
        let disks = properties.local_ssds_in_words().unwrap_or_else(|| unlisted.to_owned());
        let platform = properties.min_cpu_platform.clone().unwrap_or_else(|| "Automatic".to_owned());
        [("Local SSDs", disks), ("Minimum CPU platform", platform)]
    });
    let is_bound = LaunchFacts::of(reservation).reservation_bound;
    let optional = [
        ("Placement policy", reservation.placement_policy.clone()),
        ("Location hint", properties.location_hint.clone()),
        ("Confidential Computing", properties.confidential_compute.clone()),
        ("Provisioning model", is_bound.then(|| "Reservation-bound".to_owned())),
    ];
    let optional = optional.into_iter().filter_map(|(label, value)| Some((label, value?)));
    let fact = |(label, value): (&'static str, String)| view! { <Fact label value=Some(value) /> };
    Some(of_machine.into_iter().flatten().chain(optional).map(fact).collect_view().into_any())
}

#[component]
pub fn SettingsFacts(reservation: Reservation) -> impl IntoView {
    let machine = machine_facts(&reservation);
    let Reservation { settings, maintenance, sharing, .. } = reservation;
    let (consumption, who) = if reservation.specifically_targeted {
        ("Specifically targeted", "Only VMs that name this reservation use it.")
    } else {
        ("Automatic", "Any matching VM in a project with access may use it.")
    };
    let vertex = if sharing.vertex_ai { "Allowed" } else { "Not allowed" };
    let emergent = settings.emergent_maintenance.map(|enabled| if enabled { "On" } else { "Off" }.to_owned());
    view! {
        <Panel title="Settings">
            <Facts>
                <Setting label="Status" constant=settings.status />
                {machine}
                <Fact label="Consumption" value=Some(consumption.to_owned()) hint=Some(who) />
                <Fact label="Share type" value=Some(sharing.share_type.label().to_owned()) />
                <Fact label="Vertex AI" value=Some(vertex.to_owned()) />
                <Setting label="Operational mode" constant=settings.operational_mode />
                <Setting label="Deployment" constant=settings.deployment_type />
                <Setting
                    label="Maintenance scheduling"
                    constant=settings.scheduling_type.or(maintenance.scheduling_type)
                />
                <Fact
                    label="Emergent maintenance"
                    value=emergent
                    hint=Some("Early notice of repairs that were not planned.")
                />
                <Setting label="Protection tier" constant=settings.protection_tier />
                <Setting label="Workload type" constant=settings.workload_type />
            </Facts>
        </Panel>
    }
}

/// One of Google's constants. One that Berth does not know shows without an explanation.
#[component]
fn Setting(label: &'static str, constant: Option<String>) -> impl IntoView {
    let hint = constant.as_deref().and_then(|constant| {
        Some(match constant {
            "ALL_CAPACITY" => "You get every host and can see its health. Google does not keep spare hosts.",
            "HIGHLY_AVAILABLE_CAPACITY" => "Google keeps spares and replaces failed hosts.",
            "DENSE" => "Hosts are placed close together, for low network latency.",
            "GROUPED" => "All hosts share one maintenance window.",
            "INDEPENDENT" => "Each host has a maintenance window of its own.",
            "UPDATING" => "Google is applying a change.",
            _ => return None,
        })
    });
    view! { <Fact label value=constant.as_deref().map(text::plain_words) hint /> }
}

/// For a table: when it ends, in amber if that is soon, with the part that a commitment plays.
pub fn reservation_end(reservation: &Reservation, now: Timestamp) -> AnyView {
    let is_unsure = reservation.may_end_sooner();
    let label = match reservation.ends_at {
        None if is_unsure => return "Unknown".into_any(),
        end => text::end_date(end),
    };
    let date = match Finding::ending(reservation, now) {
        Some(_) => view! { <Badge glyph=Glyph::Clock label strong=true /> }.into_any(),
        None => label.into_any(),
    };
    let cause = if is_unsure { Some("or sooner") } else { reservation.ending_commitment().map(|_| "with commitment") };
    view! { {date}{cause.map(|cause| view! { <span class="hint">{cause}</span> })} }.into_any()
}
