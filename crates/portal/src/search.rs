//! Finds what a name, number or pasted link stands for.

use std::collections::BTreeSet;

use domain::{
    fleet::Gap,
    links,
    problem::Problem,
    reservation::Reservation,
    search::{self, Search},
};
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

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
    fn reservation(reservation: &Reservation) -> Self {
        let reference = &reservation.reference;
        Self {
            kind: format!("{} reservation", reservation.hardware.label()),
            name: reference.name.to_string(),
            place: format!("{}, {}", reference.project, reference.zone),
            link: links::overview(reference),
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
            freshness: Freshness::at(self.now()),
        };
        let Some(search) = Search::parse(typed)? else {
            return Ok(view);
        };
        let projects = match &search {
            Search::Path(path) if path.exact_reservation().is_some() => {
                view.destination = path.exact_reservation().as_ref().map(links::overview);
                return Ok(view);
            }
            Search::Path(search::ResourcePath {
                project: Some(project),
                ..
            }) => BTreeSet::from([project.clone()]),
            _ => self
                .owner_projects()
                .await?
                .into_iter()
                .map(|owner| owner.project)
                .collect(),
        };

        let holdings = self.holdings(projects).await?;
        let is_hit = |reservation: &&Reservation| match &search {
            Search::Path(path) => path.could_name(reservation),
            Search::Word(word) => search::word_finds(word, reservation),
        };
        view.hits = holdings
            .reservations()
            .into_iter()
            .filter(is_hit)
            .map(Hit::reservation)
            .collect();
        view.total = view.hits.len();
        view.hits.truncate(MAX_HITS);
        if let (Search::Path(_), [only], []) =
            (&search, view.hits.as_slice(), holdings.gaps.as_slice())
        {
            view.destination = Some(only.link.clone());
        }
        Ok(SearchView {
            gaps: holdings.gaps,
            freshness: holdings.freshness,
            ..view
        })
    }
}
