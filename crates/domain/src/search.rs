//! What someone typed or pasted into the search box.

use url::Url;

use crate::{
    links,
    names::{InstanceRef, ProjectRef, ReservationRef, ResourceName, Zone, segment_after},
    problem::Problem,
    reservation::Reservation,
    text,
};

const MAX_SEARCH_LENGTH: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// A path or link, which names some of the levels of a reservation.
    Path(ResourcePath),
    /// A name, ID, number or hash, or part of one, in lower case.
    Word(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourcePath {
    pub project: Option<ProjectRef>,
    pub zone: Option<Zone>,
    pub reservation: Option<ResourceName>,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
    pub instance: Option<ResourceName>,
}

impl Search {
    /// `None` when nothing was typed.
    pub fn parse(typed: &str) -> Result<Option<Self>, Problem> {
        if typed.len() > MAX_SEARCH_LENGTH {
            return Err(Problem::invalid(format!(
                "A search can be up to {} characters long.",
                text::number(MAX_SEARCH_LENGTH as u64)
            )));
        }
        let is_wrapping =
            |letter: char| letter.is_whitespace() || "\"'`“”‘’<>,\u{feff}".contains(letter);
        let typed = typed.trim_matches(is_wrapping);
        if typed.is_empty() {
            return Ok(None);
        }
        let path = typed
            .contains('/')
            .then(|| ResourcePath::parse(typed))
            .flatten();
        Ok(Some(path.map_or_else(
            || Self::Word(typed.to_lowercase()),
            Self::Path,
        )))
    }
}

impl ResourcePath {
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let (path, project_parameter) = match Url::parse(typed) {
            Ok(url) if url.has_host() => {
                let project = url.query_pairs().find(|(name, _)| name == "project");
                (
                    url.path().replace("%3A", ":"),
                    project.map(|(_, project)| project.into_owned()),
                )
            }
            _ => (typed.split(['?', '#']).next()?.to_owned(), None),
        };
        let path = in_resource_form(path.trim_matches('/'));
        let name = |collection| segment_after(&path, collection)?.parse().ok();
        let project = segment_after(&path, "projects").or(project_parameter.as_deref());
        let found = Self {
            project: project.and_then(|project| project.parse().ok()),
            zone: segment_after(&path, "zones").and_then(|zone| zone.parse().ok()),
            reservation: name("reservations"),
            block: name("reservationBlocks"),
            sub_block: name("reservationSubBlocks"),
            instance: name("instances"),
        };
        (found.project.is_some() || found.reservation.is_some() || found.instance.is_some())
            .then_some(found)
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

/// Rewrites the console's paths, and targeting paths without a prefix, as resource paths.
fn in_resource_form(path: &str) -> String {
    let segments: Vec<_> = path
        .split('/')
        .map(|segment| segment.split(';').next().unwrap_or(segment))
        .collect();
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
        [_, "reservationBlocks", ..] => format!("reservations/{path}"),
        _ => segments.join("/"),
    }
}

/// Whether `word`, in lower case, is the ID or owner of `reservation`, or part of its name.
pub fn word_finds(word: &str, reservation: &Reservation) -> bool {
    reservation.reference.name.as_str().contains(word)
        || reservation.id.as_deref() == Some(word)
        || reservation.reference.project.to_string() == word
}

/// Whether `word` could be a topology hash, or enough of its start to tell it from others.
pub fn is_hash(word: &str) -> bool {
    word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `word` is the `id` of a block or sub-block, or begins its `hash`.
pub fn identifies(word: &str, id: Option<&str>, hash: Option<&str>) -> bool {
    id == Some(word) || (is_hash(word) && hash.is_some_and(|hash| hash.starts_with(word)))
}
