//! An authenticated API call, and the scope and IAM checks that every API shares.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Effect, Settings, World, openid,
    operations::Operations,
    permission,
    state::State,
    tokens::{Grant, SCOPE_PREFIX},
    wire::{ApiError, ApiResult, Request, non_empty},
};

/// The narrowest OAuth scope that a method accepts.
#[derive(Clone, Copy)]
pub enum Scope {
    ComputeReadOnly,
    Compute,
    PlatformReadOnly,
    Platform,
    MonitoringRead,
}

impl Scope {
    fn satisfied_by(self) -> &'static [&'static str] {
        match self {
            Self::ComputeReadOnly => &["cloud-platform", "compute", "compute.readonly"],
            Self::Compute => &["cloud-platform", "compute"],
            Self::PlatformReadOnly => &["cloud-platform", "cloud-platform.read-only"],
            Self::Platform => &["cloud-platform"],
            Self::MonitoringRead => &["cloud-platform", "monitoring", "monitoring.read"],
        }
    }
}

/// What an API method has to work with.
pub struct Context<'a> {
    pub request: &'a Request,
    pub caller: Grant,
    pub now: Timestamp,
    pub world: &'a mut World,
    pub operations: &'a mut Operations,
    pub settings: &'a Settings,
    /// The injected fault, for the effects that act on an operation.
    pub effect: Option<&'a Effect>,
}

impl<'a> Context<'a> {
    /// Makes the checks that Google's front end makes before any method runs.
    pub fn new(
        state: &'a mut State,
        request: &'a Request,
        effect: Option<&'a Effect>,
    ) -> ApiResult<Self> {
        let caller = openid::authenticate(state, request).ok_or_else(|| {
            ApiError::new(
                401,
                "authError",
                "Request had invalid authentication credentials.",
            )
        })?;
        if request.malformed_body {
            return Err(ApiError::new(
                400,
                "parseError",
                "Invalid JSON payload received.",
            ));
        }
        let context = Self {
            request,
            caller,
            now: state.now(),
            world: &mut state.world,
            operations: &mut state.operations,
            settings: &state.settings,
            effect,
        };
        if let Some(project) = request.header("x-goog-user-project")
            && !context.holds(project, permission::SERVICES_USE)
        {
            let resource = format!("projects/{project}");
            return Err(ApiError::forbidden(permission::SERVICES_USE, &resource));
        }
        Ok(context)
    }

    pub fn require_scope(&self, scope: Scope) -> ApiResult<()> {
        let mut held = self
            .caller
            .scopes
            .iter()
            .filter_map(|url| url.strip_prefix(SCOPE_PREFIX));
        if held.any(|name| scope.satisfied_by().contains(&name)) {
            return Ok(());
        }
        let message = "Request had insufficient authentication scopes.";
        Err(ApiError::new(403, "insufficientPermissions", message))
    }

    /// Whether the caller holds `permission` on a project (ID or number) or `organizations/N`.
    pub fn holds(&self, resource: &str, permission: &str) -> bool {
        let resource = self.world.project_id(resource);
        let account = self.world.account(&self.caller.email);
        account.is_some_and(|account| account.holds(resource, permission))
    }

    /// Answers `testIamPermissions` for what the caller holds on `project`.
    pub fn test_permissions(&self, project: &str) -> ApiResult {
        let asked = Vec::<&str>::deserialize(&self.request.body["permissions"])
            .map_err(|_| ApiError::invalid("Required field 'permissions' not specified"))?;
        let held = asked
            .into_iter()
            .filter(|permission| self.holds(project, permission));
        Ok(json!({"permissions": non_empty(held)}))
    }
}
