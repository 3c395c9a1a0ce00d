//! What one project owns and may use.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    access::{Column, Presence},
    fleet::Gap,
    launch::{self, Access, Choices, LaunchFacts, Settings},
    loans::Borrowed,
    names::{ProjectRef, ReservationRef},
    paging::PageNumber,
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    requests::AccessRequest,
    reservation::{Reservation, Unit},
    reservation_key::ReservationKey,
    topology::{ProjectImpact, ProjectUse},
};
use futures::future::join_all;
use serde::{Deserialize, Serialize};

use super::ProjectAccess;
use crate::{
    Coverage, Freshness, borrowed,
    reader::{Names, Reader},
    requests::Requests,
    store,
};

/// Use is read for each row, so a page's cost stays the same however large the fleet.
pub const HOLDINGS_PER_PAGE: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectView {
    pub project: Project,
    pub page: usize,
    pub totals: HoldingTotals,
    /// Only a page has them.
    #[serde(skip)]
    pub trends: crate::usage::Trends,
    pub owns: Vec<Holding>,
    /// Why `owns` may be incomplete.
    pub owns_gap: Option<Problem>,
    pub may_use: Vec<Holding>,
    /// Its loans on the reservations of this page, and those that the person borrows.
    pub loans: Vec<Borrowed>,
    /// The person's own granted requests, for reservations that Google does not show them.
    pub granted: Vec<AccessRequest>,
    /// For the reservation that the `launch` parameter names, or else the first.
    pub launch: Option<Launch>,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub freshness: Freshness,
}

/// How many reservations the project reaches in each way, on all pages.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HoldingTotals {
    pub owns: usize,
    pub may_use: usize,
    /// Those of `may_use` that list the project.
    pub listed: usize,
    /// Those of `may_use` where its access is unknown.
    pub unknown: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holding {
    pub reservation: Reservation,
    pub access: Access,
    /// What this project runs on it. `None` when that is unknown.
    pub used: Option<ProjectUse>,
    pub unit: Unit,
    /// Why `used` is unknown, or may be too little.
    pub use_gap: Option<Problem>,
    #[serde(flatten)]
    pub impact: ProjectImpact,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub reservation: ReservationRef,
    #[serde(flatten)]
    pub settings: Settings,
}

/// The reservations that a project can reach, as far as the person can see.
pub(super) struct Reach {
    pub project: Project,
    /// In the order of their references.
    pub reservations: Vec<(Reservation, Access)>,
    pub coverage: Coverage,
    pub freshness: Freshness,
    pub owns_gap: Option<Problem>,
    /// The reservations that were read and that it cannot reach.
    out_of_reach: BTreeSet<ReservationRef>,
    names: Names,
}

impl Reach {
    /// What the lists say of the project's access to `place`.
    pub fn presence_on(&self, place: &ReservationRef) -> Presence {
        let reached = (self.reservations).binary_search_by_key(&place, |(each, _)| &each.reference);
        let access = (reached.ok().map(|index| self.reservations[index].1))
            .or_else(|| self.out_of_reach.contains(place).then_some(Access::Missing));
        let owner = self.names.get(&place.project);
        let read_in_full = (self.coverage.covered.iter()).any(|each| owner.answers_to(each));
        match Presence::of(access, read_in_full) {
            // An old list that stands in for Google says nothing of now.
            Presence::NotListed if self.freshness.stale.is_some() => Presence::Unknown,
            presence => presence,
        }
    }

    /// Refuses a project of which nothing at all can be learned, as a mistyped one is.
    pub fn of_a_visible_project(self) -> Result<Self> {
        let is_listed =
            |(_, access): &(_, Access)| matches!(access, Access::Owner | Access::Consumer);
        let is_hidden = matches!(self.project, Project::Unreadable(_))
            && self.owns_gap.as_ref().is_some_and(Problem::is_refusal)
            && self
                .coverage
                .gaps
                .iter()
                .all(|gap| gap.problem.is_refusal())
            && !self.reservations.iter().any(is_listed);
        if !is_hidden {
            return Ok(self);
        }
        if let Some(problem) = self.names.failure(&self.project.key()) {
            return Err(problem.clone());
        }
        Err(Problem::new(
            ProblemKind::Forbidden,
            format!(
                "You cannot read {}, or it does not exist",
                self.project.label()
            ),
            "No reservation that you can read names it either. Check the spelling, or try its \
             project number. Looking up an ID requires resourcemanager.projects.get on the project.",
        ))
    }
}

impl ProjectAccess<'_> {
    /// What a project owns and may use, with launch settings for the `chosen` reservation.
    pub async fn project(
        &self,
        reference: &ProjectRef,
        chosen: Option<ReservationRef>,
        page: PageNumber<HOLDINGS_PER_PAGE>,
    ) -> Result<ProjectView> {
        let Self { reader, writer } = *self;
        let reach = self.reach(reference).await?.of_a_visible_project()?;
        let Reach {
            project,
            names,
            freshness,
            reservations: mut all,
            ..
        } = reach;
        all.sort_by_key(|(_, access)| *access != Access::Owner);
        let count = |wanted| all.iter().filter(|(_, access)| *access == wanted).count();
        let totals = HoldingTotals {
            owns: count(Access::Owner),
            may_use: all.len() - count(Access::Owner),
            listed: count(Access::Consumer),
            unknown: count(Access::Unknown),
        };

        let (shown, accesses): (Vec<_>, Vec<_>) = page
            .of(all.iter().map(|(each, access)| (each, *access)).collect())
            .into_iter()
            .unzip();
        let is_it = |other: &Project| other.key() == project.key();
        let one_view = &reader.for_one_view();
        let (mut columns, read) = one_view.usage_of_each(&shown, &names, &is_it).await;
        add_commitments(one_view, &mut columns).await;
        let holding = |(column, access): (Column, Access)| {
            let used = column.usage.of(&project).cloned();
            let may_run_here = used.as_ref().is_none_or(|used| used.vms != Some(0));
            Holding {
                impact: ProjectImpact::on(
                    &project,
                    &column.reservation,
                    &column.topology,
                    may_run_here,
                ),
                used,
                unit: column.usage.unit,
                use_gap: column.use_gap,
                reservation: column.reservation,
                access,
            }
        };
        let loans = self.loans_of(&project, &shown).await?;
        let holdings = columns.into_iter().zip(accesses).map(holding);
        let (owns, may_use) = holdings.partition(|each| each.access == Access::Owner);

        let is_chosen = |(each, access): &&(Reservation, Access)| match &chosen {
            Some(chosen) => *chosen == each.reference,
            None => *access != Access::Unknown,
        };
        let launch = all
            .iter()
            .filter(is_chosen)
            .min_by_key(|(each, _)| &each.reference)
            .map(|(each, _)| Launch {
                reservation: each.reference.clone(),
                settings: launch::settings(
                    &LaunchFacts::of(each),
                    &Choices::for_project(project.label()),
                ),
            });

        let mut granted = Requests { reader, writer }.granted_to(&project).await?;
        // Where Google has answered, it knows better than an old request.
        granted.retain(|request| {
            let place = &request.key.reservation;
            !reach.coverage.covered.contains(&place.project)
                && all.iter().all(|(each, _)| each.reference != *place)
        });
        let launch = launch.or_else(|| saved_launch(&granted, chosen.as_ref()));
        Ok(ProjectView {
            project,
            page: page.number_within(all.len()),
            totals,
            trends: Default::default(),
            owns,
            owns_gap: reach.owns_gap,
            may_use,
            loans,
            granted,
            launch,
            coverage: reach.coverage,
            freshness: freshness.and(&read),
        })
    }

    /// Whoever can read a reservation sees its loans, and a borrower sees their own.
    async fn loans_of(
        &self,
        project: &Project,
        readable: &[&Reservation],
    ) -> Result<Vec<Borrowed>> {
        let mut loans = Vec::new();
        for reservation in readable {
            let loan = store::loans::of(
                self.reader.store(),
                &ReservationKey::of(reservation),
                project,
            )
            .await?;
            loans.extend(
                loan.filter(|loan| !loan.terms.is_standing())
                    .as_ref()
                    .map(Borrowed::from),
            );
        }
        let borrowed = borrowed::Borrowed {
            reader: self.reader,
        }
        .yours()
        .await?
        .reservations;
        for own in borrowed.into_iter().filter_map(|each| each.loan) {
            if own.project.key() == project.key()
                && !own.terms().is_standing()
                && loans.iter().all(|each| each.id != own.id)
            {
                loans.push(own);
            }
        }
        Ok(loans)
    }

    pub(super) async fn fresh_reach(&self, reference: &ProjectRef) -> Result<Reach> {
        let reader = &self.reader.refreshing().urgent();
        let reach = ProjectAccess { reader, ..*self }.reach(reference).await?;
        // A slow project would miss every fresh read, so the list that an earlier one left will do.
        if reach.coverage.gaps.iter().any(Gap::is_loading) {
            return self.reach(reference).await;
        }
        Ok(reach)
    }

    pub(super) async fn reach(&self, reference: &ProjectRef) -> Result<Reach> {
        self.reader.prefetch_names();
        let (held, own) = tokio::join!(
            self.reader.fleet(),
            self.reader.holdings(BTreeSet::from([reference.clone()])),
        );
        let (held, own) = (held?, own?);
        let mut all = BTreeMap::new();
        let mut wanted = BTreeSet::from([reference.clone()]);
        for reservation in held.reservations().into_iter().chain(own.reservations()) {
            all.insert(&reservation.reference, reservation);
            wanted.insert(reservation.reference.project.clone());
        }
        let names = self.reader.names_in_time(wanted).await;
        let project = names.get(reference);
        let (mut reservations, mut out_of_reach) = (Vec::new(), BTreeSet::new());
        for reservation in all.into_values() {
            match Access::of(&project, reservation, |other| names.get(other)) {
                Access::Missing => out_of_reach.extend([reservation.reference.clone()]),
                access => reservations.push((reservation.clone(), access)),
            }
        }
        Ok(Reach {
            reservations,
            out_of_reach,
            owns_gap: own.gaps.first().map(|gap| gap.problem.clone()),
            coverage: held.coverage(),
            freshness: held.freshness.and(&own.freshness),
            project,
            names,
        })
    }
}

/// Gives GPU reservations the end of their commitments. One that is not read in time says that it may end sooner.
async fn add_commitments(reader: &Reader, columns: &mut [Column]) {
    let mut reads = Vec::new();
    for Column { reservation, .. } in columns {
        if reservation.may_end_sooner() {
            reads.push(reader.add_commitments(reservation));
        }
    }
    join_all(reads).await;
}

fn saved_launch(granted: &[AccessRequest], chosen: Option<&ReservationRef>) -> Option<Launch> {
    let is_chosen =
        |each: &&AccessRequest| chosen.is_none_or(|chosen| *chosen == each.key.reservation);
    let request = granted.iter().find(is_chosen)?;
    Some(Launch {
        reservation: request.key.reservation.clone(),
        settings: request.launch_settings()?,
    })
}
