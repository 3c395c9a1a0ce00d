//! Puts the routes together. What needs no sign-in is listed here and in `auth::gate`.

use std::{sync::Arc, time::Duration};

use app::Site;
use axum::{
    Router,
    middleware::{from_fn_with_state, map_request},
    routing::get,
};
use portal::{Portal, jobs::Scheduler, store::Store};
use tokio::net::TcpListener;

use crate::{
    Config, Identity, StartError, api, assets,
    auth::{self, Gate, SignIn},
    connections,
    middleware::{self, RateLimit, limit_rate, note_route},
    pages, readiness,
};

/// How long open requests get at shutdown, so that a stalled client cannot keep Berth alive.
const DRAIN_DEADLINE: Duration = Duration::from_secs(10);

/// A portal that is ready to serve.
pub struct Berth {
    pub router: Router,
    pub portal: Arc<Portal>,
}

impl Berth {
    pub async fn new(config: Config) -> Result<Self, StartError> {
        let store = Store::open(&config.database_url)
            .await
            .map_err(|error| StartError::flag("database-url", error))?;
        let portal = Portal::new(
            config.google.clone(),
            store.clone(),
            config.clock.clone(),
            config.owner_projects.clone(),
            config.options.clone(),
        );
        let site = Site {
            options: assets::leptos_options(),
            origin: config.public_url.to_string(),
            has_islands: assets::has_islands(),
            has_sign_in: matches!(config.identity, Identity::SignIn(_)),
            is_demo: config.is_demo,
        };
        let layers = middleware::Layers::new(&config, site.clone());

        let gate = match config.identity {
            Identity::Local { person, tokens } => {
                Gate::Local(Box::new(portal.caller(person, tokens)))
            }
            Identity::SignIn(sign_in) => {
                let sign_in = SignIn::new(
                    *sign_in,
                    config.public_url,
                    config.google,
                    Arc::clone(&portal),
                );
                Gate::SignIn(Arc::new(sign_in))
            }
        };
        let guarded = pages::routes(site)
            .merge(api::routes())
            .layer(map_request(note_route))
            .layer(from_fn_with_state(
                RateLimit::per_minute(config.requests_per_minute),
                limit_rate,
            ))
            .layer(from_fn_with_state(gate.clone(), auth::guard));
        let router = Router::new()
            .route("/health", get("ok\n"))
            .route("/ready", readiness::route(store))
            .merge(api::open_routes())
            .merge(assets::routes())
            .merge(auth::routes(gate))
            .fallback_service(guarded);
        Ok(Self {
            router: layers.around(router)?,
            portal,
        })
    }

    /// Serves and runs jobs until `stop`, then lets requests, running changes and jobs finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        idle_limit: Duration,
        stop: impl Future<Output = ()>,
    ) {
        let scheduler = Scheduler::start(Arc::clone(&self.portal));
        let open = connections::accept(listener, self.router, idle_limit, stop).await;

        tracing::info!(
            "Stopping once running changes have finished. A second signal stops at once"
        );
        if tokio::time::timeout(DRAIN_DEADLINE, open.drain())
            .await
            .is_err()
        {
            tracing::warn!("Some requests were still open, and were cancelled");
        }
        self.portal.finish_changes().await;
        scheduler.stop().await;
    }
}
