//! A reservation's scheduled maintenance, planned as waves.

use std::collections::BTreeSet;

use domain::{
    forms::Mistake,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, Result},
    query::Query,
    reservation::Reservation,
    topology::{Instance, PlacedVm},
    waves::{self, MaintenancePlan, Member, SavedWaves},
};
use serde::{Deserialize, Serialize};

use crate::{Freshness, reader::Reader, tasks::fan_out};

/// The most blocks whose hosts, and the most projects whose VMs, are listed to name the VMs.
const MOST_BLOCKS: usize = 8;
const MOST_PROJECTS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MaintenanceView {
    pub reservation: Reservation,
    /// `None` when there is a `mistake`.
    #[serde(flatten)]
    pub plan: Option<MaintenancePlan>,
    pub mistake: Option<Mistake>,
    /// Why some sub-blocks could not be read, and so are in no wave.
    pub gap: Option<Problem>,
    /// Why some VMs have no name.
    pub names_gap: Option<Problem>,
    pub freshness: Freshness,
}

pub struct Maintenances<'a> {
    pub(crate) reader: &'a Reader,
}

impl Maintenances<'_> {
    /// `query` may have a cap, and the waves of an earlier plan.
    pub async fn plan(&self, reference: &ReservationRef, query: &Query) -> Result<MaintenanceView> {
        let saved = SavedWaves::from_query(query)?;
        let survey = self.reader.survey(reference).await?;
        let (reservation, topology) = (survey.reservation, survey.topology);
        let planned = waves::read_cap(query, &reservation)
            .and_then(|cap| MaintenancePlan::new(&reservation, &topology, cap, &saved));
        let of_blocks = topology.blocks.iter().map(|block| &block.gap);
        let mut view = MaintenanceView {
            plan: None,
            mistake: None,
            gap: of_blocks.chain([&topology.gap]).flatten().next().cloned(),
            names_gap: None,
            freshness: survey.freshness,
            reservation,
        };
        match planned {
            Ok(mut plan) => {
                self.name_vms(&mut plan, &mut view).await;
                view.plan = Some(plan);
            }
            Err(mistake) => view.mistake = Some(mistake),
        }
        Ok(view)
    }

    /// From the blocks' hosts, and where those leave some out, from the projects' own lists.
    async fn name_vms(&self, plan: &mut MaintenancePlan, view: &mut MaintenanceView) {
        let (reader, reference) = (self.reader, &view.reservation.reference);
        let has_unnamed = |each: &&Member| (each.vms.len() as u64) < each.vm_count;

        let blocks = plan
            .members()
            .filter(has_unnamed)
            .map(|each| each.block.clone());
        let blocks = Vec::from_iter(BTreeSet::from_iter(blocks).into_iter().take(MOST_BLOCKS));
        let read = |block| async move { reader.named_vms(reference, &block).await };
        for read in fan_out(blocks, read).await {
            if let Some(vms) = view.freshness.absorb(read, &mut view.names_gap) {
                plan.name_vms(&vms.0);
            }
        }

        let tenants = plan
            .members()
            .filter(has_unnamed)
            .flat_map(|each| &each.tenants.seen);
        let projects = BTreeSet::from_iter(tenants.map(|tenant| tenant.project.label()));
        let projects = Vec::from_iter(projects.into_iter().take(MOST_PROJECTS));
        let read =
            |project: ProjectRef| async move { reader.instances_on(reference, &project).await };
        for read in fan_out(projects, read).await {
            if let Some(vms) = view.freshness.absorb(read, &mut view.names_gap) {
                plan.name_vms(&Vec::from_iter(vms.iter().filter_map(placed)));
            }
        }
        if !plan.members().any(|each| has_unnamed(&each)) {
            view.names_gap = None;
        }
    }
}

fn placed(vm: &Instance) -> Option<PlacedVm> {
    Some(PlacedVm {
        instance: vm.reference.clone(),
        sub_block: vm.location.sub_block.clone()?,
        host: vm.location.host.clone(),
    })
}
