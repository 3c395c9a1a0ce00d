//! What the map shows, as a URL asks for it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::SubBlock;
use crate::{
    keywords, names::ProjectRef, pasted, problem::Problem, query::Query, reservation::Health,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lens {
    #[default]
    Health,
    Use,
    /// Where one project runs.
    Project(ProjectRef),
    /// Some sub-blocks, by name or hash, in lower case.
    Marked(BTreeSet<String>),
}

impl Lens {
    /// Whether `sub_block` stands out; `None` when the lens picks none out.
    pub fn picks(&self, sub_block: &SubBlock) -> Option<bool> {
        match self {
            Self::Health | Self::Use => None,
            Self::Project(project) => Some(sub_block.tenants.of(project).is_some()),
            Self::Marked(marks) => {
                let hash = sub_block.location.sub_block.as_deref();
                let mut names = [sub_block.name.as_str()].into_iter().chain(hash);
                Some(names.any(|name| marks.contains(&name.to_ascii_lowercase())))
            }
        }
    }
}

keywords! {
    pub enum PlainLens {
        Health = ("health", "Health"),
        Use = ("use", "Use"),
    }
}

keywords! {
    pub enum Only {
        Degraded = ("degraded", "Only degraded"),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapOptions {
    pub lens: Lens,
    pub only_degraded: bool,
}

impl MapOptions {
    /// The most specific of `mark`, `project` and `show` decides the lens.
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let marks = query.all("mark").flat_map(|marks| marks.split(','));
        let marks: BTreeSet<_> = marks.map(mark).filter(|mark| !mark.is_empty()).collect();
        let project = query.parsed("project", "a project ID or number")?;
        let lens = match (project, query.keyword("show")?) {
            _ if !marks.is_empty() => Lens::Marked(marks),
            (Some(project), _) => Lens::Project(project),
            (None, Some(PlainLens::Use)) => Lens::Use,
            (None, Some(PlainLens::Health) | None) => Lens::Health,
        };
        Ok(Self {
            lens,
            only_degraded: query.keyword::<Only>("only")?.is_some(),
        })
    }

    pub fn admits(&self, sub_block: &SubBlock) -> bool {
        !self.only_degraded || sub_block.health == Health::Degraded
    }
}

/// The name or hash in a mark, which may be [as it was pasted](pasted::name), or a sub-block's path.
fn mark(typed: &str) -> String {
    let mark = pasted::name(typed);
    let name = mark.rsplit("reservationsubblocks/").next();
    name.unwrap_or_default().to_owned()
}
