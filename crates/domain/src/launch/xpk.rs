//! `xpk cluster create`.

use super::{Place, Recipe, Snippet, Target, Tool, target::CLUSTER_NAME};
use crate::{Keyword, fit::CUBE_CHIPS, shell::Command, text};

pub(super) fn recipe(target: Target) -> Result<Recipe, String> {
    let tpu = target.gke_tpu()?;
    // One cluster takes the paths of all its blocks.
    let places = target.choices.by_place();
    let paths = places
        .iter()
        .map(|choices| Target { choices, ..target }.required_path());
    let path = paths.collect::<Result<Vec<_>, _>>()?.join(",");
    let cluster = |shape: &str| {
        Command::new("xpk cluster create")
            .flag("cluster", CLUSTER_NAME)
            .flag("project", &target.choices.project)
            .flag("zone", &target.facts.reservation.zone)
            .flag("reservation", &path)
            .flag("tpu-type", format!("{}-{shape}", tpu.version.keyword()))
    };
    let title = format!(
        "A cluster with {} of {}",
        text::count(tpu.slices, "slice"),
        tpu.shape
    );
    let mut snippets = vec![Snippet::new(
        title,
        cluster(&tpu.shape).flag("num-slices", tpu.slices),
    )];
    // Super-slicing joins the cubes of one block.
    if target.facts.all_capacity
        && tpu.chips > CUBE_CHIPS
        && matches!(
            target.choices.place,
            Place::Block { .. } | Place::Blocks { .. }
        )
    {
        let cubes = (tpu.chips / CUBE_CHIPS).saturating_mul(tpu.slices);
        snippets.push(Snippet::new(
            format!(
                "Or {}, joined into slices as each workload asks",
                text::count(cubes, "sub-block")
            ),
            cluster("4x4x4")
                .line("--super-slicing")
                .flag("num-cubes", cubes),
        ));
    }
    Ok(Recipe {
        tool: Tool::Xpk,
        snippets,
        notes: target.permission_note().into_iter().collect(),
    })
}
