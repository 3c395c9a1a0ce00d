//! On a VM's page: whether its sub-block is degraded or in maintenance, and since when.

use domain::{
    links,
    reservation::{Health, Progress},
    topology::Level,
};
use leptos::prelude::*;
use portal::topology::InstanceView;

use crate::ui::{Glyph, Notice, UnreadNotice};

/// The sentence that the page leads with, if there is a fault or maintenance in progress.
pub fn headline(view: &InstanceView) -> Option<&'static str> {
    let condition = view.condition.as_ref()?;
    let is_in_maintenance = condition.maintenance.as_ref().is_some_and(|it| it.progress == Progress::Ongoing);
    match (condition.health == Health::Degraded, is_in_maintenance) {
        (true, true) => Some("The sub-block is degraded and in maintenance."),
        (true, false) => Some("The sub-block is degraded."),
        (false, true) => Some("The sub-block is in maintenance."),
        (false, false) => None,
    }
}

pub fn notices(view: &InstanceView) -> AnyView {
    let InstanceView { instance, condition, condition_gap, fault, freshness, .. } = view;
    let Some(condition) = condition else {
        let unread = |problem| view! { <UnreadNotice title="The health of the sub-block is unknown" problem /> };
        return condition_gap.clone().map(unread).into_any();
    };
    let (now, page) = (freshness.shown_at, instance.link_at(Level::SubBlock));
    let name = instance.sub_block.as_ref().map(|name| name.short()).unwrap_or_default();
    let health = match condition.health {
        Health::Degraded => {
            let title = match &condition.faults {
                Some(faults) => format!("Sub-block {name} has {faults}"),
                None => format!("Sub-block {name} is degraded"),
            };
            let since = fault.as_ref().map_or_else(
                || "Start time unknown: Google does not report it, and the watcher has no current record.".to_owned(),
                |age| format!("{}.", age.in_words(now)),
            );
            view! {
                <Notice glyph=Glyph::Cross title strong=true>
                    <p>{since}" Jobs on it may be slow or may fail."</p>
                    <p class="actions"><a class="button primary" href=page>"See who is affected, and the nearest spare"</a></p>
                </Notice>
            }
            .into_any()
        }
        Health::Unknown => {
            let title = format!("Google does not report the health of sub-block {name}");
            view! { <Notice glyph=Glyph::Dashed title /> }.into_any()
        }
        Health::Healthy => {
            let title = format!("Sub-block {name} is healthy");
            view! { <Notice glyph=Glyph::Check title /> }.into_any()
        }
    };
    let maintenance = condition.maintenance.as_ref().zip(instance.reservation.as_ref()).map(|(announced, place)| {
        let (title, plan) = (announced.in_words(now), links::maintenance(place));
        view! {
            <Notice glyph=Glyph::Wrench title strong=true>
                <p>"It interrupts the VMs of this sub-block. "<a href=plan>"See the maintenance plan"</a></p>
            </Notice>
        }
    });
    view! { {health}{maintenance} }.into_any()
}
