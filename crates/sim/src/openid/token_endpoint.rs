//! The token endpoint and its three grant types.

use aws_lc_rs::digest::{SHA256, digest};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{CLIENT_ID, CLIENT_SECRET, id_token};
use crate::{
    clock::shifted,
    state::State,
    tokens::{FIXED_REFRESH_PREFIX, Grant},
    wire::{Reply, Request, oauth_error, patched},
};

pub const JWT_BEARER: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";

/// What a successful exchange earns, besides an access token.
struct Earned {
    grant: Grant,
    nonce: Option<String>,
    refresh_token: bool,
}

pub fn exchange(state: &mut State, origin: &str, request: &Request) -> Result<Value, Reply> {
    let Earned {
        grant,
        nonce,
        refresh_token,
    } = match request.text("/grant_type") {
        Some("authorization_code") => redeem_code(state, request),
        Some("refresh_token") => refresh(state, request),
        Some(JWT_BEARER) => assert_service_account(state, request),
        _ => Err(oauth_error(
            400,
            "unsupported_grant_type",
            "Invalid grant_type.",
        )),
    }?;
    if state.world.account(&grant.email).is_none() {
        return Err(invalid_grant("Account not found."));
    }
    let now = state.now();
    let lifetime = state.settings.access_token_lifetime;
    let expires = shifted(now, lifetime.try_into().unwrap_or(SignedDuration::MAX));
    Ok(json!({
        "access_token": state.tokens.issue_access_token(grant.clone(), expires, now),
        "expires_in": lifetime.as_secs(),
        "refresh_token": refresh_token.then(|| state.tokens.issue_refresh_token(grant.clone())),
        "scope": grant.scopes.join(" "),
        "token_type": "Bearer",
        "id_token": id_token::issue(state, origin, &grant, nonce.as_deref()),
    }))
}

fn redeem_code(state: &mut State, request: &Request) -> Result<Earned, Reply> {
    authenticate_client(request)?;
    let now = state.now();
    let code = (request
        .text("/code")
        .and_then(|code| state.tokens.take_code(code, now)))
    .ok_or_else(|| invalid_grant("The code is unknown, used or expired."))?;
    if request.text("/redirect_uri") != Some(&code.redirect_uri) {
        return Err(oauth_error(400, "redirect_uri_mismatch", "Bad Request"));
    }
    let verifier = request.text("/code_verifier").unwrap_or_default();
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
    // RFC 7636 sets the lengths.
    if !(43..=128).contains(&verifier.len()) || challenge != code.challenge {
        return Err(invalid_grant("Invalid code verifier."));
    }
    let refresh_token = code.earns_refresh_token && !state.settings.omit_refresh_token;
    Ok(Earned {
        grant: code.grant,
        nonce: code.nonce,
        refresh_token,
    })
}

fn refresh(state: &mut State, request: &Request) -> Result<Earned, Reply> {
    let token = request.text("/refresh_token").unwrap_or_default();
    // A fixed token stands for gcloud's own login, which belongs to another client.
    let issued = !token.starts_with(FIXED_REFRESH_PREFIX);
    if issued {
        authenticate_client(request)?;
    }
    let grant = state
        .tokens
        .refresh_grant(token, &state.world)
        .map_err(|refusal| {
            let Reply { status, body } = invalid_grant("Token has been expired or revoked.");
            let subtype = json!({"error_subtype": refusal.subtype});
            let body = patched(body.into_tree(), &subtype).into();
            Reply { status, body }
        })?;
    let rotate = issued && state.settings.rotate_refresh_tokens;
    if rotate {
        state.tokens.retire_refresh_token(token);
    }
    Ok(Earned {
        grant,
        nonce: None,
        refresh_token: rotate,
    })
}

fn assert_service_account(state: &State, request: &Request) -> Result<Earned, Reply> {
    let claims = (request
        .text("/assertion")
        .and_then(id_token::unverified_claims))
    .ok_or_else(|| invalid_grant("Invalid JWT."))?;
    let account = (claims["iss"]
        .as_str()
        .and_then(|email| state.world.account(email)))
    .ok_or_else(|| invalid_grant("Invalid grant: account not found"))?;
    let scope = (claims["scope"].as_str().filter(|scope| !scope.is_empty()))
        .ok_or_else(|| oauth_error(400, "invalid_scope", "Invalid OAuth scope provided."))?;
    let scopes = scope.split(' ').map(Into::into).collect();
    Ok(Earned {
        grant: Grant {
            email: account.email.clone(),
            scopes,
            client: String::new(),
        },
        nonce: None,
        refresh_token: false,
    })
}

fn authenticate_client(request: &Request) -> Result<(), Reply> {
    let known = match request.header("authorization") {
        Some(header) => {
            let expected = BASE64_STANDARD.encode(format!("{CLIENT_ID}:{CLIENT_SECRET}"));
            header.strip_prefix("Basic ") == Some(&expected)
        }
        None => {
            request.text("/client_id") == Some(CLIENT_ID)
                && request.text("/client_secret") == Some(CLIENT_SECRET)
        }
    };
    if known {
        Ok(())
    } else {
        Err(oauth_error(401, "invalid_client", "Unauthorized"))
    }
}

fn invalid_grant(description: &str) -> Reply {
    oauth_error(400, "invalid_grant", description)
}
