//! The organization policy that says which projects may own a shared reservation.

use super::{Check, Evidence, Rule};
use crate::{
    names::{ProjectNumber, ProjectRef},
    projects::{Ancestry, Project},
    shell::Command,
};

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
    /// Whether `owner` may share; `None` when the policy lists it by ID, or the answer hangs on a
    /// name or an ancestry that is unknown.
    pub fn allows_project(&self, owner: &Project, ancestry: Option<&Ancestry>) -> Option<bool> {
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

    /// Why `gcloud resource-manager org-policies allow` may refuse to edit it, and what to do.
    fn why_no_command(&self, value: &str) -> Option<String> {
        if self.all.is_some() {
            return Some(format!(
                "It denies all projects, which is also its default. An organization policy \
                 administrator must replace that rule with one that allows {value}."
            ));
        }
        (!self.denied.is_empty()).then(|| {
            format!(
                "It has a list of denied values, which overrides the allowed values. An organization \
                 policy administrator must edit it, so that it allows {value} and does not deny it."
            )
        })
    }

    fn lists_by_id(&self, owner: &Project) -> bool {
        let mut listed = self.allowed.iter().chain(&self.denied);
        owner.id().is_some() && listed.any(|value| project_in(value) == Some(owner.label()))
    }

    /// The command with which an organization policy administrator allows `owner`.
    pub fn allow_command(owner: ProjectNumber, organization: &str) -> Command {
        Command::new("gcloud resource-manager org-policies allow")
            .argument(OWNER_CONSTRAINT)
            .argument(format!("projects/{owner}"))
            .flag("organization", organization)
    }
}

pub(super) fn check(evidence: &Evidence) -> Check {
    let (owner, policy) = (&evidence.owner, evidence.policy.as_ref());
    let (label, ancestry) = (owner.label(), evidence.ancestry_of(owner));
    let rule = Rule::OrgPolicy;
    let mut check = match policy.map(|policy| (policy, policy.allows_project(owner, ancestry))) {
        Some((_, Some(true))) => {
            return rule.passes(format!("{label} may own shared reservations."));
        }
        Some((_, Some(false))) => rule.blocks(format!(
            "{OWNER_CONSTRAINT} does not allow {label} to share."
        )),
        Some((policy, None)) if policy.lists_by_id(owner) => rule.warns(format!(
            "{OWNER_CONSTRAINT} lists {label} by ID. Google documents only project numbers \
             there, so the entry may have no effect."
        )),
        Some((_, None)) => rule.warns(format!(
            "{label} could not be looked up in full, so Berth cannot tell whether \
             {OWNER_CONSTRAINT} allows it."
        )),
        None => rule.warns(format!(
            "{OWNER_CONSTRAINT} could not be read. Google refuses the change unless it allows {label}."
        )),
    };

    let value = owner.number().map_or_else(
        || format!("the project number of {label}"),
        |number| format!("projects/{number}"),
    );
    let by_hand = policy.and_then(|policy| policy.why_no_command(&value));
    check.remedy = (owner.number().filter(|_| by_hand.is_none()))
        .zip(ancestry.and_then(Ancestry::organization))
        .map(|(number, organization)| OwnerPolicy::allow_command(number, organization).to_string());
    let advice = by_hand
        .unwrap_or_else(|| format!("An organization policy administrator can allow {value}."));
    check.finding += &format!(" {advice} That takes up to 15 minutes to apply.");
    check
}

/// The project in a value such as `projects/1`, `is:projects/1` or `under:projects/1`.
fn project_in(value: &str) -> Option<ProjectRef> {
    let resource = (value.strip_prefix("under:"))
        .or(value.strip_prefix("is:"))
        .unwrap_or(value);
    resource.strip_prefix("projects/")?.parse().ok()
}

fn names_project(values: &[String], owner: &Project, ancestry: Option<&Ancestry>) -> Option<bool> {
    let names_it = |value: &String| match (project_in(value), value.strip_prefix("under:")) {
        (Some(ProjectRef::Number(number)), _) => Some(owner.number()? == number),
        // Google documents only numbers, so the owner's own ID settles nothing.
        (Some(ProjectRef::Id(id)), _) => (*owner.id()? != id).then_some(false),
        // Google does not expand `under:`, so it is compared with the ancestry here.
        (None, Some(root)) => Some(ancestry?.0.iter().any(|above| above == root)),
        (None, None) => Some(false),
    };
    let answers: Vec<_> = values.iter().map(names_it).collect();
    if answers.contains(&Some(true)) {
        return Some(true);
    }
    (!answers.contains(&None)).then_some(false)
}
