//! Google's sign-in: OpenID Connect with PKCE, refresh tokens and service accounts.

mod authorize;
mod chooser;
mod id_token;
mod token_endpoint;
mod token_info;

pub(crate) use authorize::authorize;
use serde_json::{Value, json};
use token_info::{TOKEN_INFO_PATH, USER_INFO_PATH};

use crate::{
    state::State,
    tokens::{Grant, TOKEN_PATH},
    wire::{Reply, Request, oauth_error},
};

/// The ID of the one registered OAuth client.
pub const CLIENT_ID: &str = "berth-sim.apps.googleusercontent.com";
/// Its secret, which guards nothing.
pub const CLIENT_SECRET: &str = "sim-client-secret";

pub const DISCOVERY_PATH: &str = "/.well-known/openid-configuration";
pub const AUTHORIZE_PATH: &str = "/o/oauth2/v2/auth";
const REVOKE_PATH: &str = "/revoke";
const KEYS_PATH: &str = "/oauth2/v3/certs";

/// Answers the endpoints that a client calls itself, rather than sending the browser there.
pub fn route(state: &mut State, origin: &str, request: &Request) -> Option<Reply> {
    let result = match (request.method.as_str(), request.path.as_str()) {
        ("GET", DISCOVERY_PATH) => Ok(discovery(origin)),
        // ID tokens are signed with the client secret, so there are no public keys.
        ("GET", KEYS_PATH) => Ok(json!({"keys": []})),
        ("POST", TOKEN_PATH) => token_endpoint::exchange(state, origin, request),
        ("POST", REVOKE_PATH) => revoke(state, request),
        ("GET" | "POST", TOKEN_INFO_PATH) => token_info::token_info(state, request),
        ("GET", USER_INFO_PATH) => token_info::user_info(state, request),
        _ => return None,
    };
    Some(result.map_or_else(|refusal| refusal, Reply::ok))
}

/// What the request's bearer token stands for, if it is valid.
pub fn authenticate(state: &State, request: &Request) -> Option<Grant> {
    let (scheme, token) = request.header("authorization")?.split_once(' ')?;
    let grant = state
        .tokens
        .access_grant(token, &state.world, state.now())?;
    (scheme.eq_ignore_ascii_case("bearer") && state.world.account(&grant.email).is_some())
        .then_some(grant)
}

fn discovery(origin: &str) -> Value {
    json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}{AUTHORIZE_PATH}"),
        "token_endpoint": format!("{origin}{TOKEN_PATH}"),
        "userinfo_endpoint": format!("{origin}{USER_INFO_PATH}"),
        "revocation_endpoint": format!("{origin}{REVOKE_PATH}"),
        "jwks_uri": format!("{origin}{KEYS_PATH}"),
        "response_types_supported": ["code"],
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["HS256"],
        "scopes_supported": ["openid", "email", "profile"],
        "token_endpoint_auth_methods_supported": ["client_secret_post", "client_secret_basic"],
        "code_challenge_methods_supported": ["S256"],
        "grant_types_supported": ["authorization_code", "refresh_token", token_endpoint::JWT_BEARER],
    })
}

/// As at Google, revoking one token withdraws everything that the account has granted.
fn revoke(state: &mut State, request: &Request) -> Result<Value, Reply> {
    let token = request
        .text("/token")
        .or(request.parameter("token"))
        .unwrap_or_default();
    let grant = (state.tokens.access_grant(token, &state.world, state.now()))
        .or_else(|| state.tokens.refresh_grant(token, &state.world).ok())
        .ok_or_else(|| oauth_error(400, "invalid_token", "Token expired or revoked"))?;
    state.tokens.revoke_account(&grant.email, None);
    Ok(json!({}))
}
