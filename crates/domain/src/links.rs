//! Paths and the links to them. The paths are public interface.

use std::fmt::Display;

use crate::{
    names::{InstanceRef, ReservationRef},
    projects::Project,
    query::Query,
};

pub const HOME: &str = "/";
pub const ACCESS: &str = "/access";
pub const EVENTS: &str = "/events";
pub const HISTORY: &str = "/history";
pub const CHOOSE: &str = "/choose";
pub const COMPARE: &str = "/choose/compare";
pub const PLAN: &str = "/choose/plan";
pub const SEARCH: &str = "/search";
/// Where a search form posts.
pub const SUBMIT_SEARCH: &str = "/api/submit_search";
pub const FIT: &str = "/fit";
pub const USAGE: &str = "/usage";
pub const CALENDAR: &str = "/calendar";
pub const DIAGNOSE: &str = "/diagnose";
pub const GLOSSARY: &str = "/glossary";
pub const LOGIN: &str = "/auth/login";
pub const CALLBACK: &str = "/auth/callback";
pub const LOGOUT: &str = "/auth/logout";
pub const CATALOG: &str = "/catalog";
pub const REQUESTS: &str = "/requests";
pub const LOANS: &str = "/loans";
/// The scan for projects that own reservations.
pub const FIND_OWNERS: &str = "/owner-projects";
pub const SNAPSHOTS: &str = "/snapshots";
pub const SIGNED_OUT: &str = "/auth/signed-out";
pub const INSTANCE: &str = "/projects/{project}/zones/{zone}/instances/{instance}";

/// Declares each path with parameters as a constant, for its page, and as a function that links to it.
macro_rules! paths {
    ($($(#[$doc:meta])* $path:ident, $link:ident($part:ident) = $pattern:literal;)*) => {$(
        pub const $path: &str = $pattern;

        $(#[$doc])*
        pub fn $link($part: impl Display) -> String {
            format!($pattern, $part = $part)
        }
    )*};
}

/// As `paths!`, for the paths below that of a reservation.
macro_rules! reservation_paths {
    ($($(#[$doc:meta])* $path:ident, $link:ident($($part:ident),*) = $tail:literal;)*) => {$(
        pub const $path: &str = concat!("/projects/{project}/zones/{zone}/reservations/{name}", $tail);

        $(#[$doc])*
        pub fn $link(reservation: &ReservationRef $(, $part: impl Display)*) -> String {
            format!(concat!("/{}", $tail), reservation $(, $part = $part)*)
        }
    )*};
}

paths! {
    PROJECT, project(project) = "/projects/{project}";
    OFFBOARDING, offboarding(project) = "/projects/{project}/offboarding";
    OFFBOARDING_OUTCOME, offboarding_outcome(project) = "/projects/{project}/offboarding/outcome";
    ONBOARDING, onboarding(project) = "/projects/{project}/onboarding";
    ONBOARDING_OUTCOME, onboarding_outcome(project) = "/projects/{project}/onboarding/outcome";
    CHANGE, change(id) = "/changes/{id}";
    /// A listing in the catalog, with the form that asks for access.
    LISTED, listed(id) = "/catalog/{id}";
    LOAN, loan(id) = "/loans/{id}";
    REQUEST, request(id) = "/requests/{id}";
    SNAPSHOT, snapshot(id) = "/snapshots/{id}";
}

reservation_paths! {
    OVERVIEW, overview() = "";
    /// The reservation as Google sent it.
    RAW_JSON, raw_json() = "/raw";
    SHARING, sharing() = "/sharing";
    REVIEW, review() = "/sharing/review";
    /// Where the terms of the consumer `project` are edited.
    LOAN_TERMS, loan_terms() = "/sharing/loan";
    TOPOLOGY, topology() = "/topology";
    BLOCK, block(block) = "/reservationBlocks/{block}";
    SUB_BLOCK, sub_block(block, sub_block) = "/reservationBlocks/{block}/reservationSubBlocks/{sub_block}";
    RESERVATION_FIT, fit() = "/fit";
    LAUNCH, launch() = "/launch";
    MAINTENANCE, maintenance() = "/maintenance";
    RESERVATION_HISTORY, history() = "/history";
    RESERVATION_USAGE, usage() = "/usage";
    RESERVATION_EVENTS, reservation_events() = "/events";
    /// What needs attention, and the form that acknowledges it.
    ATTENTION, attention() = "/attention";
    /// Where a reservation is put in the catalog, or taken out.
    LISTING, listing() = "/listing";
    /// The borrower's view, and where an owner turns it on.
    BORROWED, borrowed() = "/borrowed";
    MAKE_SNAPSHOT, make_snapshot() = "/snapshot";
}

/// Where Google's documentation lives.
pub const GOOGLE_DOCS: &str = "https://docs.cloud.google.com";

pub fn login(next: &str) -> String {
    Query::default().with("next", next).on(LOGIN)
}

pub fn reservations_of(project: impl Display) -> String {
    Query::default().with("project", project).on(HOME)
}

/// The review that ends a loan.
pub fn loan_removal(reservation: &ReservationRef, borrower: &Project) -> String {
    let reason = format!("The loan to {} has ended.", borrower.label());
    let query = Query::default().with("remove", borrower.key());
    query.with("reason", reason).on(&review(reservation))
}

/// The borrower's view for `project`.
pub fn borrowed_by(reservation: &ReservationRef, project: impl Display) -> String {
    Query::default()
        .with("project", project)
        .on(&borrowed(reservation))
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

/// One host on the page of its sub-block.
pub fn host_on(sub_block: &str, hash: &str) -> String {
    let hash: String = form_urlencoded::byte_serialize(hash.as_bytes()).collect();
    format!("{sub_block}#host-{hash}")
}

pub fn instance(instance: &InstanceRef) -> String {
    format!("/{instance}")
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
