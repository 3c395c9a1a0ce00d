//! Whom an ID token admits.

use domain::signin::{Claims, ClaimsError, Expectation, Person};
use jiff::Timestamp;
use serde_json::{Value, json};

/// Judges a good token in which one claim has been replaced.
fn admit(claim: &str, value: Value, allowed_domains: &[String]) -> Result<Person, ClaimsError> {
    let mut claims = json!({
        "iss": "https://accounts.google.com", "aud": "berth", "exp": 1_001, "nonce": "once",
        "sub": "7", "email": "ada@example.com", "email_verified": true, "hd": "example.com",
    });
    claims[claim] = value;
    serde_json::from_value::<Claims>(claims)
        .unwrap()
        .admit(Expectation {
            issuer: "https://accounts.google.com",
            client_id: "berth",
            nonce: "once",
            allowed_domains,
            now: Timestamp::constant(1_000, 0),
        })
}

fn domains() -> [String; 2] {
    ["example.org", "example.com"].map(String::from)
}

#[test]
fn each_way_in_which_google_writes_a_good_token_is_admitted() {
    for (claim, value) in [
        ("iss", json!("accounts.google.com")),
        ("aud", json!(["berth"])),
        ("azp", json!("berth")),
        ("email_verified", json!("true")),
        ("hd", json!("Example.ORG")),
    ] {
        assert_eq!(
            admit(claim, value, &domains()).map(|person| person.sub),
            Ok("7".into()),
            "{claim}"
        );
    }
}

#[test]
fn one_wrong_claim_is_enough_to_refuse() {
    let domain = || ClaimsError::Domain("ada@example.com".into());
    for (claim, value, refusal) in [
        (
            "iss",
            json!("http://accounts.google.com"),
            ClaimsError::Issuer,
        ),
        (
            "iss",
            json!("https://accounts.google.com.test"),
            ClaimsError::Issuer,
        ),
        ("aud", json!(null), ClaimsError::Audience),
        ("aud", json!([]), ClaimsError::Audience),
        ("aud", json!(["berth", "other"]), ClaimsError::Audience),
        ("azp", json!("other"), ClaimsError::Audience),
        ("exp", json!(1_000), ClaimsError::Expired),
        ("nonce", json!(null), ClaimsError::Nonce),
        ("sub", json!(""), ClaimsError::Anonymous),
        (
            "email",
            json!("ada@example.com\nforged"),
            ClaimsError::Anonymous,
        ),
        (
            "email_verified",
            json!("false"),
            ClaimsError::UnverifiedEmail,
        ),
        ("email_verified", json!(null), ClaimsError::UnverifiedEmail),
        ("hd", json!(null), domain()),
        ("hd", json!("notexample.com"), domain()),
        ("hd", json!("sub.example.com"), domain()),
    ] {
        assert_eq!(admit(claim, value, &domains()), Err(refusal), "{claim}");
    }
}

#[test]
fn with_no_allowed_domains_an_account_needs_none() {
    assert!(admit("hd", json!(null), &[]).is_ok());
}
