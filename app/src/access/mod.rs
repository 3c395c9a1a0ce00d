//! Who can use what: the matrix, one project, onboarding and offboarding.

mod bulk;
mod exports;
mod granted;
mod matrix;
mod offboarding;
mod onboarding;
mod outcome;
mod project;
mod project_status;

use domain::{
    Keyword,
    access::Skipped,
    links,
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    projects::Project,
    query::Query,
};
use leptos::prelude::*;

use crate::{
    page::Route,
    ui::{Badge, Crumb, Glyph, reservation_link},
};

pub fn routes() -> Vec<Route> {
    vec![
        matrix::route(),
        project::route(),
        onboarding::route(),
        offboarding::route(),
        outcome::of_onboarding(),
        outcome::of_offboarding(),
    ]
}

fn launch_link(project: &ProjectRef, reservation: &ReservationRef) -> AnyView {
    let link = format!("{}#launch", Query::default().with("launch", reservation).on(&links::project(project)));
    view! { <a href=link aria-label=format!("Launch settings for {}", reservation.name)>"Launch settings"</a> }
        .into_any()
}

/// One reservation's row in an onboarding or an offboarding.
fn target_row(badge: AnyView, reservation: &ReservationRef, details: AnyView) -> AnyView {
    let link = reservation_link(reservation, links::sharing(reservation));
    view! { <li><span>{badge}</span><div>{link}</div>{details}</li> }.into_any()
}

fn owned_row(reservation: &ReservationRef) -> AnyView {
    let badge = view! { <Badge glyph=Glyph::Lock label="Keeps access" /> }.into_any();
    target_row(badge, reservation, view! { <p>{Skipped::Owned.label()}</p> }.into_any())
}

fn owns_gap_note(gap: Option<Problem>) -> Option<AnyView> {
    let why = match gap? {
        // Most owners have no role in a consumer project, and need none to remove it.
        problem if problem.is_refusal() => "Google does not show you those".to_owned(),
        problem => format!("Berth could not list them all: {}", problem.title),
    };
    let note = format!("The project keeps any reservations that it owns. {why}.");
    Some(view! { <p class="panel-foot muted">{note}</p> }.into_any())
}

fn project_crumbs(project: &Project) -> Vec<Crumb> {
    vec![Crumb::new("Access", links::ACCESS), Crumb::new(project.label(), links::project(project.label()))]
}
