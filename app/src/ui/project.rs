//! A project, and what it uses.

use domain::{
    links,
    projects::Project,
    reservation::{Capacity, Reservation},
    topology::{ProjectUse, Usage},
};
use leptos::prelude::*;

use super::Meter;

/// A project's ID, or else its number, as a link to its page.
pub fn project_link(project: &Project) -> AnyView {
    let label = project.label().to_string();
    view! { <a class="name" href=links::project(&label)>{label.clone()}</a> }.into_any()
}

/// A project that runs VMs. A nameless one that no list holds, as Vertex AI's is, has no page.
pub fn tenant_link(project: &Project, is_listed: bool) -> AnyView {
    if is_listed || project.id().is_some() {
        return project_link(project);
    }
    view! { <span class="name">{project.label().to_string()}</span> }.into_any()
}

/// What one project uses, with a bar for its share of the reservation.
#[component]
pub fn ProjectAmount<'a>(reservation: &'a Reservation, usage: &'a Usage, of: &'a ProjectUse) -> AnyView {
    let (percent, is_quiet) = (share_of(reservation, of.amount), of.vms.is_none_or(|vms| vms == 0));
    view! { <span class="use" class:muted=is_quiet><Meter percent />{of.in_words(usage.unit)}</span> }.into_any()
}

/// `in_use` as a percentage of the reservation.
pub fn share_of(reservation: &Reservation, in_use: Option<u64>) -> Option<u64> {
    Capacity { in_use, ..reservation.accelerators()? }.percent_used()
}
