//! Where a VM is, and how close it is to others.

use domain::{
    names::InstanceRef,
    problem::Problem,
    topology::{self, Closeness, Instance},
};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness, fan_out};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstanceView {
    #[serde(flatten)]
    pub instance: Instance,
    /// The VMs that it was compared with.
    pub others: Vec<Instance>,
    /// `None` when there are no others.
    pub closeness: Option<Closeness>,
    /// VMs that the comparison leaves out.
    pub unread: Vec<UnreadVm>,
    /// What is wrong with the list of other VMs.
    pub mistakes: Vec<String>,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnreadVm {
    pub instance: InstanceRef,
    pub problem: Problem,
}

impl InstanceView {
    pub fn all(&self) -> impl Iterator<Item = &Instance> {
        [&self.instance].into_iter().chain(&self.others)
    }
}

impl Caller {
    /// `others` is a list of VMs as it was typed, and may be empty.
    pub async fn locate(
        &self,
        reference: &InstanceRef,
        others: &str,
    ) -> Result<InstanceView, Problem> {
        let (others, mistakes) = match topology::vm_list(others, reference) {
            Ok(others) => (others, Vec::new()),
            Err(mistakes) => (Vec::new(), mistakes),
        };
        let read_other = |other: InstanceRef| async move { (self.instance(&other).await, other) };
        let (first, others) = tokio::join!(self.instance(reference), fan_out(others, read_other));
        let first = first?;
        let mut view = InstanceView {
            instance: Instance::clone(&first.value),
            others: Vec::new(),
            closeness: None,
            unread: Vec::new(),
            mistakes,
            freshness: first.freshness,
        };
        for (read, instance) in others {
            let mut gap = None;
            // One VM may have been given both by name and by ID.
            let read = view.freshness.absorb(read, &mut gap);
            let new = read.filter(|read| view.all().all(|known| known.reference != read.reference));
            view.others.extend(new.as_deref().cloned());
            view.unread
                .extend(gap.map(|problem| UnreadVm { instance, problem }));
        }
        if !view.others.is_empty() {
            view.closeness = Some(Closeness::of(&view.all().collect::<Vec<_>>()));
        }
        Ok(view)
    }
}
