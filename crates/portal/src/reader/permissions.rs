//! What a person may do in a whole project.

use std::time::Duration;

use domain::{names::ProjectRef, problem::Result};

use super::Reader;
use crate::cache::Cacheable;

/// Most people are refused most projects, and Resource Manager's quota is small.
const REFUSAL_KEPT_FOR: Duration = Duration::from_secs(600);

#[derive(PartialEq)]
struct Holds(bool);

impl Cacheable for Holds {}

impl Reader {
    /// Whether the person has `permission` on `project`. A yes is kept no longer than any read.
    pub async fn holds(&self, project: &ProjectRef, permission: &'static str) -> Result<bool> {
        let ask = |max_age| async move {
            let asked = project.clone();
            let read = move |reader: Reader| async move {
                reader.holds_now(&asked, permission).await.map(Holds)
            };
            let answer = self.cached(format!("{permission} on {project}"), max_age, 0, read);
            answer.await.map(|answer| answer.value.0)
        };
        let is_refused = !self.max_age.is_zero() && !ask(REFUSAL_KEPT_FOR).await?;
        Ok(!is_refused && ask(self.max_age).await?)
    }

    /// Asks past the cache.
    pub async fn holds_now(&self, project: &ProjectRef, permission: &str) -> Result<bool> {
        match self
            .google
            .missing_permissions(project, &[permission])
            .await
        {
            Err(problem) if problem.is_refusal() => Ok(false),
            missing => Ok(missing?.is_empty()),
        }
    }
}
