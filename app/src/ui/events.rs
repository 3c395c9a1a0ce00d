//! What the pages that show the watcher's events have in common.

use domain::{Keyword, events::EventKind, links, names::ProjectRef, text};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::timeline::{ShownEvent, Timeline};

use super::{Glyph, Icon, Notice};

pub fn event_badge(event: &ShownEvent) -> AnyView {
    kind_badge(event.kind, event.ended_at.is_some(), event.is_gone)
}

/// A fault is red while it lasts and green once repaired. Other trouble is amber while it lasts.
pub fn kind_badge(kind: EventKind, is_over: bool, is_gone: bool) -> AnyView {
    let (glyph, label) = match kind {
        EventKind::Degraded if is_over && !is_gone => (Glyph::Check, "Repaired"),
        EventKind::Degraded => (Glyph::Warning, kind.label()),
        EventKind::Maintenance => (Glyph::Wrench, kind.label()),
        EventKind::Ending => (Glyph::Clock, kind.label()),
        EventKind::Idle => (Glyph::Moon, kind.label()),
        EventKind::SharingChanged => (Glyph::Info, kind.label()),
        EventKind::LoanDue | EventKind::LoanOverrun => (Glyph::Lock, kind.label()),
        EventKind::Unreadable => (Glyph::Dashed, kind.label()),
    };
    let tone = match kind {
        EventKind::Degraded if !is_over => "fault",
        EventKind::Degraded if !is_gone => "good",
        EventKind::Idle | EventKind::SharingChanged => "plain",
        _ if is_over => "plain",
        _ => "caution",
    };
    view! { <span class=format!("badge {tone}")><Icon glyph />{label}</span> }.into_any()
}

/// Its sub-block as a link, such as `Block 0001, sub-block 0007`, and then its summary.
pub fn event_summary(event: &ShownEvent) -> AnyView {
    let place = match (&event.reservation, &event.block, &event.sub_block) {
        (Some(reservation), Some(block), Some(sub_block)) => {
            let name = format!("Block {}, sub-block {}", block.short(), sub_block.short());
            let link = (!event.is_gone).then(|| links::sub_block(reservation, block, sub_block));
            Some(view! { <a href=link>{name}</a>": " })
        }
        _ => None,
    };
    view! { {place}{event.summary.clone()} }.into_any()
}

/// The line that stands in for what the watcher would have recorded.
pub fn watcher_off(missing: &'static str) -> AnyView {
    view! {
        <p class="watcher-off">
            <Icon glyph=Glyph::Info />
            <span>
                {format!("To see {missing}, turn the watcher on: start Berth with ")}
                <code>"--watch-credentials"</code>", "<code>"--watch-attached"</code>" or, for "
                <code>"berth local"</code>", "<code>"--watch"</code>"."
            </span>
        </p>
    }
    .into_any()
}

/// Each reason why `timeline` may not be the whole story, as a sentence.
pub fn timeline_caveats(timeline: &Timeline, now: Timestamp) -> Vec<String> {
    let Timeline { watcher, without_blocks, damaged, .. } = timeline;
    let mut caveats = Vec::new();
    if watcher.is_on && !watcher.unobserved.is_empty() {
        let last = watcher.last_round_at.map(|at| format!(" Its last round was {}.", text::relative(at, now)));
        caveats.push(format!(
            "The watcher has no full, current reading of {}.{}",
            text::short_list(watcher.unobserved.iter().map(ProjectRef::in_words)),
            last.unwrap_or_default()
        ));
    }
    if let Some(first) = without_blocks.first() {
        let projects = text::short_list(without_blocks.iter().map(|gap| gap.project.in_words()));
        caveats.push(format!("Faults and maintenance of sub-blocks are left out for {projects}. {}", first.problem));
    }
    if *damaged > 0 {
        caveats
            .push(format!("{} cannot be read. Berth's log has the details.", text::count_of(*damaged, "stored event")));
    }
    caveats
}

pub fn caveat_notice(caveats: Vec<String>) -> AnyView {
    (!caveats.is_empty())
        .then(|| {
            view! {
                <Notice glyph=Glyph::Dashed title="Some events may be missing">
                    {caveats.into_iter().map(|caveat| view! { <p>{caveat}</p> }).collect_view()}
                </Notice>
            }
        })
        .into_any()
}
