//! Resource Manager: project names, ancestry and the organization policy.

use domain::{
    names::{ProjectRef, last_segment},
    problem::{Problem, Result},
    projects::{Ancestry, Project},
    sharing::{OWNER_CONSTRAINT, OwnerPolicy},
};
use http::Method;
use serde::Deserialize;
use serde_json::json;

use crate::{
    reservations::Granted,
    transport::{Call, Client},
    wire::Text,
};

const GET_PERMISSION: &str = "resourcemanager.projects.get";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectRecord {
    pub project: Project,
    /// Such as `folders/1`. Projects with one parent have one ancestry.
    pub parent: Option<String>,
}

/// The first page of a search for projects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProjectSearch {
    pub records: Vec<ProjectRecord>,
    pub is_complete: bool,
    /// Why there are no records, if the search failed.
    pub failure: Option<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireProject {
    name: String,
    project_id: Text,
    display_name: Text,
    parent: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SearchReply {
    projects: Vec<WireProject>,
    next_page_token: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AncestryReply {
    ancestor: Vec<Ancestor>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Ancestor {
    resource_id: ResourceId,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceId {
    r#type: String,
    id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PolicyReply {
    list_policy: ListPolicy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListPolicy {
    all_values: Text,
    allowed_values: Vec<String>,
    denied_values: Vec<String>,
}

impl WireProject {
    fn into_record(self) -> Option<ProjectRecord> {
        let project = Project::Known {
            number: last_segment(&self.name).parse().ok()?,
            id: self.project_id.parse()?,
            name: self.display_name.0,
        };
        Some(ProjectRecord {
            project,
            parent: self.parent.0,
        })
    }
}

fn call_on(project: &ProjectRef, method: Method, version: &str, verb: &str) -> Call {
    Call::resource_manager(method, format!("{version}/projects/{project}{verb}"))
        .about(format!("project {project}"))
        .needing(GET_PERMISSION, project)
}

impl Client {
    pub async fn project(&self, project: &ProjectRef) -> Result<ProjectRecord> {
        let call = call_on(project, Method::GET, "v3", "");
        let reply: WireProject = self.read(&call).await?;
        reply.into_record().ok_or_else(|| call.garbled())
    }

    /// Active projects that the person can read, or those whose ID starts with `prefix`.
    ///
    /// It reads one page, because the quota for searches is small and shared by everyone.
    pub async fn search_projects(&self, prefix: Option<&str>) -> Result<ProjectSearch> {
        let terms = prefix.map_or_else(
            || "state:ACTIVE".to_owned(),
            |prefix| {
                let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
                format!("id:{}*", prefix.replace(|letter| !is_plain(letter), ""))
            },
        );
        let call = Call::resource_manager(Method::GET, "v3/projects:search")
            .query("query", terms)
            .query("pageSize", 500)
            .about("the list of projects")
            .needing(GET_PERMISSION, "your organization");
        let reply: SearchReply = self.read(&call).await?;
        Ok(ProjectSearch {
            records: reply
                .projects
                .into_iter()
                .filter_map(WireProject::into_record)
                .collect(),
            is_complete: reply.next_page_token.get().is_none(),
            failure: None,
        })
    }

    pub async fn ancestry(&self, project: &ProjectRef) -> Result<Ancestry> {
        let call = call_on(project, Method::POST, "v1", ":getAncestry").body(json!({}));
        let reply: AncestryReply = self.read(&call).await?;
        // The project itself always comes first, so an empty list is no answer.
        if reply.ancestor.is_empty() {
            return Err(call.garbled());
        }
        let above = reply
            .ancestor
            .into_iter()
            .map(|ancestor| ancestor.resource_id)
            .filter(|id| id.r#type != "project");
        Ok(Ancestry(
            above
                .map(|ResourceId { r#type, id }| format!("{type}s/{id}"))
                .collect(),
        ))
    }

    /// Those of `permissions` that the person does not hold on `project`.
    pub async fn missing_permissions<'a>(
        &self,
        project: &ProjectRef,
        permissions: &[&'a str],
    ) -> Result<Vec<&'a str>> {
        let call = call_on(project, Method::POST, "v1", ":testIamPermissions")
            .body(json!({ "permissions": permissions }));
        let Granted { permissions: held } = self.read(&call).await?;
        let is_missing = |permission: &&str| held.iter().all(|each| each != permission);
        Ok(permissions.iter().copied().filter(is_missing).collect())
    }

    /// The policy in force on `project`. The v1 call spares operators from enabling a third API.
    pub async fn owner_policy(&self, project: &ProjectRef) -> Result<OwnerPolicy> {
        let call = call_on(project, Method::POST, "v1", ":getEffectiveOrgPolicy")
            .needing("orgpolicy.policy.get", project)
            .body(json!({ "constraint": format!("constraints/{OWNER_CONSTRAINT}") }));
        let PolicyReply { list_policy } = self.read(&call).await?;
        Ok(OwnerPolicy {
            all: match list_policy.all_values.get() {
                Some("ALLOW") => Some(true),
                Some("DENY") => Some(false),
                _unspecified => None,
            },
            allowed: list_policy.allowed_values,
            denied: list_policy.denied_values,
        })
    }
}
