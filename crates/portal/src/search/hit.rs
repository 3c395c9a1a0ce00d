//! One row of a search's results.

use std::fmt::Display;

use domain::{
    links,
    names::{InstanceRef, ReservationRef},
    projects::Project,
    reservation::Reservation,
    search::ResourcePath,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub kind: String,
    pub name: String,
    pub place: String,
    pub link: String,
}

impl Hit {
    fn new(kind: impl Display, name: impl Display, place: String, link: String) -> Self {
        Self {
            kind: kind.to_string(),
            name: name.to_string(),
            place,
            link,
        }
    }

    pub(super) fn reservation(reservation: &Reservation, link: String) -> Self {
        let kind = format!("{} reservation", reservation.hardware.label());
        Self::at(kind, &reservation.reference, link)
    }

    pub(super) fn at(kind: String, place: &ReservationRef, link: String) -> Self {
        Self::new(
            kind,
            &place.name,
            format!("{}, {}", place.project, place.zone),
            link,
        )
    }

    pub(super) fn inside(
        reservation: &ReservationRef,
        kind: &str,
        name: impl Display,
        link: String,
    ) -> Self {
        let (project, zone) = (&reservation.project, &reservation.zone);
        let place = format!("{}, {project}, {zone}", reservation.name);
        Self::new(kind, name, place, link)
    }

    pub(super) fn vm(vm: &InstanceRef) -> Self {
        let place = format!("{}, {}", vm.project, vm.zone);
        Self::new("VM", &vm.name, place, links::instance(vm))
    }

    /// What `path` names beyond doubt. Its page says whether it exists.
    pub(super) fn linked(path: &ResourcePath) -> Option<Self> {
        if let Some(page) = &path.page {
            return Some(Self::new("Link", page, "Berth".to_owned(), page.clone()));
        }
        if let Some(vm) = path.exact_instance() {
            let kind = "Link".to_owned();
            return Some(Self {
                kind,
                ..Self::vm(&vm)
            });
        }
        let reservation = path.exact_reservation()?;
        let part = path.sub_block.as_ref().or(path.block.as_ref());
        let (name, link) = (
            part.unwrap_or(&reservation.name),
            path.link_within(&reservation),
        );
        let place = format!("{}, {}", reservation.project, reservation.zone);
        Some(Self::new("Link", name, place, link))
    }

    /// The reservations that `project` owns, the project itself, and those shared with it.
    pub(super) fn all_of(project: &Project, reservations: &[Reservation]) -> Vec<Self> {
        let owned = (reservations.iter())
            .filter(|each| project.answers_to(&each.reference.project))
            .map(|each| Self::reservation(each, links::overview(&each.reference)));
        let itself = matches!(project, Project::Known { .. }).then(|| {
            let name = project.name().unwrap_or_default().to_owned();
            Self::new(
                "Project",
                project.label(),
                name,
                links::project(project.label()),
            )
        });
        let shared = (reservations.iter())
            .filter(|each| {
                each.sharing
                    .consumers
                    .iter()
                    .any(|key| project.answers_to(key))
            })
            .map(|each| {
                let link = links::sharing(&each.reference);
                Self::inside(&each.reference, "Consumer project", project.label(), link)
            });
        owned.chain(itself).chain(shared).collect()
    }
}
