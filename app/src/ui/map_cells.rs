//! The cells of the map, one for each sub-block.
//!
//! They are written as markup, because a view for each of a thousand cells would take a third of
//! the page's time. Whatever is not a literal is escaped as it is written.

use std::collections::BTreeMap;

use domain::{
    Keyword,
    events::subject_of,
    links,
    reservation::{Health, Reservation},
    text,
    topology::{self, Block, MapOptions, SubBlock},
};
use html_escape::{encode_double_quoted_attribute, encode_double_quoted_attribute_to_string, encode_text_to_string};

use super::map_colours::Colours;

/// The most cells that are drawn as wide tiles, and the most that still carry their number.
const MAX_TILES: usize = 12;
const MAX_NUMBERED: usize = 200;

const USUAL_CELL_BYTES: usize = 350;

/// The steps in which a cell's bar shows use, from none to full.
const USE_CLASSES: [&str; 9] = ["use-0", "use-1", "use-2", "use-3", "use-4", "use-5", "use-6", "use-7", "use-8"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Tiles,
    Numbered,
    Dense,
}

impl Size {
    pub fn for_cells(cells: usize) -> Self {
        match cells {
            _ if cells <= MAX_TILES => Self::Tiles,
            _ if cells <= MAX_NUMBERED => Self::Numbered,
            _ => Self::Dense,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::Numbered => "numbered",
            Self::Dense => "dense",
        }
    }
}

pub struct Painter<'a> {
    pub reservation: &'a Reservation,
    pub options: &'a MapOptions,
    pub ages: Option<&'a BTreeMap<String, String>>,
    /// Only for the use view.
    pub colours: Option<Colours>,
    pub size: Size,
    pub frozen: bool,
}

impl Painter<'_> {
    pub fn cells(&self, block: &Block) -> String {
        let link_prefix = links::sub_block(&self.reservation.reference, &block.name, "");
        let link_prefix = encode_double_quoted_attribute(&link_prefix);
        let mut html = String::with_capacity(block.sub_blocks.len() * USUAL_CELL_BYTES);
        for sub_block in &block.sub_blocks {
            let ages = self.ages.filter(|_| sub_block.health == Health::Degraded);
            let age = ages.and_then(|ages| ages.get(&subject_of(&block.name, &sub_block.name)));
            self.cell(&mut html, &link_prefix, sub_block, age);
        }
        html
    }

    fn cell(&self, html: &mut String, escaped_link_prefix: &str, sub_block: &SubBlock, age: Option<&String>) {
        if !self.options.admits(sub_block) {
            return html.push_str(r#"<span class="cell left-out"></span>"#);
        }
        let is_picked = self.options.lens.picks(sub_block) == Some(true);
        let mark = if is_picked { ", marked" } else { "" };
        let description = topology::describe_sub_block(sub_block, &self.reservation.hardware);
        let age = age.map(|age| format!(" {age}.")).unwrap_or_default();
        let label = ["Sub-block ", sub_block.name.short(), mark, ". ", &description, &age];

        let tag = if self.frozen { "span" } else { "a" };
        html.extend(["<", tag, r#" class="cell"#]);
        html.extend(self.classes(sub_block, is_picked).flat_map(|class| [" ", class]));
        html.push('"');
        attribute(html, "aria-label", &label);
        if self.frozen {
            html.push_str(r#" role="img""#);
            attribute(html, "title", &label);
        } else {
            html.extend([r#" href=""#, escaped_link_prefix]);
            encode_double_quoted_attribute_to_string(sub_block.name.as_str(), html);
            html.push('"');
        }
        html.push('>');
        self.face(html, sub_block);
        html.extend(["</", tag, ">"]);
    }

    fn classes(&self, sub_block: &SubBlock, is_picked: bool) -> impl Iterator<Item = &'static str> {
        let has_degraded_fabric = sub_block.degraded_fabric(&self.reservation.hardware).is_some();
        let project = self.colours.as_ref().and_then(|colours| colours.class_of(sub_block));
        let classes = [
            Some(sub_block.health.keyword()),
            Some(sub_block.counts.percent_used().map_or("use-unknown", use_class)),
            (has_degraded_fabric && !sub_block.has_degraded_hosts()).then_some("fabric"),
            sub_block.maintenance.progress().map(Keyword::keyword),
            is_picked.then_some("picked"),
            project.and(Some("tenanted")),
            project,
            project.and((sub_block.tenants.seen.len() > 1).then_some("shared")),
        ];
        classes.into_iter().flatten()
    }

    fn face(&self, html: &mut String, sub_block: &SubBlock) {
        let number = || text::excerpt(sub_block.name.short(), 24);
        match self.size {
            Size::Dense => {}
            Size::Numbered => {
                encode_text_to_string(number(), html);
            }
            Size::Tiles => {
                let faults = sub_block.faults(&self.reservation.hardware);
                let health = text::capitalized(faults.as_deref().unwrap_or(sub_block.health.label()));
                element(html, "strong", &format!("Sub-block {}", number()));
                element(html, "span", &health);
                element(html, "span", &sub_block.counts.in_words());
                element(html, "span", sub_block.tenants.in_words().as_deref().unwrap_or("Idle"));
            }
        }
    }
}

fn attribute(html: &mut String, name: &'static str, parts: &[&str]) {
    html.extend([" ", name, "=\""]);
    for part in parts {
        encode_double_quoted_attribute_to_string(part, html);
    }
    html.push('"');
}

fn element(html: &mut String, tag: &'static str, text: &str) {
    html.extend(["<", tag, ">"]);
    encode_text_to_string(text, html);
    html.extend(["</", tag, ">"]);
}

/// Only no use at all looks empty, and only full use looks full.
fn use_class(percent: u64) -> &'static str {
    let step = percent.min(100) as usize * (USE_CLASSES.len() - 1) / 100;
    USE_CLASSES[step.max(usize::from(percent > 0))]
}
