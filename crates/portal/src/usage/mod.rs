//! Use and cost over time, for whoever Google lets read the reservations.

mod export;
mod rates;
mod sampling;
mod sources;
mod trends;

use std::collections::BTreeSet;

use domain::{
    forms::Mistake,
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    usage::{
        self, Figures, Group, Period, RateForm, Rates, Report, ReservationUse, Span, Step, Subject,
    },
};
pub use export::UsageLine;
pub(crate) use sampling::record;
use serde::{Deserialize, Serialize};
pub use sources::Caveats;
use sources::{Question, Sources};
pub use trends::Trends;

use crate::{Coverage, Freshness, authz::Readable, batches::Rest, reader::Reader, store};

/// What a link asks for.
#[derive(Clone, Debug)]
pub struct UsageRequest {
    pub period: Period,
    /// Whether the lines of each day are wanted, in place of the sums.
    pub by_day: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UsageReport {
    pub summary: String,
    #[serde(flatten)]
    pub period: Period,
    /// Of all reservations together, so only its percentages of time mean anything.
    #[serde(skip)]
    pub observed: Figures,
    pub hardware: Vec<Group>,
    pub reservations: Vec<ReservationUse>,
    #[serde(flatten)]
    pub caveats: Caveats,
    pub has_watcher: bool,
    pub freshness: Freshness,
    #[serde(skip)]
    pub lines: Rest<UsageLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FleetUsage {
    #[serde(flatten)]
    pub report: UsageReport,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub owner_projects: BTreeSet<ProjectRef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReservationUsage {
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(flatten)]
    pub report: UsageReport,
    pub reference: ReservationRef,
    /// `None` once it is deleted.
    pub reservation: Option<Reservation>,
    pub rates: Rates,
    pub may_set_rates: bool,
    /// What is wrong with the rate, if the query holds one.
    pub mistakes: Vec<Mistake>,
}

/// Use over time, and the rates that price it.
#[derive(Clone, Copy)]
pub struct Usages<'a> {
    pub(crate) reader: &'a Reader,
}

impl Usages<'_> {
    pub fn now(&self) -> jiff::Timestamp {
        self.reader.now()
    }

    /// The use of every reservation that the person can list, or of those of one `owner`.
    pub async fn fleet(
        &self,
        owner: Option<ProjectRef>,
        request: &UsageRequest,
    ) -> Result<FleetUsage> {
        let reader = self.reader;
        reader.prefetch_names();
        let mut owner_projects = reader.owners().await?;
        owner_projects.extend(owner.clone());
        let holdings = reader
            .holdings(owner.map_or_else(|| owner_projects.clone(), |owner| [owner].into()))
            .await?;
        let (mut present, coverage) = (holdings.reservations(), holdings.coverage());

        let mut deleted = Vec::new();
        let keys: BTreeSet<_> = present
            .iter()
            .map(|each| ReservationKey::of(each))
            .collect();
        // What is missing from a partial list may still exist.
        let is_whole = |owner: &&ProjectRef| {
            coverage
                .gaps
                .iter()
                .all(|gap| holdings.own_name_of(&gap.project) != **owner)
        };
        for owner in Readable::listed_in(&holdings)
            .owners()
            .iter()
            .filter(is_whole)
        {
            let sampled = store::usage::series_in(reader.store(), owner)
                .await?
                .into_iter();
            deleted.extend(
                sampled
                    .map(|series| series.subject)
                    .filter(|each| !keys.contains(&each.key)),
            );
        }
        let existed =
            |subject: &Subject| subject.lifetime.within(request.period.elapsed).seconds() > 0;
        present.retain(|each| existed(&Subject::of(each)));
        deleted.retain(existed);

        let report = self
            .report(&present, deleted, request, &holdings.freshness)
            .await?;
        Ok(FleetUsage {
            report,
            coverage,
            owner_projects,
        })
    }

    /// The use of one reservation. With an `id`, it may be a deleted one that had the same name.
    pub async fn of(
        &self,
        reference: &ReservationRef,
        id: Option<&str>,
        request: &UsageRequest,
        typed: Option<&RateForm>,
    ) -> Result<ReservationUsage> {
        let reader = self.reader;
        reader.prefetch_names();
        let (read, may_update) =
            tokio::join!(reader.reservation(reference), reader.may_update(reference));
        let (reservation, subject, freshness) = match read {
            Ok(read)
                if id.is_none_or(|id| ReservationKey::of(&read.value).reservation_id == id) =>
            {
                (
                    Some(Reservation::clone(&read.value)),
                    Subject::of(&read.value),
                    read.freshness,
                )
            }
            Err(problem) if problem.kind != ProblemKind::NotFound => return Err(problem),
            gone_or_replaced => {
                let list = reader.reservations(&reference.project).await?;
                let owner = list
                    .value
                    .reservations
                    .first()
                    .map_or(&reference.project, |each| &each.reference.project);
                let place = ReservationRef {
                    project: owner.clone(),
                    ..reference.clone()
                };
                let is_it = |each: &Subject| {
                    each.key.reservation == place
                        && id.is_none_or(|id| each.key.reservation_id == id)
                };
                let sampled = store::usage::series_in(reader.store(), owner)
                    .await?
                    .into_iter();
                let missing = || gone_or_replaced.err().unwrap_or_else(Problem::no_such_page);
                (
                    None,
                    sampled
                        .map(|series| series.subject)
                        .find(is_it)
                        .ok_or_else(missing)?,
                    list.freshness,
                )
            }
        };

        let (key, deleted) = (
            subject.key.clone(),
            Vec::from_iter(reservation.is_none().then_some(subject)),
        );
        let report = self
            .report(&Vec::from_iter(&reservation), deleted, request, &freshness)
            .await?;
        let rates = self.rates_of(&key).await?;
        Ok(ReservationUsage {
            figures: report
                .reservations
                .first()
                .map(|only| only.figures.clone())
                .unwrap_or_default(),
            mistakes: typed
                .and_then(|form| self.read_rate(form, &rates).err())
                .unwrap_or_default(),
            may_set_rates: reservation.is_some() && may_update != Some(false),
            reference: key.reservation,
            report,
            reservation,
            rates,
        })
    }

    async fn report(
        &self,
        present: &[&Reservation],
        deleted: Vec<Subject>,
        request: &UsageRequest,
        read: &Freshness,
    ) -> Result<UsageReport> {
        let (reader, period) = (self.reader, &request.period);
        let step = if request.by_day {
            Step::Day
        } else {
            period.step(present.len() + deleted.len())
        };
        let is_by_hour =
            step < Step::Day || period.elapsed.start != Span::Day.floor(period.elapsed.start);
        let question = Question {
            period,
            step,
            is_compared: !request.by_day,
            is_detailed: true,
            spans: if is_by_hour {
                &[Span::Hour]
            } else {
                &[Span::Hour, Span::Day]
            },
            // Google has kept this page waiting once already.
            patience: read.stale.is_some().then(|| reader.grace()),
        };
        let sources = Sources::gather(reader, present, deleted, question).await?;

        let mut report = Report::new(period, step);
        for first in (0..sources.len())
            .step_by(Sources::BATCH)
            .filter(|_| !request.by_day)
        {
            sources
                .ledgers(reader, first)
                .await?
                .into_iter()
                .for_each(|ledger| report.add(ledger));
        }
        let names = reader
            .names_in_time(report.projects().cloned().collect())
            .await;
        let (idle_costs, observed) = (report.idle_costs(), report.observed());
        let (hardware, reservations) = report.finish(|project| names.get(project));
        Ok(UsageReport {
            summary: usage::summary(period, &hardware, &idle_costs),
            period: period.clone(),
            observed,
            hardware,
            reservations,
            caveats: sources.caveats.clone(),
            has_watcher: reader.portal.options.watcher.is_some(),
            freshness: read.clone().and(&sources.freshness),
            lines: if request.by_day {
                export::lines(reader.patient(), sources.into(), 0)
            } else {
                Rest::default()
            },
        })
    }
}
