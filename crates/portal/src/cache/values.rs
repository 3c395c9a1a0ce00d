//! The values that cache entries point to, bounded by size.
//!
//! A team looks at the same reservations, so equal values are stored once. A person gets a
//! [`ValueId`] only by handing in a value that their own token read.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use moka::{future::Cache, policy::EvictionPolicy};
use uuid::Uuid;

use super::{KEPT_FOR, MAX_ENTRIES};

const CAPACITY_IN_KILOBYTES: u64 = 50_000;

pub(crate) trait Cacheable: PartialEq + Send + Sync + 'static {
    /// For small values that are kept in lists.
    const PER_KILOBYTE: usize = 1;

    /// An estimate, by which the cache is bounded.
    fn kilobytes(&self) -> usize {
        1
    }
}

impl<T: Cacheable> Cacheable for Vec<T> {
    fn kilobytes(&self) -> usize {
        1 + self.iter().map(T::kilobytes).sum::<usize>() / T::PER_KILOBYTE
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ValueId(Uuid);

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// A [`Cacheable`] without its type.
#[derive(Clone)]
pub(crate) struct Value {
    value: Shared,
    kilobytes: u32,
    equals: fn(&Shared, &Shared) -> bool,
}

impl Value {
    pub fn of<T: Cacheable>(value: T) -> Self {
        Self {
            kilobytes: value.kilobytes().try_into().unwrap_or(u32::MAX),
            value: Arc::new(value),
            equals: |one, other| one.downcast_ref::<T>() == other.downcast_ref::<T>(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Values {
    stored: Cache<ValueId, Value>,
    /// By type and subject: the one value that a new one is compared with.
    newest: Cache<(TypeId, String), ValueId>,
}

impl Default for Values {
    fn default() -> Self {
        Self::with_capacity(CAPACITY_IN_KILOBYTES)
    }
}

impl Values {
    fn with_capacity(kilobytes: u64) -> Self {
        Self {
            stored: Cache::builder()
                .max_capacity(kilobytes)
                // The default favours what was popular, and would turn a newcomer's first page away.
                .eviction_policy(EvictionPolicy::lru())
                .weigher(|_, stored: &Value| stored.kilobytes)
                .time_to_idle(KEPT_FOR)
                .build(),
            newest: Cache::builder()
                .max_capacity(MAX_ENTRIES)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
        }
    }

    /// The value, or `None` once it has been evicted.
    pub async fn get(&self, id: ValueId) -> Option<Shared> {
        Some(self.stored.get(&id).await?.value)
    }

    /// Stores `new`, unless it equals the last of its `kind` that was stored for `subject`.
    pub async fn keep(&self, kind: TypeId, subject: &str, new: Value) -> (ValueId, Shared) {
        let subject = (kind, subject.to_owned());
        if let Some(id) = self.newest.get(&subject).await
            && let Some(newest) = self.get(id).await
            && (new.equals)(&newest, &new.value)
        {
            return (id, newest);
        }
        let id = ValueId(Uuid::new_v4());
        self.stored.insert(id, new.clone()).await;
        self.newest.insert(subject, id).await;
        (id, new.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Cacheable for u32 {}

    async fn keep<T: Cacheable>(values: &Values, value: T) -> (ValueId, Shared) {
        values
            .keep(TypeId::of::<T>(), "subject", Value::of(value))
            .await
    }

    #[tokio::test]
    async fn only_equal_values_are_shared() {
        let values = Values::default();
        let (_, first) = keep(&values, 1_u32).await;
        let (id, same) = keep(&values, 1_u32).await;
        let (_, other) = keep(&values, 2_u32).await;

        assert!(Arc::ptr_eq(&first, &same));
        assert_eq!(other.downcast_ref(), Some(&2_u32));
        assert_eq!(values.get(id).await.unwrap().downcast_ref(), Some(&1_u32));
    }

    #[tokio::test]
    async fn the_oldest_values_make_room_for_new_ones() {
        let values = Values::with_capacity(100);
        let mut ids = Vec::new();
        for fill in 0..5_u32 {
            ids.push(keep(&values, vec![fill; 39]).await.0);
        }
        values.stored.run_pending_tasks().await;

        let mut is_kept = Vec::new();
        for id in ids {
            is_kept.push(values.get(id).await.is_some());
        }
        assert_eq!(is_kept, [false, false, false, true, true]);
    }
}
