//! Requests for access. The requester can read one, and so can whoever may update its reservation.

mod approval;
mod asking;
mod deciding;
mod loans;
mod retention;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};

pub use asking::AskView;
use domain::{
    anchor::Anchor,
    fit,
    forms::Mistake,
    launch::{self, Choices, LaunchFacts, Settings},
    notifications,
    problem::{Problem, ProblemKind},
    projects::Project,
    query::Query,
    requests::{self, DECLINE_REASON, RequestState, Term},
    sharing::UPDATE_PERMISSION,
    signin::Person,
};
use jiff::{Timestamp, civil::Date};
pub use loans::Loan;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
pub(crate) use waiting::Deciders;
pub use waiting::WaitingCount;

use crate::{
    Caller, Portal,
    rows::{Columns, select},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccessRequest {
    pub id: Uuid,
    pub state: RequestState,
    #[serde(flatten)]
    pub anchor: Anchor,
    pub project: Project,
    pub requester: Person,
    pub reason: String,
    /// The last day on which access is wanted.
    pub until: Option<Date>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub decision: Option<Decision>,
    /// The latest change that set out to grant it.
    pub change: Option<Uuid>,
    /// Only while it is granted.
    pub launch_facts: Option<LaunchFacts>,
    /// While it is granted, how long the project keeps its access, counting its other requests.
    pub term: Option<Term>,
    /// When the reservation ends, as last read.
    pub reservation_ends_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    pub by: Person,
    pub at: Timestamp,
    /// Why it was declined.
    pub reason: Option<String>,
}

impl AccessRequest {
    pub fn launch_settings(&self) -> Option<Settings> {
        let choices = Choices::for_project(self.project.label());
        Some(launch::settings(self.launch_facts.as_ref()?, &choices))
    }

    /// Such as `team-a to use pool (ml-infra, us-east5-b) until 6 Nov 2026`, for a notification.
    fn wish(&self) -> String {
        let until = self.until.map(requests::day_in_words);
        format!(
            "{} to use {}{}",
            self.project.label(),
            notifications::naming(&self.anchor.reservation),
            until.map(|day| format!(" until {day}")).unwrap_or_default()
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RequestsView {
    /// The open requests that this person may decide, oldest first.
    pub to_decide: Vec<AccessRequest>,
    /// Their own, newest first.
    pub mine: Vec<AccessRequest>,
    /// Other people's that are no longer open, newest first.
    pub decided: Vec<AccessRequest>,
    /// Whether Google failed to say which of some reservations they may update.
    pub is_partial: bool,
    pub shown_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RequestView {
    #[serde(flatten)]
    pub request: AccessRequest,
    pub is_mine: bool,
    pub may_decide: bool,
    /// Whether the project may use the reservation now. Only those who may decide are told.
    pub has_access: Option<bool>,
    /// Whether it was granted until a day that has passed, and no other request extends that.
    pub is_overdue: bool,
    /// Whether the project has its access by a loan. Only those who may decide are told.
    pub has_loan: bool,
    /// For the size that the query asks for, unless there is a `launch_mistake` in that.
    pub launch: Option<Settings>,
    pub launch_mistake: Option<fit::Mistake>,
    /// What is wrong with the reason for declining, if the query holds one.
    pub mistakes: Vec<Mistake>,
    pub shown_at: Timestamp,
}

impl Caller {
    pub async fn requests(&self) -> Result<RequestsView, Problem> {
        self.portal.settle_approvals().await?;
        // A database that cannot be written to is no reason to refuse a page. The failure is logged.
        self.forget_old_requests().await.ok();
        let statement = sqlx::query("SELECT DISTINCT reservation, reservation_id FROM requests");
        let anchors = select(self.pool(), statement, Columns::anchor).await?;
        let managed = self.managed_among(BTreeSet::from_iter(anchors)).await?;

        let mut view = RequestsView {
            to_decide: Vec::new(),
            mine: Vec::new(),
            decided: Vec::new(),
            is_partial: managed.is_partial,
            shown_at: self.now(),
        };
        let statement = sqlx::query("SELECT * FROM requests ORDER BY created_at DESC, id");
        for request in self
            .with_terms(select(self.pool(), statement, request_from).await?)
            .await?
        {
            let may_decide = managed.reservations.contains_key(&request.anchor);
            if may_decide && request.state.is_open() {
                view.to_decide.push(request.clone());
            }
            if self.made(&request) {
                view.mine.push(request);
            } else if may_decide && !request.state.is_open() {
                view.decided.push(request);
            }
        }
        view.to_decide.reverse();
        Ok(view)
    }

    pub async fn request(&self, id: Uuid, form: &Query) -> Result<RequestView, Problem> {
        self.portal.settle_approvals().await?;
        let request = self.portal.stored_request(id).await?;
        let is_mine = self.made(&request);
        let managed = match self.manages(&request.anchor).await {
            Ok(None) if !is_mine => return Err(not_a_party()),
            Ok(managed) => managed,
            // The requester needs nothing from Google to see their own.
            Err(_) if is_mine => None,
            Err(problem) => return Err(problem),
        };

        // Looking at the reservation may have closed it.
        let request = self
            .with_terms(vec![self.portal.stored_request(id).await?])
            .await?
            .remove(0);
        let declining = form.lines(DECLINE_REASON.name);
        let launch = request.launch_facts.as_ref().map(|facts| {
            let choices = Choices::read(form, request.project.label(), facts, None)?;
            Ok(launch::settings(facts, &choices))
        });
        let may_decide = managed.is_some();
        Ok(RequestView {
            is_mine,
            may_decide,
            has_access: managed
                .and_then(|read| requests::is_shared_with(&read.value, &request.project)),
            is_overdue: request
                .term
                .is_some_and(|term| term.overdue_since(self.now()).is_some()),
            has_loan: may_decide
                && self
                    .loans()
                    .await?
                    .contains_key(&(request.anchor.clone(), request.project.key())),
            launch: launch.clone().and_then(Result::ok),
            launch_mistake: launch.and_then(Result::err),
            mistakes: Vec::from_iter(declining.and_then(|_| DECLINE_REASON.read(form).err())),
            shown_at: self.now(),
            request,
        })
    }

    /// This person's granted requests for `project`: the latest for each reservation.
    pub(crate) async fn grants_to(&self, project: &Project) -> Result<Vec<AccessRequest>, Problem> {
        self.portal.settle_approvals().await?;
        let own = self
            .with_terms(self.own_requests(self.pool()).await?)
            .await?
            .into_iter();
        let granted = own.filter(|each| {
            each.state == RequestState::Granted && each.project.answers_to(&project.key())
        });
        let latest: BTreeMap<_, _> = granted.map(|each| (each.anchor.clone(), each)).collect();
        Ok(latest.into_values().collect())
    }

    fn made(&self, request: &AccessRequest) -> bool {
        request.requester.sub == self.person.sub
    }
}

impl Portal {
    async fn stored_request(&self, id: Uuid) -> Result<AccessRequest, Problem> {
        let statement = sqlx::query("SELECT * FROM requests WHERE id = $1").bind(id.to_string());
        let found = select(self.store.pool(), statement, request_from)
            .await?
            .pop();
        found.ok_or_else(no_such_request)
    }
}

fn request_from(row: &Columns) -> Result<AccessRequest, Problem> {
    let state = row.keyword("state")?;
    let launch_facts: Option<LaunchFacts> = row.json("launch_facts")?;
    Ok(AccessRequest {
        id: row.parsed("id")?,
        state,
        anchor: row.anchor()?,
        project: Project::Known {
            number: row.parsed("project_number")?,
            id: row.parsed("project_id")?,
            name: None,
        },
        requester: row.person()?,
        reason: row.text("reason")?,
        until: row.parsed_if_set("last_day")?,
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        decision: row.json("decision")?,
        change: row.parsed_if_set("change_id")?,
        launch_facts: launch_facts.filter(|_| state == RequestState::Granted),
        term: None,
        reservation_ends_at: row.time_if_set("reservation_ends_at")?,
    })
}

pub fn no_such_request() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such request",
        format!(
            "Check that the whole link was copied. A request is kept for {} days after it closes.",
            requests::CLOSED_KEPT_DAYS
        ),
    )
}

fn not_a_party() -> Problem {
    Problem::new(
        ProblemKind::Forbidden,
        "You do not have access to this request",
        format!(
            "Only the person who made it can see it, and those with {UPDATE_PERMISSION} on its reservation."
        ),
    )
}
