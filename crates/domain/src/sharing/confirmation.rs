//! What the read that follows a step says of it.
//!
//! Google answers in project numbers. A project that is known only by its ID shows as one more
//! number on the list, or as none if it was listed already.

use serde::{Deserialize, Serialize};

use super::{Proposal, ShareType, Sharing, Step};
use crate::{
    names::ProjectRef,
    projects::{Project, sort_by_id},
    text,
};

/// What a step that named projects by ID really added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addition {
    /// The step's position in the plan.
    pub step: usize,
    /// The keys that were new on Google's list.
    pub added: Vec<ProjectRef>,
    /// The IDs that cannot be shown to have gained access.
    pub unconfirmed: Vec<ProjectRef>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Confirmation {
    /// The read shows the step. With an [`Addition`], it shows the numbers of its IDs too.
    Shown(Option<Addition>),
    /// The list gained fewer projects than were sent, and the rest may have been on it already.
    MaybeListed(Addition),
    /// The read has no list of projects to compare with.
    NoList,
    NotShown,
}

impl Proposal {
    /// Compares `read` with the step at `position`. `look_up` gives what the person can know of
    /// a project.
    pub fn confirm(
        &self,
        position: usize,
        read: &Sharing,
        look_up: impl Fn(&ProjectRef) -> Project,
    ) -> Confirmation {
        let is_shown = match &self.plan.steps[position] {
            Step::Share(_) | Step::Add(_) | Step::Remove(_) if read.share_type.has_no_list() => {
                return Confirmation::NoList;
            }
            Step::Share(sent) | Step::Add(sent) => {
                return self.confirm_addition(position, sent, read, look_up);
            }
            Step::Remove(sent) => sent.iter().all(|key| !read.consumers.contains(key)),
            Step::MakeLocal => read.share_type == ShareType::Local,
            Step::AllowVertex => read.vertex_ai,
            Step::DisallowVertex => !read.vertex_ai,
        };
        if is_shown {
            Confirmation::Shown(None)
        } else {
            Confirmation::NotShown
        }
    }

    fn confirm_addition(
        &self,
        position: usize,
        sent: &[ProjectRef],
        read: &Sharing,
        look_up: impl Fn(&ProjectRef) -> Project,
    ) -> Confirmation {
        let (mut added, unseen): (Vec<_>, Vec<_>) =
            (sent.iter().cloned()).partition(|key| read.consumers.contains(key));
        let lacks_a_number = unseen
            .iter()
            .any(|key| matches!(key, ProjectRef::Number(_)));
        if read.share_type != ShareType::Projects || lacks_a_number {
            return Confirmation::NotShown;
        }
        if unseen.is_empty() {
            return Confirmation::Shown(None);
        }

        let could_be_unseen = |key: &&ProjectRef| {
            let names = [self.label_of(key), look_up(key).label()];
            (names.iter())
                .all(|name| matches!(name, ProjectRef::Number(_)) || unseen.contains(name))
        };
        let before = self.sharing_after(0..position);
        let (old, new): (Vec<_>, Vec<_>) = (read.consumers.iter().filter(could_be_unseen).cloned())
            .partition(|key| before.consumers.contains(key) || sent.contains(key));
        // Someone else added a project at the same moment, and nothing tells the two apart.
        if new.len() > unseen.len() {
            return Confirmation::Shown(None);
        }
        let missing = unseen.len() - new.len();
        added.extend(new);
        let addition = |unconfirmed| Addition {
            step: position,
            added,
            unconfirmed,
        };
        match missing {
            0 => Confirmation::Shown(Some(addition(Vec::new()))),
            _ if missing <= old.len() => Confirmation::MaybeListed(addition(unseen)),
            _ => Confirmation::NotShown,
        }
    }

    /// Makes the proposal a record of what really changed.
    pub fn record(&mut self, addition: Addition) {
        let (Step::Share(sent) | Step::Add(sent)) = &self.plan.steps[addition.step] else {
            return;
        };
        let only_in = |these: &[ProjectRef], those: &[ProjectRef]| -> Vec<ProjectRef> {
            let keys = these.iter().filter(|key| !those.contains(key));
            keys.cloned().collect()
        };
        let ids = only_in(sent, &addition.added);
        let numbers = only_in(&addition.added, sent);
        let gained = match (ids.as_slice(), numbers.as_slice()) {
            ([ProjectRef::Id(id)], [ProjectRef::Number(number)]) => vec![Project::Known {
                number: *number,
                id: id.clone(),
                name: None,
            }],
            // Of several, nothing says which ID has which number.
            _ if addition.unconfirmed.is_empty() => {
                ids.iter().cloned().map(Project::Unreadable).collect()
            }
            _ => numbers.iter().cloned().map(Project::Unreadable).collect(),
        };
        self.gaining.retain(|each| !ids.contains(&each.key()));
        self.gaining.extend(gained);
        sort_by_id(&mut self.gaining);
        self.additions.push(addition);
        self.plan.after = self.sharing_after(0..self.plan.steps.len());
    }

    /// The sharing that the steps at `positions` leave, in Google's numbers where they were read.
    pub fn sharing_after(&self, positions: impl IntoIterator<Item = usize>) -> Sharing {
        let apply = |sharing: Sharing, position: usize| {
            let recorded = self.additions.iter().find(|each| each.step == position);
            match (recorded, self.plan.steps.get(position)) {
                (Some(addition), _) => Step::Add(addition.added.clone()).applied_to(sharing),
                (None, Some(step)) => step.applied_to(sharing),
                (None, None) => sharing,
            }
        };
        positions.into_iter().fold(self.plan.before.clone(), apply)
    }
}

impl Addition {
    /// Why part of the step is not confirmed, if it is not.
    pub fn doubt(&self) -> Option<String> {
        let ids = text::or_list(&self.unconfirmed);
        (!self.unconfirmed.is_empty()).then(|| {
            format!(
                "{ids} may already be listed under a number that you cannot look up, or Google \
                 did not add it. To be sure, add it by its project number."
            )
        })
    }
}
