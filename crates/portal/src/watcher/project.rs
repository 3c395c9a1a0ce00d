//! One owner project's part of a round.

use std::collections::BTreeMap;

use domain::{
    acknowledgements::{Silence, silence},
    alerts,
    events::{Detail, Event},
    loans::Loan,
    names::ProjectRef,
    observation::Observation,
    problem::Result,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::{ShareType, Sharing},
    topology::Topology,
    watch::{self, DueLoan, Reading},
};
use gcp::ReservationList;

use super::Watch;
use crate::{
    events::{self, Watched},
    store::{
        self,
        loans::WhichLoans,
        watcher::{Update, WatchedProject},
    },
};

impl Watch {
    /// Reads `project`, and stores what has changed since it was as `before`.
    pub(super) async fn project(
        &self,
        project: &ProjectRef,
        before: Option<&WatchedProject>,
    ) -> Result<()> {
        let (portal, at) = (&self.reader.portal, self.reader.now());
        let listed = self.reader.google.reservations(project).await;
        let problem = match &listed {
            Ok(list) => list.incomplete.as_ref(),
            Err(problem) => Some(problem),
        };
        let cause = problem.map(watch::cause_of);
        if let Some(problem) =
            problem.filter(|_| before.is_none_or(|before| before.problem != cause))
        {
            tracing::warn!(%project, %problem, "The watcher cannot read a project in full");
        }
        let reservations = listed.as_ref().map_or(&[][..], |list| &list.reservations);
        let named = reservations.first().map(|first| &first.reference.project);
        let now = WatchedProject {
            project: project.clone(),
            owner_project: named
                .or(before.map(|before| &before.owner_project))
                .unwrap_or(project)
                .clone(),
            since: before
                .and_then(|before| before.since)
                .or(listed.is_ok().then_some(at)),
            read_at: if problem.is_none() {
                Some(at)
            } else {
                before.and_then(|before| before.read_at)
            },
            tried_at: at,
            is_listed: listed.is_ok(),
            problem: cause,
            reservations: reservations.len() as i64,
            is_summarized: before.is_some_and(|before| before.is_summarized),
        };

        let (mut update, watched) = match &listed {
            Ok(list) => self.follow(&now, before, list).await?,
            Err(_) => Default::default(),
        };
        if let Some(before) = before.filter(|before| self.left_out(before)) {
            let gap = Event::in_project(&now.owner_project, Detail::Unreported, before.tried_at);
            update.events.push((
                Vec::new(),
                vec![Event {
                    ended_at: Some(at),
                    ..gap
                }],
            ));
        }
        let tried_before = before.map(|before| before.tried_at);
        if let (true, Ok(list)) = (
            store::watcher::record_project(&portal.store, &now, tried_before, update).await?,
            listed,
        ) {
            let seen =
                Observation::of_list(project, list.reservations, list.incomplete.is_none(), at);
            events::raise(portal, events::Event::Observed(seen)).await;
            events::raise_watched(portal, &watched).await;
            let since = self.last.started_at.filter(|_| self.stopped().is_none());
            let samples = crate::usage::record(&self.reader, &watched, since).await?;
            crate::figures::record(&self.reader, &watched, &samples).await?;
        }
        Ok(())
    }

    /// Reads each reservation of `list`, and works out its events and alerts.
    async fn follow(
        &self,
        project: &WatchedProject,
        before: Option<&WatchedProject>,
        list: &ReservationList,
    ) -> Result<(Update, Vec<Watched>)> {
        let (store, owner) = (self.reader.store(), &project.owner_project);
        let mut known = store::watcher::sharing_in(store, owner).await?;
        let mut open = BTreeMap::<_, Vec<_>>::new();
        for event in store::events::open_in(store, owner).await? {
            open.entry(event.key.clone()).or_default().push(event);
        }
        let acknowledgements = store::acknowledgements::live(store, project.tried_at).await?;
        let mut loans = BTreeMap::<_, Vec<_>>::new();
        for loan in store::loans::list(store, WhichLoans::OwnedBy(owner)).await? {
            loans.entry(loan.key.clone()).or_default().push(loan);
        }
        let last_read = before.and_then(|before| before.read_at.or(before.since));

        let (mut update, mut watched) = (Update::default(), Vec::new());
        for reservation in &self.with_commitments(owner, &list.reservations).await {
            let key = ReservationKey::of(reservation);
            let open = open.remove(&Some(key.clone())).unwrap_or_default();
            let topology = if reservation.has_blocks() || open.iter().any(|event| event.from_blocks)
            {
                self.topology(reservation).await
            } else {
                Topology::default()
            };
            let loans = loans.get(&key).map_or(&[][..], Vec::as_slice);
            let overruns = self.overruns(reservation, &topology, loans).await;
            let at = self.reader.now();
            let mut events = Reading {
                reservation,
                topology: &topology,
                loans: &Vec::from_iter(loans.iter().filter_map(due)),
                overruns: &overruns,
                onset: self.onset(before),
                at,
            }
            .follow(&open);

            let earlier = known.remove(&key);
            if has_new_sharing(reservation, earlier.as_ref()) {
                if let Some((earlier, last_read)) = earlier
                    .filter(|it| it.share_type != ShareType::Unknown)
                    .zip(last_read)
                {
                    events.extend(
                        self.changed_elsewhere(
                            &earlier,
                            reservation,
                            (last_read, project.tried_at),
                        )
                        .await?,
                    );
                }
                update
                    .sharing
                    .push((key.clone(), Some(reservation.sharing.clone())));
            }
            let news = alerts::take_news(
                &mut events,
                |event| silence(&acknowledgements, event, reservation, &topology),
                at,
            );
            if project.is_summarized {
                let layout = Some((&reservation.hardware, &topology));
                update
                    .letters
                    .extend(self.about_reservation(&key.reservation, news, layout).await);
            }
            update.events.push((open, events));
            watched.push(Watched {
                reservation: reservation.clone(),
                topology,
                read_at: at,
            });
        }

        for (key, sharing) in known {
            let (open, at) = (
                open.remove(&Some(key.clone())).unwrap_or_default(),
                project.tried_at,
            );
            let is_replaced = list
                .reservations
                .iter()
                .any(|each| each.reference == key.reservation && each.id.is_some());
            let is_listed = list
                .reservations
                .iter()
                .any(|each| each.reference == key.reservation);
            let events = if is_replaced || (list.incomplete.is_none() && !is_listed) {
                let mut events = watch::follow_deleted(&key, &sharing, &open, at);
                let news = alerts::take_news(&mut events, |_| Silence::None, at);
                update
                    .letters
                    .extend(self.about_reservation(&key.reservation, news, None).await);
                update.sharing.push((key, None));
                events
            } else {
                watch::follow_unlisted(&key, &open, at)
            };
            update.events.push((open, events));
        }
        Ok((update, watched))
    }
}

/// A reply without the list of projects says nothing of it, so the last one that was seen stays.
fn has_new_sharing(reservation: &Reservation, earlier: Option<&Sharing>) -> bool {
    let sharing = &reservation.sharing;
    earlier.is_none_or(|earlier| earlier != sharing && sharing.share_type != ShareType::Unknown)
}

fn due(loan: &Loan) -> Option<DueLoan> {
    Some(DueLoan {
        borrower: loan.project.key(),
        last_day: loan.terms.until?,
    })
}
