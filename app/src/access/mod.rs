//! Who can use what: the matrix, one project, and offboarding.

mod matrix;
mod offboarding;
mod outcome;
mod project;

use domain::{links, names::ReservationRef, projects::Project};
use leptos::prelude::*;
pub use matrix::AccessPage;
pub use offboarding::OffboardingPage;
pub use outcome::OffboardingOutcomePage;
pub use project::ProjectPage;

use crate::ui::{Crumb, whereabouts};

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

/// A reservation's name, as a link to `page`, above where it is.
fn reservation_link(reservation: &ReservationRef, page: fn(&ReservationRef) -> String) -> AnyView {
    view! {
        <a class="name" href=page(reservation)>{reservation.name.to_string()}</a>
        <span class="hint">{whereabouts(reservation)}</span>
    }
    .into_any()
}

fn crumbs_into(project: &Project) -> Vec<Crumb> {
    vec![Crumb::new("Access", links::ACCESS), Crumb::new(project.label(), links::project(project.label()))]
}
