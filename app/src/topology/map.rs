//! The picture: clusters, their blocks, and a linked cell for each sub-block.

use std::collections::BTreeMap;

use domain::{
    Keyword, links,
    reservation::{Health, Reservation},
    text,
    topology::{self, Block, Fabric, Lens, MapOptions, SubBlock, Topology},
};
use leptos::prelude::*;

use crate::ui::{Glyph, Icon, NOT_REPORTED, ProblemText};

/// The most cells that are drawn as wide tiles, and the most that still carry their number.
const MAX_TILES: usize = 12;
const MAX_NUMBERED: usize = 200;

/// The steps in which a cell's bar shows use, from none to full.
const USE_CLASSES: [&str; 9] = ["use-0", "use-1", "use-2", "use-3", "use-4", "use-5", "use-6", "use-7", "use-8"];

#[component]
pub fn Map<'a>(
    reservation: &'a Reservation,
    topology: &'a Topology,
    options: &'a MapOptions,
    /// Draws it without links, for a reader who has no access to what they would lead to.
    #[prop(optional)]
    frozen: bool,
) -> AnyView {
    let size = match topology.sub_blocks().count() {
        cells if cells <= MAX_TILES => Size::Tiles,
        cells if cells <= MAX_NUMBERED => Size::Numbered,
        _ => Size::Dense,
    };
    let painter = Painter { reservation, options, size, frozen };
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Tiles,
    Numbered,
    Dense,
}

impl Size {
    fn class(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::Numbered => "numbered",
            Self::Dense => "dense",
        }
    }
}

struct Painter<'a> {
    reservation: &'a Reservation,
    options: &'a MapOptions,
    size: Size,
    frozen: bool,
}

impl Painter<'_> {
    fn block(&self, block: &Block) -> AnyView {
        let name = format!("Block {}", block.name.short());
        let degraded = block.sub_blocks.iter().filter(|each| each.health == Health::Degraded).count();
        let cells = match block.gap.clone() {
            Some(problem) => view! { <div class="map-gap"><ProblemText problem /></div> }.into_any(),
            None => {
                let cells: Vec<_> = block.sub_blocks.iter().map(|each| self.cell(block, each)).collect();
                view! {
                    <div class="cells" role="group" aria-label=format!("Sub-blocks of block {}", block.name.short())>
                        {cells}
                    </div>
                }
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

    fn cell(&self, block: &Block, sub_block: &SubBlock) -> AnyView {
        if !self.options.admits(sub_block) {
            return view! { <span class="cell left-out"></span> }.into_any();
        }
        let hardware = &self.reservation.hardware;
        let picked = self.options.lens.picks(sub_block);
        let only_fabric = sub_block.degraded_fabric(hardware).is_some() && !sub_block.has_degraded_hosts();
        let classes = [
            Some("cell"),
            Some(sub_block.health.keyword()),
            Some(sub_block.counts.percent_used().map_or("use-unknown", use_class)),
            only_fabric.then_some("fabric"),
            sub_block.maintenance.progress().map(Keyword::keyword),
            (picked == Some(true)).then_some("picked"),
        ];
        let class = classes.into_iter().flatten().collect::<Vec<_>>().join(" ");

        let number = sub_block.name.short();
        let mark = if picked == Some(true) { ", marked" } else { "" };
        let description = topology::describe_sub_block(sub_block, hardware);
        let label = ["Sub-block ", number, mark, ". ", &description].concat();
        if self.frozen {
            return view! {
                <span class=class role="img" aria-label=label.clone() title=label>
                    {self.cell_face(sub_block)}
                </span>
            }
            .into_any();
        }
        let link = links::sub_block(&self.reservation.reference, &block.name, &sub_block.name);
        view! { <a class=class href=link aria-label=label>{self.cell_face(sub_block)}</a> }.into_any()
    }

    fn cell_face(&self, sub_block: &SubBlock) -> Option<AnyView> {
        let number = || text::excerpt(sub_block.name.short(), 24);
        match self.size {
            Size::Dense => None,
            Size::Numbered => Some(number().into_any()),
            Size::Tiles => {
                let faults = sub_block.faults(&self.reservation.hardware);
                let health =
                    faults.map_or_else(|| sub_block.health.label().to_owned(), |faults| text::capitalized(&faults));
                let face = view! {
                    <strong>{format!("Sub-block {}", number())}</strong>
                    <span>{health}</span>
                    <span>{sub_block.counts.in_words()}</span>
                    <span>{sub_block.tenants.in_words().unwrap_or_else(|| "Idle".to_owned())}</span>
                };
                Some(face.into_any())
            }
        }
    }

    fn legend(&self) -> AnyView {
        let key = |class: &str, label: &str| (class.to_owned(), label.to_owned());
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
        keys.extend(
            Fabric::of(&self.reservation.hardware)
                .map(|fabric| key("degraded fabric use-0", &format!("Degraded {}", fabric.label()))),
        );
        keys.extend([
            key("unknown use-0", NOT_REPORTED),
            key("pending use-0", "Maintenance pending"),
            key("ongoing use-0", "Maintenance ongoing"),
        ]);
        let item = |(class, label)| view! { <li><span class=format!("cell {class}")></span>{label}</li> };
        view! {
            <ul class="legend" id="legend" aria-label="Legend" tabindex="-1">
                {keys.into_iter().map(item).collect_view()}
            </ul>
        }
        .into_any()
    }
}

/// Only no use at all looks empty, and only full use looks full.
fn use_class(percent: u64) -> &'static str {
    let step = percent.min(100) as usize * (USE_CLASSES.len() - 1) / 100;
    USE_CLASSES[step.max(usize::from(percent > 0))]
}
