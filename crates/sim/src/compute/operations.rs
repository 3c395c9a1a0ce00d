//! Zone operations, as the API starts and reports them.

use std::time::Instant;

use serde_json::{Value, json};
use uuid::Uuid;

use super::{Location, link, lists, zone_link};
use crate::{
    clock::{hours, pacific, shifted},
    context::Context,
    operations::{Operation, Progress, Target},
    permission::{OPERATIONS_GET, OPERATIONS_LIST},
    wire::{ApiError, ApiResult, Body, Reply, Request, status_code},
    world::stable_id,
};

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
    at.require_on(context, OPERATIONS_GET, "operations", name)?;
    let operation = context
        .operations
        .find(at.project, at.zone, |operation| operation.name == name);
    (operation.map(render)).ok_or_else(|| at.not_found("operations", name))
}

/// The operations of the last hour, which is all that Google promises to keep.
pub(super) fn list(context: &Context, at: Location) -> ApiResult {
    at.require(context, OPERATIONS_LIST)?;
    let target_in = |filter: &str| {
        let id = filter
            .replace([' ', '"', '(', ')'], "")
            .strip_prefix("targetId=")
            .and_then(|id| id.parse::<u64>().ok());
        id.ok_or_else(|| ApiError::unimplemented(&format!("the filter '{filter}'")))
    };
    let target = context
        .request
        .parameter("filter")
        .map(target_in)
        .transpose()?;
    let kept = context
        .operations
        .in_zone(at.project, at.zone)
        .filter(|operation| {
            operation.inserted >= shifted(context.now, hours(-1))
                && target.is_none_or(|id| operation.target.id == id)
        });
    lists::plain(context, "compute#operationList", kept, render)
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
    let earlier = context.operations.find(at.project, at.zone, |found| {
        found.request_id.as_deref() == Some(id)
    });
    Ok(earlier.map(render))
}

/// Records an operation and reports it. Work that takes no time is still reported as running first.
pub(super) fn record(
    context: &mut Context,
    at: Location,
    kind: &'static str,
    target: Target,
    progress: Progress,
) -> Value {
    let operation = Operation {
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
    };
    let reply = render(&operation);
    context.operations.add(operation);
    reply
}

fn render(operation: &Operation) -> Value {
    let (ended, failure) = match &operation.progress {
        Progress::Running(_) => (None, None),
        Progress::Done(at, failure) => (Some(*at), failure.as_ref()),
    };
    let zone = zone_link(&operation.project, &operation.zone);
    json!({
        "kind": "compute#operation",
        "id": stable_id(&operation.name).to_string(),
        "name": operation.name,
        "selfLink": format!("{zone}/operations/{}", operation.name),
        "zone": zone,
        "clientOperationId": operation.request_id,
        "operationType": operation.kind,
        "targetLink": link(&operation.target.path),
        "targetId": operation.target.id.to_string(),
        "status": if ended.is_some() { "DONE" } else { "RUNNING" },
        "user": operation.user,
        "progress": if ended.is_some() { 100 } else { 0 },
        "insertTime": pacific(operation.inserted),
        "startTime": pacific(operation.inserted),
        "endTime": ended.map(pacific),
        "error": failure.map(|it| json!({"errors": [{"code": it.code, "message": it.message}]})),
        "httpErrorStatusCode": failure.map(|it| it.status),
        "httpErrorMessage": failure
            .and_then(|it| status_code(it.status).canonical_reason())
            .map(str::to_uppercase),
    })
}
