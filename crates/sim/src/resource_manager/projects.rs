//! Reading and finding projects.

use serde_json::{Value, json};

use super::project;
use crate::{
    Project,
    context::Context,
    paging::Page,
    permission::PROJECTS_GET,
    wire::{ApiError, ApiResult, non_empty},
};

pub fn get_v3(context: &Context, name: &str) -> ApiResult {
    project(context, name, PROJECTS_GET).map(render_v3)
}

pub fn get_v1(context: &Context, name: &str) -> ApiResult {
    let project = project(context, name, PROJECTS_GET)?;
    Ok(json!({
        "projectNumber": project.number.to_string(),
        "projectId": project.id,
        "lifecycleState": state(project),
        "name": project.display_name,
        "parent": project.ancestors().next().map(|(kind, id)| resource_id(kind, id)),
    }))
}

pub fn ancestry(context: &Context, name: &str) -> ApiResult {
    let project = project(context, name, PROJECTS_GET)?;
    let above = project.ancestors().map(|(kind, id)| resource_id(kind, id));
    let ids = [resource_id("project", &project.id)]
        .into_iter()
        .chain(above);
    Ok(json!({"ancestor": non_empty(ids.map(|id| json!({"resourceId": id})))}))
}

pub fn search(context: &Context) -> ApiResult {
    let query = context
        .request
        .parameter("query")
        .unwrap_or_default()
        .to_lowercase();
    let terms: Vec<_> = query
        .split_whitespace()
        .filter(|term| *term != "or")
        .collect();
    let mut found = Vec::new();
    for project in &context.world.projects {
        // Several terms are ORed, which surprises those who expect each to narrow the search.
        let mut wanted = terms.is_empty();
        for term in &terms {
            wanted |= matches(project, term)?;
        }
        if wanted && context.holds(&project.id, PROJECTS_GET) {
            found.push(project);
        }
    }
    let page = Page::cut(context, found, context.request.count_parameter("pageSize")?)?;
    Ok(json!({
        "projects": non_empty(page.items.into_iter().map(render_v3)),
        "nextPageToken": page.next_token,
    }))
}

fn matches(project: &Project, term: &str) -> ApiResult<bool> {
    let invalid = || ApiError::invalid(format!("Invalid query term '{term}'."));
    let (field, pattern) = term.split_once([':', '=']).ok_or_else(invalid)?;
    let value = match field {
        "id" | "projectid" => project.id.to_lowercase(),
        "name" | "displayname" => project.display_name.to_lowercase(),
        "state" | "lifecyclestate" => state(project).to_lowercase(),
        "parent" => parent(project).unwrap_or_default(),
        _ => return Err(invalid()),
    };
    let pattern = pattern.trim_matches('"');
    Ok(pattern
        .strip_suffix('*')
        .map_or(value == pattern, |prefix| value.starts_with(prefix)))
}

fn render_v3(project: &Project) -> Value {
    json!({
        "name": format!("projects/{}", project.number),
        "parent": parent(project),
        "projectId": project.id,
        "state": state(project),
        "displayName": project.display_name,
    })
}

fn parent(project: &Project) -> Option<String> {
    project
        .ancestors()
        .next()
        .map(|(kind, id)| format!("{kind}s/{id}"))
}

fn state(project: &Project) -> &'static str {
    if project.active {
        "ACTIVE"
    } else {
        "DELETE_REQUESTED"
    }
}

fn resource_id(kind: &str, id: impl ToString) -> Value {
    json!({"type": kind, "id": id.to_string()})
}
