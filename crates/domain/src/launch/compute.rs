//! `gcloud compute`: one VM, or a template and a managed instance group for several.

use super::{Recipe, Snippet, Target, Tool, TpuMachine, target::POLICY_NAME};
use crate::{
    fit::Job,
    reservation::Hardware,
    shell::{Command, in_sequence},
    text,
};

const TEMPLATE_NAME: &str = "my-template";

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let (snippet, note) = match &target.facts.hardware {
        Hardware::Gpu { machine_type, .. } => {
            let note = "Add the image, disks, network interfaces and placement policy that this machine type needs.";
            (whole_vms(target, machine_type), Some(note.to_owned()))
        }
        Hardware::Vm { machine_type } => (whole_vms(target, machine_type), None),
        Hardware::Tpu { .. } | Hardware::Unknown => {
            let tpu = target.tpu()?;
            (
                slice(target, &tpu),
                tpu.repetition(if tpu.vms == 1 { "VM" } else { "group" }),
            )
        }
    };
    let ending =
        is_bound(target).then(|| "The VMs are deleted when the reservation ends.".to_owned());
    Ok(Recipe {
        tool: Tool::Compute,
        snippets: vec![snippet],
        notes: note.into_iter().chain(ending).collect(),
    })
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
        "projects/{}/regions/{}/resourcePolicies/{POLICY_NAME}",
        target.choices.project,
        target.region()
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
    Command::new("gcloud compute instances create my-vm")
        .flag("project", &target.choices.project)
        .flag("zone", &target.facts.reservation.zone)
}

fn template(target: Target) -> Command {
    Command::new("gcloud compute instance-templates create")
        .argument(TEMPLATE_NAME)
        .flag("project", &target.choices.project)
}

fn group(target: Target, vms: u64) -> Command {
    Command::new("gcloud compute instance-groups managed create my-group")
        .flag("project", &target.choices.project)
        .flag("zone", &target.facts.reservation.zone)
        .flag("template", TEMPLATE_NAME)
        .flag("size", vms)
}

/// Adds the flags that an instance and a template share.
fn machine(target: Target, command: Command, machine_type: &str) -> Command {
    let mut command = target.consuming(command.flag("machine-type", machine_type));
    if is_bound(target) {
        command = command
            .flag("provisioning-model", "reservation-bound")
            .flag("instance-termination-action", "DELETE");
    }
    // Nothing with an accelerator can be moved while it runs.
    if is_bound(target) || !matches!(target.facts.hardware, Hardware::Vm { .. }) {
        command = command.flag("maintenance-policy", "TERMINATE");
    }
    command
}

/// A VM can be bound only to a reservation that it names.
fn is_bound(target: Target) -> bool {
    target.facts.reservation_bound && target.facts.specifically_targeted
}
