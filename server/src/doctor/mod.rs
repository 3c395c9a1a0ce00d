//! The checks of `berth doctor`. They read, and never write.

mod project;
mod report;
mod watcher;

use gcp::{Google, credentials::IssuerUrl};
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
