//! All reservations, across the configured owner projects and those that a person adds.

mod added;
mod attention;
mod overview;
mod scan;

use std::collections::BTreeSet;

pub use added::MAX_ADDED_PROJECTS;
pub use attention::AttentionView;
use domain::{
    calendar::FutureReservation,
    fleet::{self, Attention, Gap, ListOptions, ReservationFilter},
    names::{ProjectRef, ReservationRef, Zone},
    problem::Result,
    reservation::{Capacity, Reservation},
    topology::Topology,
};
pub use overview::Overview;
pub use scan::{OwnerScan, ScanProgress};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    Freshness,
    borrowed::{Borrowed, YourCapacity},
    loans,
    reader::Reader,
    store,
    timeline::{Timeline, Timelines},
    usage::{Trends, Usages},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FleetView {
    /// What other projects share with the person's own.
    pub your_capacity: YourCapacity,
    /// The rows that the listing asks for.
    pub reservations: Vec<Reservation>,
    /// How many pass the filter, on all pages.
    pub matching: usize,
    pub total: usize,
    /// Of the matching reservations. They are partial whenever there are `gaps`.
    pub totals: Vec<Capacity>,
    pub hardware_totals: Vec<fleet::HardwareTotal>,
    /// Only a page has them.
    #[serde(skip)]
    pub trends: Trends,
    /// What needs attention, apart from what is `acknowledged`.
    pub attention: Vec<Attention>,
    pub acknowledged: Vec<Attention>,
    /// The reservations on which a loan may be overrun, and whose use was not read.
    pub overruns_unchecked: Vec<ReservationRef>,
    /// The last 24 hours; `None` if the events could not be read.
    pub recent: Option<Timeline>,
    /// Those that have not started and pass the filter, soonest first.
    pub future_reservations: Vec<FutureReservation>,
    pub gaps: Vec<Gap>,
    /// The owner projects whose commitments, and whose future reservations, could not be read.
    pub commitment_gaps: Vec<Gap>,
    pub future_gaps: Vec<Gap>,
    pub owner_projects: Vec<OwnerProject>,
    /// What is wrong with the projects that the person tried to add.
    pub not_added: Vec<String>,
    pub zones: BTreeSet<Zone>,
    pub listing: ListOptions,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnerProject {
    pub project: ProjectRef,
    /// Whether this person added it, and so may take it off their list.
    pub added: bool,
}

/// The reservations of the person's owner projects.
#[derive(Clone, Copy)]
pub struct Fleet<'a> {
    pub(crate) reader: &'a Reader,
}

impl Fleet<'_> {
    /// The list, with why the projects in `to_add`, which [`Self::add_projects`] left, were not added.
    pub async fn list(&self, listing: ListOptions, to_add: Option<&str>) -> Result<FleetView> {
        let reader = self.reader;
        let began = Instant::now();
        let not_added = match to_add {
            Some(typed) => self.check_projects_to_add(typed).await?.mistakes,
            None => Vec::new(),
        };
        let mut covered = reader.owners().await?;
        let owner = |project: &ProjectRef| OwnerProject {
            project: project.clone(),
            added: !reader.portal.owner_projects.contains(project),
        };
        let owner_projects = covered.iter().map(owner).collect();
        let chosen = listing.filter.project.as_ref();
        // A link to one project's reservations works for someone who has not added that project.
        covered.extend(chosen.cloned());
        let most_loans = if listing.page.is_all() {
            i32::MAX as usize
        } else {
            loans::MOST_OVERDUE
        };
        reader.prefetch_contracts(&covered);
        let borrowed = Borrowed { reader };
        let (holdings, loans, yours) = tokio::join!(
            reader.holdings(covered),
            loans::overdue(reader, most_loans),
            borrowed.yours()
        );
        let (holdings, mut loans) = (holdings?, loans?);
        reader.note_whether_only_borrows(&holdings).await;

        let filter = ReservationFilter {
            project: chosen.map(|project| holdings.own_name_of(project)),
            ..listing.filter.clone()
        };
        let all = holdings.reservations();
        let matching: Vec<_> = all
            .iter()
            .copied()
            .filter(|reservation| filter.admits(reservation))
            .collect();
        // Even when the list has used up the page's patience, what is cached takes no time.
        let deadline = (began + reader.patience()).max(Instant::now() + reader.patience() / 8);
        let (mut freshness, timelines) = (holdings.freshness.clone(), Timelines { reader });
        // Only a page has charts. They are read beside the rest, which saves a round trip.
        let charted = if listing.page.is_all() {
            Vec::new()
        } else {
            listing.arrange(matching.clone())
        };
        let usages = Usages { reader };
        let (trends, contracts, topologies, overruns, recent, live) = tokio::join!(
            usages.trends(&charted, None),
            reader.contracts(&holdings, deadline),
            self.closer_looks(&matching, deadline, &mut freshness),
            loans::overruns(reader, &matching, deadline),
            timelines.recent(&holdings, filter.project.as_ref()),
            store::acknowledgements::live(reader.store(), reader.now())
        );
        let overruns = overruns?;
        loans.extend(overruns.found);
        let matching = Vec::from_iter(matching.iter().map(|each| contracts.applied_to(each)));
        let unread = Topology::default();
        let looked_at = matching
            .iter()
            .map(|each| (*each, topologies.get(&each.reference).unwrap_or(&unread)));
        let found = fleet::needing_attention(looked_at, &loans, &live?, reader.now());
        let (acknowledged, attention) = found.into_iter().partition(Attention::is_acknowledged);
        let is_in_view = |gap: &&Gap| {
            chosen.is_none() || [chosen, filter.project.as_ref()].contains(&Some(&gap.project))
        };
        let in_view = |gaps: &[Gap]| gaps.iter().filter(is_in_view).cloned().collect();
        let futures = contracts
            .futures
            .iter()
            .filter(|each| filter.admits_future(each));
        Ok(FleetView {
            your_capacity: yours?,
            matching: matching.len(),
            total: all.len(),
            totals: fleet::totals(matching.iter().copied()),
            hardware_totals: fleet::hardware_totals(matching.iter().copied()),
            trends,
            attention,
            acknowledged,
            overruns_unchecked: overruns.unchecked,
            recent: recent.ok(),
            future_reservations: futures.cloned().collect(),
            gaps: in_view(&holdings.gaps),
            commitment_gaps: in_view(&contracts.commitment_gaps),
            future_gaps: in_view(&contracts.future_gaps),
            zones: all.iter().map(|each| each.reference.zone.clone()).collect(),
            reservations: listing.arrange(matching).into_iter().cloned().collect(),
            freshness,
            owner_projects,
            not_added,
            listing,
        })
    }
}
