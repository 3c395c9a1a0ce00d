//! `kill -9` in the middle of a change.

use std::{collections::BTreeSet, env, time::Duration};

use domain::text::comma_separated;
use proptest::{
    collection::btree_set,
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::Value;
use sim::{Effect, Fault};

use super::{
    THREE_STEPS, assert_three_steps_applied, begin, begin_and_hold, ended, serving, step_states,
};
use crate::{
    harness::{Browser, Launch, Process, TestApp, eventually, until},
    pool::{POOL, consumers, parameter, pool_shared_with},
};

/// Kills Berth and starts another, as if a minute later.
async fn crash_and_restart(app: &TestApp, berth: &mut Process) {
    berth.kill();
    app.sim.clear_faults();
    *berth = Launch::serve(app).start().await;
    let age = sqlx::query("UPDATE changes SET updated_at = updated_at - 60000");
    age.execute(app.database()).await.unwrap();
    app.run_jobs().await;
}

/// Every write that Google saw is on record, and no step claims more or less than happened.
#[track_caller]
fn assert_true_record(app: &TestApp, change: &Value) {
    let (writes, steps) = (app.writes(), change["steps"].as_array().unwrap());
    for write in &writes {
        let id = parameter(write, "requestId")[0];
        let step = steps.iter().find(|step| step["request_id"] == id);
        assert!(
            step.is_some_and(|step| step["state"] != "waiting"),
            "{id} in {change}"
        );
    }
    for step in steps.iter().filter(|step| step["state"] == "done") {
        let mut accepted = writes.iter().filter(|write| write.status == 200);
        assert!(accepted.any(|write| step["request_id"] == parameter(write, "requestId")[0]));
    }
    let is_done = step_states(change).iter().all(|state| *state == "done");
    assert_eq!(
        change["state"],
        if is_done { "done" } else { "interrupted" }
    );
}

#[track_caller]
fn assert_nothing_applied_twice(app: &TestApp) {
    let (writes, mut applied) = (app.writes(), BTreeSet::new());
    for write in writes.iter().filter(|write| write.status == 200) {
        for path in parameter(write, "paths") {
            assert!(applied.insert(path), "{path} was written twice");
        }
    }
}

/// Applies whatever a new review offers, and gives the number of its steps.
async fn finish(owner: &Browser, review: &str) -> usize {
    let review = owner.get(review).await;
    if !review.assert_status(200).has_button("Apply") {
        return 0;
    }
    let change = owner.apply(&review).await;
    change.assert_says("Google applied the change");
    review.texts(".steps li").len()
}

/// Crashes at `step`: once before Google acts on it, and once after.
async fn crash_at(step: usize) {
    for (method, path, steps_applied) in [("PATCH", "", step), ("POST", "/wait", step + 1)] {
        let (app, mut berth, owner) = serving().await;
        let hang = Fault::new(method, path, Effect::Hang);
        app.sim.inject(hang.skip(step.try_into().unwrap()));
        let address = begin(&owner, THREE_STEPS).await;
        until(|| {
            app.calls_to(path)
                .iter()
                .filter(|call| call.method == method)
                .count()
                > step
        })
        .await;

        crash_and_restart(&app, &mut berth).await;

        let owner = owner.on(&berth.app);
        let change = owner.json(&address).await;
        assert_true_record(&app, &change);
        let expected = [vec!["done"; step], vec!["sent"], vec!["waiting"; 2 - step]];
        assert_eq!(step_states(&change), expected.concat());
        let page = owner.get(&address).await;
        let rest = page
            .assert_says("Unconfirmed")
            .link("Review the remaining changes");
        assert_eq!(finish(&owner, &rest).await, 3 - steps_applied);
        assert_three_steps_applied(&app);
        assert_nothing_applied_twice(&app);
        assert_eq!(owner.json(&address).await["steps"], change["steps"]);
    }
}

#[tokio::test]
async fn at_the_first_step() {
    crash_at(0).await;
}

#[tokio::test]
async fn at_the_middle_step() {
    crash_at(1).await;
}

#[tokio::test]
async fn at_the_last_step() {
    crash_at(2).await;
}

#[tokio::test]
async fn a_step_that_google_is_still_working_on_is_not_sent_again() {
    let (app, mut berth, owner) = serving().await;
    let address = begin_and_hold(&app, &owner, THREE_STEPS).await;
    crash_and_restart(&app, &mut berth).await;
    let owner = owner.on(&berth.app);
    let rest = owner
        .get(&address)
        .await
        .link("Review the remaining changes");

    let too_soon = owner.apply(&owner.get(&rest).await).await;

    too_soon.assert_says("Google is still updating the reservation");
    assert_eq!(app.writes().len(), 1);
    app.sim.release_operations();
    assert_eq!(finish(&owner, &rest).await, 2);
    assert_three_steps_applied(&app);
}

/// A change, and when to crash in it.
#[derive(Debug)]
struct Crash {
    from: BTreeSet<u64>,
    to: BTreeSet<u64>,
    operation_time: Duration,
    /// Berth dies `delay` after it has made this many calls for the change.
    calls: usize,
    delay: Duration,
}

impl Crash {
    fn from_seed(seed: u64) -> Self {
        let short_list = || btree_set(1_001..=1_006_u64, 0..4);
        let full_lists = Just(((1_001..=1_100).collect(), (1_004..=1_103).collect()));
        let lists = prop_oneof![9 => (short_list(), short_list()), 1 => full_lists];
        let crashes = (lists, 0..20_u64, 0..16_usize, 0..10_u64);
        let mut runner = TestRunner::new(Config {
            rng_seed: RngSeed::Fixed(seed),
            ..Config::default()
        });
        let ((from, to), operation_ms, calls, delay_ms) =
            crashes.new_tree(&mut runner).unwrap().current();
        Self {
            from,
            to,
            operation_time: Duration::from_millis(operation_ms),
            calls,
            delay: Duration::from_millis(delay_ms),
        }
    }

    fn query(&self) -> String {
        match (self.from.is_empty(), self.to.is_empty()) {
            (true, true) => "vertex=allow".to_owned(),
            (false, true) => "share=local&vertex=allow".to_owned(),
            (_, false) => format!("replace={}&vertex=allow", comma_separated(&self.to)),
        }
    }

    /// Gives the states in which the crash left the steps.
    async fn run(&self) -> String {
        let app = pool_shared_with(self.from.clone()).await;
        let mut berth = Launch::serve(&app).start().await;
        let owner = berth.app.owner().await;
        let review = owner.review(POOL, &self.query()).await;
        let form = review.form("Apply");
        app.sim.clear_calls();
        app.sim.configure(|settings| {
            settings.latency = Duration::from_millis(5);
            settings.operation_time = self.operation_time;
        });

        let crash = async {
            let has_ended = || berth.log().contains("A change to sharing ended");
            until(|| app.sim.calls().len() >= self.calls || has_ended()).await;
            tokio::time::sleep(self.delay).await;
            crash_and_restart(&app, &mut berth).await;
        };
        let (answer, ()) = tokio::join!(owner.press(&form).send(), crash);

        let owner = owner.on(&berth.app);
        let address = format!("/changes/{}", form.values("change_id")[0]);
        let left = if owner.get(&address).await.status == 404 {
            assert!(answer.status == 502 && app.writes().is_empty(), "{answer}");
            "not yet recorded".to_owned()
        } else {
            let change = ended(&owner, &address).await;
            assert_true_record(&app, &change);
            step_states(&change).join(" ")
        };
        let raw = format!("{POOL}/raw?refresh=1");
        eventually(async || (owner.json(&raw).await["status"] == "READY").then_some(())).await;
        finish(&owner, &review.address).await;
        assert_eq!(BTreeSet::from_iter(consumers(&app)), self.to);
        assert!(app.reservation(POOL, |pool| pool.vertex_allowed));
        assert_nothing_applied_twice(&app);
        left
    }
}

/// `scripts/crashes` asks for more seeds.
#[tokio::test]
async fn at_seeded_moments() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let first: u64 = setting("BERTH_TEST_FIRST_SEED", 1);
    for seed in first..first + setting("BERTH_TEST_CRASHES", 3) {
        print!("seed {seed}: ");
        println!("{}", Crash::from_seed(seed).run().await);
    }
}
