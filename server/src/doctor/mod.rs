//! The checks of `berth doctor`. They read, and never write.

mod project;
mod report;
mod watcher;

use gcp::{
    Google,
    credentials::{AccessToken, IssuerUrl, TokenInspector},
};
use portal::store::{DatabaseUrl, Schema};
pub use project::{check_project, read_all};
pub use report::Report;
pub use watcher::{check_channels, check_watcher};

pub async fn check_database(url: &DatabaseUrl, report: &mut Report) {
    match url.inspect().await {
        Ok(Schema::Current) => report.ok(format!("{url:?} is up to date")),
        Ok(Schema::Absent) => report.ok(format!("{url:?} is new; Berth sets it up when it starts")),
        Ok(Schema::Older) => report.ok(format!("{url:?} is older; Berth migrates it when it starts")),
        Ok(Schema::Newer) => report.fail(
            format!("{url:?} was written by a newer Berth"),
            "Upgrade Berth, or give another --database-url.",
        ),
        Err(error) => report.fail(
            format!("{url:?} cannot be used: {error}"),
            "Check --database-url, that the database is running, and that this user may write to it.",
        ),
    }
}

pub async fn check_issuer(issuer: &IssuerUrl, google: &Google, report: &mut Report) {
    match issuer.check(google).await {
        Ok(()) => report.ok(format!("{issuer} answers OpenID discovery")),
        Err(cause) => report.fail(
            format!("OpenID discovery failed at {issuer}: {cause}"),
            "Check --oauth-issuer, and that this machine can reach it.",
        ),
    }
}

/// A made-up token must be refused. Any other answer would fail every script's request.
pub async fn check_token_info(issuer: &IssuerUrl, google: &Google, report: &mut Report) {
    let (url, made_up) = (
        issuer.token_info(),
        AccessToken::new("berth-doctor".to_owned()),
    );
    let inspector = TokenInspector::new(google.clone(), issuer.clone());
    match inspector.inspect(&made_up).await {
        Err(problem) if !problem.is_transient() => report.ok(format!("{url} checks tokens")),
        _ => report.fail(
            format!("{url} did not refuse a made-up token"),
            "--allow-bearer needs it. Check --oauth-issuer, and that this machine can reach it.",
        ),
    }
}
