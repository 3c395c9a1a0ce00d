//! A request, once its projects are looked up and compared with the reservation.

use serde::{Deserialize, Serialize};

use super::{Addition, Plan, Sharing, SharingField, SharingMistake, SharingRequest, VertexChoice};
use crate::{
    names::ProjectRef,
    problem::Problem,
    projects::{Project, names_taken_for_ids, sort_by_id},
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub gaining: Vec<Project>,
    pub losing: Vec<Project>,
    pub keeping: Vec<Project>,
    pub plan: Plan,
    /// Parts of the request that change nothing, so that none is dropped in silence.
    pub notes: Vec<String>,
    /// What Google's list gained from each step that named a project by ID, once that was read.
    #[serde(default)]
    pub additions: Vec<Addition>,
}

impl Proposal {
    /// `look_up` gives what the person can know of a project, and `lookup_failure` says why, if
    /// Resource Manager could not be asked.
    pub fn new(
        before: &Sharing,
        request: &SharingRequest,
        look_up: impl Fn(&ProjectRef) -> Project,
        lookup_failure: Option<&Problem>,
    ) -> Result<Self, Vec<SharingMistake>> {
        let current = distinct(&before.consumers, &look_up);
        let add = distinct(&request.add, &look_up);
        let remove = distinct(&request.remove, &look_up);
        let replace = distinct(&request.replace, &look_up);

        let replaces = !replace.is_empty();
        let (losing, keeping): (Vec<_>, Vec<_>) = current.iter().cloned().partition(|project| {
            request.make_local
                || remove.contains(project)
                || (replaces && !replace.contains(project))
        });
        let (present, gaining): (Vec<_>, Vec<_>) = add
            .iter()
            .chain(&replace)
            .cloned()
            .partition(|project| current.contains(project));
        let absent: Vec<_> = remove
            .iter()
            .filter(|project| !current.contains(project))
            .cloned()
            .collect();

        let mut mistakes = added_and_removed(&add, &remove);
        let lists = [
            (SharingField::Add, &request.add),
            (SharingField::Remove, &request.remove),
            (SharingField::Replace, &request.replace),
        ];
        for (field, typed) in lists {
            let names = names_taken_for_ids(typed, &look_up);
            mistakes.extend(
                names
                    .into_iter()
                    .map(|message| SharingMistake::new(field, message)),
            );
        }
        let gaining_field = if replaces {
            SharingField::Replace
        } else {
            SharingField::Add
        };
        let advice = lookup_failure.map_or_else(
            || "Check the spelling, or give its project number.".to_owned(),
            |problem| format!("Give its project number. {problem}"),
        );
        mistakes.extend(unmatchable(&gaining, &losing, gaining_field, &advice));
        mistakes.extend(unmatchable(
            &absent,
            &keeping,
            SharingField::Remove,
            &advice,
        ));
        if !mistakes.is_empty() {
            return Err(mistakes);
        }

        // Google removes a project by the key that it stores, whichever name was typed.
        let is_kept = |key: &&ProjectRef| keeping.contains(&look_up(key));
        let kept = before.consumers.iter().filter(is_kept).cloned();
        let consumers = kept.chain(gaining.iter().map(Project::key)).collect();
        let vertex_ai = request
            .vertex
            .map_or(before.vertex_ai, |choice| choice == VertexChoice::Allow);
        let keeps_type = losing.is_empty() && gaining.is_empty() && !request.make_local;
        let plan = Plan::new(before, (!keeps_type).then_some(consumers), vertex_ai);

        let mut notes = headings_passed_over(request);
        if !replaces {
            notes.extend(unchanged(
                &present,
                "already has access",
                "already have access",
            ));
        }
        if !before.share_type.has_no_list() {
            notes.extend(unchanged(
                &absent,
                "is not on the list",
                "are not on the list",
            ));
        }
        let mut proposal = Self {
            gaining,
            losing,
            keeping,
            plan,
            notes,
            additions: Vec::new(),
        };
        proposal.notes.extend(proposal.possible_repeats_note());
        Ok(proposal)
    }

    /// How many of the new projects may be on the list already, under their numbers.
    pub fn possible_repeats(&self) -> usize {
        let (ids, numbers) = self.unmatched();
        ids.len().min(numbers.len())
    }

    /// The new projects known only by ID, and the projects that stay or come known only by number.
    fn unmatched(&self) -> (Vec<ProjectRef>, Vec<ProjectRef>) {
        let ids = self.gaining.iter().filter(|each| each.number().is_none());
        let listed = self.keeping.iter().chain(&self.gaining);
        let numbers = listed.filter(|each| each.id().is_none());
        (
            ids.map(Project::key).collect(),
            numbers.map(Project::key).collect(),
        )
    }

    fn possible_repeats_note(&self) -> Option<String> {
        let (ids, numbers) = self.unmatched();
        (self.possible_repeats() > 0).then(|| {
            format!(
                "{} could not be looked up, and may already be listed by number: the list has {}, \
                 which you cannot look up either. To be sure, add by project number.",
                text::short_list(ids),
                text::short_list(numbers)
            )
        })
    }

    /// Names a project that is on the list before or after.
    pub fn label_of(&self, key: &ProjectRef) -> ProjectRef {
        let mut everyone = self.gaining.iter().chain(&self.losing).chain(&self.keeping);
        everyone
            .find(|project| project.answers_to(key))
            .map_or_else(|| key.clone(), Project::label)
    }

    /// The change in a sentence without its full stop, such as `Share with team-a`.
    pub fn headline(&self) -> String {
        let names = |projects: &[Project]| text::short_list(projects.iter().map(Project::label));
        let Plan { before, after, .. } = &self.plan;
        let mut parts = Vec::new();
        if !self.gaining.is_empty() {
            parts.push(format!("share with {}", names(&self.gaining)));
        }
        if !self.losing.is_empty() {
            parts.push(format!("stop sharing with {}", names(&self.losing)));
        }
        if self.plan.ends_sharing() {
            parts.push("end all sharing".to_owned());
        }
        if before.vertex_ai != after.vertex_ai {
            parts.push(
                if after.vertex_ai {
                    "allow Vertex AI"
                } else {
                    "disallow Vertex AI"
                }
                .to_owned(),
            );
        }
        if parts.is_empty() {
            "Change nothing".to_owned()
        } else {
            text::capitalized(&parts.join("; "))
        }
    }
}

fn distinct<'a>(
    references: impl IntoIterator<Item = &'a ProjectRef>,
    look_up: impl Fn(&ProjectRef) -> Project,
) -> Vec<Project> {
    let mut projects: Vec<_> = references.into_iter().map(look_up).collect();
    sort_by_id(&mut projects);
    projects.dedup();
    projects
}

fn added_and_removed(add: &[Project], remove: &[Project]) -> Vec<SharingMistake> {
    let both = add.iter().filter(|project| remove.contains(project));
    both.map(|project| {
        SharingMistake::new(
            SharingField::Add,
            format!(
                "“{}” is both added and removed. Choose one.",
                project.label()
            ),
        )
    })
    .collect()
}

/// An ID that cannot be looked up might be one of the `listed` projects known only by number.
/// Guessing could take access from a project that was meant to keep it, or the reverse.
fn unmatchable(
    typed: &[Project],
    listed: &[Project],
    field: SharingField,
    advice: &str,
) -> Vec<SharingMistake> {
    let nameless: Vec<_> = listed
        .iter()
        .filter(|project| project.id().is_none())
        .collect();
    if nameless.is_empty() {
        return Vec::new();
    }
    let numbers = text::short_list(nameless.iter().map(|project| project.key()));
    let numberless = typed.iter().filter(|project| project.number().is_none());
    numberless
        .map(|project| {
            let message = format!(
                "“{}” could not be looked up, so Berth cannot tell it from {numbers} on the list. \
                 {advice}",
                project.label()
            );
            SharingMistake::new(field, message)
        })
        .collect()
}

fn headings_passed_over(request: &SharingRequest) -> Vec<String> {
    let note = |heading| format!("“{heading}” was read as a column heading, not as a project.");
    request.headings.iter().map(note).collect()
}

fn unchanged(projects: &[Project], one: &str, several: &str) -> Option<String> {
    let names = text::and_list(projects.iter().map(Project::label));
    (!projects.is_empty())
        .then(|| format!("{names} {}.", text::agree(projects.len(), one, several)))
}
