//! Finds what a name, number, hash or pasted link stands for.

mod parts;

use std::{collections::BTreeSet, fmt::Display};

use domain::{
    fleet::Gap,
    links,
    names::ReservationRef,
    problem::{Problem, ProblemKind},
    projects::Project,
    reservation::Reservation,
    search::{self, ResourcePath, Search},
};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness, fan_out};

const MAX_HITS: usize = 100;

/// Looking inside a reservation takes calls of its own, which come out of the owner's quota.
const MAX_RESERVATIONS_OPENED: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchView {
    pub typed: String,
    pub hits: Vec<Hit>,
    /// How many there were before the list was cut short.
    pub total: usize,
    /// Where to go straight away, when there is no doubt what was meant.
    pub destination: Option<String>,
    pub gaps: Vec<Gap>,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub kind: String,
    pub name: String,
    pub place: String,
    pub link: String,
}

impl Hit {
    fn reservation(reservation: &Reservation, link: String) -> Self {
        let reference = &reservation.reference;
        Self {
            kind: format!("{} reservation", reservation.hardware.label()),
            name: reference.name.to_string(),
            place: format!("{}, {}", reference.project, reference.zone),
            link,
        }
    }

    fn project(project: &Project) -> Self {
        Self {
            kind: "Project".to_owned(),
            name: project.label().to_string(),
            place: project.name().unwrap_or_default().to_owned(),
            link: links::project(project.label()),
        }
    }

    fn inside(reservation: &ReservationRef, kind: &str, name: impl Display, link: String) -> Self {
        Self {
            kind: kind.to_owned(),
            name: name.to_string(),
            place: format!(
                "{}, {}, {}",
                reservation.name, reservation.project, reservation.zone
            ),
            link,
        }
    }
}

impl Caller {
    pub async fn search(&self, typed: &str) -> Result<SearchView, Problem> {
        let mut view = SearchView {
            typed: typed.to_owned(),
            hits: Vec::new(),
            total: 0,
            destination: None,
            gaps: Vec::new(),
            freshness: Freshness::of_nothing(self.now()),
        };
        match Search::parse(typed)? {
            None => {}
            Some(Search::Path(path)) => self.follow_path(&path, &mut view).await?,
            Some(Search::Word(word)) => self.find_word(&word, &mut view).await?,
        }
        view.total = view.hits.len();
        view.hits.truncate(MAX_HITS);
        Ok(view)
    }

    async fn follow_path(&self, path: &ResourcePath, view: &mut SearchView) -> Result<(), Problem> {
        let in_reservation = || Some(path.link_within(&path.exact_reservation()?));
        view.destination = path
            .exact_instance()
            .as_ref()
            .map(links::instance)
            .or_else(in_reservation);
        if view.destination.is_some() {
            return Ok(());
        }
        let projects = match &path.project {
            Some(project) => BTreeSet::from([project.clone()]),
            None => self.owners().await?,
        };
        let holdings = self.holdings(projects).await?;
        let meant = holdings
            .reservations()
            .into_iter()
            .filter(|each| path.could_name(each));
        view.hits = meant
            .map(|each| Hit::reservation(each, path.link_within(&each.reference)))
            .collect();
        if let ([only], []) = (view.hits.as_slice(), holdings.gaps.as_slice()) {
            view.destination = Some(only.link.clone());
        }
        (view.gaps, view.freshness) = (holdings.gaps, holdings.freshness);
        Ok(())
    }

    async fn find_word(&self, word: &str, view: &mut SearchView) -> Result<(), Problem> {
        let projects = self.owners().await?;
        let (holdings, mut projects) =
            tokio::join!(self.holdings(projects), self.suggest_projects(word));
        let holdings = holdings?;
        let reservations = holdings.reservations();
        if projects.is_empty() {
            projects.extend(word.parse().map(Project::Unreadable));
        }

        for reservation in &reservations {
            let owner = &reservation.reference.project;
            if search::word_finds(word, reservation)
                || projects.iter().any(|each| each.answers_to(owner))
            {
                view.hits.push(Hit::reservation(
                    reservation,
                    links::overview(&reservation.reference),
                ));
            }
        }
        for project in &projects {
            if matches!(project, Project::Known { .. }) {
                view.hits.push(Hit::project(project));
            }
            view.hits.extend(consumer_hits(project, &reservations));
        }
        (view.gaps, view.freshness) = (holdings.gaps.clone(), holdings.freshness.clone());

        let mut with_blocks: Vec<_> = reservations
            .into_iter()
            .filter(|each| each.has_blocks())
            .cloned()
            .collect();
        // Google starts a block's name with its reservation's.
        with_blocks.sort_by_key(|each| !word.starts_with(each.reference.name.as_str()));
        if let Some(first_left_out) = with_blocks.get(MAX_RESERVATIONS_OPENED) {
            view.gaps.push(Gap {
                project: first_left_out.reference.project.clone(),
                problem: too_many_to_open(),
            });
        }
        with_blocks.truncate(MAX_RESERVATIONS_OPENED);
        let open = |each: Reservation| async move {
            (
                self.search_inside(&each, word).await,
                each.reference.project,
            )
        };
        for (found, project) in fan_out(with_blocks, open).await {
            view.hits.extend(found.hits);
            view.gaps
                .extend(found.gap.map(|problem| Gap { project, problem }));
            view.freshness = found.freshness.and(&view.freshness);
        }
        Ok(())
    }
}

fn consumer_hits(project: &Project, reservations: &[&Reservation]) -> Vec<Hit> {
    let is_shared = |each: &&&Reservation| {
        each.sharing
            .consumers
            .iter()
            .any(|key| project.answers_to(key))
    };
    let hit = |each: &&Reservation| {
        Hit::inside(
            &each.reference,
            "Consumer project",
            project.label(),
            links::sharing(&each.reference),
        )
    };
    reservations.iter().filter(is_shared).map(hit).collect()
}

fn too_many_to_open() -> Problem {
    Problem::new(
        ProblemKind::Invalid,
        format!("Only the blocks of {MAX_RESERVATIONS_OPENED} reservations were searched"),
        "Paste a link, or the whole name of the block.",
    )
}
