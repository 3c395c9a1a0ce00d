//! What Google tells anyone who holds an access token.

use serde_json::{Value, json};

use super::authenticate;
use crate::{
    state::State,
    tokens::{EMAIL_SCOPE, Grant},
    wire::{Reply, Request, oauth_error},
};

pub const TOKEN_INFO_PATH: &str = "/tokeninfo";
pub const USER_INFO_PATH: &str = "/v1/userinfo";

/// What a fixed token always has left.
const FIXED_SECONDS: i64 = 3_600;

/// Every value is a string. A service account has its ID as the audience, and no `sub`.
pub fn token_info(state: &State, request: &Request) -> Result<Value, Reply> {
    let invalid = || oauth_error(400, "invalid_token", "Invalid Value");
    let sent = request.text("/access_token");
    let token = sent.or(request.parameter("access_token")).unwrap_or("");
    let now = state.now();
    let grant = state.tokens.access_grant(token, &state.world, now);
    let grant = grant.ok_or_else(invalid)?;
    let account = state.world.account(&grant.email).ok_or_else(invalid)?;
    let is_user = !account.email.ends_with(".gserviceaccount.com");
    let audience = if is_user {
        &grant.client
    } else {
        &account.subject
    };
    let expiry = state.tokens.expiry_of(token);
    let exp = expiry.map_or(now.as_second() + FIXED_SECONDS, |end| end.as_second());
    Ok(json!({
        "azp": audience,
        "aud": audience,
        "sub": is_user.then_some(&account.subject),
        "scope": grant.scopes.join(" "),
        "exp": exp.to_string(),
        "expires_in": (exp - now.as_second()).to_string(),
        "email": shows_email(&grant).then_some(&account.email),
        "email_verified": shows_email(&grant).then_some("true"),
    }))
}

/// It has the Workspace domain, and no audience.
pub fn user_info(state: &State, request: &Request) -> Result<Value, Reply> {
    let invalid = || oauth_error(401, "invalid_request", "Invalid Credentials");
    let grant = authenticate(state, request).filter(shows_email);
    let account = grant.and_then(|grant| state.world.account(&grant.email));
    let account = account.ok_or_else(invalid)?;
    Ok(json!({
        "sub": account.subject,
        "email": account.email,
        "email_verified": true,
        "hd": account.hosted_domain,
    }))
}

fn shows_email(grant: &Grant) -> bool {
    let mut scopes = grant.scopes.iter();
    scopes.any(|scope| scope == EMAIL_SCOPE || scope == "email")
}
