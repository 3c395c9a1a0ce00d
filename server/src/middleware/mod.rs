//! The layers around every route, in the order that a request meets them.

mod completion;
mod headers;
mod observation;
mod pasted;
mod rate;
mod screens;
mod size;

use app::Site;
use axum::{
    Router,
    extract::{Request, State},
    http::header,
    middleware::{Next, from_fn, from_fn_with_state, map_request},
    response::{IntoResponse, Response},
};
use domain::problem::{Problem, ProblemKind};
use gcp::Endpoint;
pub use observation::note_route;
pub use rate::{RateLimit, limit_rate};
pub use screens::wants_page;
use tower::ServiceBuilder;
use tower_http::{CompressionLevel, compression::CompressionLayer, csrf::CsrfLayer};

use crate::{Config, Identity, StartError, api, error_response::ErrorResponse};

pub struct Layers {
    site: Site,
    public_url: Endpoint,
    /// `None` when there is no sign-in, and so nothing but the `Host` header to keep others out.
    issuer_origin: Option<String>,
}

impl Layers {
    pub fn new(config: &Config, site: Site) -> Self {
        let issuer_origin = match &config.identity {
            Identity::SignIn(sign_in) => Some(sign_in.issuer.origin()),
            Identity::Local { .. } => None,
        };
        Self {
            site,
            public_url: config.public_url.clone(),
            issuer_origin,
        }
    }

    pub fn around(self, router: Router) -> Result<Router, StartError> {
        let same_origin_writes = CsrfLayer::new()
            .add_trusted_origin(self.public_url.to_string())
            .map_err(|error| StartError::flag("public-url", error))?
            .with_rejection_response(|_| {
                forbidden(
                    "This request came from another site",
                    "Nothing was changed. Use Berth's own pages.",
                )
            });
        let loopback_only = self.issuer_origin.is_none();
        let layers = ServiceBuilder::new()
            // Pages repeat themselves so much that a higher level buys little.
            .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
            .layer(from_fn(observation::observe))
            .layer(from_fn_with_state(self.issuer_origin, headers::secure))
            .layer(from_fn_with_state(self.site, screens::show_refusals))
            .layer(from_fn(api::shape_errors))
            .layer(from_fn(completion::run_to_the_end))
            .layer(from_fn_with_state(loopback_only, check_host))
            .layer(same_origin_writes)
            .layer(from_fn(size::limit))
            .layer(from_fn(pasted::drop_text))
            .layer(from_fn(screens::remember_form))
            .layer(map_request(note_route));
        Ok(router.layer(layers))
    }
}

/// Stops DNS rebinding, which looks same-origin to every other check.
async fn check_host(State(loopback_only): State<bool>, request: Request, next: Next) -> Response {
    if loopback_only && loopback_host(&request).is_none() {
        return forbidden(
            "This Berth answers on loopback only",
            "Open it at the address that it printed when it started.",
        );
    }
    next.run(request).await
}

/// The address that the browser used, if that is one of this machine's own.
pub fn loopback_host(request: &Request) -> Option<Endpoint> {
    let host = request.headers().get(header::HOST)?.to_str().ok()?;
    format!("http://{host}")
        .parse()
        .ok()
        .filter(Endpoint::is_loopback)
}

fn forbidden(title: &str, advice: &str) -> Response {
    ErrorResponse::from(Problem::new(ProblemKind::Forbidden, title, advice)).into_response()
}
