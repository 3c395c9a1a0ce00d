//! The watcher's events, for whoever Google lets read their reservations.

mod health;
mod shown;
mod status;

use std::collections::BTreeSet;

use domain::{
    events::{DAY, EventFilter, PAGE_SIZE},
    fleet::Gap,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    topology::BLOCKS_PERMISSION,
};
pub use health::HealthHistory;
use serde::{Deserialize, Serialize};
pub use shown::ShownEvent;
use status::Progress;
pub use status::WatcherStatus;
pub(crate) use status::longest_wait;

use crate::{
    Coverage, Freshness,
    authz::Readable,
    batches::{Position, Window},
    reader::{Holdings, Reader},
    store::{self, timeline::Which},
    tasks::fan_out,
};

/// The most events in one export.
pub const MAX_EXPORTED: usize = 10_000;
/// The changes that the home page shows.
const RECENT: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// The page that was asked for, newest first. A query without `page` asks for all.
    pub events: Vec<ShownEvent>,
    pub page: usize,
    /// How many pass the filter, on all pages, and how many of those go on.
    pub matching: usize,
    pub ongoing: usize,
    /// Whether an export stops at its limit.
    pub is_cut_short: bool,
    /// How many stored events of this page could not be read.
    pub damaged: usize,
    /// The owner projects whose events from blocks are left out, and why.
    pub without_blocks: Vec<Gap>,
    pub watcher: WatcherStatus,
    /// Where the next window begins, if this is one and more follow.
    #[serde(skip)]
    pub next: Option<Position>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FleetTimeline {
    #[serde(flatten)]
    pub timeline: Timeline,
    pub filter: EventFilter,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReservationTimeline {
    #[serde(flatten)]
    pub timeline: Timeline,
    pub filter: EventFilter,
    pub reference: ReservationRef,
    /// `None` once it is deleted.
    pub reservation: Option<Reservation>,
    pub freshness: Freshness,
}

/// What the watcher has recorded.
#[derive(Clone, Copy)]
pub struct Timelines<'a> {
    pub(crate) reader: &'a Reader,
}

/// Which of the matching events to read.
pub enum Rows {
    Page(PageNumber<PAGE_SIZE>),
    First(usize),
    Window(Window),
}

impl Timelines<'_> {
    /// The events of every owner project whose reservations the person can list.
    pub async fn all(&self, filter: EventFilter, rows: impl Into<Rows>) -> Result<FleetTimeline> {
        let holdings = self.reader.fleet().await?;
        let which = self.which(&Readable::listed_in(&holdings), &filter).await;
        Ok(FleetTimeline {
            timeline: self
                .read(which, &holdings.reservations(), rows.into())
                .await?,
            filter,
            coverage: holdings.coverage(),
            freshness: holdings.freshness,
        })
    }

    pub async fn of(
        &self,
        reference: &ReservationRef,
        filter: EventFilter,
        rows: impl Into<Rows>,
    ) -> Result<ReservationTimeline> {
        let (found, proof, freshness) = match self.reader.reservation(reference).await {
            Ok(read) => {
                let proof = Readable::shown_by(&read, &read.value.reference.project);
                (Some(Reservation::clone(&read.value)), proof, read.freshness)
            }
            Err(gone) if gone.kind == ProblemKind::NotFound => {
                let list = self.reader.reservations(&reference.project).await?;
                let proof = Readable::shown_by(&list, &reference.project);
                let ever = Which {
                    owners: proof.owners().clone(),
                    reservation: Some((reference.clone(), None)),
                    ..Which::default()
                };
                if store::timeline::tally(self.reader.store(), &ever)
                    .await?
                    .is_empty()
                {
                    return Err(gone);
                }
                (None, proof, list.freshness)
            }
            Err(problem) => return Err(problem),
        };
        let reservation = match found.as_ref().map(ReservationKey::of) {
            Some(key) => (key.reservation, Some(key.reservation_id)),
            None => (reference.clone(), None),
        };
        let which = Which {
            reservation: Some(reservation),
            ..self.which(&proof, &filter).await
        };
        Ok(ReservationTimeline {
            timeline: self
                .read(which, &Vec::from_iter(&found), rows.into())
                .await?,
            filter,
            reference: reference.clone(),
            reservation: found,
            freshness,
        })
    }

    /// The latest changes of the last 24 hours among `holdings`, or in `only` one of its projects.
    pub(crate) async fn recent(
        &self,
        holdings: &Holdings,
        only: Option<&ProjectRef>,
    ) -> Result<Timeline> {
        if self.reader.portal.options.watcher.is_none() {
            return Ok(Timeline::default());
        }
        let mut owners = Readable::listed_in(holdings).owners().clone();
        owners.retain(|owner| only.is_none_or(|only| only == owner));
        let which = Which {
            owners,
            changed_since: Some(self.reader.now() - DAY),
            ..Which::default()
        };
        self.read(which, &holdings.reservations(), Rows::First(RECENT))
            .await
    }

    async fn which(&self, proof: &Readable, filter: &EventFilter) -> Which {
        let mut project = BTreeSet::from_iter(filter.project.clone());
        if let Some(typed) = &filter.project {
            let named = self.reader.names_in_time(project.clone()).await.get(typed);
            project.extend([named.key(), named.label()]);
        }
        Which {
            owners: proof.owners().clone(),
            kind: filter.kind,
            project,
            period: filter.period(),
            ..Which::default()
        }
    }

    /// `present` are the reservations that the person has just read.
    async fn read(
        &self,
        mut which: Which,
        present: &[&Reservation],
        rows: Rows,
    ) -> Result<Timeline> {
        let store = self.reader.store();
        let mut tallies = store::timeline::tally(store, &which).await?;
        let has_block_events = |owner: &&ProjectRef| {
            tallies
                .iter()
                .any(|tally| tally.from_blocks != 0 && tally.owner_project == **owner)
        };
        let to_check = Vec::from_iter(which.owners.iter().filter(has_block_events).cloned());
        let is_one = which.reservation.is_some();
        let check = |project: ProjectRef| async move {
            let problem = self
                .may_list_blocks(&project, present, is_one)
                .await
                .err()?;
            Some(Gap { project, problem })
        };
        let without_blocks: Vec<_> = fan_out(to_check, check)
            .await
            .into_iter()
            .flatten()
            .collect();
        which.without_blocks = without_blocks
            .iter()
            .map(|gap| gap.project.clone())
            .collect();
        tallies.retain(|tally| {
            tally.from_blocks == 0 || !which.without_blocks.contains(&tally.owner_project)
        });

        let matching = tallies.iter().map(|tally| tally.total as usize).sum();
        let (page, limit) = match &rows {
            Rows::Page(page) => (page.number_within(matching), PAGE_SIZE),
            Rows::First(limit) | Rows::Window(Window { limit, .. }) => (1, *limit),
        };
        let (found, next) = match &rows {
            Rows::Window(window) => store::timeline::window(store, &which, window).await?,
            _ => (
                store::timeline::page(store, &which, (page - 1) * limit, limit).await?,
                None,
            ),
        };
        let progress = Progress::read(self.reader).await?;
        Ok(Timeline {
            events: shown::show(self.reader, found.events, &progress).await,
            page,
            matching,
            ongoing: tallies.iter().map(|tally| tally.ongoing as usize).sum(),
            is_cut_short: limit == MAX_EXPORTED && matching > limit,
            damaged: found.damaged,
            without_blocks,
            watcher: progress.status(&which.owners),
            next,
        })
    }

    /// Whether the person may see what came from the blocks of `owner`, or of the `one` reservation
    /// that is present. A role on a single reservation proves nothing of the others.
    async fn may_list_blocks(
        &self,
        owner: &ProjectRef,
        present: &[&Reservation],
        is_one: bool,
    ) -> Result<()> {
        let sample = present
            .iter()
            .find(|each| each.reference.project == *owner && each.has_blocks());
        if let Some(sample) = sample {
            self.reader.blocks(&sample.reference).await?;
        }
        if (is_one && sample.is_some()) || self.reader.holds(owner, BLOCKS_PERMISSION).await? {
            return Ok(());
        }
        Err(Problem::new(
            ProblemKind::Forbidden,
            "You may not list blocks",
            format!(
                "Ask an administrator of {owner} for a role with the permission {BLOCKS_PERMISSION}."
            ),
        ))
    }
}

impl From<PageNumber<PAGE_SIZE>> for Rows {
    fn from(page: PageNumber<PAGE_SIZE>) -> Self {
        if page.is_all() {
            Self::First(MAX_EXPORTED)
        } else {
            Self::Page(page)
        }
    }
}
