//! Gathers what the watcher stored, and asks Monitoring for the time that it did not observe.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use domain::{
    fleet::Gap,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemCode, ProblemKind, Result},
    reservation::Reservation,
    topology::BLOCKS_PERMISSION,
    usage::{Interval, Ledger, Period, Plan, Rates, Source, Span, Step, Subject},
};
use gcp::UseHistory;
use serde::{Deserialize, Serialize};

use crate::{
    Freshness,
    reader::Reader,
    store::{self, usage::id_of},
    tasks::fan_out,
};

/// Monitoring keeps 24 months.
const MONITORING_KEEPS_SECONDS: i64 = 731 * 86_400;

/// What a view's figures lack, and why.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caveats {
    /// The owner projects whose history Monitoring did not give.
    pub without_monitoring: Vec<Gap>,
    /// The reservations whose figures in Monitoring match no known unit, and so are left out.
    pub unit_unconfirmed: Vec<ReservationRef>,
    /// The owner projects whose projects and causes are left out, since they came from blocks.
    pub without_blocks: Vec<ProjectRef>,
    /// Whether Monitoring gave daily means, in which a gap shorter than a day does not show.
    pub is_daily: bool,
    /// Where the rates come from, as their owners put it.
    pub rate_sources: BTreeSet<String>,
}

/// What is asked of the sources.
pub(super) struct Question<'a> {
    pub period: &'a Period,
    pub step: Step,
    pub is_compared: bool,
    /// Whether projects and causes are wanted.
    pub is_detailed: bool,
    /// The means that Monitoring may be asked for, shortest first.
    pub spans: &'a [Span],
    /// How long to wait for Monitoring, if not as long as the page does.
    pub patience: Option<Duration>,
}

struct Entry {
    subject: Subject,
    rates: Rates,
    is_sampled: bool,
    gaps: Vec<Interval>,
    /// Monitoring's answer, and how many units each of its own is.
    history: Option<(Arc<UseHistory>, u64)>,
}

/// All that is needed to write the ledgers of some reservations, a few at a time.
pub(super) struct Sources {
    period: Period,
    step: Step,
    is_compared: bool,
    is_detailed: bool,
    span: Span,
    entries: Vec<Entry>,
    pub caveats: Caveats,
    pub freshness: Freshness,
}

impl Sources {
    /// Ledgers that are held at once.
    pub const BATCH: usize = 25;

    /// Of the `present` reservations, which the person has just read, and the `deleted` ones of
    /// projects that they can list.
    pub async fn gather(
        reader: &Reader,
        present: &[&Reservation],
        deleted: Vec<Subject>,
        question: Question<'_>,
    ) -> Result<Self> {
        let (store, period, now) = (reader.store(), question.period, reader.now().as_second());
        let start = if question.is_compared {
            period.previous().start
        } else {
            period.elapsed.start
        };
        let asked = Interval {
            start: start.max(now - MONITORING_KEEPS_SECONDS),
            ..period.elapsed
        };
        let subjects: Vec<_> = present
            .iter()
            .map(|each| Subject::of(each))
            .chain(deleted)
            .collect();

        let mut entries = Vec::new();
        for subjects in subjects.chunks(500) {
            let ids: Vec<_> = subjects.iter().map(|each| id_of(&each.key)).collect();
            let (series, mut runs, mut rates) = tokio::try_join!(
                store::usage::series(store, &ids),
                store::usage::runs(store, &ids, asked),
                store::rates::of(store, &ids)
            )?;
            for each in series {
                runs.entry(id_of(&each.subject.key))
                    .or_default()
                    .push(each.last_run);
            }
            entries.extend(subjects.iter().zip(&ids).map(|(subject, id)| {
                Entry {
                    subject: subject.clone(),
                    rates: rates.remove(id).unwrap_or_default(),
                    is_sampled: runs.contains_key(id),
                    gaps: asked
                        .within(subject.lifetime)
                        .without(runs.get(id).map_or(&[], Vec::as_slice)),
                    history: None,
                }
            }));
        }

        let mut sources = Self {
            period: period.clone(),
            step: question.step,
            is_compared: question.is_compared,
            is_detailed: question.is_detailed,
            span: Span::Hour,
            entries,
            caveats: Caveats::default(),
            freshness: Freshness::of_nothing(reader.now()),
        };
        let sampled = sources
            .entries
            .iter()
            .filter(|each| each.is_sampled && question.is_detailed);
        let owners: BTreeSet<_> = sampled
            .map(|each| each.subject.key.reservation.project.clone())
            .collect();
        let check = |owner: ProjectRef| async move {
            (reader.holds(&owner, BLOCKS_PERMISSION).await != Ok(true)).then_some(owner)
        };
        let (refused, ()) = tokio::join!(
            fan_out(owners, check),
            sources.ask_monitoring(reader, present, &question)
        );
        let rates = sources.entries.iter().flat_map(|each| each.rates.all());
        sources.caveats.rate_sources = rates
            .map(|rate| rate.note.clone())
            .filter(|note| !note.is_empty())
            .collect();
        sources.caveats.without_blocks = refused.into_iter().flatten().collect();
        Ok(sources)
    }

    /// Google erases the series of a deleted reservation, so only `present` ones are asked about.
    async fn ask_monitoring(
        &mut self,
        reader: &Reader,
        present: &[&Reservation],
        question: &Question<'_>,
    ) {
        let now = reader.now().as_second();
        let mut by_owner = BTreeMap::<ProjectRef, Vec<usize>>::new();
        for (index, entry) in self.entries.iter().enumerate().take(present.len()) {
            if Plan::new(Span::Hour, entry.gaps.iter().copied(), now).is_some() {
                by_owner
                    .entry(entry.subject.key.reservation.project.clone())
                    .or_default()
                    .push(index);
            }
        }
        let gaps_of = |indices: &[usize]| {
            Vec::from_iter(
                indices
                    .iter()
                    .flat_map(|index| self.entries[*index].gaps.iter().copied()),
            )
        };
        let windows = by_owner
            .values()
            .flat_map(|indices| std::iter::repeat_n(Plan::hull(gaps_of(indices)), indices.len()));
        let Some(span) = Plan::span_for(windows.flatten(), question.spans) else {
            self.caveats.without_monitoring = by_owner
                .into_keys()
                .map(|project| Gap {
                    project,
                    problem: too_much(),
                })
                .collect();
            return;
        };

        let asks = by_owner.into_iter().filter_map(|(owner, indices)| {
            let ids: Vec<_> = indices
                .iter()
                .map(|index| self.entries[*index].subject.key.reservation_id.clone())
                .collect();
            Some((
                Plan::new(span, gaps_of(&indices), now)?,
                owner,
                ids,
                indices,
            ))
        });
        let ask = |(plan, owner, ids, indices): (Plan, ProjectRef, Vec<String>, Vec<usize>)| async move {
            let read = tokio::time::timeout(
                question.patience.unwrap_or(Duration::MAX),
                reader.use_history(&owner, ids, plan),
            );
            (
                read.await.unwrap_or_else(|_| Err(still_loading())),
                owner,
                indices,
            )
        };
        let answers = fan_out(Vec::from_iter(asks), ask).await;
        self.span = span;
        for (read, project, indices) in answers {
            let mut gap = None;
            let Some(history) = self.freshness.absorb(read, &mut gap) else {
                self.caveats
                    .without_monitoring
                    .extend(gap.map(|problem| Gap { project, problem }));
                continue;
            };
            self.caveats.is_daily = span == Span::Day;
            for index in indices {
                let entry = &mut self.entries[index];
                let monitored = history.of(&entry.subject.key.reservation_id, span);
                match monitored.unit_size(present[index]) {
                    Some(size) => entry.history = Some((Arc::clone(&history), size)),
                    None if monitored.reserved.is_empty() => {}
                    None => self
                        .caveats
                        .unit_unconfirmed
                        .push(entry.subject.key.reservation.clone()),
                }
            }
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The ledgers of one batch of reservations, from the one at `first`.
    pub async fn ledgers(&self, reader: &Reader, first: usize) -> Result<Vec<Ledger>> {
        let entries = &self.entries[first..self.len().min(first + Self::BATCH)];
        let (mut ledgers, mut places) = (Vec::new(), BTreeMap::new());
        let mut wanted = BTreeMap::<(Span, Interval), Vec<i64>>::new();
        for Entry {
            subject,
            rates,
            is_sampled,
            gaps,
            history,
        } in entries
        {
            let mut ledger = Ledger::new(
                subject.clone(),
                rates.clone(),
                &self.period,
                self.step,
                self.is_compared,
            );
            for (start, totals) in history.iter().flat_map(|(history, size)| {
                history
                    .of(&subject.key.reservation_id, self.span)
                    .totals(gaps, *size)
            }) {
                ledger.add(Source::Monitoring, start, &totals);
            }
            if *is_sampled {
                let id = id_of(&subject.key);
                ledger
                    .runs()
                    .into_iter()
                    .for_each(|run| wanted.entry(run).or_default().push(id));
                places.insert(id, ledgers.len());
            }
            ledgers.push(ledger);
        }

        for ((span, time), ids) in wanted {
            for (id, start, totals) in
                store::usage::totals(reader.store(), &ids, span, time).await?
            {
                let ledger = &mut ledgers[places[&id]];
                let is_detailed = self.is_detailed
                    && !self
                        .caveats
                        .without_blocks
                        .contains(&ledger.subject.key.reservation.project);
                ledger.add(
                    Source::Watcher,
                    start,
                    &if is_detailed {
                        totals
                    } else {
                        totals.without_detail()
                    },
                );
            }
        }
        Ok(ledgers)
    }
}

fn too_much() -> Problem {
    Problem::new(
        ProblemKind::Conflict,
        "This is too much history for one page",
        "Choose a shorter period, or one owner project.",
    )
    .with_code(ProblemCode::LimitReached)
}

fn still_loading() -> Problem {
    Problem::new(
        ProblemKind::Loading,
        "Monitoring has not answered yet",
        "Load this page again in a moment.",
    )
}
