//! Links and paths: Google's, its console's and Berth's own.

use url::{Position, Url};

use crate::{
    links,
    names::{InstanceRef, ProjectRef, ReservationRef, ResourceName, Zone, segment_after},
    pasted,
    reservation::Reservation,
    signin::ReturnPath,
};

/// The only segments with capitals. Every other is read in lower case.
const CAMEL_CASE: [&str; 4] = [
    "reservationBlocks",
    "reservationSubBlocks",
    "instancesDetail",
    "reservationsDetail",
];

/// The pages that a pasted link opens, besides the list.
#[rustfmt::skip]
const PAGES: &[&str] = {
    use links::*;
    &[
        ACCESS, CALENDAR, DIAGNOSE, EVENTS, FIND_OWNERS, FIT, GLOSSARY, HISTORY, INSTANCE, USAGE,
        CATALOG, LISTED, CHANGE, LOANS, LOAN, REQUESTS, REQUEST, SNAPSHOTS, SNAPSHOT, CHOOSE, COMPARE, PLAN,
        PROJECT, OFFBOARDING, OFFBOARDING_OUTCOME, ONBOARDING, ONBOARDING_OUTCOME,
        OVERVIEW, ATTENTION, RAW_JSON, SHARING, REVIEW, LOAN_TERMS, LISTING, BORROWED, MAKE_SNAPSHOT,
        TOPOLOGY, BLOCK, SUB_BLOCK, MAINTENANCE, LAUNCH,
        RESERVATION_EVENTS, RESERVATION_FIT, RESERVATION_HISTORY, RESERVATION_USAGE,
    ]
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourcePath {
    pub project: Option<ProjectRef>,
    pub zone: Option<Zone>,
    pub reservation: Option<ResourceName>,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
    pub instance: Option<ResourceName>,
    /// The page of Berth's that it links to, with its filters.
    pub page: Option<String>,
}

impl ResourcePath {
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let url = as_url(typed);
        let (path, project_parameter) = match &url {
            Some(url) if url.scheme() == "gce" => {
                (format!("{}{}", url.host_str()?, url.path()), None)
            }
            Some(url) => {
                let project = url.query_pairs().find(|(name, _)| name == "project");
                (
                    url.path().replace("%3A", ":").replace("%2F", "/"),
                    project.map(|(_, project)| project.into_owned()),
                )
            }
            None => (typed.split(['?', '#']).next()?.to_owned(), None),
        };
        let path = in_resource_form(path.trim_matches('/'));
        let name = |collection| segment_after(&path, collection)?.parse().ok();
        let project = segment_after(&path, "projects").or(project_parameter.as_deref());
        let mut found = Self {
            project: project.and_then(|project| project.parse().ok()),
            zone: segment_after(&path, "zones").and_then(|zone| zone.parse().ok()),
            reservation: name("reservations"),
            block: name("reservationBlocks"),
            sub_block: name("reservationSubBlocks"),
            instance: name("instances"),
            page: url.as_ref().and_then(page_of),
        };
        // A disk or an operation does not stand for every reservation in its zone.
        if found.is_broad() && !matches!(path.rsplit('/').nth(1), Some("zones")) {
            found.zone = found.zone.filter(|_| path.ends_with("/reservations"));
        }
        (found.project.is_some() || !found.is_broad()).then_some(found)
    }

    /// Whether it names no more than a project and a zone.
    pub fn is_broad(&self) -> bool {
        self.reservation.is_none() && self.instance.is_none() && self.page.is_none()
    }

    /// The reservation that it names beyond doubt.
    pub fn exact_reservation(&self) -> Option<ReservationRef> {
        Some(ReservationRef {
            project: self.project.clone()?,
            zone: self.zone.clone()?,
            name: self.reservation.clone()?,
        })
    }

    /// The VM that it names beyond doubt.
    pub fn exact_instance(&self) -> Option<InstanceRef> {
        Some(InstanceRef {
            project: self.project.clone()?,
            zone: self.zone.clone()?,
            name: self.instance.clone()?,
        })
    }

    /// The page of the innermost level that it names in `reservation`.
    pub fn link_within(&self, reservation: &ReservationRef) -> String {
        match (&self.block, &self.sub_block) {
            (Some(block), Some(sub_block)) => links::sub_block(reservation, block, sub_block),
            (Some(block), None) => links::block(reservation, block),
            (None, _) => links::overview(reservation),
        }
    }

    /// Whether `reservation` could be the one meant. The project is left to the caller, which
    /// lists only that project's reservations and so takes a number as well as an ID.
    pub fn could_name(&self, reservation: &Reservation) -> bool {
        let place = &reservation.reference;
        self.instance.is_none()
            && self.zone.as_ref().is_none_or(|zone| *zone == place.zone)
            && self.reservation.as_ref().is_none_or(|name| {
                *name == place.name || reservation.id.as_deref() == Some(name.as_str())
            })
    }
}

/// Whatever in `text` has a slash, without the brackets, flags and punctuation around it.
pub(super) fn links_in(text: &str) -> impl Iterator<Item = &str> {
    let is_boundary = |letter: char| letter.is_whitespace() || "<>[]{}|\\\"“”‘’`".contains(letter);
    text.split(is_boundary).filter_map(|word| {
        let before = &word[..word.find('/')?];
        let scheme = before.rfind("http").filter(|_| before.ends_with(':'));
        let start = scheme.or(before.rfind(['=', ',', '(', '\'', '*']).map(|at| at + 1));
        let link = &word[start.unwrap_or(0)..];
        // A query may hold what would end a path.
        let path = link.split('?').next()?;
        let end = path.find([',', '\'', ')']).unwrap_or(link.len());
        Some(link[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\'', '*']))
    })
}

/// A link as a browser would take it: with or without its scheme, or from its path on.
fn as_url(typed: &str) -> Option<Url> {
    let (first, _) = typed.split_once('/')?;
    let whole = match first {
        "" if typed.starts_with("//") => format!("https:{typed}"),
        "" => format!("https://berth.invalid{typed}"),
        _ if first.contains(['.', ':']) && !first.ends_with(':') => format!("https://{typed}"),
        _ => typed.to_owned(),
    };
    Url::parse(&whole).ok().filter(Url::has_host)
}

/// Berth may be reached under several hosts, so its links are known by their paths.
fn page_of(url: &Url) -> Option<String> {
    let host = url.host_str()?;
    if host.ends_with("googleapis.com") || host.ends_with("google.com") {
        return None;
    }
    let path = url.path().trim_end_matches('/');
    let is_page = if path.is_empty() {
        url.query().is_some()
    } else {
        PAGES.iter().any(|page| has_form(path, page))
    };
    let path = if path.is_empty() { links::HOME } else { path };
    let page = ReturnPath::new(&format!("{path}{}", &url[Position::AfterPath..]));
    is_page.then(|| page.as_str().to_owned())
}

/// Whether `path` is `pattern`, with any segment in place of each `{parameter}`.
fn has_form(path: &str, pattern: &str) -> bool {
    let (given, wanted) = (path.split('/'), pattern.split('/'));
    given.clone().count() == wanted.clone().count()
        && given
            .zip(wanted)
            .all(|(given, wanted)| given == wanted || wanted.starts_with('{'))
}

/// Rewrites the console's paths, and paths without their collections, as resource paths.
fn in_resource_form(path: &str) -> String {
    let segment = |typed: &str| match typed.split(';').next().unwrap_or(typed) {
        collection if CAMEL_CASE.contains(&collection) => collection.to_owned(),
        name => name.to_ascii_lowercase(),
    };
    let segments: Vec<_> = path.split('/').map(segment).collect();
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    match segments.as_slice() {
        ["compute", "reservations", "detail", "zones", ..] => segments[3..].join("/"),
        ["compute", "reservations", "detail", zone, name, rest @ ..] => {
            format!("zones/{zone}/reservations/{name}/{}", rest.join("/"))
        }
        [
            "compute",
            "instancesDetail" | "reservationsDetail",
            rest @ ..,
        ] => rest.join("/"),
        [_, "reservationBlocks", ..] => format!("reservations/{}", segments.join("/")),
        // As Terraform imports a VM, and as Kubernetes names a node's.
        [project, zone, name] if pasted::is_zone(zone) && *project != "zones" => {
            format!("projects/{project}/zones/{zone}/instances/{name}")
        }
        _ => segments.join("/"),
    }
}
