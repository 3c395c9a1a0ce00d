//! One person's reads, and the terms on which they are made.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use domain::{names::ProjectRef, problem::Problem};
use http::Method;
use tokio::time::Instant;

use super::{Call, Google, Priority, Service};
use crate::credentials::TokenSource;

/// Reads from Google as one person.
#[derive(Clone)]
pub struct Client {
    pub(super) google: Google,
    pub(super) tokens: Arc<dyn TokenSource>,
    pub(super) priority: Priority,
    pub(super) deadline: Option<Instant>,
    /// How many more calls it and its clones may make.
    allowance: Option<Arc<AtomicUsize>>,
}

impl Google {
    pub fn acting_as(&self, tokens: Arc<dyn TokenSource>) -> Client {
        Client {
            google: self.clone(),
            tokens,
            priority: Priority::Page,
            deadline: None,
            allowance: None,
        }
    }
}

impl Client {
    /// For a review or a write.
    #[must_use]
    pub fn urgent(self) -> Self {
        Self {
            priority: Priority::Urgent,
            ..self
        }
    }

    /// For a job.
    #[must_use]
    pub fn in_background(self) -> Self {
        Self {
            priority: Priority::Background,
            ..self
        }
    }

    /// For a page about the whole fleet, which may make only so many `calls`.
    #[must_use]
    pub fn in_bulk(self, calls: usize) -> Self {
        Self {
            priority: Priority::Bulk,
            allowance: Some(Arc::new(calls.into())),
            ..self
        }
    }

    /// Gives up on any call that has not ended by `deadline`.
    #[must_use]
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    pub fn priority(&self) -> Priority {
        self.priority
    }

    pub fn calls_left(&self) -> usize {
        self.allowance
            .as_ref()
            .map_or(usize::MAX, |left| left.load(Relaxed))
    }

    pub(super) fn spend_allowance(&self) -> bool {
        let spend = |left: &Arc<AtomicUsize>| {
            left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
                .is_ok()
        };
        self.allowance.as_ref().is_none_or(spend)
    }

    /// Waits behind other refreshes of `project`, which leave room for pages that have nothing yet.
    pub async fn turn_to_refresh(&self, project: ProjectRef) {
        if self.priority == Priority::Page {
            let account = self.google.budget.account(Service::Compute, Some(project));
            account.await.turn_to_refresh().await;
        }
    }

    /// Why a read has had no answer yet. One of no `project` is taken to be Resource Manager's.
    pub async fn why_delayed(&self, project: Option<ProjectRef>) -> Problem {
        let call = match &project {
            Some(project) => Call::compute(Method::GET, "").needing("", project),
            None => Call::resource_manager(Method::GET, ""),
        };
        let account = self.google.budget.account(call.service, project).await;
        account.delay().explain(&call)
    }

    /// Notes that the project which was `asked` for calls itself `named`.
    pub(crate) async fn link_names(&self, asked: &ProjectRef, named: &ProjectRef) {
        self.google.budget.link(asked, named).await;
    }
}
