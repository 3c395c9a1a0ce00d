//! The picture: clusters, their blocks, and a linked cell for each sub-block.

use std::collections::BTreeMap;

use domain::{
    Keyword, links,
    reservation::{Health, Progress, Reservation},
    topology::{Block, Fabric, Lens, MapOptions, Topology},
};
use leptos::prelude::*;

use super::{
    Glyph, Icon, NOT_REPORTED, ProblemText,
    map_cells::{Painter, Size},
};

#[component]
pub fn Map<'a>(
    reservation: &'a Reservation,
    topology: &'a Topology,
    options: &'a MapOptions,
    /// Since when each degraded sub-block has been so, by `block/sub-block`.
    #[prop(optional)]
    ages: Option<&'a BTreeMap<String, String>>,
    /// Draws it without links, for a reader who has no access to what they would lead to.
    #[prop(optional)]
    frozen: bool,
) -> AnyView {
    let size = Size::for_cells(topology.sub_blocks().count());
    let painter = Painter { reservation, options, ages, size, frozen };
    let mut clusters = BTreeMap::<_, Vec<_>>::new();
    for block in &topology.blocks {
        clusters.entry(block.location.cluster.clone()).or_default().push(painter.block(block));
    }
    let cluster = |(name, blocks): (Option<String>, Vec<AnyView>)| {
        view! {
            <p class="cluster-name">
                <span class="eyebrow">"Cluster"</span>
                <span class="mono">{name.unwrap_or_else(|| NOT_REPORTED.to_owned())}</span>
            </p>
            <div class="blocks">{blocks}</div>
        }
    };
    let lens = match options.lens {
        Lens::Health => "by-health",
        Lens::Use => "by-use",
        Lens::Project(_) | Lens::Marked(_) => "by-pick",
    };
    view! {
        <div class=format!("map {lens} {}", size.class())>
            {(!frozen).then(|| view! { <a class="skip-map" href="#legend">"Skip the map"</a> })}
            <div class="clusters">{clusters.into_iter().map(cluster).collect_view()}</div>
            {painter.legend()}
        </div>
    }
    .into_any()
}

impl Painter<'_> {
    fn block(&self, block: &Block) -> AnyView {
        let name = format!("Block {}", block.name.short());
        let degraded = block.sub_blocks.iter().filter(|each| each.health == Health::Degraded).count();
        let cells = match block.gap.clone() {
            Some(problem) => view! { <div class="map-gap"><ProblemText problem /></div> }.into_any(),
            None => {
                let label = format!("Sub-blocks of block {}", block.name.short());
                view! { <div class="cells" role="group" aria-label=label inner_html=self.cells(block)></div> }
                    .into_any()
            }
        };
        let state = match (degraded, &block.gap) {
            (_, Some(_)) => Some(("badge unknown", Glyph::Dashed, "Unreadable".to_owned())),
            (0, None) => None,
            (_, None) => Some(("badge degraded", Glyph::Warning, format!("{degraded} degraded"))),
        };
        let link = links::block(&self.reservation.reference, &block.name);
        let heading = if self.frozen { name.into_any() } else { view! { <a href=link>{name}</a> }.into_any() };
        view! {
            <div class="block">
                <div class="block-head">
                    <h2>{heading}</h2>
                    {state.map(|(class, glyph, label)| view! { <span class=class><Icon glyph />{label}</span> })}
                    <p>{format!("{} in use", block.counts.in_words())}</p>
                </div>
                {cells}
            </div>
        }
        .into_any()
    }

    fn legend(&self) -> AnyView {
        let key = |class: &str, label: &str| {
            view! { <li><span class=format!("cell {class}")></span>{label.to_owned()}</li> }.into_any()
        };
        let mut keys = match &self.options.lens {
            Lens::Health => vec![
                key("healthy use-0", "Healthy, idle"),
                key("healthy use-4", "Half in use"),
                key("healthy use-8", "All in use"),
            ],
            Lens::Use => vec![key("use-0", "Idle"), key("use-4", "Half in use"), key("use-8", "All in use")],
            Lens::Project(project) => vec![
                key("picked use-0", &format!("Used by {project}")),
                key("use-8", "Used by others"),
                key("use-0", "Idle"),
            ],
            Lens::Marked(_) => vec![key("picked use-0", "Marked"), key("use-8", "In use"), key("use-0", "Idle")],
        };
        keys.push(key("degraded use-0", "Degraded hosts"));
        if let Some(fabric) = Fabric::of(&self.reservation.hardware) {
            keys.push(key("degraded fabric use-0", &format!("Degraded {}", fabric.label())));
        }
        keys.push(key("unknown use-0", NOT_REPORTED));
        keys.extend(Progress::ALL.iter().map(|each| key(&format!("{} use-0", each.keyword()), each.label())));
        view! { <ul class="legend" id="legend" aria-label="Legend" tabindex="-1">{keys}</ul> }.into_any()
    }
}
