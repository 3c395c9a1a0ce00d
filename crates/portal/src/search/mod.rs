//! Finds what a name, number, hash or pasted link stands for.

mod hit;
mod lent;
mod parts;
mod vms;

use std::{collections::BTreeSet, sync::Arc};

use domain::{
    borrowed::BorrowedReservation,
    fleet::Gap,
    links,
    names::{ProjectRef, ResourceName},
    problem::{Problem, Result},
    projects::Project,
    reservation::Reservation,
    search::{self, Part, ResourcePath, Search},
};
pub use hit::Hit;
use serde::{Deserialize, Serialize};

use crate::{Freshness, cache::Dated, reader::Reader};

const MAX_HITS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchView {
    pub typed: String,
    pub hits: Vec<Hit>,
    /// How many there were before the list was cut short.
    pub total: usize,
    /// Where to go straight away, when there is no doubt what was meant.
    pub destination: Option<String>,
    pub gaps: Vec<Gap>,
    /// What else was not searched, and why.
    pub skipped: Vec<Problem>,
    pub freshness: Freshness,
}

/// One search, as far as it has come.
struct Searcher<'a> {
    reader: &'a Reader,
    view: SearchView,
    /// The reservations of the person's owner projects, once something has needed them.
    fleet: Option<Arc<[Reservation]>>,
    /// Likewise, what is lent to their projects.
    borrowed: Option<Vec<BorrowedReservation>>,
}

/// The search box, and suggestions for project fields.
#[derive(Clone, Copy)]
pub struct Searches<'a> {
    pub(crate) reader: &'a Reader,
}

impl Searches<'_> {
    /// Projects whose ID, number or name holds what has been typed so far.
    pub async fn suggest_projects(&self, typed: &str) -> Vec<Project> {
        self.reader.suggest_projects(typed).await
    }

    pub async fn find(&self, typed: &str) -> Result<SearchView> {
        let parsed = Search::parse(typed)?;
        let (terms, too_many) = parsed.map(Search::into_terms).unwrap_or_default();
        let mut searcher = Searcher {
            reader: self.reader,
            view: SearchView {
                typed: typed.to_owned(),
                hits: Vec::new(),
                total: 0,
                destination: None,
                gaps: Vec::new(),
                skipped: Vec::from_iter(too_many),
                freshness: Freshness::of_nothing(self.reader.now()),
            },
            fleet: None,
            borrowed: None,
        };
        let mut vms = Vec::new();
        for term in &terms {
            let before = searcher.view.hits.len();
            searcher.find(term).await?;
            searcher.find_lent(term, before).await?;
            if searcher.view.hits.len() == before {
                vms.extend(term.as_vm());
            }
        }
        searcher.find_vms(vms).await?;

        let mut view = searcher.view;
        let mut seen = BTreeSet::new();
        (view.hits).retain(|hit| seen.insert((hit.link.clone(), hit.name.clone())));
        if let ([Search::Path(_)], [only], []) = (&terms[..], &view.hits[..], &view.gaps[..]) {
            view.destination = Some(only.link.clone());
        }
        view.total = view.hits.len();
        view.hits.truncate(MAX_HITS);
        Ok(view)
    }
}

impl Searcher<'_> {
    async fn find(&mut self, term: &Search) -> Result<()> {
        match term {
            Search::Path(path) => self.follow_path(path).await,
            Search::Word(word) => self.find_word(word).await,
            Search::InProject(owner, name) => self.find_owned(owner, name).await,
            Search::Part(part) => self.find_parts(part).await,
            Search::Several(_) => Ok(()),
        }
    }

    async fn follow_path(&mut self, path: &ResourcePath) -> Result<()> {
        if let Some(hit) = Hit::linked(path) {
            self.view.hits.push(hit);
            return Ok(());
        }
        let reservations = match &path.project {
            _ if path.instance.is_some() => return Ok(()),
            Some(project) if path.is_broad() && path.zone.is_none() => {
                return self.find_project(project).await;
            }
            Some(project) => self.list(BTreeSet::from([project.clone()])).await?,
            None => self.fleet().await?,
        };
        let meant = reservations.iter().filter(|each| path.could_name(each));
        let hits = meant.map(|each| Hit::reservation(each, path.link_within(&each.reference)));
        self.view.hits.extend(hits);
        Ok(())
    }

    async fn find_project(&mut self, reference: &ProjectRef) -> Result<()> {
        let (reader, wanted) = (self.reader, BTreeSet::from([reference.clone()]));
        let mut owners = reader.owners().await?;
        owners.insert(reference.clone());
        let (reservations, names) = tokio::join!(self.list(owners), reader.names_in_time(wanted));
        let hits = Hit::all_of(&names.get(reference), &reservations?);
        self.view.hits.extend(hits);
        Ok(())
    }

    async fn find_owned(&mut self, owner: &ProjectRef, name: &ResourceName) -> Result<()> {
        for each in self.fleet().await?.iter() {
            let reference = &each.reference;
            if (&reference.project, &reference.name) == (owner, name) {
                let hit = Hit::reservation(each, links::overview(reference));
                self.view.hits.push(hit);
            }
        }
        Ok(())
    }

    async fn find_word(&mut self, word: &str) -> Result<()> {
        let reader = self.reader;
        let (reservations, mut projects) =
            tokio::join!(self.fleet(), reader.suggest_projects(word));
        let reservations = reservations?;
        if projects.is_empty() {
            projects.extend(word.parse().map(Project::Unreadable));
        }
        for each in reservations.iter() {
            if search::word_finds(word, each) {
                let hit = Hit::reservation(each, links::overview(&each.reference));
                self.view.hits.push(hit);
            }
        }
        for project in &projects {
            self.view.hits.extend(Hit::all_of(project, &reservations));
        }
        // A project's number could pass for the start of a hash, which is costly to look for.
        let is_its_number = |each: &Project| matches!(each, Project::Known { number, .. } if number.to_string() == word);
        if projects.iter().any(is_its_number) {
            return Ok(());
        }
        self.find_parts(&Part::Named(word.to_owned())).await
    }

    async fn fleet(&mut self) -> Result<Arc<[Reservation]>> {
        if let Some(fleet) = &self.fleet {
            return Ok(Arc::clone(fleet));
        }
        let owners = self.reader.owners().await?;
        let fleet = self.list(owners).await?;
        self.fleet = Some(Arc::clone(&fleet));
        Ok(fleet)
    }

    async fn list(&mut self, owners: BTreeSet<ProjectRef>) -> Result<Arc<[Reservation]>> {
        let holdings = self.reader.holdings(owners).await?;
        let reservations = holdings.reservations().into_iter().cloned().collect();
        self.view.freshness = holdings.freshness.and(&self.view.freshness);
        for gap in holdings.gaps {
            self.note(gap);
        }
        Ok(reservations)
    }

    /// Takes in a read in `project`: its age if it succeeded, and else a gap.
    fn absorb<T>(&mut self, project: &ProjectRef, read: Result<Dated<T>>) -> Option<Arc<T>> {
        let mut gap = None;
        let value = self.view.freshness.absorb(read, &mut gap);
        if let Some(problem) = gap {
            let project = project.clone();
            self.note(Gap { project, problem });
        }
        value
    }

    fn note(&mut self, gap: Gap) {
        if !self.view.gaps.contains(&gap) {
            self.view.gaps.push(gap);
        }
    }

    fn skip(&mut self, what: String, advice: &str) {
        let skipped = search::skipped(what, advice);
        if !self.view.skipped.contains(&skipped) {
            self.view.skipped.push(skipped);
        }
    }
}
