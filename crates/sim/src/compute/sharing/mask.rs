//! Reading a `PATCH`. The mask says which fields change, and the body says to what.

use super::Change;
use crate::{
    Reservation,
    wire::{ApiError, ApiResult, Request},
};

const SHARE_TYPE: &str = "shareSettings.shareType";
const PROJECT_MAP: &str = "shareSettings.projectMap.";
const SERVICE_SHARE_TYPE: &str = "reservationSharingPolicy.serviceShareType";

pub fn parse(request: &Request, reservation: &Reservation) -> ApiResult<Change> {
    check_body(request, reservation)?;
    let paths = paths(request);
    if paths.is_empty() {
        return Err(ApiError::new(
            400,
            "required",
            "Required field 'paths' not specified",
        ));
    }
    let mut change = Change::default();
    for path in paths {
        let invalid = |key, why| ApiError::invalid_field(path, key, why);
        match (path, path.strip_prefix(PROJECT_MAP)) {
            (SHARE_TYPE, _) => {
                change.shared = Some(either(request, path, "SPECIFIC_PROJECTS", "LOCAL")?);
            }
            (SERVICE_SHARE_TYPE, _) => {
                change.vertex_allowed = Some(either(request, path, "ALLOW_ALL", "DISALLOW_ALL")?);
            }
            // A key in both mask and body is added, and one in the mask alone is removed.
            (_, Some(key)) => match request.body["shareSettings"]["projectMap"].get(key) {
                Some(entry) if entry["projectId"] == key => change.add.push(key.into()),
                Some(_) => return Err(invalid(key, "projectId must equal its key.")),
                None => match key.parse() {
                    Ok(number) => change.remove.push(number),
                    Err(_) => return Err(invalid(key, "Projects are removed by project number.")),
                },
            },
            _ => {
                let why = "This field cannot be updated.";
                return Err(ApiError::invalid_field("paths", path, why));
            }
        }
    }
    if !change.add.is_empty() && !change.remove.is_empty() {
        return Err(ApiError::invalid(
            "Projects cannot be added and removed in the same request.",
        ));
    }
    Ok(change)
}

/// `paths` repeats, whereas `updateMask` is one list with commas.
fn paths(request: &Request) -> Vec<&str> {
    let repeated = request.query.iter().filter(|(name, _)| name == "paths");
    let listed = request
        .parameter("updateMask")
        .into_iter()
        .flat_map(|mask| mask.split(','));
    repeated
        .map(|(_, path)| path.as_str())
        .chain(listed)
        .collect()
}

fn check_body(request: &Request, reservation: &Reservation) -> ApiResult<()> {
    let name = request.text("/name").unwrap_or_default();
    if name != reservation.name {
        return Err(ApiError::invalid_field(
            "resource.name",
            name,
            "Must be the reservation's name.",
        ));
    }
    // Beta's `projects` and `folderMap` are the likely mistakes.
    let mut fields = request.body["shareSettings"]
        .as_object()
        .into_iter()
        .flatten();
    match fields.find(|(field, _)| !matches!(field.as_str(), "shareType" | "projectMap")) {
        Some((field, _)) => Err(ApiError::invalid(format!(
            "Invalid JSON payload received. Unknown name \"{field}\" at 'resource.share_settings'."
        ))),
        None => Ok(()),
    }
}

/// Reads a field of the body that must have one of two values.
fn either(request: &Request, path: &str, yes: &str, no: &str) -> ApiResult<bool> {
    let value = request
        .text(&format!("/{}", path.replace('.', "/")))
        .unwrap_or_default();
    if value == yes || value == no {
        return Ok(value == yes);
    }
    Err(ApiError::invalid_field(
        path,
        value,
        &format!("Must be {yes} or {no}."),
    ))
}
