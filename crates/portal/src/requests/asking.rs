//! Making a request, from a listing.

use domain::{
    catalog::Listing,
    forms::Mistake,
    names::ProjectRef,
    problem::{Problem, Result},
    projects::Project,
    requests::{self, AccessRequest, Ask, AskForm, PROJECT, RequestState},
    signin::Person,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Requests;
use crate::{
    catalog::Catalog,
    store::{self, requests::Which},
};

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

impl Requests<'_> {
    /// The form that asks for access to a listing, with the mistakes in what was `typed`.
    pub async fn draft(&self, listing: Uuid, typed: Option<&AskForm>) -> Result<AskView> {
        let (reader, catalog) = (
            self.reader,
            Catalog {
                reader: self.reader,
            },
        );
        let key = catalog.get(listing).await?.key;
        // For someone who can read the reservation, that refreshes the listing.
        let (_, may_update, directory) = tokio::join!(
            reader.reservation_of(&key),
            reader.may_update(&key.reservation),
            reader.directory()
        );
        let listing = catalog.get(listing).await?;
        let mistakes = match typed {
            Some(form) => self.mistakes_in(&listing, form).await?,
            None => Vec::new(),
        };
        let mut earlier = self.shown(Which::MadeBy(&reader.person)).await?;
        let over_limit = requests::over_limit(&earlier, reader.now());
        earlier.retain(|each| {
            each.key == key && (each.state.is_open() || each.state == RequestState::Granted)
        });

        let readable = directory.records.iter().map(|record| &record.project);
        let projects = readable.filter(|each| !each.answers_to(&key.reservation.project));
        let loans = store::loans::on(reader.store(), &key).await?;
        let has_loan = |project: &Project| {
            loans
                .iter()
                .any(|loan| loan.project.key() == project.key() && !loan.terms.is_standing())
        };
        let has_standing_access = |project: &&Project| {
            let has_access = listing.sharing.as_ref().and_then(|all| all.admits(project));
            has_access == Some(true) && !has_loan(project)
        };
        Ok(AskView {
            standing_access: projects
                .clone()
                .filter(has_standing_access)
                .map(Project::label)
                .collect(),
            projects: projects.map(Project::label).collect(),
            may_edit: may_update == Some(true),
            shown_at: reader.now(),
            listing,
            earlier,
            mistakes,
            over_limit,
        })
    }

    pub async fn create(&self, listing: Uuid, form: &AskForm) -> Result<Uuid> {
        let (reader, portal) = (self.reader, &self.reader.portal);
        let listing = Catalog { reader }.get(listing).await?;
        let request = self.new_request(&listing, form).await?;
        let admit = |own: &[AccessRequest]| {
            let over_limit = requests::over_limit(own, reader.now());
            over_limit.map_or(Ok(()), |why| Err(Problem::limit_reached(why)))
        };
        let refusal =
            match store::requests::insert(reader.store(), &request, portal.notifies(), admit).await
            {
                Ok(true) => {
                    portal.wake_jobs.notify_one();
                    return Ok(request.id);
                }
                Ok(false) => already_waiting(&request.project),
                Err(problem) => problem,
            };
        let own = store::requests::list(reader.store(), Which::MadeBy(&reader.person)).await?;
        let first_click = own.iter().find(|each| each.is_repeated_by(&request));
        first_click.map(|first| first.id).ok_or(refusal)
    }

    async fn new_request(&self, listing: &Listing, form: &AskForm) -> Result<AccessRequest> {
        let (now, ends_at) = (self.reader.now(), listing.figures.ends_at);
        let ask = Ask::read(form, now, &listing.figures).map_err(Problem::in_fields)?;
        // Not through the cache, which keeps an answer for hours.
        let project = match self.reader.google.project(&ask.project).await {
            Err(problem) if problem.is_refusal() => {
                return Err(wrong_project(format!(
                    "You can ask only for a project that you can read, and Google does not show you “{}”. Check the spelling.",
                    ask.project
                )));
            }
            record => record?.project,
        };
        if project.answers_to(&listing.key.reservation.project) {
            let owner = project.label();
            return Err(wrong_project(format!(
                "{owner} owns this reservation, so it can use it already."
            )));
        }
        Ok(AccessRequest {
            id: Uuid::new_v4(),
            state: RequestState::Pending,
            key: listing.key.clone(),
            project,
            requester: Person::clone(&self.reader.person),
            reason: ask.reason,
            amount: ask.terms.amount,
            unit: Some(ask.terms.unit),
            until: ask.terms.until,
            created_at: now,
            updated_at: now,
            decision: None,
            change: None,
            launch_facts: None,
            term: None,
            loan: None,
            reservation_ends_at: ends_at,
        })
    }

    async fn mistakes_in(&self, listing: &Listing, form: &AskForm) -> Result<Vec<Mistake>> {
        let new = match self.new_request(listing, form).await {
            Ok(request) => request,
            // The form is still shown, so that what was typed is not lost.
            Err(problem) if problem.fields.is_empty() => {
                return Ok(vec![PROJECT.mistake(problem.to_string())]);
            }
            Err(problem) => return Ok(problem.fields),
        };
        let others =
            store::requests::list(self.reader.store(), Which::For(&new.key, &new.project)).await?;
        let rivals = others.iter().filter(|each| each.state.is_open());
        Ok(rivals
            .flat_map(|_| already_waiting(&new.project).fields)
            .collect())
    }
}

fn already_waiting(project: &Project) -> Problem {
    let project = project.label();
    wrong_project(format!(
        "A request for {project} to use this reservation is already waiting."
    ))
}

fn wrong_project(why: String) -> Problem {
    Problem::in_fields(vec![PROJECT.mistake(why)])
}
