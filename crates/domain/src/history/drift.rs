//! Changes that were made outside Berth. It sees only their net effect, never who made them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::{
    Keyword,
    changes::ChangeState,
    names::ProjectRef,
    projects::Project,
    sharing::{ShareType, Sharing},
    text,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drift {
    pub gained: Vec<Project>,
    pub lost: Vec<Project>,
    /// The new share type, if that changed.
    pub share_type: Option<ShareType>,
    /// Whether Vertex AI is now allowed, if that changed.
    pub vertex_ai: Option<bool>,
}

impl Drift {
    /// How `found` differs from what `entry` left, if that is known and it does.
    fn after(entry: &Entry, found: &Sharing) -> Option<Self> {
        let left = &entry.after()?;
        let only_in = |these: &Sharing, those: &Sharing| -> Vec<_> {
            let keys = these.consumers.difference(&those.consumers);
            keys.cloned().map(Project::Unreadable).collect()
        };
        let (mut gained, mut lost) = (only_in(found, left), only_in(left, found));
        // Google answers in numbers, so a project that was added by ID comes back as a stranger.
        let added_by_id = lost.iter().filter(|each| each.number().is_none()).count();
        if added_by_id <= gained.len() + entry.proposal.possible_repeats() {
            lost.retain(|each| each.number().is_some());
        }
        if added_by_id >= gained.len() {
            gained.clear();
        }
        // Without a list, nobody is known to have lost access.
        if found.share_type.has_no_list() {
            lost.clear();
        }
        let drift = Self {
            gained,
            lost,
            share_type: (left.share_type != found.share_type).then_some(found.share_type),
            vertex_ai: (left.vertex_ai != found.vertex_ai).then_some(found.vertex_ai),
        };
        (drift != Self::default()).then_some(drift)
    }

    /// What has happened since the last of one reservation's `entries`, which are newest first.
    pub fn since(entries: &[Entry], found: &Sharing, read_at: Timestamp) -> Option<Self> {
        let last = entries.iter().find(|entry| may_have_applied(entry))?;
        // A read from before the change says nothing about what followed it.
        Self::after(last, found).filter(|_| read_at >= last.updated_at)
    }

    pub fn projects(&self) -> impl Iterator<Item = ProjectRef> {
        self.gained.iter().chain(&self.lost).map(Project::key)
    }

    pub fn name_projects(&mut self, look_up: impl Fn(&ProjectRef) -> Project) {
        for project in self.gained.iter_mut().chain(&mut self.lost) {
            *project = look_up(&project.key());
        }
    }

    /// A clause, such as `team-a gained access and Vertex AI was allowed`.
    pub fn in_words(&self) -> String {
        let clause = |projects: &[Project], verb: &str| {
            let names = text::short_list(projects.iter().map(|each| each.label().in_words()));
            (!projects.is_empty()).then(|| format!("{names} {verb} access"))
        };
        let clauses = [
            clause(&self.gained, "gained"),
            clause(&self.lost, "lost"),
            self.share_type
                .map(|new| format!("the share type became “{}”", new.label())),
            self.vertex_ai.map(|allowed| {
                let verb = if allowed { "allowed" } else { "disallowed" };
                format!("Vertex AI was {verb}")
            }),
        ];
        text::and_list(clauses.into_iter().flatten())
    }
}

/// Notes on each of one reservation's `entries`, newest first, what changed just before it.
pub fn mark_drift(entries: &mut [Entry]) {
    let mut previous: Option<&Entry> = None;
    for entry in entries.iter_mut().rev() {
        if may_have_applied(entry) {
            entry.changed_elsewhere_before =
                previous.and_then(|previous| Drift::after(previous, entry.before()));
            previous = Some(entry);
        }
    }
}

fn may_have_applied(entry: &Entry) -> bool {
    entry.state != ChangeState::Failed
}
