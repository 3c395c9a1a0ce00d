//! A whole reservation, read in two round trips however many blocks it has.

use domain::{
    fit::{self, Job},
    names::{ReservationRef, ResourceName},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    topology::{Block, SubBlock, Tenants, Topology},
};

use super::{Names, Reader};
use crate::{Freshness, tasks::fan_out};

/// The most sub-blocks that one answer asks Google about, a call each.
pub(crate) const CLOSER_LOOKS: usize = 32;

pub(crate) struct Survey {
    pub reservation: Reservation,
    pub topology: Topology,
    pub names: Names,
    pub freshness: Freshness,
    /// Why some project's VMs were not read, if another try might read them.
    pub vms_gap: Option<Problem>,
}

/// How many calls a survey of `reservation` takes, going by what a list says of it.
pub(super) fn calls_to_survey(reservation: &Reservation) -> usize {
    let blocks = reservation
        .blocks
        .total
        .unwrap_or(reservation.has_blocks().into());
    usize::try_from(blocks)
        .unwrap_or(usize::MAX)
        .saturating_add(1)
        .saturating_mul(2)
}

impl Reader {
    /// Reads a reservation and its topology. Only a reservation that cannot be read is a failure:
    /// anything below it leaves a gap.
    pub async fn survey(&self, reference: &ReservationRef) -> Result<Survey> {
        self.survey_within(reference, None).await
    }

    /// A survey with the end that a GPU commitment gives, which takes a call for each owner project.
    pub async fn survey_with_end(&self, reference: &ReservationRef) -> Result<Survey> {
        let mut survey = self.survey(reference).await?;
        if survey.reservation.may_end_sooner() {
            // If they cannot be read, it still may end sooner.
            self.add_commitments(&mut survey.reservation).await;
        }
        Ok(survey)
    }

    pub async fn survey_within(
        &self,
        reference: &ReservationRef,
        block: Option<&ResourceName>,
    ) -> Result<Survey> {
        self.prefetch_names();
        let (reservation, blocks) =
            tokio::join!(self.reservation(reference), self.blocks(reference));
        let reservation = reservation?;
        let mut freshness = reservation.freshness;
        let reservation = Reservation::clone(&reservation.value);

        let (blocks, gap) = match blocks {
            Ok(read) => {
                freshness = freshness.and(&read.freshness);
                let is_wanted = |each: &&Block| block.is_none_or(|name| each.answers_to(name));
                (read.value.iter().filter(is_wanted).cloned().collect(), None)
            }
            Err(problem) if problem.kind == ProblemKind::SignedOut => return Err(problem),
            // How Google refuses a reservation without blocks is not documented. A failure that
            // may pass says nothing of whether it has any.
            Err(problem) => {
                let is_unsettled = problem.is_transient() && reservation.blocks.total.is_none();
                let is_gap = reservation.has_blocks() || is_unsettled;
                (Vec::new(), is_gap.then_some(problem))
            }
        };
        Ok(self
            .survey_blocks(reservation, Topology { blocks, gap }, freshness)
            .await)
    }

    /// Adds Google's own count of available shapes where it could change the answer. A count that
    /// cannot be read leaves a "may fit" as it was.
    pub async fn look_closer(&self, survey: &mut Survey, job: Option<&Job>) {
        let wanted = fit::worth_a_closer_look(&survey.reservation, &survey.topology, job);
        self.count_shapes(survey, wanted).await;
    }

    /// Reads the available shapes of `wanted`: sub-blocks, each after its block, most promising first.
    pub async fn count_shapes(
        &self,
        survey: &mut Survey,
        mut wanted: Vec<(ResourceName, ResourceName)>,
    ) {
        let reference = &survey.reservation.reference;
        wanted.truncate(CLOSER_LOOKS);
        let read =
            |(block, name)| async move { (self.sub_block(reference, &block, &name).await, block) };
        for (full, block) in fan_out(wanted, read).await {
            let Some(full) = survey.freshness.absorb(full, &mut None) else {
                continue;
            };
            let blocks = survey.topology.blocks.iter_mut();
            let blocks = blocks.filter(|each| each.name == block);
            let mut listed = blocks.flat_map(|block| &mut block.sub_blocks);
            if let Some(listed) = listed.find(|each| each.name == full.name) {
                listed.shapes.clone_from(&full.shapes);
            }
        }
    }

    /// Fills in the sub-blocks of the blocks in `topology`, and who is on them.
    async fn survey_blocks(
        &self,
        reservation: Reservation,
        mut topology: Topology,
        mut freshness: Freshness,
    ) -> Survey {
        let naming = self.start_naming(&reservation);
        let reference = &reservation.reference;
        let block_names = topology.blocks.iter().map(|block| block.name.clone());
        let read_block = |name: ResourceName| async move {
            tokio::join!(
                self.sub_blocks(reference, &name),
                self.block_tenants(reference, &name)
            )
        };
        let reads = fan_out(Vec::from_iter(block_names), read_block).await;
        let names = naming.finish().await;

        for (block, (sub_blocks, tenants)) in topology.blocks.iter_mut().zip(reads) {
            block.counts = block.counts.on(&reservation.hardware);
            let sub_blocks = freshness.absorb(sub_blocks, &mut block.gap);
            let tenants = freshness.absorb(tenants, &mut block.tenants_gap);
            let filled_in = |listed: &SubBlock| {
                let mut sub_block = listed.clone().on(&reservation.hardware);
                let hash = sub_block.location.sub_block.as_ref();
                let seen = tenants.as_ref().and_then(|tenants| tenants.0.get(hash?));
                let seen = seen
                    .into_iter()
                    .flatten()
                    .map(|tenant| names.tenant(tenant));
                sub_block.tenants = Tenants::new(seen.collect(), sub_block.counts.fewest_vms());
                sub_block
            };
            if let Some(listed) = sub_blocks {
                block.sub_blocks = listed.iter().map(filled_in).collect();
            }
        }
        Survey {
            reservation,
            topology,
            names,
            freshness,
            vms_gap: None,
        }
    }
}
