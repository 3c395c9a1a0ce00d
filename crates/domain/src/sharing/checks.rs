//! Google's sharing rules, checked before anything is sent.
//!
//! A check that lacks evidence warns and never blocks, because Google has the last word.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{MAX_CONSUMERS, OwnerPolicy, Proposal, Step, UPDATE_PERMISSION, in_use, policy};
use crate::{
    keywords, links,
    names::ProjectRef,
    problem::Problem,
    projects::{Ancestry, Project},
    reservation::{Hardware, Reservation, TpuVersion},
    text,
    topology::Usage,
};

keywords! {
    pub enum Rule {
        ShareType = ("share-type", "Share type is editable"),
        Permission = ("permission", "Your permission"),
        TpuVersion = ("tpu-version", "TPU v4 or later"),
        SameOrganization = ("same-organization", "Same organization"),
        NotOwner = ("not-owner", "Not the owner project"),
        ConsumerCount = ("consumer-count", "1 to 100 projects"),
        OrgPolicy = ("org-policy", "Organization policy"),
        Started = ("started", "Reservation has started"),
        NotInUse = ("not-in-use", "No VMs on it"),
        NoVertexJobs = ("no-vertex-jobs", "No Vertex AI jobs on it"),
        PlacementPolicy = ("placement-policy", "No placement policy"),
        Quota = ("quota", "Quota of new projects"),
        LastDay = ("last-day", "Last day of the request"),
    }
}

impl Rule {
    /// The page where Google states the rule, unless the rule is Berth's own.
    pub fn source(self) -> Option<String> {
        Some(links::google_docs(match self {
            Self::LastDay => return None,
            Self::ShareType | Self::Permission | Self::NotInUse => {
                "/compute/docs/instances/reservations-modify"
            }
            Self::PlacementPolicy | Self::Quota => "/compute/docs/instances/reservations-overview",
            _ => "/tpu/docs/share-reservation",
        }))
    }
}

keywords! {
    pub enum Outcome {
        Blocked = ("blocked", "Failed"),
        Unknown = ("unknown", "Unknown"),
        Passed = ("passed", "Passed"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub rule: Rule,
    pub outcome: Outcome,
    pub finding: String,
    /// A command that would make it pass.
    pub remedy: Option<String>,
}

impl Rule {
    pub fn finds(self, outcome: Outcome, finding: impl Into<String>) -> Check {
        Check {
            rule: self,
            outcome,
            finding: finding.into(),
            remedy: None,
        }
    }

    pub(super) fn passes(self, finding: impl Into<String>) -> Check {
        self.finds(Outcome::Passed, finding)
    }

    pub(super) fn warns(self, finding: impl Into<String>) -> Check {
        self.finds(Outcome::Unknown, finding)
    }

    pub(super) fn blocks(self, finding: impl Into<String>) -> Check {
        self.finds(Outcome::Blocked, finding)
    }
}

/// What could be learned with the person's own token. `None` or absence means unknown.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub now: Timestamp,
    pub owner: Project,
    pub may_update: Option<bool>,
    /// By [`Project::key`], for the owner and the projects that gain access.
    pub ancestries: BTreeMap<ProjectRef, Ancestry>,
    /// Why Resource Manager could not be asked about a project in the request.
    pub lookup_failure: Option<Problem>,
    pub policy: Option<OwnerPolicy>,
    pub starts_at: Option<Timestamp>,
    /// For the projects that lose access.
    pub usage: Option<Usage>,
}

impl Evidence {
    pub(super) fn ancestry_of(&self, project: &Project) -> Option<&Ancestry> {
        self.ancestries.get(&project.key())
    }
}

/// The checks that bear on `proposal`, blocking ones first.
pub fn run_checks(
    reservation: &Reservation,
    proposal: &Proposal,
    evidence: &Evidence,
) -> Vec<Check> {
    if let Some(reason) = reservation.sharing.share_type.why_read_only() {
        return vec![Rule::ShareType.blocks(reason)];
    }
    if proposal.plan.steps.is_empty() {
        return Vec::new();
    }
    let gains = !proposal.gaining.is_empty();
    let allows_vertex = proposal.plan.steps.contains(&Step::AllowVertex);

    let mut checks = vec![permission(evidence)];
    if gains || allows_vertex {
        checks.extend(tpu_version(&reservation.hardware));
    }
    if gains {
        checks.push(same_organization(&proposal.gaining, evidence));
        checks.push(not_owner(&proposal.gaining, &evidence.owner));
        checks.push(policy::check(evidence));
        checks.extend(placement_policy(reservation));
    }
    if gains || !proposal.losing.is_empty() {
        checks.push(consumer_count(proposal));
    }
    if !proposal.losing.is_empty() {
        checks.push(in_use::check(reservation, proposal, evidence));
    }
    if allows_vertex {
        checks.push(started(reservation, evidence));
    }
    if proposal.plan.steps.contains(&Step::DisallowVertex) {
        checks.push(in_use::vertex_jobs());
    }
    checks.sort_by_key(|check| (check.outcome, check.rule));
    checks
}

/// Why Google would refuse to share `reservation` with any project, if that is certain.
pub fn why_unshareable(reservation: &Reservation, evidence: &Evidence) -> Option<String> {
    let checks = [same_organization(&[], evidence), policy::check(evidence)];
    let mut checks = tpu_version(&reservation.hardware).into_iter().chain(checks);
    let blocking = checks.find(|check| check.outcome == Outcome::Blocked)?;
    Some(blocking.finding)
}

fn permission(evidence: &Evidence) -> Check {
    let rule = Rule::Permission;
    let needed = format!("{UPDATE_PERMISSION} on {}", evidence.owner.label());
    match evidence.may_update {
        Some(true) => rule.passes(format!("You have {needed}.")),
        Some(false) => rule.blocks(format!(
            "You do not have {needed}. Send this page's link to someone who has it."
        )),
        None => rule.warns(format!("Google did not say whether you have {needed}.")),
    }
}

fn tpu_version(hardware: &Hardware) -> Option<Check> {
    let rule = Rule::TpuVersion;
    // Only v3 is refused, so that a TPU newer than Berth is not.
    Some(match hardware.tpu_version() {
        Some(TpuVersion::V3) => rule.blocks("Google cannot share a TPU v3 reservation."),
        Some(_) => rule.passes(format!("{} can be shared.", hardware.label())),
        None if hardware.machine_type().is_some() => return None,
        None => rule.warns("Berth does not know this hardware."),
    })
}

fn same_organization(gaining: &[Project], evidence: &Evidence) -> Check {
    let rule = Rule::SameOrganization;
    let owner = evidence.owner.label();
    let failure = evidence.lookup_failure.as_ref().map(Problem::to_string);
    let Some(ancestry) = evidence.ancestry_of(&evidence.owner) else {
        let why = failure.map(|why| format!(" {why}")).unwrap_or_default();
        return rule.warns(format!(
            "The organization of {owner} could not be read.{why}"
        ));
    };
    let Some(organization) = ancestry.organization() else {
        return rule.blocks(format!(
            "{owner} is in no organization, so it cannot share."
        ));
    };

    let (mut outside, mut unread) = (Vec::new(), Vec::new());
    for project in gaining {
        match evidence.ancestry_of(project) {
            Some(ancestry) if ancestry.organization() == Some(organization) => {}
            Some(_) => outside.push(project.label()),
            None => unread.push(project.label()),
        }
    }
    if !outside.is_empty() {
        let verb = text::agree(outside.len(), "is", "are");
        let outside = text::and_list(outside);
        rule.blocks(format!(
            "{outside} {verb} not in the organization of {owner}."
        ))
    } else if !unread.is_empty() {
        let unread = text::and_list(unread);
        let why = failure
            .as_deref()
            .unwrap_or("Check the spelling: a project that does not exist looks the same.");
        rule.warns(format!("{unread} could not be read. {why}"))
    } else {
        rule.passes(format!(
            "Every new project is in organization {organization}."
        ))
    }
}

fn not_owner(gaining: &[Project], owner: &Project) -> Check {
    let (rule, label) = (Rule::NotOwner, owner.label());
    // With one known only by ID and the other only by number, they might be the same project.
    let is_comparable = |project: &Project| {
        (project.id().is_some() && owner.id().is_some())
            || (project.number().is_some() && owner.number().is_some())
    };
    let is_owner = |project: &Project| project.answers_to(&label) || project.key() == owner.key();
    if gaining.iter().any(is_owner) {
        rule.blocks(format!(
            "{label} owns this reservation and can always use it. Leave it off the list."
        ))
    } else if gaining.iter().all(is_comparable) {
        rule.passes(format!("{label} is not on the list."))
    } else {
        rule.warns(format!(
            "{label} could not be looked up, so it might be one of the new projects."
        ))
    }
}

fn consumer_count(proposal: &Proposal) -> Check {
    let count = proposal.plan.after.consumers.len();
    let projects = text::count_of(count, "project");
    let rule = Rule::ConsumerCount;
    match count {
        0 => rule.passes("No project is left, so the reservation is no longer shared."),
        1..=MAX_CONSUMERS => rule.passes(format!("The list will have {projects}.")),
        _ if count <= MAX_CONSUMERS + proposal.possible_repeats() => rule.warns(format!(
            "The list would have {projects}, which is over the limit of {MAX_CONSUMERS}, unless \
             some of the new ones are already listed by number."
        )),
        _ => rule.blocks(format!(
            "The list would have {projects}, which is {} over the limit of {MAX_CONSUMERS}.",
            count - MAX_CONSUMERS
        )),
    }
}

/// It only warns, because the reservation does not say what kind of policy it has.
fn placement_policy(reservation: &Reservation) -> Option<Check> {
    let policy = reservation.placement_policy.as_ref()?;
    let finding = format!(
        "This reservation has the placement policy {policy}. Google allows a compact placement \
         policy only on a reservation that is not shared, so it may refuse the change."
    );
    Some(Rule::PlacementPolicy.warns(finding))
}

fn started(reservation: &Reservation, evidence: &Evidence) -> Check {
    let holds_capacity = reservation
        .capacity
        .is_some_and(|capacity| capacity.reserved > 0);
    let rule = Rule::Started;
    match evidence.starts_at {
        Some(start) if start > evidence.now => rule.blocks(format!(
            "Vertex AI can be allowed only after the start time, {}.",
            text::date_time(start)
        )),
        Some(start) => rule.passes(format!("It started on {}.", text::date(start))),
        None if holds_capacity => rule.passes("It holds capacity, so it has started."),
        None => rule.warns(
            "It holds no capacity and its start time could not be read. Vertex AI can be allowed \
             only after the start.",
        ),
    }
}
