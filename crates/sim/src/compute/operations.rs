//! Zone operations: changes that take time, and take effect only when they finish.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Location, link, sharing::Change, zone_link};
use crate::{
    World,
    clock::pacific,
    context::Context,
    permission::OPERATIONS_GET,
    wire::{ApiError, ApiResult, Body, Reply, Request, status_code},
    world::stable_id,
};

/// The oldest operations are forgotten, as they are at Google.
const CAPACITY: usize = 1000;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const WAIT_WHILE_HELD: Duration = Duration::from_millis(100);

/// What an operation does when its time is up.
pub enum Work {
    Share(Change),
    Fail(Failure),
    Nothing,
}

/// Why an operation failed.
pub struct Failure {
    pub status: u16,
    pub code: String,
    pub message: String,
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        let code = match error.reason.as_str() {
            "conditionNotMet" => "CONDITION_NOT_MET",
            "resourceInUseByAnotherResource" => "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE",
            "notFound" => "RESOURCE_NOT_FOUND",
            _ => "INVALID_FIELD_VALUE",
        };
        Self {
            status: error.status,
            code: code.into(),
            message: error.message,
        }
    }
}

/// The resource that an operation acts on.
pub struct Target {
    pub path: String,
    pub id: u64,
}

enum Progress {
    Running(Work),
    Done {
        at: Timestamp,
        failure: Option<Failure>,
    },
}

struct Operation {
    name: String,
    kind: &'static str,
    project: String,
    zone: String,
    target: Target,
    user: String,
    request_id: Option<String>,
    inserted: Timestamp,
    began: Instant,
    duration: Duration,
    progress: Progress,
}

/// Recent operations, oldest first.
#[derive(Default)]
pub struct Operations {
    all: VecDeque<Operation>,
    pub held: bool,
}

impl Operations {
    pub fn finish_due(&mut self, world: &mut World, now: Timestamp) {
        if self.held {
            return;
        }
        for operation in &mut self.all {
            if operation.is_running() && operation.time_left().is_zero() {
                operation.finish(world, now);
            }
        }
    }

    /// How long `wait` blocks before it reports on this operation again.
    pub fn time_to_wait(&self, name: &str) -> Duration {
        match self.all.iter().find(|operation| operation.name == name) {
            Some(_) if self.held => WAIT_WHILE_HELD,
            Some(operation) => operation.time_left().min(LONGEST_WAIT),
            None => Duration::ZERO,
        }
    }

    pub(super) fn is_changing(&self, target_id: u64) -> bool {
        self.all
            .iter()
            .any(|operation| operation.is_running() && operation.target.id == target_id)
    }

    fn add(&mut self, operation: Operation) -> Value {
        let reply = operation.render();
        if self.all.len() == CAPACITY {
            self.all.pop_front();
        }
        self.all.push_back(operation);
        reply
    }

    fn find(&self, at: Location, wanted: impl Fn(&Operation) -> bool) -> Option<&Operation> {
        let mut all = self.all.iter();
        all.find(|found| found.project == at.project && found.zone == at.zone && wanted(found))
    }
}

/// The operation that a `wait` call has found unfinished.
pub fn awaited_operation<'a>(request: &'a Request, reply: &Reply) -> Option<&'a str> {
    match request.segments()[..] {
        [.., "operations", name, "wait"] if matches!(&reply.body, Body::Tree(tree) if tree["status"] == "RUNNING") => {
            Some(name)
        }
        _ => None,
    }
}

pub(super) fn get(context: &Context, at: Location, name: &str) -> ApiResult {
    let tail = format!("operations/{name}");
    at.require_on(context, OPERATIONS_GET, &tail)?;
    let operation = context
        .operations
        .find(at, |operation| operation.name == name);
    operation
        .map(Operation::render)
        .ok_or_else(|| ApiError::not_found(&at.path(&tail)))
}

/// The operation that an earlier call with this call's `requestId` started.
pub(super) fn replay(context: &Context, at: Location) -> ApiResult<Option<Value>> {
    let Some(id) = context.request.parameter("requestId") else {
        return Ok(None);
    };
    if !Uuid::try_parse(id).is_ok_and(|uuid| !uuid.is_nil()) {
        return Err(ApiError::invalid_field(
            "requestId",
            id,
            "Must be a UUID other than zero.",
        ));
    }
    let earlier = context
        .operations
        .find(at, |found| found.request_id.as_deref() == Some(id));
    Ok(earlier.map(Operation::render))
}

/// Starts an update. Even one that takes no time is reported as running first.
pub(super) fn start_update(
    context: &mut Context,
    at: Location,
    target: Target,
    work: Work,
) -> Value {
    let operation = Operation::new(context, at, "update", target, Progress::Running(work));
    context.operations.add(operation)
}

/// Records an insert that has already happened.
pub(super) fn record_insert(context: &mut Context, at: Location, target: Target) -> Value {
    let done = Progress::Done {
        at: context.now,
        failure: None,
    };
    let operation = Operation::new(context, at, "insert", target, done);
    context.operations.add(operation)
}

impl Operation {
    fn new(
        context: &Context,
        at: Location,
        kind: &'static str,
        target: Target,
        progress: Progress,
    ) -> Self {
        Self {
            name: format!(
                "operation-{}-{}",
                context.now.as_millisecond(),
                Uuid::new_v4().simple()
            ),
            kind,
            project: at.project.into(),
            zone: at.zone.into(),
            target,
            user: context.caller.email.clone(),
            request_id: context.request.parameter("requestId").map(Into::into),
            inserted: context.now,
            began: Instant::now(),
            duration: context.settings.operation_time,
            progress,
        }
    }

    fn is_running(&self) -> bool {
        matches!(self.progress, Progress::Running(_))
    }

    fn time_left(&self) -> Duration {
        self.duration.saturating_sub(self.began.elapsed())
    }

    fn finish(&mut self, world: &mut World, now: Timestamp) {
        let done = |failure| Progress::Done { at: now, failure };
        self.progress = match std::mem::replace(&mut self.progress, done(None)) {
            Progress::Running(Work::Share(change)) => done(
                change
                    .apply(world, &self.target, now)
                    .err()
                    .map(Failure::from),
            ),
            Progress::Running(Work::Fail(failure)) => done(Some(failure)),
            Progress::Running(Work::Nothing) => done(None),
            finished @ Progress::Done { .. } => finished,
        };
    }

    fn render(&self) -> Value {
        let (ended, failure) = match &self.progress {
            Progress::Running(_) => (None, None),
            Progress::Done { at, failure } => (Some(*at), failure.as_ref()),
        };
        let zone = zone_link(&self.project, &self.zone);
        json!({
            "kind": "compute#operation",
            "id": stable_id(&self.name).to_string(),
            "name": self.name,
            "selfLink": format!("{zone}/operations/{}", self.name),
            "zone": zone,
            "clientOperationId": self.request_id,
            "operationType": self.kind,
            "targetLink": link(&self.target.path),
            "targetId": self.target.id.to_string(),
            "status": if ended.is_some() { "DONE" } else { "RUNNING" },
            "user": self.user,
            "progress": if ended.is_some() { 100 } else { 0 },
            "insertTime": pacific(self.inserted),
            "startTime": pacific(self.inserted),
            "endTime": ended.map(pacific),
            "error": failure.map(|it| json!({"errors": [{"code": it.code, "message": it.message}]})),
            "httpErrorStatusCode": failure.map(|it| it.status),
            "httpErrorMessage": failure
                .and_then(|it| status_code(it.status).canonical_reason())
                .map(str::to_uppercase),
        })
    }
}
