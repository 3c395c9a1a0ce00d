//! The JSON that columns hold. It has types of its own, so that a model can change without
//! breaking old rows, and a new field is stored only once someone lists it.

mod events_v1;
mod v1;

use serde::{Serialize, de::DeserializeOwned};

/// A model that has a stored form.
pub(super) trait Document: Clone {
    type Stored: Serialize + DeserializeOwned;

    fn store(self) -> Self::Stored;

    fn open(stored: Self::Stored) -> Self;
}

pub(super) fn to_json<T: Document>(model: &T) -> String {
    serde_json::to_string(&model.clone().store()).expect("stored types have only text keys")
}

pub(super) fn from_json<T: Document>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok().map(T::open)
}

impl<T: Document> Document for Option<T> {
    type Stored = Option<T::Stored>;

    fn store(self) -> Self::Stored {
        self.map(T::store)
    }

    fn open(stored: Self::Stored) -> Self {
        stored.map(T::open)
    }
}

impl<T: Document> Document for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn store(self) -> Self::Stored {
        self.into_iter().map(T::store).collect()
    }

    fn open(stored: Self::Stored) -> Self {
        stored.into_iter().map(T::open).collect()
    }
}

#[cfg(test)]
mod tests {
    use domain::{
        catalog::Figures, launch::LaunchFacts, problem::Problem, requests::Decision,
        sharing::Proposal, snapshots::Frozen,
    };
    use serde_json::Value;

    use super::*;

    /// Whether `new` has every value of `old` in the same place. What was empty may be left out.
    fn holds(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (Value::Object(_), Value::Object(old)) => {
                old.iter().all(|(name, old)| holds(&new[name], old))
            }
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
            }
            (Value::Null, Value::Array(old)) => old.is_empty(),
            (Value::Null, Value::Object(old)) => old.values().all(Value::is_null),
            _ => new == old,
        }
    }

    fn assert_kept<T: Document>(golden: &str) {
        assert!(!golden.is_empty());
        for released in golden.lines() {
            let stored = to_json(&from_json::<T>(released).expect(released));
            assert!(
                holds(&stored.parse().unwrap(), &released.parse().unwrap()),
                "{released}\nbecame\n{stored}"
            );
        }
    }

    #[test]
    fn what_the_release_stored_opens_and_is_stored_again_whole() {
        assert_kept::<Proposal>(include_str!("golden/proposal.v1.jsonl"));
        assert_kept::<Problem>(include_str!("golden/problem.v1.jsonl"));
        assert_kept::<Figures>(include_str!("golden/figures.v1.jsonl"));
        assert_kept::<Decision>(include_str!("golden/decision.v1.jsonl"));
        assert_kept::<LaunchFacts>(include_str!("golden/launch_facts.v1.jsonl"));
        assert_kept::<Frozen>(include_str!("golden/frozen.v1.jsonl"));
    }
}
