//! The hosts of a sub-block, idle ones too.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{HostCounts, Tenant};
use crate::{
    keywords,
    names::{InstanceRef, ProjectRef},
    projects::Project,
};

/// Several times the largest real sub-block, so that an absurd count cannot fill the memory.
const MAX_HOSTS_DRAWN: u64 = 512;

keywords! {
    /// Not health, which Google does not give for a host.
    pub enum HostState {
        InUse = ("in-use", "In use"),
        Idle = ("idle", "Idle"),
        Unavailable = ("unavailable", "Unavailable"),
        Unknown = ("unknown", "Not reported"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    pub name: Option<String>,
    pub hash: Option<String>,
    pub state: HostState,
    pub vms: Vec<HostVm>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostVm {
    pub project: Project,
    /// Named by its numeric ID when it comes from a block's full view.
    pub instance: InstanceRef,
}

/// A VM in a block's full view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedVm {
    pub instance: InstanceRef,
    pub sub_block: String,
    pub host: Option<String>,
}

impl Host {
    fn counted(state: HostState) -> Self {
        Self {
            name: None,
            hash: None,
            state,
            vms: Vec::new(),
        }
    }
}

impl HostVm {
    pub fn new(instance: InstanceRef) -> Self {
        Self {
            project: Project::Unreadable(instance.project.clone()),
            instance,
        }
    }
}

impl Tenant {
    /// One for each project among `vms`, which pair a project with the host that it is on.
    pub fn tally<'a, H: Ord>(vms: impl IntoIterator<Item = (&'a ProjectRef, H)>) -> Vec<Self> {
        let mut by_project = BTreeMap::<_, (u64, BTreeSet<H>)>::new();
        for (project, host) in vms {
            let (vms, hosts) = by_project.entry(project).or_default();
            *vms += 1;
            hosts.insert(host);
        }
        let tenant = |(project, (vms, hosts)): (&ProjectRef, (u64, BTreeSet<H>))| Self {
            project: Project::Unreadable(project.clone()),
            vms,
            hosts: hosts.len() as u64,
        };
        by_project.into_iter().map(tenant).collect()
    }
}

/// The hosts that `vms` reveal. A VM whose host is not given reveals none.
pub fn occupied_hosts<'a>(vms: impl IntoIterator<Item = &'a PlacedVm>) -> Vec<Host> {
    let mut by_hash = BTreeMap::<_, Vec<_>>::new();
    for vm in vms {
        if let Some(hash) = &vm.host {
            let on_host = by_hash.entry(hash).or_default();
            on_host.push(HostVm::new(vm.instance.clone()));
        }
    }
    let host = |(hash, vms): (&String, _)| Host {
        hash: Some(hash.clone()),
        vms,
        ..Host::counted(HostState::InUse)
    };
    by_hash.into_iter().map(host).collect()
}

/// Adds to the `listed` hosts those that Google counts but does not list.
///
/// A host is called idle only when the count of hosts in use leaves no doubt.
pub fn every_host(mut listed: Vec<Host>, counts: HostCounts) -> Vec<Host> {
    let seen_in_use = listed.iter().filter(|host| !host.vms.is_empty()).count() as u64;
    let unseen_in_use = counts
        .hosts_in_use
        .map(|used| used.saturating_sub(seen_in_use));
    let all = counts.hosts.unwrap_or_default().min(MAX_HOSTS_DRAWN);
    let unlisted = all.saturating_sub(listed.len() as u64);

    // With VMs that Google hides, any listed host that looks idle might be carrying one.
    let mut looks_idle = listed
        .iter_mut()
        .filter(|host| host.state == HostState::Idle)
        .peekable();
    let is_in_doubt = looks_idle.peek().is_some() && unseen_in_use.is_some_and(|hosts| hosts > 0);
    if is_in_doubt {
        looks_idle.for_each(|host| host.state = HostState::Unknown);
    }
    let state = |index| match unseen_in_use.filter(|_| !is_in_doubt) {
        Some(in_use) if index < in_use => HostState::InUse,
        Some(_) => HostState::Idle,
        None => HostState::Unknown,
    };
    listed.extend((0..unlisted).map(state).map(Host::counted));
    listed
}
