//! `gcloud container node-pools create`.

use super::{Recipe, Snippet, Target, Tool, target::CLUSTER_NAME};
use crate::{reservation::TpuVersion, shell::in_sequence, text};

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let tpu = target.gke_tpu()?;
    let pool = target
        .create("gcloud container node-pools create", "pool")
        .flag("cluster", CLUSTER_NAME)
        .flag("location", target.region())
        .flag("node-locations", &target.facts.reservation.zone)
        .flag("machine-type", tpu.machine_type)
        .flag("num-nodes", tpu.vms);
    let pool = target.consuming(pool);
    let commands = match (tpu.vms, tpu.version) {
        (1, _) => vec![pool],
        (_, TpuVersion::Tpu7x) => vec![
            target.workload_policy(&tpu.shape),
            pool.flag("placement-policy", target.name("policy")),
        ],
        _ => vec![
            pool.flag("tpu-topology", &tpu.shape)
                .flag("placement-type", "COMPACT"),
        ],
    };
    let title = format!(
        "A pool of {}, which is a {} slice",
        text::count(tpu.vms, "node"),
        tpu.shape
    );
    let location = "For a zonal cluster, give its zone as the location.".to_owned();
    Ok(Recipe {
        tool: Tool::Gke,
        snippets: vec![Snippet::new(title, in_sequence(commands))],
        notes: tpu
            .repetition("pool", &target.choices.place)
            .into_iter()
            .chain([location])
            .collect(),
    })
}
