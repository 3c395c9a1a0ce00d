use serde::{Deserialize, Serialize};

use super::{ShareType, Sharing};
use crate::{names::ProjectRef, text};

/// One request to Google. None both adds and removes, because Google refuses that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", content = "projects", rename_all = "snake_case")]
pub enum Step {
    /// Turns a single-project reservation into a shared one.
    Share(Vec<ProjectRef>),
    Add(Vec<ProjectRef>),
    Remove(Vec<ProjectRef>),
    MakeLocal,
    AllowVertex,
    DisallowVertex,
}

impl Step {
    /// The sharing that this step leaves behind.
    pub fn applied_to(&self, mut sharing: Sharing) -> Sharing {
        match self {
            Self::Share(projects) | Self::Add(projects) => {
                sharing.share_type = ShareType::Projects;
                sharing.consumers.extend(projects.iter().cloned());
            }
            Self::Remove(projects) => sharing.consumers.retain(|key| !projects.contains(key)),
            Self::MakeLocal => {
                sharing.share_type = ShareType::Local;
                sharing.consumers.clear();
            }
            Self::AllowVertex => sharing.vertex_ai = true,
            Self::DisallowVertex => sharing.vertex_ai = false,
        }
        sharing
    }

    /// The step in words, with each project as `label_of` names it.
    pub fn describe(&self, label_of: impl Fn(&ProjectRef) -> ProjectRef) -> String {
        let names = |projects: &[ProjectRef]| text::short_list(projects.iter().map(&label_of));
        match self {
            Self::Share(projects) => format!("Start sharing, with {}", names(projects)),
            Self::Add(projects) => format!("Add {}", names(projects)),
            Self::Remove(projects) => format!("Remove {}", names(projects)),
            Self::MakeLocal => "Stop sharing".to_owned(),
            Self::AllowVertex => "Allow Vertex AI".to_owned(),
            Self::DisallowVertex => "Disallow Vertex AI".to_owned(),
        }
    }
}
