//! The count in the top bar, for which no page waits on Google.

use std::{collections::BTreeSet, time::Duration};

use domain::{
    names::ProjectRef,
    problem::{Problem, Result},
};
use jiff::Timestamp;

use super::Requests;
use crate::{
    authz::{self, Managed},
    reader::Reader,
    store::requests,
    tasks::spawn,
};

/// How many requests and borrowers wait for this person's decision.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaitingCount {
    pub known: usize,
    /// False while Google has yet to say whether some others are theirs to decide.
    pub is_complete: bool,
}

/// Whether a person, by `sub`, could update the reservations of a project when Google was last asked.
///
/// It decides only what is counted, and never what may be read or done.
pub(crate) struct Deciders(moka::future::Cache<(String, ProjectRef), Answer>);

#[derive(Clone, Copy)]
struct Answer {
    may_decide: bool,
    at: Timestamp,
}

/// Every page shows the count, and Resource Manager's quota is small.
const RECHECKED_AFTER: Duration = Duration::from_secs(600);

impl Default for Deciders {
    fn default() -> Self {
        let cache = moka::future::Cache::builder().max_capacity(50_000);
        Self(cache.time_to_live(Duration::from_secs(12 * 3_600)).build())
    }
}

/// Asks which of `owners` the person may decide requests for, and keeps the answers for the count.
pub(super) async fn ask_google(reader: &Reader, owners: BTreeSet<ProjectRef>) -> Result<Managed> {
    let managed = authz::managed_among(reader, owners).await?;
    for (owners, may_decide) in [(managed.owners(), true), (&managed.refused, false)] {
        for owner in owners {
            let (key, at) = ((reader.person.sub.clone(), owner.clone()), reader.now());
            reader
                .portal
                .deciders
                .0
                .insert(key, Answer { may_decide, at })
                .await;
        }
    }
    Ok(managed)
}

impl Requests<'_> {
    /// Awaits `page`, and counts with whatever Google has answered by the time that it is ready.
    pub async fn counting<T>(&self, page: impl Future<Output = T>) -> (T, WaitingCount) {
        let begin = async {
            let waiting = requests::waiting(self.reader.store()).await?;
            let unsure = self.unsure_of(&waiting).await;
            if !unsure.is_empty() {
                let reader = self.reader.clone();
                spawn(async move { ask_google(&reader, unsure).await.map(drop) });
            }
            Ok::<_, Problem>(waiting)
        };
        match tokio::join!(page, begin) {
            (page, Ok(waiting)) => (page, self.count_among(waiting).await),
            (page, Err(_)) => (page, WaitingCount::default()),
        }
    }

    /// The count, once Google has answered.
    pub async fn waiting_count(&self) -> Result<usize> {
        let waiting = requests::waiting(self.reader.store()).await?;
        ask_google(self.reader, self.unsure_of(&waiting).await).await?;
        Ok(self.count_among(waiting).await.known)
    }

    async fn unsure_of(&self, waiting: &[(ProjectRef, usize)]) -> BTreeSet<ProjectRef> {
        let is_old = |answer: Answer| {
            self.reader.now().duration_since(answer.at).unsigned_abs() >= RECHECKED_AFTER
        };
        let mut unsure = BTreeSet::new();
        for (owner, _) in waiting {
            if self.last_answer(owner).await.is_none_or(is_old) {
                unsure.insert(owner.clone());
            }
        }
        unsure
    }

    async fn count_among(&self, waiting: Vec<(ProjectRef, usize)>) -> WaitingCount {
        let mut count = WaitingCount {
            known: 0,
            is_complete: true,
        };
        for (owner, total) in waiting {
            match self.last_answer(&owner).await {
                Some(answer) => count.known += total * usize::from(answer.may_decide),
                None => count.is_complete = false,
            }
        }
        count
    }

    async fn last_answer(&self, owner: &ProjectRef) -> Option<Answer> {
        let key = (self.reader.person.sub.clone(), owner.clone());
        self.reader.portal.deciders.0.get(&key).await
    }
}
