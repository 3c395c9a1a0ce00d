//! The organization policy that says which projects may own a shared reservation.

use crate::{names::ProjectNumber, projects::Ancestry, shell::Command};

pub const OWNER_CONSTRAINT: &str = "compute.sharedReservationsOwnerProjects";

/// The effective list policy. Its default, an empty one, allows no project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnerPolicy {
    /// `Some(true)` allows every project, and `Some(false)` none.
    pub all: Option<bool>,
    pub allowed: Vec<String>,
    pub denied: Vec<String>,
}

impl OwnerPolicy {
    /// Whether `owner` may share; `None` when that hangs on an ancestry that is unknown.
    pub fn allows(&self, owner: ProjectNumber, ancestry: Option<&Ancestry>) -> Option<bool> {
        if self.all.is_some() {
            return self.all;
        }
        let denied = names_project(&self.denied, owner, ancestry);
        // A policy with only a deny list allows whatever it does not name.
        let allowed = if self.allowed.is_empty() {
            Some(!self.denied.is_empty())
        } else {
            names_project(&self.allowed, owner, ancestry)
        };
        match (denied, allowed) {
            (Some(true), _) | (_, Some(false)) => Some(false),
            (Some(false), Some(true)) => Some(true),
            _ => None,
        }
    }

    /// The command with which an organization policy administrator allows `owner`.
    pub fn allow_command(owner: ProjectNumber, organization: &str) -> Command {
        Command::new("gcloud resource-manager org-policies allow")
            .argument(OWNER_CONSTRAINT)
            .argument(format!("projects/{owner}"))
            .flag("organization", organization)
    }
}

fn names_project(
    values: &[String],
    owner: ProjectNumber,
    ancestry: Option<&Ancestry>,
) -> Option<bool> {
    let project = format!("projects/{owner}");
    let mut undecided = false;
    for value in values {
        let subtree = value.strip_prefix("under:");
        if subtree.or(value.strip_prefix("is:")).unwrap_or(value) == project {
            return Some(true);
        }
        // Google does not expand `under:`, so it is compared with the ancestry here.
        match (subtree, ancestry) {
            (Some(root), Some(ancestry)) if ancestry.0.iter().any(|above| above == root) => {
                return Some(true);
            }
            (Some(root), None) if !root.starts_with("projects/") => undecided = true,
            _ => {}
        }
    }
    (!undecided).then_some(false)
}
