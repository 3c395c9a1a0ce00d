//! Writing ID tokens, and reading a service account's assertion.

use aws_lc_rs::hmac;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use super::{CLIENT_ID, CLIENT_SECRET};
use crate::{
    state::State,
    tokens::{EMAIL_SCOPE, Grant},
    wire::{patched, without_nulls},
};

const LIFETIME_SECONDS: i64 = 3600;

/// The ID token for a grant, if it has the `openid` scope.
pub fn issue(state: &State, origin: &str, grant: &Grant, nonce: Option<&str>) -> Option<String> {
    let has_scope = |wanted| grant.scopes.iter().any(|scope| scope == wanted);
    let account = state
        .world
        .account(&grant.email)
        .filter(|_| has_scope("openid"))?;
    let now = state.now().as_second();
    let claims = without_nulls(json!({
        "iss": origin,
        "azp": CLIENT_ID,
        "aud": CLIENT_ID,
        "sub": account.subject,
        "hd": account.hosted_domain,
        "email": has_scope(EMAIL_SCOPE).then_some(&account.email),
        "email_verified": has_scope(EMAIL_SCOPE).then_some(true),
        "nonce": nonce,
        "iat": now,
        "exp": now + LIFETIME_SECONDS,
    }));
    let parts = [
        json!({"alg": "HS256", "typ": "JWT"}),
        patched(claims, &state.settings.id_token_claims),
    ];
    let signed = parts
        .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()))
        .join(".");
    let key = hmac::Key::new(hmac::HMAC_SHA256, CLIENT_SECRET.as_bytes());
    let signature = BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(&key, signed.as_bytes()));
    Some(format!("{signed}.{signature}"))
}

/// The claims of a JWT, whose signature is not checked. Some clients pad its parts.
pub fn unverified_claims(jwt: &str) -> Option<Value> {
    let [_header, claims, _signature] = jwt.split('.').collect::<Vec<_>>()[..] else {
        return None;
    };
    let json = BASE64_URL_SAFE_NO_PAD.decode(claims.trim_end_matches('='));
    serde_json::from_slice(&json.ok()?).ok()
}
