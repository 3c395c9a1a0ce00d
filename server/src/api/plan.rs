//! Planning a change of sharing, and applying it.

use axum::{Extension, Json, body::Bytes, http::StatusCode};
use domain::{Keyword, problem::Problem, query::Query, sharing, signin::Bearer, text};
use portal::{Caller, changes::PlanOutcome, sharing::Review};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{
    changes::{Change, Difference, Step},
    error::{ErrorBody, Failure, Reply},
    extract::{Parameters, ReservationPath, Target},
    sharing::Loan,
    types::closed_set,
};

/// The parameters of the review page. Projects are IDs or numbers.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"replace": ["team-vision", "team-speech"]})))]
pub struct PlanRequest {
    add: Option<Vec<TextOrNumber>>,
    remove: Option<Vec<TextOrNumber>>,
    /// The whole list, in place of `add` and `remove`. To share with no project, use `share`.
    replace: Option<Vec<TextOrNumber>>,
    /// `local` stops all sharing.
    #[schema(pattern = "^local$")]
    share: Option<String>,
    /// Whether Vertex AI may use the reservation.
    #[schema(pattern = "^(allow|disallow)$")]
    vertex: Option<String>,
    /// The chips or GPUs to lend to each project that gains access.
    amount: Option<TextOrNumber>,
    /// The last day of those loans.
    #[schema(format = Date)]
    until: Option<String>,
    /// Kept with the change. `plan` ignores this and `fingerprint`, so one body serves both.
    #[schema(max_length = 500)]
    reason: Option<String>,
    fingerprint: Option<String>,
}

#[derive(ToSchema, Deserialize)]
#[allow(dead_code, reason = "only the document is made from it")]
pub struct ApplyRequest {
    #[serde(flatten)]
    planned: PlanRequest,
    /// From the plan of this same request.
    fingerprint: String,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(untagged, expecting = "expected text or a whole number")]
pub enum TextOrNumber {
    Text(String),
    Number(u64),
}

impl PlanRequest {
    fn read(body: &[u8]) -> Result<Self, Problem> {
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err(Problem::invalid("The body must be a JSON object."));
        }
        let Json(request) = Json::<Self>::from_bytes(body)
            .map_err(|error| Problem::invalid(text::excerpt(&error.body_text(), 500)))?;
        // Beside another change, it would be passed over in silence.
        let query = request.to_query();
        if request.replace.is_some() && query.get("replace").or(query.get("share")).is_none() {
            let cause = r#"“replace” is empty. To share with no project, send "share": "local"."#;
            return Err(Problem::invalid(cause));
        }
        Ok(request)
    }

    /// The review's query, so that one parser serves pages and scripts.
    fn to_query(&self) -> Query {
        let mut pairs = Vec::new();
        for (name, value) in json!(self).as_object().into_iter().flatten() {
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            pairs.extend(items.iter().filter_map(|item| match item {
                Value::Null => None,
                Value::String(text) => Some((name.clone(), text.clone())),
                number => Some((name.clone(), number.to_string())),
            }));
        }
        pairs.into_iter().collect()
    }
}

#[derive(Serialize, ToSchema)]
pub struct Plan {
    /// For `apply`. It stands for this change to this sharing, and is otherwise opaque.
    fingerprint: String,
    summary: String,
    /// False if a check failed, or another change is running. A plan with no steps can be applied.
    can_apply: bool,
    changes: Difference,
    /// The terms that each project which gains access gets. Null for standing access.
    loan: Option<Loan>,
    checks: Vec<Check>,
    /// The requests to Google, in order. There are none if the sharing is already as asked.
    steps: Vec<Step>,
    /// Parts of the request that change nothing, and consequences that Berth cannot check.
    notes: Vec<String>,
    /// The ID of another change to this reservation that is running now.
    running_change: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Check {
    /// Such as `permission`, `org-policy` or `not-in-use`.
    rule: &'static str,
    outcome: Outcome,
    finding: String,
    /// A command that would make it pass.
    remedy: Option<String>,
}

closed_set!(
    /// Only `blocked` stops a change.
    Outcome from sharing::Outcome { Passed, Unknown, Blocked }
);

impl From<Review> for Plan {
    fn from(review: Review) -> Self {
        let proposal = &review.proposal;
        let checks = review.checks.iter().map(|check| Check {
            rule: check.rule.keyword(),
            outcome: check.outcome.into(),
            finding: check.finding.clone(),
            remedy: check.remedy.clone(),
        });
        let of_loan = review.loan.iter().flat_map(|loan| &loan.checks);
        let warnings = of_loan
            .filter(|check| check.is_warning)
            .map(|check| &check.finding);
        let reminders = review.reminders.iter().map(|reminder| &reminder.text);
        let terms = review.loan.as_ref().and_then(|loan| loan.terms);
        Self {
            fingerprint: review.fingerprint.clone(),
            summary: proposal.headline(),
            can_apply: !review.is_blocked() && review.running_change.is_none(),
            changes: proposal.into(),
            loan: terms.filter(|terms| !terms.is_standing()).map(Into::into),
            checks: checks.collect(),
            steps: proposal
                .plan
                .steps
                .iter()
                .map(|step| Step::new(step, proposal))
                .collect(),
            notes: proposal
                .notes
                .iter()
                .chain(warnings)
                .chain(reminders)
                .cloned()
                .collect(),
            running_change: review.running_change.map(|id| id.to_string()),
        }
    }
}

/// Review a change of sharing
///
/// It reads the reservation afresh, and changes nothing.
#[utoipa::path(
    post,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/sharing/plan",
    tag = "sharing",
    params(ReservationPath),
    request_body = PlanRequest,
    responses((status = 200, description = "The plan, even if a check failed.", body = Plan))
)]
pub async fn plan(
    Extension(caller): Extension<Caller>,
    Target(reference): Target,
    _: Parameters,
    body: Bytes,
) -> Reply<Plan> {
    let query = PlanRequest::read(&body)?.to_query();
    Ok(Json(
        caller.changes().plan(&reference, &query).await?.into(),
    ))
}

/// Apply a planned change of sharing
///
/// The change goes on after the reply: get it until its state is not `running`. Repeating the request
/// returns the same change. To try again after a failure, plan again.
#[utoipa::path(
    post,
    path = "/api/v1/projects/{project}/zones/{zone}/reservations/{name}/sharing/apply",
    tag = "sharing",
    params(ReservationPath),
    request_body = ApplyRequest,
    responses(
        (status = 200, description = "The change. If there was nothing to change, it is done and has no ID.", body = Change),
        (status = 409, description = "The sharing has moved (`conflict`), or another change is running (`busy`).", body = ErrorBody),
        (status = 422, description = "A check failed (`check-failed`).", body = ErrorBody),
    )
)]
pub async fn apply(
    Extension(caller): Extension<Caller>,
    bearer: Option<Extension<Bearer>>,
    Target(reference): Target,
    _: Parameters,
    body: Bytes,
) -> Reply<Change> {
    if bearer.is_some_and(|bearer| !bearer.may_write) {
        return Err(Problem::read_only_token().into());
    }
    let query = PlanRequest::read(&body)?.to_query();
    let missing =
        || Problem::invalid("“fingerprint” is required. Take it from the plan of this change.");
    let fingerprint = query.get("fingerprint").ok_or_else(missing)?;
    let (changes, reason) = (caller.changes(), query.get("reason").unwrap_or_default());
    let conflict =
        |code, title, advice| Err(Failure::new(StatusCode::CONFLICT, code, title, advice));
    match changes
        .apply_plan(&reference, &query, fingerprint, reason)
        .await?
    {
        PlanOutcome::Change(id) => Ok(Json(changes.get(id).await?.change.into())),
        PlanOutcome::Unchanged(review) => Ok(Json(Change::none(&review, caller.person()))),
        PlanOutcome::Moved => conflict(
            "conflict",
            "The sharing or the request is not the one that was planned",
            "Nothing was sent. Plan again, and apply with the new fingerprint.",
        ),
        PlanOutcome::Busy => conflict(
            "busy",
            "Another change to this reservation is running",
            "Nothing was sent. Plan again when it has ended.",
        ),
        PlanOutcome::Blocked(checks) => {
            let findings = checks.iter().map(|check| check.finding.as_str());
            let advice = text::joined(["Nothing was sent."].into_iter().chain(findings), " ");
            let status = StatusCode::UNPROCESSABLE_ENTITY;
            Err(Failure::new(
                status,
                "check-failed",
                "A check failed",
                &advice,
            ))
        }
    }
}
