//! Projects by reservations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    keywords,
    names::ProjectRef,
    paging::PageNumber,
    problem::Problem,
    projects::{Project, sort_by_id},
    query::Query,
    reservation::{Kind, Reservation},
    sharing::ShareType,
    topology::{ProjectRole, ProjectUse, Topology, Usage},
};

/// Use is read for each column, so a page's cost stays the same however large the fleet.
pub const COLUMNS_PER_PAGE: usize = 12;

keywords! {
    pub enum Show {
        All = ("all", "Also reservations that are not shared"),
        Idle = ("idle", "Only projects with unused access"),
    }
}

/// The part of the matrix that a link asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// Part of a project's ID, number or name, in lower case.
    pub text: Option<String>,
    pub owner: Option<ProjectRef>,
    pub kind: Option<Kind>,
    /// `None` for the reservations that are shared.
    pub show: Option<Show>,
    pub page: PageNumber<COLUMNS_PER_PAGE>,
}

impl Selection {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        Ok(Self {
            text: query.words("q")?.map(str::to_lowercase),
            owner: query.parsed("owner", "a project ID or number")?,
            kind: query.keyword("kind")?,
            show: query.keyword("show")?,
            page: PageNumber::from_query(query)?,
        })
    }

    pub fn is_filtered(&self) -> bool {
        self.text.is_some() || self.owner.is_some() || self.kind.is_some() || self.show.is_some()
    }

    /// Whether `reservation` gets a column. `look_up` gives what the person can know of a project.
    pub fn admits(
        &self,
        reservation: &Reservation,
        look_up: impl Fn(&ProjectRef) -> Project,
    ) -> bool {
        let sharing = &reservation.sharing;
        let mut listed = sharing
            .consumers
            .iter()
            .chain([&reservation.reference.project]);
        (sharing.share_type != ShareType::Local || self.show == Some(Show::All))
            && self
                .kind
                .is_none_or(|kind| kind == reservation.hardware.kind())
            && (sharing.share_type.has_no_list()
                || listed.any(|project| self.names(&look_up(project))))
    }

    fn names(&self, project: &Project) -> bool {
        self.text.as_ref().is_none_or(|text| project.mentions(text))
    }

    fn gives_a_row(&self, used: &ProjectUse) -> bool {
        self.names(&used.project) && (self.show != Some(Show::Idle) || is_unused(used))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    #[serde(flatten)]
    pub reservation: Reservation,
    pub usage: Usage,
    /// Why some project's use is not known.
    pub use_gap: Option<Problem>,
    /// What `usage` was worked out from.
    #[serde(skip)]
    pub topology: Topology,
}

impl Column {
    pub fn is_put_off(&self) -> bool {
        self.use_gap.as_ref().is_some_and(Problem::is_put_off)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matrix {
    pub projects: Vec<Project>,
    pub reservations: Vec<Column>,
}

impl Matrix {
    pub fn new(reservations: Vec<Column>, selection: &Selection) -> Self {
        let uses = reservations.iter().flat_map(|each| &each.usage.projects);
        let by_key: BTreeMap<_, _> = uses
            .filter(|used| selection.gives_a_row(used))
            .map(|used| (used.project.key(), &used.project))
            .collect();
        let mut projects: Vec<_> = by_key.into_values().cloned().collect();
        sort_by_id(&mut projects);
        Self {
            projects,
            reservations,
        }
    }

    /// Each project, with its cells that are not empty.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Project, Vec<(&Column, &ProjectUse)>)> {
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for column in &self.reservations {
            for used in &column.usage.projects {
                cells
                    .entry(used.project.key())
                    .or_default()
                    .push((column, used));
            }
        }
        (self.projects.iter())
            .map(move |project| (project, cells.remove(&project.key()).unwrap_or_default()))
    }

    /// The cells that are not empty, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (&Column, &ProjectUse)> {
        self.rows().flat_map(|(_, cells)| cells)
    }

    /// How many times a consumer is known to run nothing on a reservation that it may use.
    pub fn unused_shares(&self) -> usize {
        self.cells().filter(|(_, used)| is_unused(used)).count()
    }
}

fn is_unused(used: &ProjectUse) -> bool {
    used.access == ProjectRole::Consumer && used.vms == Some(0)
}
