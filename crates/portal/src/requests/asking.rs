//! Making a request, from a listing.

use domain::{
    forms::Mistake,
    links,
    names::ProjectRef,
    notifications,
    problem::Problem,
    projects::Project,
    query::Query,
    requests::{self, Ask, PROJECT, RequestState},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::{Any, Executor};
use uuid::Uuid;

use super::{AccessRequest, request_from};
use crate::{
    Caller,
    catalog::Listing,
    rows::{Statement, about, select, write},
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskView {
    #[serde(flatten)]
    pub listing: Listing,
    /// Projects that the person can read, to choose from.
    pub projects: Vec<ProjectRef>,
    /// Those of `projects` that had standing access when the listing was last refreshed.
    pub standing_access: Vec<ProjectRef>,
    /// Their requests for this reservation that are open or granted.
    pub earlier: Vec<AccessRequest>,
    pub may_edit: bool,
    /// What is wrong with the form, if the query holds one.
    pub mistakes: Vec<Mistake>,
    /// Why they can make no more requests for now.
    pub over_limit: Option<String>,
    pub shown_at: Timestamp,
}

impl Caller {
    pub async fn ask_view(&self, listing: Uuid, form: &Query) -> Result<AskView, Problem> {
        let anchor = self.listing(listing).await?.anchor;
        let (refreshed, may_update, directory) = tokio::join!(
            self.refresh_listing(&anchor.reservation),
            self.may_update(&anchor.reservation),
            self.directory()
        );
        refreshed?;
        let listing = self.listing(listing).await?;
        let mistakes = match form.lines(requests::REASON.name) {
            Some(_) => self.mistakes_in(&listing, form).await?,
            None => Vec::new(),
        };
        let mut earlier = self.own_requests(self.pool()).await?;
        let over_limit = self.over_limit(&earlier);
        earlier.retain(|each| {
            each.anchor == anchor && (each.state.is_open() || each.state == RequestState::Granted)
        });
        let projects = directory
            .records
            .iter()
            .map(|record| record.project.label());
        let loans = self.loans().await?;
        let has_standing_access = |project: &&Project| {
            listing
                .sharing
                .as_ref()
                .and_then(|sharing| sharing.admits(project))
                == Some(true)
                && !project.answers_to(&anchor.reservation.project)
                && !loans.contains_key(&(anchor.clone(), project.key()))
        };
        let readable = directory.records.iter().map(|record| &record.project);
        Ok(AskView {
            standing_access: readable
                .filter(has_standing_access)
                .map(Project::label)
                .collect(),
            projects: projects
                .filter(|each| *each != anchor.reservation.project)
                .collect(),
            may_edit: may_update == Some(true),
            shown_at: self.now(),
            listing,
            earlier,
            mistakes,
            over_limit,
        })
    }

    /// Records a request. If it cannot, [`Self::ask_view`] says why.
    pub async fn ask(&self, listing: Uuid, form: &Query) -> Result<Option<Uuid>, Problem> {
        let listing = self.listing(listing).await?;
        let Ok(request) = self.draft_request(&listing, form).await? else {
            return Ok(None);
        };
        let mut transaction = self.begin_alone().await?;
        let own = self.own_requests(&mut *transaction).await?;
        if let Some(first_click) = own.iter().find(|each| each.is_repeated_by(&request)) {
            return Ok(Some(first_click.id));
        }
        if self.over_limit(&own).is_some() || !write(&mut *transaction, insertion(&request)).await?
        {
            return Ok(None);
        }
        let deed = format!("asks for {}", request.wish());
        let message = notifications::message(&self.person, &deed, Some(&request.reason));
        self.portal
            .commit_and_notify(transaction, message, links::request(request.id))
            .await?;
        Ok(Some(request.id))
    }

    async fn draft_request(
        &self,
        listing: &Listing,
        form: &Query,
    ) -> Result<Result<AccessRequest, Vec<Mistake>>, Problem> {
        let ask = match Ask::read(form, self.now(), listing.figures.ends_at) {
            Ok(ask) => ask,
            Err(mistakes) => return Ok(Err(mistakes)),
        };
        let refuse = |message: String| Ok(Err(vec![PROJECT.mistake(message)]));
        // Not through the cache, which keeps an answer for hours.
        let project: Project = match self.google.project(&ask.project).await {
            Ok(record) => record.project,
            Err(problem) if problem.is_refusal() => {
                return refuse(format!(
                    "You can ask only for a project that you can read, and Google does not show you “{}”. Check the spelling.",
                    ask.project
                ));
            }
            Err(problem) => return Err(problem),
        };
        if project.answers_to(&listing.anchor.reservation.project) {
            return refuse(format!(
                "{} owns this reservation, so it can use it already.",
                project.label()
            ));
        }
        Ok(Ok(AccessRequest {
            id: Uuid::new_v4(),
            state: RequestState::Pending,
            anchor: listing.anchor.clone(),
            project,
            requester: self.person().clone(),
            reason: ask.reason,
            until: ask.until,
            created_at: self.now(),
            updated_at: self.now(),
            decision: None,
            change: None,
            launch_facts: None,
            term: None,
            reservation_ends_at: listing.figures.ends_at,
        }))
    }

    async fn mistakes_in(&self, listing: &Listing, form: &Query) -> Result<Vec<Mistake>, Problem> {
        let project = match self.draft_request(listing, form).await {
            Ok(Ok(request)) => request.project,
            Ok(Err(mistakes)) => return Ok(mistakes),
            // The form is still shown, so that what was typed is not lost.
            Err(problem) => return Ok(vec![PROJECT.mistake(problem.to_string())]),
        };
        let statement = about(
            &listing.anchor,
            "SELECT id FROM requests WHERE reservation = $1 AND reservation_id = $2
             AND project_number = $3 AND state IN ('pending', 'approving')",
        );
        let statement = statement.bind(project.key().to_string());
        let open = select(self.pool(), statement, |row| row.text("id")).await?;
        let message = format!(
            "A request for {} to use this reservation is already waiting.",
            project.label()
        );
        Ok(open.iter().map(|_| PROJECT.mistake(&message)).collect())
    }

    /// Oldest first.
    pub(super) async fn own_requests<'a>(
        &self,
        database: impl Executor<'a, Database = Any>,
    ) -> Result<Vec<AccessRequest>, Problem> {
        let statement =
            sqlx::query("SELECT * FROM requests WHERE person_sub = $1 ORDER BY created_at");
        select(database, statement.bind(&self.person.sub), request_from).await
    }

    fn over_limit(&self, own: &[AccessRequest]) -> Option<String> {
        let is_recent = |each: &&AccessRequest| self.now().duration_since(each.created_at) < DAY;
        let open = own.iter().filter(|each| each.state.is_open()).count();
        requests::over_limit(open, own.iter().filter(is_recent).count())
    }
}

impl AccessRequest {
    fn is_repeated_by(&self, other: &Self) -> bool {
        self.state.is_open()
            && (&self.anchor, self.project.key()) == (&other.anchor, other.project.key())
            && (&self.reason, self.until) == (&other.reason, other.until)
    }
}

/// Writes nothing if the project already has an open request for the reservation.
fn insertion(request: &AccessRequest) -> Statement<'static> {
    about(
        &request.anchor,
        "INSERT INTO requests (reservation, reservation_id, id, project_number, project_id,
             person_sub, person_email, reason, last_day, state, created_at, updated_at, reservation_ends_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'pending', $10, $10, $11)
         ON CONFLICT DO NOTHING",
    )
    .bind(request.id.to_string())
    .bind(request.project.key().to_string())
    .bind(request.project.label().to_string())
    .bind(request.requester.sub.clone())
    .bind(request.requester.email.clone())
    .bind(request.reason.clone())
    .bind(request.until.map(|day| day.to_string()))
    .bind(request.created_at.as_millisecond()).bind(request.reservation_ends_at.map(Timestamp::as_millisecond))
}
