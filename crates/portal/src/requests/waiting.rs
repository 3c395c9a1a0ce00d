//! The count in the top bar, for which no page waits on Google.

use std::{collections::BTreeSet, time::Duration};

use domain::{
    problem::{Problem, Result},
    requests::RequestState,
    reservation_key::ReservationKey,
};
use jiff::Timestamp;

use super::Requests;
use crate::{
    authz::{self, Answers},
    reader::{FRESH_FOR, Reader},
    store::requests::{self, Which},
    tasks::spawn,
};

/// How many requests wait for this person's decision.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaitingCount {
    pub known: usize,
    /// False while Google has yet to say whether some others are theirs to decide.
    pub is_complete: bool,
}

/// Whether a person, by `sub`, could update a reservation when Google was last asked.
///
/// It decides only what is counted, and never what may be read or done.
pub(crate) struct Deciders(moka::future::Cache<(String, ReservationKey), Answer>);

#[derive(Clone, Copy)]
struct Answer {
    may_decide: bool,
    at: Timestamp,
}

impl Default for Deciders {
    fn default() -> Self {
        let cache = moka::future::Cache::builder().max_capacity(50_000);
        Self(cache.time_to_live(Duration::from_secs(12 * 3_600)).build())
    }
}

/// Asks which of `keys` the person may decide requests for, and keeps the answers for the count.
pub(super) async fn ask_google(reader: &Reader, keys: BTreeSet<ReservationKey>) -> Result<Answers> {
    let answers = authz::updatable_among(reader, keys).await?;
    for (key, proof) in &answers.known {
        let key = (reader.person.sub.clone(), key.clone());
        let (may_decide, at) = (proof.is_some(), reader.now());
        reader
            .portal
            .deciders
            .0
            .insert(key, Answer { may_decide, at })
            .await;
    }
    Ok(answers)
}

impl Requests<'_> {
    /// Awaits `page`, and counts with whatever Google has answered by the time that it is ready.
    pub async fn counting<T>(&self, page: impl Future<Output = T>) -> (T, WaitingCount) {
        let begin = async {
            let waiting = self.waiting_on().await?;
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
        let waiting = self.waiting_on().await?;
        ask_google(self.reader, self.unsure_of(&waiting).await).await?;
        Ok(self.count_among(waiting).await.known)
    }

    /// The reservation of each pending request.
    async fn waiting_on(&self) -> Result<Vec<ReservationKey>> {
        let pending = requests::list(self.reader.store(), Which::In(RequestState::Pending)).await?;
        Ok(pending.into_iter().map(|request| request.key).collect())
    }

    async fn unsure_of(&self, keys: &[ReservationKey]) -> BTreeSet<ReservationKey> {
        let is_old = |answer: Answer| {
            self.reader.now().duration_since(answer.at).unsigned_abs() >= FRESH_FOR
        };
        let mut unsure = BTreeSet::new();
        for key in keys {
            if self.last_answer(key).await.is_none_or(is_old) {
                unsure.insert(key.clone());
            }
        }
        unsure
    }

    async fn count_among(&self, waiting: Vec<ReservationKey>) -> WaitingCount {
        let mut count = WaitingCount {
            known: 0,
            is_complete: true,
        };
        for key in waiting {
            match self.last_answer(&key).await {
                Some(answer) => count.known += usize::from(answer.may_decide),
                None => count.is_complete = false,
            }
        }
        count
    }

    async fn last_answer(&self, key: &ReservationKey) -> Option<Answer> {
        let key = (self.reader.person.sub.clone(), key.clone());
        self.reader.portal.deciders.0.get(&key).await
    }
}
