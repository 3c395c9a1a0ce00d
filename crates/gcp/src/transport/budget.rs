//! Shares out Google's quota, which people's schedulers need too. Every call waits its turn here.

use std::{
    num::NonZeroU32,
    sync::{Arc, PoisonError},
    time::{Duration, Instant},
};

use domain::names::{ProjectNumber, ProjectRef};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use moka::future::Cache;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use super::{CallError, Cause, Limits, Service, pause::Pause};

/// Calls in flight to one project, so that one which hangs cannot take every connection.
const IN_FLIGHT_PER_PROJECT: usize = 32;

/// Google's own quota, which all people and projects share.
const RESOURCE_MANAGER_PER_MINUTE: NonZeroU32 = NonZeroU32::new(600).unwrap();

/// Project names come from URLs, so only so many are kept track of.
const MAX_PROJECTS: u64 = 10_000;

/// A read that is still out this soon after a fault is taken to be a retry.
const RECENT_FAULT: Duration = Duration::from_secs(3);

/// Whose call goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Priority {
    /// A review or a write. It spends the budget, but never waits for it or for a pause.
    Urgent,
    Page,
    /// One of many reads for a page about the whole fleet. These leave a quarter of the budget.
    Bulk,
    /// A job's. These leave half of the budget, and wait as long as that takes.
    Background,
}

pub(super) struct Budget {
    limits: Limits,
    accounts: Cache<(Service, Option<ProjectRef>), Arc<Account>>,
    /// So that a project has one account under both of its names.
    ids: Cache<ProjectNumber, ProjectRef>,
    /// Calls in flight, for each priority.
    slots: [Arc<Semaphore>; 4],
}

/// The budget of one project, for one of Google's services.
pub(super) struct Account {
    pub project: Option<ProjectRef>,
    all: DefaultDirectRateLimiter,
    /// For bulk reads and refreshes, which pass `all` too.
    deferrable: DefaultDirectRateLimiter,
    background: DefaultDirectRateLimiter,
    queues: Queues,
    slots: Arc<Semaphore>,
    pause: std::sync::Mutex<Option<Pause>>,
    /// How and when Google last failed. It has none of Google's words, which were for one person.
    last_fault: std::sync::Mutex<Option<(Cause, Instant)>>,
}

/// Tokio's locks are fair, so whoever holds one is at the head of a queue.
#[derive(Default)]
struct Queues {
    all: Mutex<()>,
    bulk: Mutex<()>,
    refresh: Mutex<()>,
    background: Mutex<()>,
}

/// Leave to send one call.
pub(super) struct Turn {
    is_probe: bool,
    _slots: [Option<OwnedSemaphorePermit>; 2],
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let slots = |part: usize| Arc::new(Semaphore::new(limits.concurrent_calls.div_ceil(part)));
        let accounts = Cache::builder().max_capacity(MAX_PROJECTS);
        Self {
            limits,
            accounts: accounts.time_to_idle(Duration::from_secs(3_600)).build(),
            ids: Cache::new(MAX_PROJECTS),
            slots: [2, 1, 2, 8].map(slots),
        }
    }

    /// Notes that the project which was `asked` for calls itself `named`.
    pub async fn link(&self, asked: &ProjectRef, named: &ProjectRef) {
        if let (ProjectRef::Number(number), ProjectRef::Id(_)) = (asked, named) {
            self.ids.insert(*number, named.clone()).await;
        }
    }

    /// The account that Google charges a call about `project` to.
    pub async fn account(&self, service: Service, project: Option<ProjectRef>) -> Arc<Account> {
        let (project, per_minute) = match (service, project) {
            (Service::ResourceManager, _) => (None, RESOURCE_MANAGER_PER_MINUTE),
            (_, Some(ProjectRef::Number(number))) if let Some(id) = self.ids.get(&number).await => {
                (Some(id), self.limits.calls_per_minute)
            }
            (_, project) => (project, self.limits.calls_per_minute),
        };
        let key = (service, project.clone());
        let open = async { Arc::new(Account::new(project, per_minute)) };
        self.accounts.get_with(key, open).await
    }

    /// Waits until a call may be sent. It fails at once while the account is paused.
    pub async fn turn(&self, account: &Account, priority: Priority) -> Result<Turn, CallError> {
        let slots = Arc::clone(&self.slots[priority as usize]);
        if priority == Priority::Urgent {
            account.all.check().ok();
            let _slots = [slots.acquire_owned().await.ok(), None];
            return Ok(Turn {
                is_probe: false,
                _slots,
            });
        }

        account.unless_paused(|_, _| ())?;
        let queues = &account.queues;
        let head = match priority {
            Priority::Bulk => Some(wait_in(&queues.bulk, &account.deferrable).await),
            Priority::Background => Some(wait_in(&queues.background, &account.background).await),
            Priority::Urgent | Priority::Page => None,
        };
        drop((wait_in(&queues.all, &account.all).await, head));
        let _slots = [
            Arc::clone(&account.slots).acquire_owned().await.ok(),
            slots.acquire_owned().await.ok(),
        ];
        let is_probe = account.unless_paused(Pause::take_probe)?;
        Ok(Turn { is_probe, _slots })
    }

    /// Takes note of how Google answered the read that had `turn`.
    pub fn settle(&self, account: &Account, turn: Turn, failure: Option<&CallError>) {
        if let Some(failure) = failure.filter(|failure| failure.is_googles_fault()) {
            *lock(&account.last_fault) = Some((failure.cause.clone(), Instant::now()));
        }
        let mut pause = lock(&account.pause);
        match (failure, pause.as_mut()) {
            (Some(failure), _) if failure.cause == Cause::RateLimit => {
                let (first, now) = (self.limits.first_pause, Instant::now());
                let next =
                    Pause::after_refusal(*pause, turn.is_probe, first, failure.retry_after, now);
                *pause = Some(next);
            }
            (_, Some(pause)) if turn.is_probe => pause.end(),
            _ => {}
        }
    }
}

impl Account {
    fn new(project: Option<ProjectRef>, per_minute: NonZeroU32) -> Self {
        // Half can be spent at once and half comes back in a minute, so no minute has more than all.
        let quarters = |count: u32| {
            let half = (per_minute.get().min(1_000_000_000) * count / 8).try_into();
            RateLimiter::direct(Quota::per_minute(half.unwrap_or(NonZeroU32::MIN)))
        };
        Self {
            project,
            all: quarters(4),
            deferrable: quarters(3),
            background: quarters(2),
            queues: Queues::default(),
            slots: Arc::new(Semaphore::new(IN_FLIGHT_PER_PROJECT)),
            pause: Default::default(),
            last_fault: Default::default(),
        }
    }

    /// Waits until there is room to read again what a page already has.
    pub async fn turn_to_refresh(&self) {
        if self.unless_paused(|_, _| ()).is_ok() {
            drop(wait_in(&self.queues.refresh, &self.deferrable).await);
        }
    }

    /// Why a call has had no answer yet.
    pub fn delay(&self) -> CallError {
        let Queues {
            all, bulk, refresh, ..
        } = &self.queues;
        let is_queued = [all, bulk, refresh]
            .iter()
            .any(|queue| queue.try_lock().is_err());
        let fault = lock(&self.last_fault)
            .clone()
            .filter(|(_, at)| at.elapsed() < RECENT_FAULT);
        match (self.unless_paused(|_, _| ()), fault) {
            (Err(paused), _) => paused,
            _ if is_queued => Cause::OverBudget.into(),
            (_, Some((cause, _))) => cause.into(),
            (_, None) => Cause::TimedOut.into(),
        }
    }

    fn unless_paused<T: Default>(
        &self,
        then: impl FnOnce(&mut Pause, Instant) -> T,
    ) -> Result<T, CallError> {
        let mut pause = lock(&self.pause);
        let (Some(pause), now) = (pause.as_mut(), Instant::now()) else {
            return Ok(T::default());
        };
        match pause.remaining(now) {
            None => Ok(then(pause, now)),
            retry_after => Err(CallError {
                retry_after,
                ..Cause::RateLimit.into()
            }),
        }
    }
}

/// Waits for the head of `queue`, and then for room in `limiter`.
async fn wait_in<'a>(
    queue: &'a Mutex<()>,
    limiter: &DefaultDirectRateLimiter,
) -> tokio::sync::MutexGuard<'a, ()> {
    let head = queue.lock().await;
    limiter.until_ready().await;
    head
}

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
