//! The borrower's view of one reservation, and the switch that its owners have.

use std::collections::BTreeSet;

use domain::{
    borrowed::{BorrowedEvent, BorrowedReservation, map_for},
    fit::FitMistake,
    launch::{LaunchRequest, Settings},
    loans::{BORROWER_PERMISSION, launch_settings},
    names::{ProjectRef, ReservationRef},
    problem::{Problem, ProblemKind, Result},
    projects::{Project, sort_by_id},
    reservation::Reservation,
    reservation_key::ReservationKey,
    topology::Topology,
    watch,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Borrowed, through_view};
use crate::{
    Freshness, authz,
    loans::Loans,
    store::{self, borrowed::StoredView},
};

const MOST_EVENTS: usize = 30;
/// Up to this many consumers are each asked about. Of more, only those that the person can list are.
const MOST_ASKED: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BorrowedPage {
    /// What the borrower sees. `None` for a reader while the view is off, or has no project to show.
    #[serde(flatten)]
    pub view: Option<BorrowerView>,
    /// Only for those who can read the reservation.
    pub setting: Option<ViewSetting>,
    pub shown_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewSetting {
    pub is_on: bool,
    pub has_watcher: bool,
    /// A permission that could not be checked does not lock the form.
    pub may_edit: bool,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BorrowerView {
    #[serde(flatten)]
    pub borrowed: BorrowedReservation,
    /// The projects that the person may see it as.
    pub projects: Vec<Project>,
    /// `None` until the watcher's first reading.
    pub topology: Option<Topology>,
    /// Whether the watcher should have read it again by now.
    pub is_stale: bool,
    pub events: Vec<BorrowedEvent>,
    /// Whether there are older events, or some that cannot be read.
    pub has_more_events: bool,
    pub launch: Option<Settings>,
    pub launch_mistake: Option<FitMistake>,
}

impl Borrowed<'_> {
    /// The view as `project` has it. Someone who can list the blocks may preview any consumer's.
    pub async fn view(
        &self,
        place: &ReservationRef,
        project: Option<ProjectRef>,
        launch: &LaunchRequest,
    ) -> Result<BorrowedPage> {
        let reader = self.reader;
        // This comes first, because a read that succeeds updates the view's consumers.
        let read = reader.reservation(place).await;
        let place = read.as_ref().map_or(place, |read| &read.value.reference);
        let stored = store::borrowed::at(reader.store(), place).await?;
        let stored = stored.filter(|view| {
            read.as_ref()
                .ok()
                .is_none_or(|read| view.key.is(&read.value))
        });
        let is_on = stored.is_some();

        let (mut view, mut is_unsure) = (None, false);
        if let Some(stored) = stored
            .filter(|view| self.has_views() && view.ends_at.is_none_or(|end| end > reader.now()))
        {
            let may_preview = match &read {
                Ok(read) => !read.value.has_blocks() || reader.blocks(place).await.is_ok(),
                Err(_) => false,
            };
            let mut allowed = stored.consumers.clone();
            if !may_preview {
                (allowed, is_unsure) = self.own_among(allowed, project.as_ref()).await?;
            }
            view = self
                .view_as(&stored, allowed, project.as_ref(), launch)
                .await?;
        }

        let setting = match read {
            Ok(read) => Some(ViewSetting {
                is_on,
                has_watcher: self.has_views(),
                may_edit: reader.may_update(&read.value.reference).await != Some(false),
                reservation: Reservation::clone(&read.value),
                freshness: read.freshness,
            }),
            Err(_) if view.is_some() => None,
            Err(problem) if problem.kind != ProblemKind::Forbidden => return Err(problem),
            Err(_) if is_unsure => return Err(unsure()),
            Err(_) => return Err(no_view()),
        };
        Ok(BorrowedPage {
            view,
            setting,
            shown_at: reader.now(),
        })
    }

    /// Turns the view on or off. Turning it off deletes the stored reading.
    pub async fn set_view(&self, place: &ReservationRef, is_on: bool) -> Result<()> {
        let (reader, store, now) = (self.reader, self.reader.store(), self.reader.now());
        let proof = authz::require_update(reader, place).await?;
        let (reservation, key) = (proof.reservation(), ReservationKey::of(proof.reservation()));
        if !is_on {
            store::borrowed::delete(store, &key).await?;
        } else if store::borrowed::at(store, &key.reservation)
            .await?
            .is_none_or(|view| view.key != key)
        {
            store::borrowed::turn_on(store, reservation, now).await?;
        }
        tracing::info!(target: "audit", reference = %place, is_on, person = reader.person.email, "A borrower's view was set");
        Ok(())
    }

    /// Those of `consumers` that the person works in, and whether Google failed to say for some.
    async fn own_among(
        &self,
        consumers: BTreeSet<ProjectRef>,
        asked: Option<&ProjectRef>,
    ) -> Result<(BTreeSet<ProjectRef>, bool)> {
        let reader = self.reader;
        let (mut candidates, mut is_unsure) = (consumers.clone(), false);
        if consumers.len() > MOST_ASKED {
            let (listed, _) = Loans { reader }.member_among(candidates).await?;
            let names = reader
                .names_in_time(asked.cloned().into_iter().collect())
                .await;
            let asked = asked
                .map(|project| names.get(project).key())
                .filter(|number| consumers.contains(number));
            candidates = listed.projects().iter().cloned().chain(asked).collect();
            is_unsure = listed.is_partial;
        }
        let member = authz::member_among(reader, candidates).await?;
        Ok((member.projects().clone(), is_unsure || member.is_partial))
    }

    /// `None` when no project is `allowed`, or the one that was `asked` for is not.
    async fn view_as(
        &self,
        stored: &StoredView,
        allowed: BTreeSet<ProjectRef>,
        asked: Option<&ProjectRef>,
        launch: &LaunchRequest,
    ) -> Result<Option<BorrowerView>> {
        let (reader, store, key) = (self.reader, self.reader.store(), &stored.key);
        let names = reader.names_in_time(allowed.clone()).await;
        let mut projects: Vec<_> = allowed.iter().map(|number| names.get(number)).collect();
        sort_by_id(&mut projects);
        let Some(project) = projects
            .iter()
            .find(|each| asked.is_none_or(|asked| each.answers_to(asked)))
            .cloned()
        else {
            return Ok(None);
        };
        let loan = store::loans::of(store, key, &project)
            .await?
            .filter(|loan| loan.is_shown_to_borrower());
        let topology = store::borrowed::topology(store, key).await?;
        let found = store::borrowed::events_for(store, key, &project.key(), MOST_EVENTS).await?;
        let terms = loan.as_ref().map(|loan| loan.terms);
        let (launch, launch_mistake) =
            launch_settings(&stored.launch_facts, &project, terms, launch);
        let pause = reader
            .portal
            .options
            .watcher
            .as_ref()
            .map_or(watch::DEFAULT_PAUSE, |watcher| watcher.pause);
        Ok(Some(BorrowerView {
            topology: topology.map(|all| map_for(&project, &all)),
            is_stale: reader
                .now()
                .duration_since(stored.last_seen.read_at)
                .unsigned_abs()
                > watch::longest_pause(pause),
            events: found
                .events
                .iter()
                .filter_map(|event| BorrowedEvent::of(event, &project))
                .collect(),
            has_more_events: found.events.len() == MOST_EVENTS || found.damaged > 0,
            launch,
            launch_mistake,
            borrowed: BorrowedReservation {
                loan: loan.as_ref().map(Into::into),
                ..through_view(stored, project)
            },
            projects,
        }))
    }
}

/// The same whether the view is off, the project has no access, or there is no such reservation.
fn no_view() -> Problem {
    Problem::new(
        ProblemKind::Forbidden,
        "You have no borrower's view of this reservation",
        format!(
            "An owner must turn the view on, and you need {BORROWER_PERMISSION} on a project that the reservation is shared with."
        ),
    )
}

fn unsure() -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        "Google did not say which projects you work in",
        "Try again in a moment.",
    )
}
