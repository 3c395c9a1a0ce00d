use std::{fmt::Display, time::Duration};

use domain::problem::Problem;
use http::Method;

use super::{CallError, Cause};

/// Pins Compute's behaviour, as gcloud does. From this date, aggregated lists may be partial.
pub(crate) const API_VERSION: &str = "2026-09-01";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Service {
    Compute,
    ResourceManager,
    Monitoring,
}

impl Service {
    pub fn label(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::ResourceManager => "resource_manager",
            Self::Monitoring => "monitoring",
        }
    }
}

/// A request, with what is needed to explain its failure.
///
/// Paths are built only from parsed names, never from a link in a reply.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub service: Service,
    pub method: Method,
    pub path: String,
    pub query: Vec<(&'static str, String)>,
    pub body: Option<serde_json::Value>,
    /// How long Google may rightly hold the reply back.
    pub blocks_for: Duration,
    pub is_write: bool,
    /// What it is about, such as `reservation pool`.
    pub subject: String,
    /// The IAM permission that it needs, and the project on which.
    pub permission: &'static str,
    pub project: String,
}

impl Call {
    pub fn compute(method: Method, path: impl Display) -> Self {
        Self::new(Service::Compute, method, format!("/compute/v1/{path}"))
    }

    pub fn resource_manager(method: Method, path: impl Display) -> Self {
        Self::new(Service::ResourceManager, method, format!("/{path}"))
    }

    pub fn monitoring(path: impl Display) -> Self {
        Self::new(Service::Monitoring, Method::GET, format!("/{path}"))
    }

    fn new(service: Service, method: Method, path: String) -> Self {
        Self {
            service,
            method,
            path,
            query: Vec::new(),
            body: None,
            blocks_for: Duration::ZERO,
            is_write: false,
            subject: String::new(),
            permission: "",
            project: String::new(),
        }
    }

    pub fn about(self, subject: impl Display) -> Self {
        Self {
            subject: subject.to_string(),
            ..self
        }
    }

    pub fn needing(self, permission: &'static str, project: impl Display) -> Self {
        Self {
            permission,
            project: project.to_string(),
            ..self
        }
    }

    pub fn query(mut self, name: &'static str, value: impl Display) -> Self {
        self.query.push((name, value.to_string()));
        self
    }

    /// For a reply that is JSON, and is not what was asked for.
    pub fn garbled(&self) -> Problem {
        CallError::from(Cause::Garbled).explain(self)
    }

    pub fn body(self, body: serde_json::Value) -> Self {
        Self {
            body: Some(body),
            ..self
        }
    }
}
