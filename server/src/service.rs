//! Puts the routes together. What needs no sign-in is listed here and in `auth::gate`.

use std::sync::Arc;

use app::Site;
use axum::{
    Router,
    extract::{Request, State},
    http::StatusCode,
    middleware::from_fn_with_state,
    routing::get,
};
use portal::{Portal, store::Store};
use tokio::net::TcpListener;
use tower::ServiceExt;

use crate::{
    Config, Identity, StartError, assets,
    auth::{self, Gate, SignIn},
    exports, middleware, pages,
};

/// A portal that is ready to serve.
pub struct Berth {
    pub router: Router,
    pub portal: Portal,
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
        );
        let site = Site {
            options: assets::leptos_options(),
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
                    portal.clone(),
                    config.clock,
                );
                Gate::SignIn(Arc::new(sign_in))
            }
        };
        let guarded = pages_or_exports(site).layer(from_fn_with_state(gate.clone(), auth::guard));
        let router = Router::new()
            .route("/health", get("ok\n"))
            .route("/ready", get(ready).with_state(store))
            .merge(assets::routes())
            .merge(auth::routes(gate))
            .fallback_service(guarded);
        Ok(Self {
            router: layers.around(router)?,
            portal,
        })
    }

    /// Serves until `stop`, then lets requests and running changes finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        axum::serve(listener, self.router)
            .with_graceful_shutdown(stop)
            .await?;
        self.portal.finish_changes().await;
        Ok(())
    }
}

/// A page and its exports share a path, and differ by `format`.
fn pages_or_exports(site: Site) -> Router {
    let (pages, exports) = (pages::routes(site), exports::routes());
    Router::new().fallback(move |request: Request| {
        if exports::is_asked_for(request.uri()) {
            exports
        } else {
            pages
        }
        .oneshot(request)
    })
}

async fn ready(State(store): State<Store>) -> (StatusCode, &'static str) {
    match store.check().await {
        Ok(()) => (StatusCode::OK, "ready\n"),
        Err(_) => (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database does not answer\n",
        ),
    }
}
