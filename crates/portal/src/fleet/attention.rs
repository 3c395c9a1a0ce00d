//! What needs attention: a closer look at the reservations that report trouble, and acknowledging it.

use std::{cmp::Reverse, collections::BTreeMap};

use domain::{
    acknowledgements::{self, Acknowledgement, Severity},
    fleet::{self, Attention, BreachedLoan},
    forms::Mistake,
    names::ReservationRef,
    problem::{Problem, Result},
    query::Query,
    reservation::{Health, Reservation},
    reservation_key::ReservationKey,
    signin::Person,
    topology::Topology,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::Fleet;
use crate::{Freshness, authz, loans, reader::Reader, store, tasks::spawn};

/// The most reservations that the list looks into, and the most blocks that it opens, two calls each.
const MOST_RESERVATIONS: usize = 12;
const MOST_BLOCKS: u64 = 24;

/// All that needs attention on one reservation, whether or not it is acknowledged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttentionView {
    pub items: Vec<Attention>,
    /// Acknowledgements of what needs no attention now. They apply again if it comes back.
    pub dormant: BTreeMap<String, acknowledgements::Acknowledged>,
    /// Whether a loan may be overrun, since the reservation's use could not be read.
    pub overruns_unchecked: bool,
    /// `None` when Google would not say.
    pub may_acknowledge: Option<bool>,
    /// What is wrong with the form that was sent back.
    pub mistakes: Vec<Mistake>,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl Fleet<'_> {
    /// The topology of the largest `reservations` with a fault or maintenance, as far as it is read by
    /// `deadline`. The rest are judged by the list's counts of blocks.
    pub(super) async fn closer_looks(
        &self,
        reservations: &[&Reservation],
        deadline: Instant,
        freshness: &mut Freshness,
    ) -> BTreeMap<ReservationRef, Topology> {
        let is_troubled = |each: &&Reservation| {
            each.has_blocks()
                && (each.health == Health::Degraded || each.maintenance.progress().is_some())
        };
        let mut troubled: Vec<_> = reservations.iter().copied().filter(is_troubled).collect();
        troubled.sort_by_key(|each| {
            (
                each.health,
                Reverse(each.accelerators().map(|all| all.reserved)),
            )
        });
        let mut blocks_left = MOST_BLOCKS;
        // Each read is a task of its own, so that a slow one ends up in the cache for the next load.
        let start = |reservation: &Reservation| {
            let left = reservation
                .blocks
                .total
                .and_then(|blocks| blocks_left.checked_sub(blocks));
            blocks_left = left.unwrap_or(blocks_left);
            let reference = reservation.reference.clone();
            (
                reference.clone(),
                spawn(look(self.reader.clone(), reference, left.is_some())),
            )
        };
        let reads: Vec<_> = troubled
            .into_iter()
            .take(MOST_RESERVATIONS)
            .map(start)
            .collect();
        let mut topologies = BTreeMap::new();
        for (reference, read) in reads {
            if let Ok(Ok(Ok((topology, read)))) = timeout_at(deadline, read).await
                && read.stale.is_none()
            {
                *freshness = freshness.clone().and(&read);
                topologies.insert(reference, topology);
            }
        }
        topologies
    }

    /// `typed` is the form, if it was sent back.
    pub async fn attention(
        &self,
        reference: &ReservationRef,
        typed: Option<&Query>,
    ) -> Result<AttentionView> {
        let (reader, now) = (self.reader, self.reader.now());
        let (survey, may_acknowledge) =
            tokio::join!(reader.survey(reference), reader.may_update(reference));
        let (survey, mut live) = (
            survey?,
            store::acknowledgements::live(reader.store(), now).await?,
        );
        let (mut reservation, topology) = (survey.reservation, survey.topology);
        reader.add_commitments(&mut reservation).await;
        live.retain(|each| each.key.is(&reservation));
        let (loans, overruns_unchecked) = self.breached_loans(&reservation).await?;
        let items = fleet::needing_attention([(&reservation, &topology)], &loans, &live, now);
        let dormant = live
            .iter()
            .filter(|each| items.iter().all(|item| item.item != each.item));
        Ok(AttentionView {
            dormant: dormant
                .map(|each| (each.item.clone(), each.shown(&reservation, &topology)))
                .collect(),
            mistakes: typed
                .and_then(|form| acknowledgements::read_form(form, now).err())
                .unwrap_or_default(),
            items,
            overruns_unchecked,
            may_acknowledge,
            reservation,
            freshness: survey.freshness,
        })
    }

    /// With whether an overrun may be missing.
    async fn breached_loans(&self, reservation: &Reservation) -> Result<(Vec<BreachedLoan>, bool)> {
        let (reader, only) = (self.reader, [reservation]);
        let (overdue, overruns) = tokio::join!(
            loans::overdue(reader, loans::MOST_OVERDUE),
            loans::overruns(reader, &only, Instant::now() + reader.patience())
        );
        let overruns = overruns?;
        let is_partial = !overruns.unchecked.is_empty();
        Ok(([overdue?, overruns.found].concat(), is_partial))
    }

    /// Takes `item` off the list and out of the alerts, as bad as it is now.
    pub async fn acknowledge(
        &self,
        reference: &ReservationRef,
        item: &str,
        form: &Query,
    ) -> Result<()> {
        let (reader, now) = (self.reader, self.reader.now());
        let proof = authz::require_update(reader, reference).await?;
        let (note, until) = acknowledgements::read_form(form, now).map_err(Problem::in_fields)?;
        let (survey, loans) = tokio::join!(
            reader.survey(reference),
            self.breached_loans(proof.reservation())
        );
        let mut reservation = proof.reservation().clone();
        reader.add_commitments(&mut reservation).await;
        let (reservation, topology) = (&reservation, survey?.topology);
        let (loans, overruns_unchecked) = loans?;
        let findings = fleet::findings(reservation, &topology, &loans, now);
        let Some(finding) = findings.iter().find(|finding| finding.key() == item) else {
            return Err(Problem::conflict(if overruns_unchecked {
                "Berth could not check that it still needs attention."
            } else {
                "It no longer needs attention."
            }));
        };
        let mut severity = Severity::of(item, reservation, &topology);
        severity.amount = finding.overrun_use().unwrap_or(severity.amount);
        let acknowledgement = Acknowledgement {
            key: ReservationKey::of(reservation),
            item: item.to_owned(),
            severity,
            by: Person::clone(&reader.person),
            at: now,
            note,
            until,
        };
        store::acknowledgements::put(reader.store(), &acknowledgement).await?;
        tracing::info!(target: "audit", %reference, item, %until, person = reader.person.email, "An item was acknowledged");
        Ok(())
    }

    pub async fn remove_acknowledgement(
        &self,
        reference: &ReservationRef,
        item: &str,
    ) -> Result<()> {
        let proof = authz::require_update(self.reader, reference).await?;
        let (key, item) = (
            ReservationKey::of(proof.reservation()),
            item.replace(char::is_control, " "),
        );
        store::acknowledgements::delete(self.reader.store(), &key, &item).await?;
        tracing::info!(target: "audit", %reference, item, person = self.reader.person.email, "An acknowledgement was removed");
        Ok(())
    }
}

/// Without `opens_blocks` it only lists them, which counts their degraded sub-blocks.
async fn look(
    reader: Reader,
    reference: ReservationRef,
    opens_blocks: bool,
) -> Result<(Topology, Freshness)> {
    if opens_blocks {
        return reader
            .survey(&reference)
            .await
            .map(|survey| (survey.topology, survey.freshness));
    }
    let read = reader.blocks(&reference).await?;
    Ok((
        Topology {
            blocks: read.value.to_vec(),
            gap: None,
        },
        read.freshness,
    ))
}
