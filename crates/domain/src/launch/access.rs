use crate::{
    keywords, names::ProjectRef, projects::Project, reservation::Reservation, sharing::ShareType,
};

keywords! {
    /// Whether a project may use a reservation.
    pub enum Access {
        Owner = ("owner", "Owner project"),
        Consumer = ("consumer", "Consumer project"),
        Organization = ("organization", "Shared with the whole organization"),
        Unknown = ("unknown", "Access unknown"),
        Missing = ("missing", "No access"),
    }
}

impl Access {
    /// `look_up` gives what the person can know of a project.
    pub fn of(
        project: &Project,
        reservation: &Reservation,
        look_up: impl Fn(&ProjectRef) -> Project,
    ) -> Self {
        let is_it = |other: &Project| {
            other.answers_to(&project.key()) || other.answers_to(&project.label())
        };
        // One known only by ID and one known only by number may be the same project.
        let might_be_it = |other: &Project| {
            other.id().and(project.id()).is_none() && other.number().and(project.number()).is_none()
        };
        let owner = look_up(&reservation.reference.project);
        let consumers: Vec<_> = reservation.sharing.consumers.iter().map(look_up).collect();
        match reservation.sharing.share_type {
            _ if is_it(&owner) => Self::Owner,
            _ if consumers.iter().any(is_it) => Self::Consumer,
            ShareType::Organization => Self::Organization,
            ShareType::Unknown => Self::Unknown,
            _ if consumers.iter().chain([&owner]).any(might_be_it) => Self::Unknown,
            ShareType::Local | ShareType::Projects => Self::Missing,
        }
    }
}
