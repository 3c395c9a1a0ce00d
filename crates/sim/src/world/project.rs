//! The resource hierarchy, and the policy that says which projects may share reservations.

use serde::{Deserialize, Serialize};

/// A Google Cloud project.
#[derive(Clone, Debug)]
pub struct Project {
    /// Such as `team-vision`.
    pub id: String,
    /// What share settings list.
    pub number: u64,
    /// Such as "Vision Research".
    pub display_name: String,
    /// The organization's ID, if it is in one.
    pub organization: Option<u64>,
    /// The ID of the folder between it and the organization, if there is one.
    pub folder: Option<u64>,
    /// False once its deletion has been requested.
    pub active: bool,
}

impl Project {
    /// An active project, named after its ID, directly under `organization`.
    pub fn new(id: &str, number: u64, organization: Option<u64>) -> Self {
        Self {
            id: id.into(),
            number,
            display_name: id.into(),
            organization,
            folder: None,
            active: true,
        }
    }

    pub(crate) fn is(&self, id_or_number: &str) -> bool {
        self.id == id_or_number || id_or_number.parse() == Ok(self.number)
    }

    /// The kind and ID of each ancestor, nearest first.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let folder = self.folder.map(|id| ("folder", id));
        folder
            .into_iter()
            .chain(self.organization.map(|id| ("organization", id)))
    }
}

/// A Google Cloud organization.
#[derive(Clone, Debug, Default)]
pub struct Organization {
    /// The `N` of `organizations/N`.
    pub id: u64,
    /// `constraints/compute.sharedReservationsOwnerProjects`.
    pub sharing_policy: ListPolicy,
}

/// An organization policy on a list constraint that denies by default.
#[derive(Clone, Debug, Default, Deserialize, Hash, PartialEq, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ListPolicy {
    /// Such as `projects/NUMBER`, `is:projects/NUMBER` or `under:folders/ID`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed_values: Vec<String>,
    /// In the same form. A denial wins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub denied_values: Vec<String>,
    /// `ALLOW` or `DENY`, in place of the lists.
    pub all_values: Option<String>,
}

impl ListPolicy {
    pub(crate) fn allows(&self, project: &Project) -> bool {
        let own = format!("projects/{}", project.number);
        let covers = |value: &String| match value.strip_prefix("under:") {
            Some(root) => {
                root == own
                    || project
                        .ancestors()
                        .any(|(kind, id)| root == format!("{kind}s/{id}"))
            }
            None => value.strip_prefix("is:").unwrap_or(value) == own,
        };
        match self.all_values.as_deref() {
            Some("ALLOW") => true,
            Some("DENY") => false,
            _ if self.denied_values.iter().any(covers) => false,
            // A deny list alone allows whatever it does not name.
            _ if self.allowed_values.is_empty() => !self.denied_values.is_empty(),
            _ => self.allowed_values.iter().any(covers),
        }
    }
}
