//! The colours that the map's use view gives to projects.

use std::{cmp::Reverse, collections::BTreeMap};

use domain::{
    names::ProjectRef,
    projects::Project,
    topology::{SubBlock, Topology},
};

/// `style/projects.css` has a colour for each.
const CLASSES: [&str; 6] = ["project-1", "project-2", "project-3", "project-4", "project-5", "project-6"];
const OTHERS: &str = "project-others";
const UNKNOWN: &str = "project-unknown";

/// The projects with the most VMs, the largest first.
#[derive(Default)]
pub struct Colours {
    projects: Vec<Project>,
    has_others: bool,
    has_unknown: bool,
    pub has_shared: bool,
}

impl Colours {
    pub fn of(topology: &Topology) -> Self {
        let mut vms = BTreeMap::<ProjectRef, (u64, &Project)>::new();
        // A cell takes the colour of its largest tenant, so only those need one.
        for tenant in topology.sub_blocks().filter_map(|(_, each)| each.tenants.seen.first()) {
            vms.entry(tenant.project.key()).or_insert((0, &tenant.project)).0 += tenant.vms;
        }
        let mut ranked: Vec<_> = vms.into_values().collect();
        ranked.sort_by_key(|(vms, _)| Reverse(*vms));
        let tenants = || topology.sub_blocks().map(|(_, each)| &each.tenants);
        Self {
            has_others: ranked.len() > CLASSES.len(),
            has_unknown: tenants().any(|each| each.seen.is_empty() && !each.is_complete),
            has_shared: tenants().any(|each| each.seen.len() > 1),
            projects: ranked.into_iter().take(CLASSES.len()).map(|(_, project)| project.clone()).collect(),
        }
    }

    /// `None` for an idle sub-block.
    pub fn class_of(&self, sub_block: &SubBlock) -> Option<&'static str> {
        let Some(largest) = sub_block.tenants.seen.first() else {
            return (!sub_block.tenants.is_complete).then_some(UNKNOWN);
        };
        let mut coloured = self.projects.iter().zip(CLASSES);
        Some(coloured.find(|(project, _)| **project == largest.project).map_or(OTHERS, |(_, class)| class))
    }

    /// Each class on the map, with what it stands for.
    pub fn legend(&self) -> Vec<(&'static str, String)> {
        let projects = CLASSES.into_iter().zip(self.projects.iter().map(|project| project.label().to_string()));
        let rest = [(self.has_others, OTHERS, "Other projects"), (self.has_unknown, UNKNOWN, "Project unknown")];
        let rest = rest.into_iter().filter(|(is_present, ..)| *is_present);
        projects.chain(rest.map(|(_, class, label)| (class, label.to_owned()))).collect()
    }
}
