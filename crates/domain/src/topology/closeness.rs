//! How near to each other several VMs are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Instance, Level};
use crate::{Keyword, names::InstanceRef, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Closeness {
    /// The innermost level at which all of them are known to be in one place.
    pub shared: Option<Level>,
    /// Whether they are known to part at the next level, rather than not being reported there.
    pub is_certain: bool,
    pub clusters: Vec<Branch>,
}

/// One cluster, block, sub-block or host, with what is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub level: Level,
    /// `None` gathers the VMs that do not report this level, which may be anywhere.
    pub id: Option<String>,
    pub branches: Vec<Branch>,
    /// Every VM under it.
    pub vms: Vec<InstanceRef>,
}

impl Closeness {
    pub fn of(vms: &[&Instance]) -> Self {
        let places = |level: Level| vms.iter().map(move |vm| vm.location.at(level));
        let differs = |level: &&Level| {
            let mut reported = places(**level).flatten();
            let first = reported.next();
            reported.any(|place| Some(place) != first)
        };
        let parting = Level::ALL.iter().find(differs);
        let together = Level::ALL
            .iter()
            .take_while(|level| Some(*level) != parting);
        let shared = together
            .filter(|level| places(**level).all(|place| place.is_some()))
            .last();
        let below_shared = Level::ALL.iter().find(|level| Some(*level) > shared);
        Self {
            shared: shared.copied(),
            is_certain: below_shared == parting,
            clusters: branches(vms, Level::ALL),
        }
    }

    pub fn summary(&self) -> String {
        let count: usize = self.clusters.iter().map(|cluster| cluster.vms.len()).sum();
        let vms = text::count_of(count, "VM");
        match (self.shared, self.is_certain) {
            (Some(Level::Host), _) => format!("These {vms} are on the same host."),
            (Some(level), true) => format!(
                "These {vms} are in the same {}, and no closer.",
                level.label()
            ),
            (Some(level), false) => format!(
                "These {vms} are in the same {}. Google does not report enough to say more.",
                level.label()
            ),
            (None, true) => format!("These {vms} are in different clusters."),
            (None, false) => {
                format!("Google does not report enough to say how close these {vms} are.")
            }
        }
    }
}

fn branches(vms: &[&Instance], levels: &[Level]) -> Vec<Branch> {
    let Some((&level, inner)) = levels.split_first() else {
        return Vec::new();
    };
    let mut groups = BTreeMap::<_, Vec<&Instance>>::new();
    for vm in vms {
        let id = vm.location.at(level);
        groups.entry((id.is_none(), id)).or_default().push(vm);
    }
    let branch = |((_, id), vms): ((bool, Option<&str>), Vec<&Instance>)| {
        let says_more = |vm: &&Instance| inner.iter().any(|level| vm.location.at(*level).is_some());
        Branch {
            level,
            id: id.map(str::to_owned),
            branches: if vms.iter().any(says_more) {
                branches(&vms, inner)
            } else {
                Vec::new()
            },
            vms: vms.iter().map(|vm| vm.reference.clone()).collect(),
        }
    };
    groups.into_iter().map(branch).collect()
}
