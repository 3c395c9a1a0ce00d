//! The flags that say whose credentials `local` and `doctor` use.

use std::{env, path::PathBuf};

use clap::Args;
use gcp::{
    Google,
    credentials::{IssuerUrl, LocalCredentials},
};

use crate::StartError;

const NONE_FOUND: &str = "none were found. Run “gcloud auth application-default login”, name a file, or pass --use-gcloud";

#[derive(Args)]
pub struct CredentialFlags {
    /// A service-account key or gcloud credentials file [default: $GOOGLE_APPLICATION_CREDENTIALS,
    /// or else the file from `gcloud auth application-default login`]
    #[arg(long, env = "BERTH_CREDENTIALS", value_name = "FILE")]
    credentials: Option<PathBuf>,

    /// Get tokens from the gcloud command, in place of a file
    #[arg(long, env = "BERTH_USE_GCLOUD", conflicts_with = "credentials", value_parser = clap::builder::BoolishValueParser::new())]
    use_gcloud: bool,
}

impl CredentialFlags {
    pub fn are_present(&self) -> bool {
        self.use_gcloud || self.file().is_some()
    }

    pub async fn load(
        &self,
        google: &Google,
        issuer: &IssuerUrl,
        scopes: &'static [&'static str],
    ) -> Result<LocalCredentials, StartError> {
        if self.use_gcloud {
            return LocalCredentials::from_gcloud_command()
                .await
                .map_err(|error| StartError::flag("use-gcloud", error));
        }
        let file = self
            .file()
            .ok_or_else(|| StartError::flag("credentials", NONE_FOUND))?;
        LocalCredentials::from_file(&file, google, issuer, scopes)
            .await
            .map_err(|error| StartError::flag("credentials", error))
    }

    fn file(&self) -> Option<PathBuf> {
        (self.credentials.clone())
            .or_else(|| path_in("GOOGLE_APPLICATION_CREDENTIALS"))
            .or_else(|| gcloud_credentials_file().filter(|file| file.exists()))
    }
}

fn gcloud_credentials_file() -> Option<PathBuf> {
    // gcloud uses ~/.config on macOS too.
    let config = if cfg!(windows) {
        dirs::config_dir()
    } else {
        dirs::home_dir().map(|home| home.join(".config"))
    };
    let folder = path_in("CLOUDSDK_CONFIG").or_else(|| Some(config?.join("gcloud")))?;
    Some(folder.join("application_default_credentials.json"))
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}
