//! What a review gains when it starts or ends a loan.

use std::collections::BTreeSet;

use domain::{
    loans::{TermsForm, removal_notice},
    problem::Result,
    projects::Project,
    requests::AccessRequest,
    reservation_key::ReservationKey,
    sharing::{Outcome, Rule},
};
use serde::{Deserialize, Serialize};

use super::{Review, Shares};
use crate::{loans::review_terms, reader::Survey, store, tasks::fan_out};

/// The VMs that keep one project from being removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockingVms {
    pub project: Project,
    pub count: u64,
    /// The names, or else the IDs, that could be read.
    pub vms: Vec<String>,
    pub contact: Option<String>,
    /// A message to send to the project's team.
    pub notice: String,
}

impl Shares<'_> {
    /// Adds the terms that each gaining project gets: those `typed`, or else those `asked` for.
    pub async fn review_loan(
        &self,
        review: &mut Review,
        typed: TermsForm,
        asked: Option<&AccessRequest>,
    ) -> Result<()> {
        let typed = asked
            .map(AccessRequest::terms)
            .into_iter()
            .fold(typed, TermsForm::or);
        let gaining = &review.proposal.gaining;
        if !gaining.is_empty() {
            review.loan =
                Some(review_terms(self.reader, &review.reservation, gaining, typed, None).await?);
        } else if !typed.is_blank() {
            let note = "The amount and last day are not used, because no project gains access. Edit a consumer's terms on the Sharing tab.";
            review.proposal.notes.push(note.to_owned());
        }
        Ok(())
    }

    /// Names the VMs that block `review`, from what it has just read.
    pub async fn name_blocking_vms(&self, review: &mut Review) -> Result<()> {
        let (reader, reference) = (self.reader, &review.reservation.reference);
        if !review
            .checks
            .iter()
            .any(|check| (check.rule, check.outcome) == (Rule::NotInUse, Outcome::Blocked))
        {
            return Ok(());
        }
        // The failed check still says where they are.
        let Ok(mut survey) = reader.survey(reference).await else {
            return Ok(());
        };
        let losing = &review.proposal.losing;
        let usage = reader
            .usage(&mut survey, |project| {
                losing.iter().any(|each| each.key() == project.key())
            })
            .await;
        let loans =
            store::loans::on(reader.store(), &ReservationKey::of(&review.reservation)).await?;
        for used in losing.iter().filter_map(|project| usage.of(project)) {
            let Some(count) = used.vms.filter(|vms| *vms > 0) else {
                continue;
            };
            let vms = match reader.instances_on(reference, &used.project.label()).await {
                Ok(listed) if !listed.value.is_empty() => listed
                    .value
                    .iter()
                    .map(|vm| vm.reference.name.to_string())
                    .collect(),
                _ => self.vms_in_blocks(&survey, &used.project).await,
            };
            let loan = loans
                .iter()
                .find(|loan| loan.project.key() == used.project.key());
            review.blocking.push(BlockingVms {
                notice: removal_notice(reference, &used.project, loan, count, &vms, reader.now()),
                contact: loan.and_then(|loan| loan.contact.clone()),
                project: used.project.clone(),
                count,
                vms,
            });
        }
        Ok(())
    }

    /// For a project whose own VMs cannot be listed. A block may give only their IDs.
    async fn vms_in_blocks(&self, survey: &Survey, project: &Project) -> Vec<String> {
        let mut blocks = Vec::new();
        for block in &survey.topology.blocks {
            let mut tenants = block.sub_blocks.iter().flat_map(|each| &each.tenants.seen);
            if tenants.any(|tenant| tenant.project.key() == project.key()) {
                blocks.push(block.name.clone());
            }
        }
        let reference = &survey.reservation.reference;
        let lists = fan_out(blocks, |block| async move {
            self.reader.placed_vms(reference, &block).await
        })
        .await;
        let vms = lists.iter().flatten().flat_map(|list| list.value.iter());
        let own = vms.filter(|vm| project.answers_to(&vm.instance.project));
        let names: BTreeSet<_> = own.map(|vm| vm.instance.name.to_string()).collect();
        names.into_iter().collect()
    }
}
