use std::collections::BTreeMap;

use base64::{
    Engine,
    prelude::{BASE64_URL_SAFE, BASE64_URL_SAFE_NO_PAD},
};
use reqwest::Response;
use serde_json::{Value, json};
use sim::{
    CLIENT_ID, CLIENT_SECRET,
    demo::{OWNER, SERVICE_ACCOUNT},
};
use url::Url;

use crate::harness::{DEV, Google, Patch, Reply, hours_later};

// The example of RFC 7636, appendix B.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const CALLBACK: &str = "http://localhost:3000/auth/callback";
const COMPUTE: &str = "https://www.googleapis.com/auth/compute";

type Parameters<'a> = &'a [(&'a str, &'a str)];

async fn authorize(google: &Google, changes: Parameters<'_>) -> Response {
    let discovery = google.get("/.well-known/openid-configuration").await.ok();
    let scope = format!("openid email {COMPUTE}");
    let mut query = BTreeMap::from([
        ("response_type", "code"),
        ("client_id", CLIENT_ID),
        ("redirect_uri", CALLBACK),
        ("scope", &scope),
        ("state", "s"),
        ("nonce", "n"),
        ("code_challenge", CHALLENGE),
        ("code_challenge_method", "S256"),
        ("access_type", "offline"),
        ("prompt", "consent"),
        ("login_hint", OWNER),
    ]);
    query.extend(changes.iter().copied());
    let endpoint = discovery["authorization_endpoint"].as_str().unwrap();
    google
        .http
        .get(endpoint)
        .query(&query)
        .send()
        .await
        .unwrap()
}

async fn callback(google: &Google, changes: Parameters<'_>) -> BTreeMap<String, String> {
    let response = authorize(google, changes).await;
    let url = Url::parse(response.headers()["location"].to_str().unwrap()).unwrap();
    url.query_pairs().into_owned().collect()
}

async fn token(google: &Google, form: Parameters<'_>) -> Reply {
    let request = google.http.post(google.url("/token"));
    Reply::to(
        request
            .basic_auth(CLIENT_ID, Some(CLIENT_SECRET))
            .form(form),
    )
    .await
}

async fn redeem(google: &Google, code: &str, verifier: &str, redirect_uri: &str) -> Reply {
    let proof = [
        ("code", code),
        ("code_verifier", verifier),
        ("redirect_uri", redirect_uri),
    ];
    token(
        google,
        &[&proof[..], &[("grant_type", "authorization_code")]].concat(),
    )
    .await
}

async fn sign_in(google: &Google, changes: Parameters<'_>) -> Value {
    redeem(
        google,
        &callback(google, changes).await["code"],
        VERIFIER,
        CALLBACK,
    )
    .await
    .ok()
}

async fn refresh(google: &Google, tokens: &Value) -> Reply {
    let refresh_token = tokens["refresh_token"].as_str().unwrap();
    token(
        google,
        &[
            ("grant_type", "refresh_token"),
            ("refresh_token", refresh_token),
        ],
    )
    .await
}

fn bearer(google: &Google, tokens: &Value) -> Google {
    google.with_token(tokens["access_token"].as_str().unwrap())
}

fn claims(tokens: &Value) -> Value {
    let payload = tokens["id_token"]
        .as_str()
        .unwrap()
        .split('.')
        .nth(1)
        .unwrap();
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(payload).unwrap()).unwrap()
}

#[tokio::test]
async fn signing_in_gives_tokens_limited_by_scope_and_time() {
    let google = Google::start().await;
    let tokens = sign_in(&google, &[]).await;
    let claims = claims(&tokens);
    assert_eq!(
        ["iss", "aud", "email", "hd", "nonce"].map(|name| &claims[name]),
        [&google.origin(), CLIENT_ID, OWNER, "example.com", "n"]
    );
    let user = bearer(&google, &tokens);
    user.change(DEV, Patch::local()).await;
    user.get("/v3/projects/team-llm")
        .await
        .refused(403, "insufficientPermissions", "scopes");

    google.set_now(hours_later(1));
    user.get(DEV).await.refused(401, "authError", "");
    let renewed = refresh(&google, &tokens).await.ok();
    assert!(renewed["id_token"].is_string() && renewed["refresh_token"].is_null());
    bearer(&google, &renewed).get(DEV).await.ok();
}

#[tokio::test]
async fn a_code_works_once_with_its_verifier_and_redirect_uri() {
    let google = Google::start().await;
    for (verifier, redirect_uri, error) in [
        (CHALLENGE, CALLBACK, Some("invalid_grant")),
        (
            VERIFIER,
            "http://localhost:3000/other",
            Some("redirect_uri_mismatch"),
        ),
        (VERIFIER, CALLBACK, None),
    ] {
        let code = &callback(&google, &[]).await["code"];
        assert_eq!(
            redeem(&google, code, verifier, redirect_uri).await.body["error"].as_str(),
            error
        );
        assert_eq!(
            redeem(&google, code, VERIFIER, CALLBACK).await.body["error"],
            "invalid_grant"
        );
    }
    let anonymous = google
        .http
        .post(google.url("/token"))
        .form(&[("grant_type", "authorization_code")]);
    assert_eq!(Reply::to(anonymous).await.body["error"], "invalid_client");
}

#[tokio::test]
async fn faulty_authorization_requests_are_not_redirected() {
    let google = Google::start().await;
    for change in [
        ("code_challenge_method", "plain"),
        ("client_id", "other"),
        ("redirect_uri", "http://portal.example/callback"),
        ("scope", "offline_access"),
    ] {
        assert!(
            authorize(&google, &[change])
                .await
                .status()
                .is_client_error(),
            "{change:?}"
        );
    }
}

#[tokio::test]
async fn the_chooser_offers_three_roles() {
    let google = Google::start().await;
    let page = authorize(&google, &[("login_hint", ""), ("state", "\"><b>")])
        .await
        .text()
        .await
        .unwrap();
    assert_eq!(page.matches("Demo role").count(), 3);
    assert!(page.contains("login_hint=requester%40example.com") && !page.contains("<b>"));
}

#[tokio::test]
async fn a_refresh_token_needs_offline_access_and_consent() {
    let google = Google::start().await;
    assert!(sign_in(&google, &[("access_type", "online")]).await["refresh_token"].is_null());
    assert!(sign_in(&google, &[("prompt", "")]).await["refresh_token"].is_string());
    assert!(sign_in(&google, &[("prompt", "")]).await["refresh_token"].is_null());
}

#[tokio::test]
async fn grants_can_be_rotated_and_revoked() {
    let google = Google::start().await;
    google.configure(|settings| settings.rotate_refresh_tokens = true);
    let first = sign_in(&google, &[]).await;
    let second = refresh(&google, &first).await.ok();
    assert_eq!(
        refresh(&google, &first).await.body["error"],
        "invalid_grant"
    );

    google.revoke_grants_with_subtype(OWNER, "invalid_rapt");
    assert_eq!(
        refresh(&google, &second).await.body["error_subtype"],
        "invalid_rapt"
    );
    assert_eq!(bearer(&google, &second).get(DEV).await.status, 401);

    let third = sign_in(&google, &[]).await;
    Reply::to(
        google
            .http
            .post(google.url("/revoke"))
            .form(&[("token", &third["access_token"])]),
    )
    .await
    .ok();
    assert_eq!(
        refresh(&google, &third).await.body["error"],
        "invalid_grant"
    );
}

#[tokio::test]
async fn sign_in_has_quirks_on_demand() {
    let google = Google::start().await;
    google.configure(|settings| {
        settings.id_token_claims = json!({"hd": null});
        settings.withheld_scopes = vec!["compute".into()];
        settings.omit_refresh_token = true;
    });
    let tokens = sign_in(&google, &[]).await;
    assert!(claims(&tokens).get("hd").is_none() && tokens.get("refresh_token").is_none());
    assert!(!tokens["scope"].as_str().unwrap().contains(COMPUTE));

    google.configure(|settings| settings.cancel_sign_in = true);
    assert_eq!(
        json!(callback(&google, &[]).await),
        json!({"error": "access_denied", "state": "s"})
    );
}

#[tokio::test]
async fn local_credentials_work() {
    let google = Google::start().await;
    let login = refresh(&google, &json!({"refresh_token": "sim-refresh-owner"}))
        .await
        .ok();
    assert_eq!(claims(&login)["email"], OWNER);

    let payload =
        BASE64_URL_SAFE.encode(json!({"iss": SERVICE_ACCOUNT, "scope": COMPUTE}).to_string());
    let grant_type = ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
    let tokens = token(
        &google,
        &[grant_type, ("assertion", &format!("e30=.{payload}.c2ln"))],
    )
    .await
    .ok();
    bearer(&google, &tokens).get(DEV).await.ok();
    assert_eq!(
        google.calls().last().unwrap().account.as_deref(),
        Some(SERVICE_ACCOUNT)
    );
}
