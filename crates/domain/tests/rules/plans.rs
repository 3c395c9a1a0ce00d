//! The steps from one list of consumers to another.

use std::collections::BTreeSet;

use domain::{
    names::ProjectRef,
    sharing::{MAX_CONSUMERS, Plan, ShareType, Sharing, Step},
};
use proptest::{prelude::*, sample::subsequence};

use crate::seeded;

fn projects<C: FromIterator<ProjectRef>>(numbers: impl IntoIterator<Item = u32>) -> C {
    let parse = |number: u32| number.to_string().parse().unwrap();
    numbers.into_iter().map(parse).collect()
}

fn sharing(consumers: BTreeSet<ProjectRef>, vertex_ai: bool) -> Sharing {
    let share_type = if consumers.is_empty() {
        ShareType::Local
    } else {
        ShareType::Projects
    };
    Sharing {
        share_type,
        consumers,
        vertex_ai,
    }
}

fn steps(from: impl IntoIterator<Item = u32>, to: impl IntoIterator<Item = u32>) -> Vec<Step> {
    Plan::new(&sharing(projects(from), false), Some(projects(to)), false).steps
}

#[test]
fn replacing_the_only_consumer_adds_before_it_removes() {
    assert_eq!(
        steps([222], [333]),
        [Step::Add(projects([333])), Step::Remove(projects([222]))]
    );
}

#[test]
fn a_full_list_makes_room_first() {
    assert_eq!(
        steps(101..=200, 104..=203),
        [
            Step::Remove(projects(101..=103)),
            Step::Add(projects(201..=203))
        ]
    );
}

#[test]
fn a_full_list_is_replaced_whole_in_four_steps() {
    assert_eq!(
        steps(101..=200, 201..=300),
        [
            Step::Remove(projects(101..=199)),
            Step::Add(projects(201..=299)),
            Step::Remove(projects([200])),
            Step::Add(projects([300])),
        ]
    );
}

#[test]
fn the_first_consumer_and_the_last_change_the_share_type() {
    assert_eq!(steps([], [222]), [Step::Share(projects([222]))]);
    assert_eq!(steps([222], []), [Step::MakeLocal]);
}

/// Lists near both ends of the range, from ranges that overlap wholly, partly or not at all.
fn any_list() -> impl Strategy<Value = BTreeSet<ProjectRef>> {
    let length = prop_oneof![0..=2_usize, 0..=MAX_CONSUMERS, 98..=MAX_CONSUMERS];
    let first = prop_oneof![Just(100_u32), Just(150), Just(300)];
    (first, length)
        .prop_flat_map(|(first, length)| subsequence(Vec::from_iter(first..first + 104), length))
        .prop_map(projects)
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn from_any_list_to_any_list_the_steps_arrive_and_stay_in_range(
        from in any_list(), to in any_list(), was_allowed: bool, is_allowed: bool,
    ) {
        let plan = Plan::new(&sharing(from.clone(), was_allowed), Some(to.clone()), is_allowed);

        // Google's rules are played out here, and not by `Step::applied_to`, which is under test.
        let (mut listed, mut allowed) = (from.clone(), was_allowed);
        for step in &plan.steps {
            let before = (listed.clone(), allowed);
            match step {
                Step::Share(added) | Step::Add(added) => {
                    prop_assert_eq!(listed.is_empty(), matches!(step, Step::Share(_)));
                    listed.extend(added.iter().cloned());
                    prop_assert!(listed.len() <= MAX_CONSUMERS);
                }
                Step::Remove(removed) => {
                    listed.retain(|project| !removed.contains(project));
                    prop_assert!(!listed.is_empty());
                }
                Step::MakeLocal => listed.clear(),
                Step::AllowVertex => allowed = true,
                Step::DisallowVertex => allowed = false,
            }
            prop_assert_ne!(before, (listed.clone(), allowed), "a step changes nothing");
            prop_assert!(from.intersection(&to).all(|kept| listed.contains(kept)));
            prop_assert!(listed.iter().all(|key| from.contains(key) || to.contains(key)));
        }
        prop_assert_eq!(sharing(listed, allowed), sharing(to.clone(), is_allowed));
        prop_assert_eq!(plan.after, sharing(to, is_allowed));
    }
}
