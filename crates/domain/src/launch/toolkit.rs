//! The settings of a Cluster Toolkit blueprint's modules.

use super::{Recipe, Snippet, Target, Tool};
use crate::reservation::Hardware;

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let (machine_type, has_slurm) = match &target.facts.hardware {
        Hardware::Gpu { machine_type, .. } | Hardware::Vm { machine_type } => {
            (machine_type.as_str(), true)
        }
        Hardware::Tpu { .. } | Hardware::Unknown => (target.gke_tpu()?.machine_type, false),
    };
    let path = yaml(target.required_path()?);
    let machine_type = yaml(machine_type);
    let zone = yaml(&target.facts.reservation.zone);
    // Unlike every other tool, the GKE module takes the owner apart from the path.
    let name = yaml(target.local_path().unwrap_or_default());
    let owner = yaml(&target.facts.reservation.project);

    let slurm = [
        format!("machine_type: {machine_type}"),
        format!("zone: {zone}"),
        format!("reservation_name: {path}"),
    ];
    let gke = [
        format!("machine_type: {machine_type}"),
        format!("zones: [{zone}]"),
        "reservation_affinity:".to_owned(),
        "  consume_reservation_type: SPECIFIC_RESERVATION".to_owned(),
        "  specific_reservations:".to_owned(),
        format!("  - name: {name}"),
        format!("    project: {owner}"),
    ];
    let slurm = has_slurm.then(|| Snippet::new("In a Slurm node set", slurm.join("\n")));
    Ok(Recipe {
        tool: Tool::Toolkit,
        snippets: slurm
            .into_iter()
            .chain([Snippet::new("In a gke-node-pool module", gke.join("\n"))])
            .collect(),
        notes: vec![
            "These go under the module's settings, beside its size and placement.".to_owned(),
        ],
    })
}

/// A JSON string is a YAML string, and one that cannot be taken for a number or a boolean.
fn yaml(value: impl ToString) -> String {
    serde_json::Value::String(value.to_string()).to_string()
}
