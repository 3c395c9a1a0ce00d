//! The flags that let scripts in.

use clap::Args;
use domain::signin::{BearerPolicy, GCLOUD_AUDIENCES, is_service_account};

use crate::StartError;

#[derive(Args)]
pub struct BearerFlags {
    /// Let scripts send a Google access token, to /api/v1 and to JSON and CSV exports
    #[arg(long, env = "BERTH_ALLOW_BEARER", value_parser = clap::builder::BoolishValueParser::new())]
    allow_bearer: bool,

    /// An OAuth client whose users' tokens are accepted; repeatable [default: gcloud's two, and Berth's own]
    #[arg(long, env = "BERTH_ALLOWED_AUDIENCE", value_name = "CLIENT_ID", value_delimiter = ',', value_parser = audience)]
    allowed_audience: Vec<String>,

    /// A service account whose tokens are accepted; repeatable
    #[arg(long, env = "BERTH_ALLOWED_SERVICE_ACCOUNT", value_name = "EMAIL", value_delimiter = ',', value_parser = service_account)]
    allowed_service_account: Vec<String>,
}

fn audience(text: &str) -> Result<String, &'static str> {
    match Vec::from_iter(text.split_whitespace())[..] {
        [client] => Ok(client.to_owned()),
        _ => Err("it must be the ID of one OAuth client"),
    }
}

/// It may be pasted from an IAM policy, with its prefix.
fn service_account(text: &str) -> Result<String, &'static str> {
    let text = text.trim().to_lowercase();
    let email = text.strip_prefix("serviceaccount:").unwrap_or(&text);
    if is_service_account(email) && !email.contains([' ', '*']) {
        return Ok(email.to_owned());
    }
    Err("it must be one account's address, such as ci@PROJECT.iam.gserviceaccount.com")
}

impl BearerFlags {
    /// `None` when tokens are not accepted. `client_id` is Berth's own.
    pub fn policy(&self, client_id: &str) -> Result<Option<BearerPolicy>, StartError> {
        let mut audiences = self.allowed_audience.clone();
        let service_accounts = self.allowed_service_account.clone();
        if !self.allow_bearer {
            let cause = "it is required with --allowed-audience or --allowed-service-account";
            return (audiences.is_empty() && service_accounts.is_empty())
                .then_some(None)
                .ok_or_else(|| StartError::flag("allow-bearer", cause));
        }
        if audiences.is_empty() {
            audiences.extend(GCLOUD_AUDIENCES.map(str::to_owned));
            audiences.push(client_id.to_owned());
        }
        Ok(Some(BearerPolicy {
            audiences,
            service_accounts,
        }))
    }
}
