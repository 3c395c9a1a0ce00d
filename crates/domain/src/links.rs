//! Every link that Berth makes. The paths are public interface.

use std::fmt::Display;

use crate::{
    names::{InstanceRef, ReservationRef, ResourceName},
    projects::Project,
    query::Query,
};

pub const HOME: &str = "/";
pub const ACCESS: &str = "/access";
pub const HISTORY: &str = "/history";
pub const CHOOSE: &str = "/choose";
pub const COMPARE: &str = "/choose/compare";
pub const PLAN: &str = "/choose/plan";
pub const SEARCH: &str = "/search";
pub const FIT: &str = "/fit";
pub const LOGIN: &str = "/auth/login";
pub const CALLBACK: &str = "/auth/callback";
pub const LOGOUT: &str = "/auth/logout";
pub const CATALOG: &str = "/catalog";
pub const REQUESTS: &str = "/requests";
pub const SNAPSHOTS: &str = "/snapshots";
pub const SIGNED_OUT: &str = "/auth/signed-out";

/// Where Google's documentation lives.
pub const GOOGLE_DOCS: &str = "https://docs.cloud.google.com";

pub fn login(next: &str) -> String {
    Query::default().with("next", next).on(LOGIN)
}

pub fn reservations_of(project: impl Display) -> String {
    Query::default().with("project", project).on(HOME)
}

pub fn project(project: impl Display) -> String {
    format!("/projects/{project}")
}

pub fn offboarding(project: impl Display) -> String {
    format!("/projects/{project}/offboarding")
}

pub fn offboarding_outcome(project: impl Display) -> String {
    format!("/projects/{project}/offboarding/outcome")
}

pub fn history(reservation: &ReservationRef) -> String {
    format!("/{reservation}/history")
}

pub fn overview(reservation: &ReservationRef) -> String {
    format!("/{reservation}")
}

/// The reservation as Google sent it.
pub fn raw_json(reservation: &ReservationRef) -> String {
    format!("/{reservation}/raw")
}

pub fn sharing(reservation: &ReservationRef) -> String {
    format!("/{reservation}/sharing")
}

pub fn review(reservation: &ReservationRef) -> String {
    format!("/{reservation}/sharing/review")
}

/// The review that ends a loan.
pub fn loan_removal(reservation: &ReservationRef, borrower: &Project) -> String {
    let reason = format!("The loan to {} has ended.", borrower.label());
    let query = Query::default().with("remove", borrower.key());
    query.with("reason", reason).on(&review(reservation))
}

pub fn topology(reservation: &ReservationRef) -> String {
    format!("/{reservation}/topology")
}

/// The map, showing where `project` runs.
pub fn footprint(reservation: &ReservationRef, project: impl Display) -> String {
    Query::default()
        .with("project", project)
        .on(&topology(reservation))
}

/// The map, with the sub-blocks of these names or hashes marked.
pub fn marked(
    reservation: &ReservationRef,
    marks: impl IntoIterator<Item = impl Display>,
) -> String {
    Query::default()
        .with("mark", crate::text::comma_separated(marks))
        .on(&topology(reservation))
}

pub fn block(reservation: &ReservationRef, block: &ResourceName) -> String {
    format!("/{reservation}/reservationBlocks/{block}")
}

pub fn sub_block(
    reservation: &ReservationRef,
    block: &ResourceName,
    name: &ResourceName,
) -> String {
    sub_block_prefix(reservation, block) + name.as_str()
}

/// What comes before the name in the link to each sub-block of `block`.
pub fn sub_block_prefix(reservation: &ReservationRef, block: &ResourceName) -> String {
    format!("/{reservation}/reservationBlocks/{block}/reservationSubBlocks/")
}

/// One host on the page of its sub-block.
pub fn host_on(sub_block: &str, hash: &str) -> String {
    let hash: String = form_urlencoded::byte_serialize(hash.as_bytes()).collect();
    format!("{sub_block}#host-{hash}")
}

pub fn instance(instance: &InstanceRef) -> String {
    format!("/{instance}")
}

pub fn fit(reservation: &ReservationRef) -> String {
    format!("/{reservation}/fit")
}

pub fn launch(reservation: &ReservationRef) -> String {
    format!("/{reservation}/launch")
}

pub fn change(id: impl Display) -> String {
    format!("/changes/{id}")
}

/// A listing in the catalog, with the form that asks for access.
pub fn listed(id: impl Display) -> String {
    format!("{CATALOG}/{id}")
}

/// Where a reservation is put in the catalog, or taken out.
pub fn listing(reservation: &ReservationRef) -> String {
    format!("/{reservation}/listing")
}

pub fn request(id: impl Display) -> String {
    format!("{REQUESTS}/{id}")
}

pub fn make_snapshot(reservation: &ReservationRef) -> String {
    format!("/{reservation}/snapshot")
}

pub fn snapshot(id: impl Display) -> String {
    format!("{SNAPSHOTS}/{id}")
}

pub fn google_console(reservation: &ReservationRef) -> String {
    let ReservationRef {
        project,
        zone,
        name,
    } = reservation;
    format!(
        "https://console.cloud.google.com/compute/reservations/detail/{zone}/{name}?project={project}"
    )
}

pub fn google_docs(path: &str) -> String {
    format!("{GOOGLE_DOCS}{path}")
}
