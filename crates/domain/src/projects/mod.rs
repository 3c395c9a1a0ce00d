//! Projects: what a person may know of one, and the lists of them that people paste.

mod entry;
mod list;
mod rows;

pub use list::ProjectList;
pub use rows::names_taken_for_ids;
use serde::{Deserialize, Serialize};

use crate::names::{ProjectId, ProjectNumber, ProjectRef};

/// A project as one person can see it. Of one that they cannot read, only the ID or the
/// number that led to it is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Flat", try_from = "Flat")]
pub enum Project {
    Known {
        number: ProjectNumber,
        id: ProjectId,
        name: Option<String>,
    },
    Unreadable(ProjectRef),
}

impl Project {
    pub fn number(&self) -> Option<ProjectNumber> {
        match self {
            Self::Known { number, .. } | Self::Unreadable(ProjectRef::Number(number)) => {
                Some(*number)
            }
            Self::Unreadable(ProjectRef::Id(_)) => None,
        }
    }

    pub fn id(&self) -> Option<&ProjectId> {
        match self {
            Self::Known { id, .. } | Self::Unreadable(ProjectRef::Id(id)) => Some(id),
            Self::Unreadable(ProjectRef::Number(_)) => None,
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Known { name, .. } => name.as_deref(),
            Self::Unreadable(_) => None,
        }
    }

    /// How to name it to Google: by number wherever that is known.
    pub fn key(&self) -> ProjectRef {
        match self {
            Self::Known { number, .. } => ProjectRef::Number(*number),
            Self::Unreadable(reference) => reference.clone(),
        }
    }

    /// How to name it to a person: by ID wherever that is known.
    pub fn label(&self) -> ProjectRef {
        match self {
            Self::Known { id, .. } => ProjectRef::Id(id.clone()),
            Self::Unreadable(reference) => reference.clone(),
        }
    }

    pub fn answers_to(&self, reference: &ProjectRef) -> bool {
        match reference {
            ProjectRef::Number(number) => self.number() == Some(*number),
            ProjectRef::Id(id) => self.id() == Some(id),
        }
    }

    /// Whether its ID, number or name holds `fragment`, which is in lower case.
    pub fn mentions(&self, fragment: &str) -> bool {
        self.label().to_string().contains(fragment)
            || self.key().to_string().starts_with(fragment)
            || self
                .name()
                .is_some_and(|name| name.to_lowercase().contains(fragment))
    }
}

/// Sorts by ID, with the projects that have none last.
pub fn sort_by_id(projects: &mut [Project]) {
    projects.sort_by_cached_key(|project| (project.id().is_none(), project.label()));
}

/// The shape of a project in exports and stored rows.
#[derive(Serialize, Deserialize)]
struct Flat {
    number: Option<ProjectNumber>,
    id: Option<ProjectId>,
    name: Option<String>,
}

impl From<Project> for Flat {
    fn from(project: Project) -> Self {
        Self {
            number: project.number(),
            id: project.id().cloned(),
            name: project.name().map(str::to_owned),
        }
    }
}

impl TryFrom<Flat> for Project {
    type Error = &'static str;

    fn try_from(Flat { number, id, name }: Flat) -> Result<Self, Self::Error> {
        match (number, id) {
            (Some(number), Some(id)) => Ok(Self::Known { number, id, name }),
            (Some(number), None) => Ok(Self::Unreadable(ProjectRef::Number(number))),
            (None, Some(id)) => Ok(Self::Unreadable(ProjectRef::Id(id))),
            (None, None) => Err("a project needs a number or an ID"),
        }
    }
}

/// The folders and the organization above a project, nearest first, as in `folders/1`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ancestry(pub Vec<String>);

impl Ancestry {
    /// The organization's ID, or `None` for a project outside any organization.
    pub fn organization(&self) -> Option<&str> {
        self.0
            .iter()
            .find_map(|ancestor| ancestor.strip_prefix("organizations/"))
    }
}
