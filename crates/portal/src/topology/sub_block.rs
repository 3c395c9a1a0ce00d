//! One sub-block, with every host.

use domain::{
    incident::Spare,
    names::{ReservationRef, ResourceName},
    problem::{Problem, Result},
    reservation::{Health, Reservation},
    sharing::ShareList,
    topology::{self, Host, SubBlock, Tenant, Tenants},
};
use serde::{Deserialize, Serialize};

use super::Topologies;
use crate::{
    Freshness,
    reader::Names,
    timeline::{HealthHistory, Timelines},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubBlockView {
    pub block: ResourceName,
    pub sub_block: SubBlock,
    pub hosts: Vec<Host>,
    /// Why the hosts API was not used, which leaves idle hosts and VMs without names.
    pub hosts_gap: Option<Problem>,
    /// Why the block's full view could not stand in for it either.
    pub tenants_gap: Option<Problem>,
    /// Looked for only while it is degraded.
    pub spare: Option<Spare>,
    /// Why there may be a spare although none was found.
    pub spare_gap: Option<Problem>,
    pub history: HealthHistory,
    pub sharing: ShareList,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl Topologies<'_> {
    pub async fn sub_block(
        &self,
        reference: &ReservationRef,
        block: &ResourceName,
        name: &ResourceName,
    ) -> Result<SubBlockView> {
        self.reader.prefetch_names();
        let (reservation, sub_block, listed, may_update) = tokio::join!(
            self.reader.reservation(reference),
            self.reader.sub_block(reference, block, name),
            self.reader.hosts(reference, block, name),
            self.reader.may_update(reference),
        );
        let (reservation, sub_block) = (reservation?, sub_block?);
        let mut freshness = reservation.freshness.and(&sub_block.freshness);
        let reservation = Reservation::clone(&reservation.value);
        let mut sub_block = SubBlock::clone(&sub_block.value).on(&reservation.hardware);
        let naming = self.reader.start_naming(&reservation);

        let (mut hosts_gap, mut tenants_gap) = (None, None);
        let mut hosts = match freshness.absorb(listed, &mut hosts_gap) {
            Some(listed) => listed.to_vec(),
            None => {
                let placed = freshness.absorb(
                    self.reader.placed_vms(reference, block).await,
                    &mut tenants_gap,
                );
                let vms = placed.iter().flat_map(|vms| vms.iter());
                let hash = sub_block.location.sub_block.as_ref();
                topology::occupied_hosts(vms.filter(|vm| Some(&vm.sub_block) == hash))
            }
        };

        let names = naming.finish().await;
        sub_block.tenants = Tenants::new(tenants_of(&hosts, &names), sub_block.counts.fewest_vms());
        for vm in hosts.iter_mut().flat_map(|host| &mut host.vms) {
            vm.project = names.get(&vm.instance.project);
        }
        let (mut spare, mut spare_gap) = (None, None);
        if sub_block.health == Health::Degraded {
            match self.nearest_spare(reference, block, &mut freshness).await {
                Ok(found) => spare = found,
                Err(problem) => spare_gap = Some(problem),
            }
        }
        Ok(SubBlockView {
            spare,
            spare_gap,
            history: Timelines {
                reader: self.reader,
            }
            .health(&reservation, block, &sub_block)
            .await,
            block: block.clone(),
            hosts: topology::every_host(hosts, sub_block.counts),
            sharing: ShareList::new(&reservation, names.consumers(&reservation), may_update),
            sub_block,
            hosts_gap,
            tenants_gap,
            reservation,
            freshness,
        })
    }

    /// The other blocks are read only if `block` has no spare.
    async fn nearest_spare(
        &self,
        reference: &ReservationRef,
        block: &ResourceName,
        freshness: &mut Freshness,
    ) -> Result<Option<Spare>> {
        let mut gap = None;
        for within in [Some(block), None] {
            let survey = self.reader.survey_within(reference, within).await?;
            *freshness = survey.freshness.and(freshness);
            if let Some(spare) = Spare::nearest(&survey.reservation, &survey.topology, block) {
                return Ok(Some(spare));
            }
            let unread = survey.topology.blocks.into_iter().find_map(|each| each.gap);
            gap = survey.topology.gap.or(unread);
        }
        gap.map_or(Ok(None), Err)
    }
}

fn tenants_of(hosts: &[Host], names: &Names) -> Vec<Tenant> {
    let vms = hosts
        .iter()
        .enumerate()
        .flat_map(|(index, host)| host.vms.iter().map(move |vm| (&vm.instance.project, index)));
    Tenant::tally(vms)
        .iter()
        .map(|tenant| names.tenant(tenant))
        .collect()
}
