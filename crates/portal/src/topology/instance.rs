//! Where a VM is, and how close it is to others.

use std::collections::BTreeSet;

use domain::{
    events::{FaultAge, subject_of},
    names::{InstanceRef, ReservationRef, ResourceName},
    problem::{Problem, ProblemKind, Result},
    topology::{self, Closeness, Condition, Instance, Topology},
};
use serde::{Deserialize, Serialize};

use super::Topologies;
use crate::{Freshness, tasks::fan_out, timeline::Timelines};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstanceView {
    #[serde(flatten)]
    pub instance: Instance,
    /// How its sub-block is. `None` when it is on none, or there is a `condition_gap`.
    pub condition: Option<Condition>,
    pub condition_gap: Option<Problem>,
    /// Since when its sub-block has been degraded, where the watcher knows.
    pub fault: Option<FaultAge>,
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

    fn all_on(&mut self, reservation: &ReservationRef) -> Vec<&mut Instance> {
        let all = [&mut self.instance].into_iter().chain(&mut self.others);
        all.filter(|vm| vm.reservation.as_ref() == Some(reservation))
            .collect()
    }
}

impl Topologies<'_> {
    /// Where a VM is, and how close to `others`, a list as it was typed.
    pub async fn locate(&self, reference: &InstanceRef, others: &str) -> Result<InstanceView> {
        let (others, mistakes) = match topology::vm_list(others, reference) {
            Ok(others) => (others, Vec::new()),
            Err(mistakes) => (Vec::new(), mistakes),
        };
        let read_other =
            |other: InstanceRef| async move { (self.reader.instance(&other).await, other) };
        let (first, others) =
            tokio::join!(self.reader.instance(reference), fan_out(others, read_other));
        let first = first?;
        let mut view = InstanceView {
            instance: Instance::clone(&first.value),
            condition: None,
            condition_gap: None,
            fault: None,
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
        self.name_places(&mut view).await;
        view.condition_gap = self.add_condition(&mut view).await.err();
        if !view.others.is_empty() {
            view.closeness = Some(Closeness::of(&view.all().collect::<Vec<_>>()));
        }
        Ok(view)
    }

    async fn add_condition(&self, view: &mut InstanceView) -> Result<()> {
        let (reader, vm) = (self.reader, view.instance.clone());
        let Some(place) = vm.reservation.as_ref().filter(|_| vm.mark().is_some()) else {
            return Ok(());
        };
        let (reservation, blocks) = tokio::join!(reader.reservation(place), reader.blocks(place));
        let (reservation, blocks) = (reservation?, blocks?);
        let block = blocks
            .value
            .iter()
            .find(|each| Some(&each.name) == vm.block.as_ref());
        let mut block = block.cloned().ok_or_else(not_listed)?;
        let listed = reader.sub_blocks(place, &block.name).await?;
        view.freshness = [reservation.freshness, blocks.freshness, listed.freshness]
            .iter()
            .fold(view.freshness.clone(), Freshness::and);

        let (reservation, name) = (
            &reservation.value,
            vm.sub_block.as_ref().ok_or_else(not_listed)?,
        );
        block.sub_blocks = listed
            .value
            .iter()
            .map(|each| each.clone().on(&reservation.hardware))
            .collect();
        let subject = subject_of(&block.name, name);
        let topology = Topology {
            blocks: vec![block],
            gap: None,
        };
        view.condition = Some(Condition::of(reservation, &topology, name).ok_or_else(not_listed)?);
        view.fault = Timelines { reader }
            .fault_ages(reservation, &topology)
            .await
            .remove(&subject);
        Ok(())
    }

    /// Names the block and sub-block of each VM that reports only their hashes. A person who
    /// cannot read the reservation keeps the hashes, which are as true.
    async fn name_places(&self, view: &mut InstanceView) {
        let reservations: BTreeSet<_> = view.all().filter_map(Instance::unnamed_block_in).collect();
        let read = |each: ReservationRef| async move { (self.reader.blocks(&each).await, each) };
        for (read, reservation) in fan_out(reservations, read).await {
            let blocks = view.freshness.absorb(read, &mut None).unwrap_or_default();
            for vm in view.all_on(&reservation) {
                vm.name_block(&blocks);
            }
        }

        let blocks: BTreeSet<_> = view
            .all()
            .filter_map(Instance::unnamed_sub_block_in)
            .collect();
        let read = |(reservation, block): (ReservationRef, ResourceName)| async move {
            (
                self.reader.sub_blocks(&reservation, &block).await,
                reservation,
            )
        };
        for (read, reservation) in fan_out(blocks, read).await {
            let sub_blocks = view.freshness.absorb(read, &mut None).unwrap_or_default();
            for vm in view.all_on(&reservation) {
                vm.name_sub_block(&sub_blocks);
            }
        }
    }
}

fn not_listed() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "The reservation does not list this VM's sub-block",
        "Refresh the page.",
    )
}
