//! Changes of sharing that Berth has made.

use axum::{
    Extension, Json,
    extract::{Path, rejection::PathRejection},
};
use domain::{
    changes::{self, StepRecord},
    history::Filter,
    sharing::{self, Proposal},
    signin::Person,
};
use portal::{Caller, changes::no_such_change, sharing::Review};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    error::{Error, Reply},
    extract::Parameters,
    paging::Pager,
    parameters::{ChangeFilter, Days, Paging},
    types::{Gap, Project, ShareType, Time, closed_set, each_into},
};

#[derive(Serialize, ToSchema)]
pub struct ChangeList {
    /// Newest first.
    changes: Vec<Change>,
    /// Null on the last page.
    next_cursor: Option<String>,
    gaps: Vec<Gap>,
}

#[derive(Serialize, ToSchema)]
pub struct Change {
    /// Null only from an `apply` that had nothing to change, of which no record is kept.
    id: Option<String>,
    state: ChangeState,
    /// The reservation's path.
    reservation: String,
    summary: String,
    /// The email address of the person or service account.
    made_by: String,
    reason: Option<String>,
    /// What it set out to do.
    changes: Difference,
    steps: Vec<StepProgress>,
    created_at: Time,
    updated_at: Time,
}

closed_set!(
    /// `failed` applied nothing, and `partial` some steps. After `interrupted`, a step may or may not be applied.
    ChangeState from changes::ChangeState { Running, Done, Failed, Partial, Interrupted }
);
closed_set!(StepState from changes::StepState { Waiting, Sent, Done, Failed });

/// The projects that gain, lose and keep access, and the settings afterwards.
#[derive(Serialize, ToSchema)]
pub struct Difference {
    gaining: Vec<Project>,
    losing: Vec<Project>,
    keeping: Vec<Project>,
    share_type: ShareType,
    vertex_ai: bool,
}

/// One request to Google.
#[derive(Serialize, ToSchema)]
pub struct Step {
    /// `share`, `add`, `remove`, `make-local`, `allow-vertex` or `disallow-vertex`.
    action: &'static str,
    /// By ID, or by number where the project cannot be read.
    projects: Vec<String>,
    summary: String,
}

#[derive(Serialize, ToSchema)]
pub struct StepProgress {
    #[serde(flatten)]
    step: Step,
    state: StepState,
    /// The name of Google's operation.
    operation: Option<String>,
    error: Option<Error>,
}

impl From<&Proposal> for Difference {
    fn from(proposal: &Proposal) -> Self {
        Self {
            gaining: each_into(&proposal.gaining),
            losing: each_into(&proposal.losing),
            keeping: each_into(&proposal.keeping),
            share_type: proposal.plan.after.share_type.into(),
            vertex_ai: proposal.plan.after.vertex_ai,
        }
    }
}

impl Step {
    pub fn new(step: &sharing::Step, proposal: &Proposal) -> Self {
        let (action, projects) = match step {
            sharing::Step::Share(projects) => ("share", &projects[..]),
            sharing::Step::Add(projects) => ("add", &projects[..]),
            sharing::Step::Remove(projects) => ("remove", &projects[..]),
            sharing::Step::MakeLocal => ("make-local", &[][..]),
            sharing::Step::AllowVertex => ("allow-vertex", &[][..]),
            sharing::Step::DisallowVertex => ("disallow-vertex", &[][..]),
        };
        let labels = projects
            .iter()
            .map(|key| proposal.label_of(key).to_string());
        Self {
            action,
            projects: labels.collect(),
            summary: step.describe(|key| proposal.label_of(key)),
        }
    }
}

impl From<changes::Change> for Change {
    fn from(change: changes::Change) -> Self {
        let progress = |record: StepRecord| StepProgress {
            step: Step::new(&record.step, &change.proposal),
            state: record.state.into(),
            operation: record.operation,
            error: record.problem.map(Into::into),
        };
        Self {
            id: Some(change.id.to_string()),
            state: change.state.into(),
            reservation: change.reservation.to_string(),
            summary: change.proposal.headline(),
            made_by: change.made_by.email,
            reason: change.reason,
            changes: (&change.proposal).into(),
            steps: change.steps.into_iter().map(progress).collect(),
            created_at: Time(change.created_at),
            updated_at: Time(change.updated_at),
        }
    }
}

impl Change {
    /// The answer to applying a `review` that has no steps.
    pub fn none(review: &Review, by: &Person) -> Self {
        Self {
            id: None,
            state: ChangeState::Done,
            reservation: review.reservation.reference.to_string(),
            summary: review.proposal.headline(),
            made_by: by.email.clone(),
            reason: None,
            changes: (&review.proposal).into(),
            steps: Vec::new(),
            created_at: Time(review.freshness.read_at),
            updated_at: Time(review.freshness.read_at),
        }
    }
}

/// List the changes of sharing that Berth has made
#[utoipa::path(
    get,
    path = "/api/v1/changes",
    operation_id = "list_changes",
    params(ChangeFilter, Days, Paging),
    responses((status = 200, description = "A page of changes.", body = ChangeList))
)]
pub async fn list(
    Extension(caller): Extension<Caller>,
    Parameters(query): Parameters,
) -> Reply<ChangeList> {
    let (pager, filter) = (Pager::of("changes", &query)?, Filter::from_query(&query)?);
    let found = caller.history().window(&filter, &pager.window()?).await?;
    let mut gaps: Vec<Gap> = each_into(found.coverage.gaps);
    gaps.extend(
        found
            .damaged
            .iter()
            .map(|row| Gap::new(&row.id, row.problem())),
    );
    Ok(Json(ChangeList {
        changes: each_into(found.changes),
        next_cursor: pager.cursor_at(found.next),
        gaps,
    }))
}

/// Get a change, to follow it
#[utoipa::path(
    get,
    path = "/api/v1/changes/{id}",
    operation_id = "get_change",
    params(("id" = String, Path, format = "uuid", description = "The `id` that `apply` returned.")),
    responses((status = 200, description = "The change.", body = Change))
)]
pub async fn get(
    Extension(caller): Extension<Caller>,
    id: Result<Path<Uuid>, PathRejection>,
    _: Parameters,
) -> Reply<Change> {
    let Path(id) = id.map_err(|_| no_such_change())?;
    Ok(Json(caller.changes().get(id).await?.change.into()))
}
