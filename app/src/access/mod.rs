//! Who can use what: the matrix, one project, and offboarding.

mod exports;
mod granted;
mod matrix;
mod offboarding;
mod outcome;
mod project;

use domain::{Keyword, access::Skipped, links, names::ReservationRef, problem::Problem, projects::Project};
use leptos::prelude::*;

use crate::{
    page::Route,
    ui::{Badge, Crumb, Glyph, whereabouts},
};

pub fn routes() -> Vec<Route> {
    vec![matrix::route(), project::route(), offboarding::route(), outcome::route()]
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

fn project_crumbs(project: &Project) -> Vec<Crumb> {
    vec![Crumb::new("Access", links::ACCESS), Crumb::new(project.label(), links::project(project.label()))]
}
