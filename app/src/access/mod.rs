//! Who can use what: the matrix, one project, and offboarding.

mod matrix;
mod offboarding;
mod outcome;
mod project;

use domain::{Keyword, access::Skipped, links, names::ReservationRef, problem::Problem, projects::Project};
use leptos::prelude::*;
pub use matrix::AccessPage;
pub use offboarding::OffboardingPage;
pub use outcome::OffboardingOutcomePage;
pub use project::ProjectPage;

use crate::ui::{Badge, Crumb, Glyph, whereabouts};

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

/// An offboarding's row for a reservation that the project owns.
fn owned_row(reservation: &ReservationRef) -> AnyView {
    view! {
        <li>
            <span><Badge glyph=Glyph::Lock label="Keeps access" /></span>
            <div>{reservation_link(reservation, links::sharing)}</div>
            <p>{Skipped::Owned.label()}</p>
        </li>
    }
    .into_any()
}

fn owns_gap_note(gap: Option<Problem>) -> Option<AnyView> {
    let note =
        format!("The project keeps any reservations that it owns. Berth could not list them all: {}.", gap?.title);
    Some(view! { <p class="panel-foot muted">{note}</p> }.into_any())
}

fn crumbs_into(project: &Project) -> Vec<Crumb> {
    vec![Crumb::new("Access", links::ACCESS), Crumb::new(project.label(), links::project(project.label()))]
}
