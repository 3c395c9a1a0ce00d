//! Keeps what the watcher reads of each reservation's use.

use std::collections::BTreeMap;

use domain::{
    names::ReservationRef,
    problem::Result,
    reservation::Reservation,
    usage::{Interval, Sample, Subject},
};
use jiff::Timestamp;

use crate::{
    Watched,
    reader::{Reader, Survey},
    store::usage::{self, Addition},
};

/// Reservations in one transaction. SQLite's other writers wait for it.
const STORED_AT_ONCE: usize = 50;

/// Without blocks, use by project takes a list of VMs for each project on each reservation. An
/// owner project that would take more than this in a round goes without.
const MOST_VM_LISTS: usize = 40;

/// Samples the `readings` of one owner project, which the watcher's `reader` made, and gives the
/// sample of each.
///
/// A sample stands for the time since the one before, if that was taken in the last round, which
/// began `since`. Any other time stays unobserved.
pub(crate) async fn record(
    reader: &Reader,
    readings: &[Watched],
    since: Option<Timestamp>,
) -> Result<Vec<Option<Sample>>> {
    let needs_lists = |each: &Reservation| {
        !each.has_blocks()
            && each
                .capacity
                .is_some_and(|capacity| capacity.in_use > Some(0))
    };
    let lists = readings
        .iter()
        .map(|each| &each.reservation)
        .filter(|each| needs_lists(each))
        .map(|each| 1 + each.sharing.consumers.len());
    let may_list = lists.sum::<usize>() <= MOST_VM_LISTS;

    let mut taken = Vec::new();
    for readings in readings.chunks(STORED_AT_ONCE) {
        let subjects: Vec<_> = readings
            .iter()
            .map(|each| Subject::of(&each.reservation))
            .collect();
        let ids: Vec<_> = subjects
            .iter()
            .map(|each| usage::id_of(&each.key))
            .collect();
        let known = usage::series(reader.store(), &ids).await?.into_iter();
        let last_runs: BTreeMap<_, _> = known
            .map(|series| (series.subject.key, series.last_run))
            .collect();

        let mut additions = Vec::new();
        for (
            Watched {
                reservation,
                topology,
                read_at,
            },
            subject,
        ) in readings.iter().zip(subjects)
        {
            let who = reader
                .usage_on(reservation, topology, may_list && needs_lists(reservation))
                .await;
            let (until, last_run) = (read_at.as_second(), last_runs.get(&subject.key).copied());
            let sample = Sample::of(reservation, topology, &who);
            taken.push(sample.clone());
            let Some(sample) = sample.filter(|_| last_run.is_none_or(|run| run.end < until)) else {
                continue;
            };
            let start = last_run
                .map(|run| run.end)
                .filter(|last| since.is_some_and(|since| since.as_second() <= *last));
            let samples =
                Vec::from_iter(start.map(|start| (Interval { start, end: until }, sample)));
            additions.push(Addition {
                subject,
                last_run,
                samples,
                until,
            });
        }
        usage::add(reader.store(), &additions).await?;
    }
    Ok(taken)
}

impl super::Usages<'_> {
    /// Gives a made-up past to the demo. `past` turns a reservation's present sample into earlier ones,
    /// in order and without a gap. Nothing is stored if the watcher has sampled it already.
    pub async fn backdate(
        &self,
        reference: &ReservationRef,
        past: impl FnOnce(&Sample) -> Vec<(Interval, Sample)>,
    ) -> Result<()> {
        let reader = self.reader;
        let Survey {
            reservation,
            topology,
            ..
        } = reader.survey(reference).await?;
        let who = reader.usage_on(&reservation, &topology, false).await;
        let samples = Sample::of(&reservation, &topology, &who)
            .as_ref()
            .map(past)
            .unwrap_or_default();
        let until = samples.last().map_or(0, |(time, _)| time.end);
        usage::add(
            reader.store(),
            &[Addition {
                subject: Subject::of(&reservation),
                last_run: None,
                samples,
                until,
            }],
        )
        .await
    }
}
