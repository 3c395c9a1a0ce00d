//! `gcloud compute`: one VM, or a template and a managed instance group for several.

use super::{LaunchFacts, Recipe, Snippet, Target, Tool, TpuMachine};
use crate::{
    fit::Job,
    reservation::Kind,
    shell::{Command, in_sequence},
    text,
};

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let facts = target.facts;
    // The only kind of Confidential VM that both a reservation and gcloud have.
    if let Some(kind) = facts.confidential_compute().filter(|kind| *kind != "TDX") {
        return Err(format!(
            "gcloud has no flag for this reservation's Confidential Computing type, {kind}."
        ));
    }
    let (snippet, note) = match facts.hardware.machine_type() {
        Some(machine_type) => (whole_vms(target, machine_type.0), still_to_add(facts)),
        None => {
            let tpu = target.tpu()?;
            let thing = if tpu.vms == 1 { "VM" } else { "group" };
            (
                slice(target, &tpu),
                tpu.repetition(thing, &target.choices.place),
            )
        }
    };
    let ending = facts
        .binds_vms()
        .then(|| "The VMs are deleted when the reservation ends.".to_owned());
    Ok(Recipe {
        tool: Tool::Compute,
        snippets: vec![snippet],
        notes: note.into_iter().chain(ending).collect(),
    })
}

/// What a GPU machine needs that the reservation does not decide.
fn still_to_add(facts: &LaunchFacts) -> Option<String> {
    let needs_policy = facts.hardware.has_nvlink_domains() && facts.placement_policy.is_none();
    let needs = ["image", "boot disk", "network interfaces"].into_iter();
    let needs = text::and_list(needs.chain(needs_policy.then_some("placement policy")));
    (facts.hardware.kind() == Kind::Gpu)
        .then(|| format!("Add the {needs} that this machine type needs."))
}

fn slice(target: Target, tpu: &TpuMachine) -> Snippet {
    let with_image = |command| {
        machine(target, command, tpu.machine_type)
            .flag("image-project", "ubuntu-os-accelerator-images")
            .flag("image-family", tpu.image_family)
    };
    if tpu.vms == 1 {
        return Snippet::new(
            format!("One VM, which is a {} slice", tpu.shape),
            with_image(instance(target)),
        );
    }
    let policy = format!(
        "projects/{}/regions/{}/resourcePolicies/{}",
        target.choices.project,
        target.region(),
        target.name("policy")
    );
    // A slice is no use in part, so its VMs are created together and not replaced one by one.
    let group = group(target, tpu.vms)
        .flag("workload-policy", policy)
        .flag("target-size-policy-mode", "bulk")
        .flag("default-action-on-vm-failure", "do-nothing");
    Snippet::new(
        format!(
            "A group of {}, which is a {} slice",
            text::count(tpu.vms, "VM"),
            tpu.shape
        ),
        in_sequence([
            with_image(template(target)),
            target.workload_policy(&tpu.shape),
            group,
        ]),
    )
}

fn whole_vms(target: Target, machine_type: &str) -> Snippet {
    match target.choices.job {
        Some(Job::Vms { vms: vms @ 2.., .. }) => Snippet::new(
            format!("A group of {}", text::count(vms, "VM")),
            in_sequence([
                machine(target, template(target), machine_type),
                group(target, vms),
            ]),
        ),
        _ => Snippet::new("One VM", machine(target, instance(target), machine_type)),
    }
}

fn instance(target: Target) -> Command {
    target
        .create("gcloud compute instances create", "vm")
        .flag("zone", &target.facts.reservation.zone)
}

fn template(target: Target) -> Command {
    target.create("gcloud compute instance-templates create", "template")
}

fn group(target: Target, vms: u64) -> Command {
    target
        .create("gcloud compute instance-groups managed create", "group")
        .flag("zone", &target.facts.reservation.zone)
        .flag("template", target.name("template"))
        .flag("size", vms)
}

/// Adds the flags that an instance and a template share.
fn machine(target: Target, command: Command, machine_type: &str) -> Command {
    let facts = target.facts;
    let (is_bound, stops) = (facts.binds_vms(), facts.stops_for_maintenance());
    target
        .consuming(matching(facts, command.flag("machine-type", machine_type)))
        .optional_flag(
            "provisioning-model",
            is_bound.then_some("reservation-bound"),
        )
        .optional_flag("instance-termination-action", is_bound.then_some("DELETE"))
        .optional_flag("maintenance-policy", stops.then_some("TERMINATE"))
}

/// Adds what a VM must match besides its machine type.
fn matching(facts: &LaunchFacts, mut command: Command) -> Command {
    if let Some((model, count)) = facts.attached_gpus() {
        command = command.flag_with_keys(
            "accelerator",
            &[("type", model.to_owned()), ("count", count.to_string())],
        );
    }
    for disk in facts.attached_local_ssds() {
        let mut keys = vec![("interface", disk.interface.clone())];
        keys.extend(
            disk.unusual_size_gb()
                .map(|size| ("size", format!("{size}GB"))),
        );
        command = command.flag_with_keys("local-ssd", &keys);
    }
    command
        .optional_flag("min-cpu-platform", facts.min_cpu_platform())
        .optional_flag("resource-policies", facts.placement_policy.as_deref())
        .optional_flag("location-hint", facts.location_hint())
        .optional_flag("confidential-compute-type", facts.confidential_compute())
}
