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
    map_colours::Colours,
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
    let colours = (options.lens == Lens::Use).then(|| Colours::of(topology));
    let painter = Painter { reservation, options, ages, colours, size, frozen };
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
        let used = match block.counts.percent_used() {
            Some(percent) => format!("{percent}% in use"),
            None if block.counts.hosts_in_use.is_none() && block.counts.vms.is_none() => "Use unknown".to_owned(),
            None => format!("{} in use", block.counts.in_words()),
        };
        let link = links::block(&self.reservation.reference, &block.name);
        let heading = if self.frozen { name.into_any() } else { view! { <a href=link>{name}</a> }.into_any() };
        view! {
            <div class="block">
                <div class="block-head">
                    <h2>{heading}</h2>
                    {state.map(|(class, glyph, label)| view! { <span class=class><Icon glyph />{label}</span> })}
                    <p>{used}</p>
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
            Lens::Use => {
                let projects = self.colours.iter().flat_map(Colours::legend);
                let projects = projects.map(|(class, label)| key(&format!("tenanted {class} use-8"), &label));
                let has_shared = self.colours.as_ref().is_some_and(|colours| colours.has_shared);
                let shared = has_shared.then(|| key("shared use-0", "Several projects (color of the largest)"));
                projects.chain(shared).chain([key("use-0", "Idle")]).collect()
            }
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
        keys.push(key("unknown use-0", "Health unknown"));
        let maintenance =
            |each: &Progress| key(&format!("{} use-0", each.keyword()), &format!("Maintenance {}", each.in_words()));
        keys.extend(Progress::ALL.iter().map(maintenance));
        view! { <ul class="legend" id="legend" aria-label="Legend" tabindex="-1">{keys}</ul> }.into_any()
    }
}
