mod past;
mod past_events;
mod past_usage;

use std::{net::SocketAddr, time::Duration};

use clap::Args;
use gcp::{
    Endpoint, Endpoints,
    credentials::{ClientSecret, DEFAULT_SCOPES, MetadataEndpoint},
};
use portal::{Clock, store::DatabaseUrl};
use sim::{Simulator, World};

use super::{
    bind,
    flags::{DEFAULT_LISTEN, OptionFlags},
    logs::LogFlags,
    own_url, require_loopback, run_portal,
    sim::WorldFlags,
    watch_flags::{MAX_WATCH_SECONDS, WatchIdentity},
};
use crate::{Config, Identity, SecretKey, SignInConfig, StartError};

#[derive(Args)]
// Scripts can try the API with the simulator's fixed tokens.
#[command(mut_arg("allow_bearer", |flag| flag.default_value("true")))]
#[command(mut_arg("allowed_service_account", |flag| flag.default_value(sim::demo::SERVICE_ACCOUNT)))]
pub struct Demo {
    /// The loopback address and port to listen on
    #[arg(long, env = "BERTH_LISTEN", value_name = "ADDRESS", default_value = DEFAULT_LISTEN)]
    listen: SocketAddr,

    /// Where the simulator listens; by default, on any free port
    #[arg(
        long,
        env = "BERTH_SIM_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:0"
    )]
    sim_listen: SocketAddr,

    /// Seconds between small changes of health and use; 0 holds them still
    #[arg(
        long,
        env = "BERTH_DRIFT_SECONDS",
        value_name = "SECONDS",
        default_value_t = 30
    )]
    drift_seconds: u32,

    /// Seconds between the watcher's rounds [default: a third of --drift-seconds, or 300 without drift]
    #[arg(long, env = "BERTH_WATCH_SECONDS", value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=MAX_WATCH_SECONDS))]
    watch_seconds: Option<u64>,

    #[command(flatten)]
    options: OptionFlags,

    #[command(flatten)]
    bearer: super::bearer_flags::BearerFlags,

    #[command(flatten)]
    world: WorldFlags,

    #[command(flatten)]
    service: super::ServiceFlags,
}

impl Demo {
    pub async fn run(self, logs: &LogFlags) -> Result<(), StartError> {
        let listener = bind(require_loopback("listen", self.listen)?).await?;
        let simulator = self.world.start("sim-listen", self.sim_listen).await?;
        if self.drift_seconds > 0 {
            tokio::spawn(drift(
                simulator.clone(),
                Duration::from_secs(self.drift_seconds.into()),
            ));
        }
        let unusable = |error| StartError::flag("sim-listen", error);
        let endpoint: Endpoint = simulator.origin().parse().map_err(unusable)?;
        let folder = tempfile::Builder::new().prefix("berth-demo-").tempdir()?;

        let sign_in = SignInConfig {
            issuer: simulator.origin().parse().map_err(unusable)?,
            client_id: sim::CLIENT_ID.to_owned(),
            client_secret: ClientSecret::new(sim::CLIENT_SECRET.to_owned()),
            scopes: DEFAULT_SCOPES.map(str::to_owned).to_vec(),
            allowed_domains: vec!["example.com".to_owned()],
            bearer: self.bearer.policy(sim::CLIENT_ID)?,
            secret_key: SecretKey::random(),
            retired_keys: Vec::new(),
        };
        let public_url = own_url(&listener)?;
        let mut config = Config {
            options: self.options.parsed(&public_url)?,
            public_url,
            database_url: DatabaseUrl::Sqlite(folder.path().join("berth.db")),
            owner_projects: World::owner_projects()
                .iter()
                .filter_map(|id| id.parse().ok())
                .collect(),
            google: self.service.google(Endpoints::all_at(endpoint))?,
            requests_per_minute: self.service.requests_per_minute,
            identity: Identity::SignIn(Box::new(sign_in)),
            clock: Clock::system(),
            is_demo: true,
        };
        let endpoint = MetadataEndpoint::beside(config.google.compute_endpoint());
        let identity = WatchIdentity::attached(&config.google, endpoint).await?;
        let seconds = self.watch_seconds.unwrap_or(match self.drift_seconds {
            0 => domain::watch::DEFAULT_PAUSE.as_secs(),
            drift => drift.div_ceil(3).into(),
        });
        config.options.watcher = Some(identity.watcher(&config.google, seconds));
        past::enact(&config, &simulator)
            .await
            .map_err(std::io::Error::other)?;
        // Only now, or the made-up past would bury the address to open.
        logs.start_logging()?;
        run_portal(config, listener, self.service).await
    }
}

async fn drift(simulator: Simulator, pause: Duration) {
    loop {
        tokio::time::sleep(pause).await;
        simulator.drift();
    }
}
