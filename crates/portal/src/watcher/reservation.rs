//! What the watcher asks Google of one reservation. Nothing here is cached, so that no old reply
//! can pass for a reading.

use std::collections::BTreeMap;

use domain::{
    events::{Detail, Event},
    loans::Loan,
    names::ProjectRef,
    problem::Result,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::Sharing,
    topology::{Block, Tenant, Tenants, Topology, Usage},
    watch::{self, LoanUse},
};
use futures::{StreamExt, stream};
use jiff::Timestamp;

use super::Watch;
use crate::store;

const BLOCKS_AT_ONCE: usize = 2;

impl Watch {
    /// The `listed` reservations of `owner`, with the ends that their commitments give them. After a
    /// failed read, those that it concerns still [may end sooner](Reservation::may_end_sooner).
    pub(super) async fn with_commitments(
        &self,
        owner: &ProjectRef,
        listed: &[Reservation],
    ) -> Vec<Reservation> {
        if !listed.iter().any(Reservation::may_end_sooner) {
            return listed.to_vec();
        }
        let read = self.reader.google.commitments(owner).await;
        let commitments = read.map(|list| list.items).unwrap_or_default();
        let applied = |each: &Reservation| each.clone().with_commitments(&commitments);
        listed.iter().map(applied).collect()
    }

    /// Its blocks and sub-blocks, with their tenants by number. What cannot be read leaves a gap.
    pub(super) async fn topology(&self, reservation: &Reservation) -> Topology {
        match self.reader.google.blocks(&reservation.reference).await {
            Ok(listed) => {
                let reads = Vec::from_iter(
                    listed
                        .into_iter()
                        .map(|block| self.fill_in(reservation, block)),
                );
                Topology {
                    blocks: stream::iter(reads).buffered(BLOCKS_AT_ONCE).collect().await,
                    gap: None,
                }
            }
            Err(problem) => Topology::unread(problem),
        }
    }

    async fn fill_in(&self, reservation: &Reservation, mut block: Block) -> Block {
        let google = &self.reader.google;
        let (reference, hardware) = (&reservation.reference, &reservation.hardware);
        block.counts = block.counts.on(hardware);
        let listed = match google.sub_blocks(reference, &block.name).await {
            Ok(listed) => listed,
            Err(problem) => {
                return Block {
                    gap: Some(problem),
                    ..block
                };
            }
        };
        let vms = google.placed_vms(reference, &block.name).await;
        let mut by_hash = BTreeMap::<_, Vec<_>>::new();
        for vm in vms.iter().flatten() {
            by_hash
                .entry(&vm.sub_block)
                .or_default()
                .push((&vm.instance.project, &vm.host));
        }
        for sub_block in listed {
            let mut sub_block = sub_block.on(hardware);
            let here = sub_block
                .location
                .sub_block
                .as_ref()
                .and_then(|hash| by_hash.get(hash));
            let seen = Tenant::tally(here.into_iter().flatten().copied());
            sub_block.tenants = Tenants::new(seen, sub_block.counts.fewest_vms());
            block.sub_blocks.push(sub_block);
        }
        Block {
            tenants_gap: vms.err(),
            ..block
        }
    }

    /// The `loans` that are over their amount, or may be. A borrower's own VMs are listed only where
    /// the blocks leave its use in doubt.
    pub(super) async fn overruns(
        &self,
        reservation: &Reservation,
        topology: &Topology,
        loans: &[Loan],
    ) -> Vec<LoanUse> {
        let loans: Vec<_> = loans
            .iter()
            .filter(|loan| loan.may_overrun(reservation))
            .collect();
        if loans.is_empty() {
            return Vec::new();
        }
        let reference = &reservation.reference;
        let owner = Project::Unreadable(reference.project.clone());
        let borrowers = loans.iter().map(|loan| loan.project.clone()).collect();
        let mut usage = Usage::from_blocks(reservation, topology, owner, borrowers);
        for loan in &loans {
            if loan.is_use_in_doubt(&usage)
                && let Ok(vms) = self
                    .reader
                    .google
                    .instances_on(reference, &loan.project.label())
                    .await
            {
                usage = usage.with_instances(reservation, [(&loan.project, vms.as_slice())]);
            }
        }
        let found = |loan: &Loan| {
            let overrun = loan.overrun(&usage);
            (overrun.is_some() || loan.is_use_in_doubt(&usage)).then(|| LoanUse {
                borrower: loan.project.key(),
                overrun,
            })
        };
        loans.into_iter().filter_map(found).collect()
    }

    /// The event of a change from the `earlier` sharing, unless Berth made all of it.
    pub(super) async fn changed_elsewhere(
        &self,
        earlier: &Sharing,
        reservation: &Reservation,
        between: (Timestamp, Timestamp),
    ) -> Result<Option<Event>> {
        let key = ReservationKey::of(reservation);
        let (own, own_operations) =
            store::watcher::own_changes(self.reader.store(), &key, between.0).await?;
        let mut event = watch::changed_elsewhere(earlier, reservation, &own, between);
        if let Some(Event {
            detail: Detail::Sharing { by, .. },
            ..
        }) = &mut event
        {
            // Google keeps operations for as little as an hour. Without them, there is the audit log.
            let updates = self
                .reader
                .google
                .updates(reservation)
                .await
                .unwrap_or_default();
            let is_it = |update: &gcp::Update| {
                (between.0..=self.reader.now()).contains(&update.ended_at)
                    && !own_operations.contains(&update.operation)
            };
            by.extend(updates.into_iter().filter(is_it).map(|update| update.user));
        }
        Ok(event)
    }
}
