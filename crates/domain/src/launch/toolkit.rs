//! The settings of a Cluster Toolkit blueprint's modules.

use super::{LaunchFacts, Recipe, Snippet, Target, Tool};
use crate::{
    reservation::{LocalSsd, TpuVersion},
    text,
};

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let (snippets, note) = match target.facts.hardware.machine_type() {
        Some(machine_type) => for_vms(target, machine_type.0)?,
        None => (for_tpus(target)?, "These go under the module's settings."),
    };
    Ok(Recipe {
        tool: Tool::Toolkit,
        snippets,
        notes: [note.to_owned()]
            .into_iter()
            .chain(target.permission_note())
            .collect(),
    })
}

fn for_tpus(target: Target) -> Result<Vec<Snippet>, String> {
    let tpu = target.gke_tpu()?;
    let needs_policy = tpu.version == TpuVersion::Tpu7x && tpu.vms > 1;
    let mut settings = vec![
        format!("num_slices: {}", tpu.slices),
        format!("static_node_count: {}", tpu.vms),
        "placement_policy:".to_owned(),
        "  type: COMPACT".to_owned(),
    ];
    settings.extend(needs_policy.then(|| format!("  name: {}", yaml(target.name("policy")))));
    settings.push(format!("  tpu_topology: {}", yaml(&tpu.shape)));
    let mut snippets = Vec::new();
    if needs_policy {
        let policy = target.workload_policy(&tpu.shape);
        snippets.push(Snippet::new("First, its workload policy", policy));
    }
    snippets.push(node_pool(target, tpu.machine_type, settings));
    Ok(snippets)
}

/// The modules that can match the reservation, and a note on them.
fn for_vms(target: Target, machine_type: &str) -> Result<(Vec<Snippet>, &'static str), String> {
    let (facts, path) = (target.facts, target.required_path()?);
    check_expressible(facts)?;
    let mut snippets = vec![node_set(facts, machine_type, &path)];
    if facts.min_cpu_platform().is_some() {
        let note = "These go under the module's settings, beside its size. The gke-node-pool module cannot set this \
                    reservation's minimum CPU platform.";
        return Ok((snippets, note));
    }
    let mut settings = guest_accelerator(facts);
    let disks = facts.attached_local_ssds().len();
    settings.extend((disks > 0).then(|| format!("local_ssd_count_nvme_block: {disks}")));
    if let Some(policy) = &facts.placement_policy {
        settings.push(format!(
            "placement_policy:\n  type: COMPACT\n  name: {}",
            yaml(policy)
        ));
    }
    snippets.push(node_pool(target, machine_type, settings));
    Ok((
        snippets,
        "These go under the module's settings, beside its size.",
    ))
}

/// Refuses a reservation with a property that neither module has a setting for.
fn check_expressible(facts: &LaunchFacts) -> Result<(), String> {
    let disks = facts.attached_local_ssds();
    let has_scsi = disks.iter().any(|disk| disk.interface != "NVME");
    let has_unusual_size = disks.iter().any(|disk| disk.unusual_size_gb().is_some());
    let properties = [
        has_scsi.then_some("SCSI Local SSDs"),
        has_unusual_size.then_some("size of Local SSD"),
        facts.location_hint().and(Some("location hint")),
        facts
            .confidential_compute()
            .and(Some("Confidential Computing type")),
    ];
    let missing = text::or_list(properties.into_iter().flatten());
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!(
        "Berth knows no setting of its modules for this reservation's {missing}, which a VM must match."
    ))
}

fn node_set(facts: &LaunchFacts, machine_type: &str, path: &str) -> Snippet {
    let mut lines = vec![
        format!("machine_type: {}", yaml(machine_type)),
        format!("zone: {}", yaml(&facts.reservation.zone)),
        format!("reservation_name: {}", yaml(path)),
    ];
    lines.extend(guest_accelerator(facts));
    lines.extend(
        facts
            .min_cpu_platform()
            .map(|name| format!("min_cpu_platform: {}", yaml(name))),
    );
    let disks = facts.attached_local_ssds().len();
    lines.extend((disks > 0).then(|| "additional_disks:".to_owned()));
    lines.extend((0..disks).map(|index| {
        format!(
            "- {{device_name: local-ssd-{index}, disk_type: local-ssd, disk_size_gb: {}, auto_delete: true, boot: false}}",
            LocalSsd::USUAL_GB
        )
    }));
    if let Some(policy) = &facts.placement_policy {
        lines.push(format!(
            "enable_placement: false # Slurm applies the reservation's policy, {}",
            yaml(policy)
        ));
    }
    Snippet::new("In a Slurm node set", lines.join("\n"))
}

fn node_pool(target: Target, machine_type: &str, settings: Vec<String>) -> Snippet {
    let reservation = &target.facts.reservation;
    let mut lines = vec![
        format!("machine_type: {}", yaml(machine_type)),
        format!("zones: [{}]", yaml(&reservation.zone)),
    ];
    lines.extend(settings);
    // Unlike every other tool, this module takes the owner apart from the path.
    lines.extend([
        "reservation_affinity:".to_owned(),
        "  consume_reservation_type: SPECIFIC_RESERVATION".to_owned(),
        "  specific_reservations:".to_owned(),
        format!(
            "  - name: {}",
            yaml(target.local_path().unwrap_or_default())
        ),
        format!("    project: {}", yaml(&reservation.project)),
    ]);
    Snippet::new("In a gke-node-pool module", lines.join("\n"))
}

fn guest_accelerator(facts: &LaunchFacts) -> Vec<String> {
    let setting = |(model, count): (&str, u64)| {
        format!(
            "guest_accelerator:\n- type: {}\n  count: {count}",
            yaml(model)
        )
    };
    facts.attached_gpus().map(setting).into_iter().collect()
}

/// A JSON string is a YAML string, and one that cannot be taken for a number or a boolean.
fn yaml(value: impl ToString) -> String {
    serde_json::Value::String(value.to_string()).to_string()
}
