//! Words the watcher's news, and addresses it to the channels that are configured.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    alerts::{self, Audience, News},
    events::{Event, EventKind},
    links,
    names::{ProjectRef, ReservationRef},
    problem::Result,
    projects::Project,
    reservation::Hardware,
    text,
    topology::Topology,
};

use super::Watch;
use crate::{
    Notifications,
    reader::Names,
    store::{self, outbox::Letter, watcher::WatchedProject},
};

impl Watch {
    /// One message for each channel that has `news` of a reservation.
    pub(super) async fn about_reservation(
        &self,
        reservation: &ReservationRef,
        news: BTreeMap<Audience, News>,
        layout: Option<(&Hardware, &Topology)>,
    ) -> Vec<Letter> {
        let Some(channels) = self.channels().filter(|_| !news.is_empty()) else {
            return Vec::new();
        };
        let names = self
            .names(news.values().flat_map(|news| &news.events))
            .await;
        let name = |project: &ProjectRef| names.get(project);
        let mut letters = Vec::new();
        for (audience, news) in news {
            let text =
                alerts::about_reservation(reservation, &news, layout, &name, self.reader.now());
            let has_fault = news
                .events
                .iter()
                .any(|event| event.sub_block.is_some() && event.ended_at.is_none());
            let link = if has_fault {
                links::topology(reservation)
            } else {
                links::reservation_events(reservation)
            };
            letters.extend(address(channels, &audience, &names, text, link));
        }
        letters
    }

    /// One message for all the projects that could not be read, or can be again.
    pub(super) fn about_projects(&self, news: BTreeMap<Audience, News>) -> Option<Letter> {
        let name = |project: &ProjectRef| Project::Unreadable(project.clone());
        let text = alerts::about_projects(news.get(&Audience::Owners)?, &name, self.reader.now());
        address(
            self.channels()?,
            &Audience::Owners,
            &Names::default(),
            text,
            links::EVENTS.to_owned(),
        )
    }

    /// One message for each channel, with what was already there in the `projects` that were first read.
    pub(super) async fn summaries(&self, projects: &[&WatchedProject]) -> Result<Vec<Letter>> {
        let Some(channels) = self.channels().filter(|_| !projects.is_empty()) else {
            return Ok(Vec::new());
        };
        let mut events = Vec::new();
        for each in projects {
            events.extend(store::events::open_in(self.reader.store(), &each.owner_project).await?);
        }
        events.retain(|event| {
            !event.tracking.told.is_empty() && event.kind() != EventKind::Unreadable
        });
        let names = self.names(events.iter()).await;
        let teams: BTreeSet<_> = events
            .iter()
            .flat_map(|event| event.projects.clone())
            .collect();

        let mut letters = Vec::new();
        for audience in [Audience::Owners]
            .into_iter()
            .chain(teams.into_iter().map(Audience::Team))
        {
            let watched = match &audience {
                Audience::Team(team) => {
                    format!(
                        "the capacity that {} uses",
                        names.get(team).label().in_words()
                    )
                }
                Audience::Owners => {
                    let reservations = projects
                        .iter()
                        .map(|each| each.reservations.unsigned_abs())
                        .sum();
                    format!(
                        "{} in {}",
                        text::count(reservations, "reservation"),
                        text::count_of(projects.len(), "owner project")
                    )
                }
            };
            let seen: Vec<_> = events
                .iter()
                .filter_map(|event| alerts::as_seen_by(event, &audience))
                .collect();
            letters.extend(address(
                channels,
                &audience,
                &names,
                alerts::summary(&watched, &seen),
                links::EVENTS.to_owned(),
            ));
        }
        Ok(letters)
    }

    fn channels(&self) -> Option<&Notifications> {
        self.reader.portal.options.notifications.as_ref()
    }

    async fn names(&self, events: impl Iterator<Item = &Event>) -> Names {
        let wanted: BTreeSet<_> = events.flat_map(|event| event.projects.clone()).collect();
        if wanted.is_empty() {
            return Names::default();
        }
        self.reader
            .names(&self.reader.directory().await, wanted)
            .await
    }
}

/// `None` if `audience` has no channel. A team may not open `link`, so it gets its project's page.
fn address(
    channels: &Notifications,
    audience: &Audience,
    names: &Names,
    text: String,
    link: String,
) -> Option<Letter> {
    match audience {
        Audience::Owners => channels.webhook.is_some().then_some(Letter {
            team: None,
            text,
            link,
        }),
        Audience::Team(team) => channels.letter_to(&names.get(team), text),
    }
}
