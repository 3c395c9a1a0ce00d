//! Starts Berth and the simulator, and says what Google saw.

use std::{
    num::NonZeroU32,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::Router;
use gcp::{
    Endpoint, Endpoints, Google, Limits,
    credentials::{ClientSecret, DEFAULT_SCOPES},
};
use jiff::{SignedDuration, Timestamp};
use portal::{
    Clock, Portal,
    jobs::{self, Scheduler},
};
use server::{Berth, Config, Identity, SignInConfig};
use sim::{Call, Effect, Fault, Reservation, Simulator, Size, World, demo};
use sqlx::{AnyPool, any::AnyPoolOptions};

use super::{Browser, database::Database};

/// 2026-11-06T08:00:00Z. Berth's clock and Google's stand here until [`TestApp::advance`].
pub const NOW: Timestamp = Timestamp::constant(1_793_952_000, 0);

pub const SECRET_KEY: &str = "dGhpcnR5LXR3byBieXRlcywgZm9yIHRlc3RzIG9ubHk=";

type Adjustment = Arc<dyn Fn(&mut Config) + Send + Sync>;

/// What a test changes before Berth starts.
pub struct Builder {
    world: World,
    limits: Limits,
    adjustments: Vec<Adjustment>,
}

impl Builder {
    /// Edits the demo world.
    pub fn world(mut self, edit: impl FnOnce(&mut World)) -> Self {
        edit(&mut self.world);
        self
    }

    /// Edits the client's limits, which are the real ones with shorter pauses.
    pub fn limits(mut self, edit: impl FnOnce(&mut Limits)) -> Self {
        edit(&mut self.limits);
        self
    }

    /// Edits the configuration of every replica.
    pub fn config(mut self, edit: impl Fn(&mut Config) + Send + Sync + 'static) -> Self {
        self.adjustments.push(Arc::new(edit));
        self
    }

    /// Lists these owner projects, in place of the demo's five.
    pub fn owner_projects(self, projects: &[&str]) -> Self {
        let projects: Vec<_> = projects.iter().map(|id| id.parse().unwrap()).collect();
        self.config(move |config| config.owner_projects.clone_from(&projects))
    }

    pub async fn start(self) -> TestApp {
        self.start_on(Database::create().await).await
    }

    /// Starts on a database that already has rows.
    pub async fn start_on(self, database: Database) -> TestApp {
        let loopback = ([127, 0, 0, 1], 0).into();
        let sim = Simulator::start(self.world, loopback).await.unwrap();
        sim.set_now(NOW);
        sqlx::any::install_default_drivers();
        let shared = Shared {
            pool: AnyPoolOptions::new()
                .max_connections(1)
                .connect_lazy(&database.flag())
                .unwrap(),
            database,
            now: Arc::new(Mutex::new(NOW)),
            limits: self.limits,
            adjustments: self.adjustments,
        };
        TestApp::launch(sim, Arc::new(shared), |_| {}).await
    }
}

/// What replicas have in common.
struct Shared {
    /// For tests to look at the database. It is closed first.
    pool: AnyPool,
    database: Database,
    now: Arc<Mutex<Timestamp>>,
    limits: Limits,
    adjustments: Vec<Adjustment>,
}

impl Shared {
    fn config(&self, sim: &Simulator) -> Config {
        let endpoint: Endpoint = sim.origin().parse().unwrap();
        let endpoints = Endpoints::all_at(endpoint);
        let sign_in = SignInConfig {
            issuer: sim.origin().parse().unwrap(),
            client_id: sim::CLIENT_ID.to_owned(),
            client_secret: ClientSecret::new(sim::CLIENT_SECRET.to_owned()),
            scopes: DEFAULT_SCOPES.map(str::to_owned).to_vec(),
            allowed_domains: vec!["example.com".to_owned()],
            bearer: None,
            secret_key: SECRET_KEY.parse().unwrap(),
            retired_keys: Vec::new(),
        };
        let owners = World::owner_projects();
        let now = Arc::clone(&self.now);
        let mut config = Config {
            // Only a name in headers: browsers hand their requests straight to the router.
            public_url: "https://berth.test".parse().unwrap(),
            database_url: self.database.url(),
            owner_projects: owners.iter().map(|id| id.parse().unwrap()).collect(),
            google: Google::new(endpoints, self.limits).unwrap(),
            requests_per_minute: NonZeroU32::MAX,
            identity: Identity::SignIn(Box::new(sign_in)),
            clock: Clock::new(move || *now.lock().unwrap()),
            is_demo: false,
            options: portal::Options::default(),
        };
        for adjust in &self.adjustments {
            adjust(&mut config);
        }
        config
    }
}

/// One running Berth. A clone is the same one; [`Self::replica`] starts another.
#[derive(Clone)]
pub struct TestApp {
    pub sim: Simulator,
    pub public_url: Endpoint,
    pub(super) router: Router,
    pub portal: Arc<Portal>,
    shared: Arc<Shared>,
}

impl TestApp {
    pub fn builder() -> Builder {
        Builder {
            world: World::demo(Size::Normal, NOW),
            limits: Limits {
                first_retry_delay: Duration::from_millis(1),
                first_pause: Duration::ZERO,
                calls_per_minute: NonZeroU32::MAX,
                // A busy machine must not make a project look slow.
                old_data_after: super::PATIENCE,
                page_deadline: super::PATIENCE,
                slow_project_after: super::PATIENCE,
                names_grace: super::PATIENCE,
                ..Limits::default()
            },
            adjustments: Vec::new(),
        }
    }

    /// Starts in the demo world.
    pub async fn start() -> Self {
        Self::builder().start().await
    }

    /// Starts in the demo world, once `edit` has changed it.
    pub async fn with_world(edit: impl FnOnce(&mut World)) -> Self {
        Self::builder().world(edit).start().await
    }

    /// Another process, with the same database, clock and Google. See [`Browser::on`].
    pub async fn replica(&self) -> Self {
        self.replica_with(|_| {}).await
    }

    pub async fn replica_with(&self, edit: impl FnOnce(&mut Config)) -> Self {
        Self::launch(self.sim.clone(), Arc::clone(&self.shared), edit).await
    }

    async fn launch(sim: Simulator, shared: Arc<Shared>, edit: impl FnOnce(&mut Config)) -> Self {
        let mut config = shared.config(&sim);
        edit(&mut config);
        let public_url = config.public_url.clone();
        let notifies = config.options.notifications.is_some() && config.options.watcher.is_none();
        let Berth { router, portal } = Berth::new(config).await.unwrap();
        // Other tests say when jobs run, with `run_jobs`.
        if notifies {
            Scheduler::start(Arc::clone(&portal));
        }
        Self {
            public_url,
            router,
            portal,
            sim,
            shared,
        }
    }

    /// A new browser, with no cookies.
    pub fn anonymous(&self) -> Browser {
        Browser::new(self.clone())
    }

    /// A new browser, in which `email` has gone through sign-in.
    pub async fn signed_in(&self, email: &str) -> Browser {
        let browser = self.anonymous();
        browser.sign_in(email).await.assert_status(303);
        browser
    }

    pub async fn owner(&self) -> Browser {
        self.signed_in(demo::OWNER).await
    }

    pub async fn viewer(&self) -> Browser {
        self.signed_in(demo::VIEWER).await
    }

    pub async fn requester(&self) -> Browser {
        self.signed_in(demo::REQUESTER).await
    }

    /// Moves Berth's clock and Google's.
    pub fn advance(&self, by: SignedDuration) {
        let mut now = self.shared.now.lock().unwrap();
        *now += by;
        self.sim.set_now(*now);
    }

    /// Sets Berth's clock and Google's to the real time, which the binary keeps.
    pub(super) fn catch_up(&self) {
        *self.shared.now.lock().unwrap() = Timestamp::now();
        self.advance(SignedDuration::ZERO);
    }

    /// Waits until every change that this replica started has ended.
    pub async fn changes_finished(&self) {
        self.portal.finish_changes().await;
    }

    /// Runs every job once.
    pub async fn run_jobs(&self) {
        jobs::run_once(&self.portal).await.unwrap();
    }

    /// Makes Google answer 503 to every `GET` that matches `path`.
    pub fn fail_reads(&self, path: &str) {
        let outage = Effect::error(503, "backendError", "Later.");
        self.sim.inject(Fault::new("GET", path, outage));
    }

    pub fn database(&self) -> &AnyPool {
        &self.shared.pool
    }

    pub fn test_database(&self) -> &Database {
        &self.shared.database
    }

    /// Reads or changes, at Google, the reservation whose page is at `path`.
    pub fn reservation<R>(&self, path: &str, edit: impl FnOnce(&mut Reservation) -> R) -> R {
        let parts: Vec<_> = path.split('/').collect();
        let (project, zone, name) = (parts[2], parts[4], parts[6]);
        self.sim
            .edit(|world| edit(world.reservation_mut(project, zone, name).unwrap()))
    }

    /// The calls that Google saw whose path holds `fragment`.
    pub fn calls_to(&self, fragment: &str) -> Vec<Call> {
        let mut calls = self.sim.calls();
        calls.retain(|call| call.path.contains(fragment));
        calls
    }

    /// The calls that Google saw which could have changed something.
    pub fn writes(&self) -> Vec<Call> {
        const READS_BY_POST: [&str; 7] = [
            "/token",
            "/tokeninfo",
            "testIamPermissions",
            "/wait",
            "/advice/calendarMode",
            ":getAncestry",
            ":getEffectiveOrgPolicy",
        ];
        let mut calls = self.sim.calls();
        calls.retain(|call| {
            call.method != "GET" && !READS_BY_POST.iter().any(|end| call.path.ends_with(end))
        });
        calls
    }
}
