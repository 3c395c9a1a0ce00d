//! Looks for owner projects among those that a person can see, a step at a time.

use std::collections::BTreeSet;

use domain::{
    fleet::Gap,
    names::ProjectRef,
    problem::{Problem, ProblemCode, Result},
    query::Query,
    text,
};
use serde::{Deserialize, Serialize};

use super::{Fleet, MAX_ADDED_PROJECTS};
use crate::Freshness;

/// Each takes a call. The directory holds 500 projects at most, which is the scan's limit.
const PROJECTS_PER_STEP: usize = 50;

/// How far a scan has come. It lives in the URL, so any replica can take the next step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScanProgress {
    pub checked: usize,
    /// The checked projects that own reservations or gave no answer. Each step looks at them again.
    pub kept: BTreeSet<ProjectRef>,
}

impl ScanProgress {
    pub fn from_query(query: &Query) -> Result<Self> {
        let kept = query
            .get("kept")
            .into_iter()
            .flat_map(|list| list.split(','));
        let kept: BTreeSet<_> = kept.map(str::parse).collect::<Result<_, _>>()?;
        if kept.len() > MAX_ADDED_PROJECTS {
            return Err(Problem::invalid(format!(
                "“kept” can name up to {MAX_ADDED_PROJECTS} projects."
            )));
        }
        Ok(Self {
            checked: query.parsed("checked", "a whole number")?.unwrap_or(0),
            kept,
        })
    }

    pub fn to_query(&self) -> Query {
        let kept = (!self.kept.is_empty()).then(|| text::comma_separated(&self.kept));
        Query::default()
            .with("checked", self.checked)
            .with_some("kept", kept)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnerScan {
    /// Each project that owns reservations, with how many.
    pub found: Vec<(ProjectRef, usize)>,
    /// The projects that Google gave no answer for.
    pub gaps: Vec<Gap>,
    pub checked: usize,
    /// How many projects the person can see, apart from those on their list.
    pub total: usize,
    /// Whether they can see more projects than a scan covers.
    pub is_cut_short: bool,
    /// `None` once the scan has ended, or has as many projects to offer as can be added.
    pub next: Option<ScanProgress>,
    pub freshness: Freshness,
}

impl Fleet<'_> {
    /// Takes the step after `progress`.
    pub async fn scan(&self, progress: ScanProgress) -> Result<OwnerScan> {
        let reader = self.reader;
        let (directory, listed) = tokio::join!(reader.directory(), reader.owners());
        if let Some(problem) = &directory.failure {
            return Err(problem.clone());
        }
        let listed = listed?;
        let projects = directory.records.iter().map(|record| &record.project);
        let unlisted =
            projects.filter(|project| !listed.iter().any(|each| project.answers_to(each)));
        let all: BTreeSet<_> = unlisted.map(|project| project.label()).collect();

        let mut wanted: BTreeSet<_> = progress.kept.intersection(&all).cloned().collect();
        wanted.extend(
            all.iter()
                .skip(progress.checked)
                .take(PROJECTS_PER_STEP)
                .cloned(),
        );
        let checked = progress
            .checked
            .saturating_add(PROJECTS_PER_STEP)
            .min(all.len());
        let holdings = reader.holdings(wanted).await?;
        let reservations = holdings.reservations();
        let by_owner = reservations.chunk_by(|a, b| a.reference.project == b.reference.project);
        let found: Vec<_> = by_owner
            .map(|own| (own[0].reference.project.clone(), own.len()))
            .collect();
        // A project without Compute Engine owns nothing, and one that refuses is of no use here.
        let is_answer =
            |problem: &Problem| problem.is_refusal() || problem.code == ProblemCode::ApiDisabled;
        let gaps: Vec<_> = holdings
            .gaps
            .iter()
            .filter(|gap| !is_answer(&gap.problem))
            .cloned()
            .collect();

        let kept = found
            .iter()
            .map(|(project, _)| project)
            .chain(gaps.iter().map(|gap| &gap.project));
        let next = ScanProgress {
            checked,
            kept: kept.cloned().collect(),
        };
        Ok(OwnerScan {
            next: (checked < all.len() && next.kept.len() <= MAX_ADDED_PROJECTS).then_some(next),
            total: all.len(),
            is_cut_short: !directory.is_complete,
            freshness: holdings.freshness,
            found,
            gaps,
            checked,
        })
    }
}
