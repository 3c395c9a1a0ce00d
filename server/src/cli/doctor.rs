use std::sync::Arc;

use clap::Args;
use domain::links;
use gcp::{Google, credentials::DEFAULT_SCOPES};

use super::{credential_flags::CredentialFlags, flags::PortalFlags, sign_in_flags::SignInFlags};
use crate::{
    StartError,
    doctor::{self, Report},
};

#[derive(Args)]
// What `serve` requires is a finding here.
#[command(mut_args(|flag| flag.required(false)))]
pub struct Doctor {
    /// Also read every reservation, and report fields and values that Berth does not know
    #[arg(long, env = "BERTH_READ_ALL", value_parser = clap::builder::BoolishValueParser::new())]
    read_all: bool,

    #[command(flatten)]
    portal: PortalFlags,

    #[command(
        flatten,
        next_help_heading = "To check “berth local”, and the projects"
    )]
    credentials: CredentialFlags,

    #[command(flatten, next_help_heading = "To check “berth serve”")]
    sign_in: SignInFlags,
}

impl Doctor {
    pub async fn run(self) -> Result<(), StartError> {
        let google = self.portal.google()?;
        let mut report = Report::default();

        report.section("Configuration");
        self.check_configuration(&mut report);
        report.section("Database");
        match self.portal.database_url() {
            Ok(url) => doctor::check_database(&url, &mut report).await,
            Err(error) => report.fail(error, "Fix that flag, or its variable."),
        }
        report.section("Issuer");
        doctor::check_issuer(&self.portal.oauth_issuer, &google, &mut report).await;
        let sign_in = self.sign_in.config(&self.portal.oauth_issuer);
        if sign_in.is_ok_and(|(_, config)| config.bearer.is_some()) {
            doctor::check_token_info(&self.portal.oauth_issuer, &google, &mut report).await;
        }
        report.section("Credentials");
        self.check_projects(&google, &mut report).await;
        self.check_watcher(&google, &mut report).await;

        report
            .finish()
            .then_some(())
            .ok_or(StartError::DoctorFailed)
    }

    fn check_configuration(&self, report: &mut Report) {
        if !self.sign_in.is_given() {
            report.skip("sign-in: none of its flags is set, and only “berth serve” needs them");
        } else {
            match self.sign_in.config(&self.portal.oauth_issuer) {
                Ok((public_url, _)) => report.ok(format!(
                    "sign-in is set up; the OAuth client must allow the redirect URI {public_url}{}",
                    links::CALLBACK
                )),
                Err(error) => report.fail(error, "“berth serve --help” describes the flag."),
            }
        }
        if let Err(error) = self.portal.options.webhook() {
            report.fail(error, "Give the address of an incoming webhook, or none.");
        }
        if let Err(error) = self.portal.options.project_webhooks() {
            report.fail(
                error,
                "Give each as PROJECT=URL, with the address of an incoming webhook.",
            );
        }
        if self.portal.projects.is_empty() {
            report.warn("no owner project is listed", "Name each with --project.");
        }
    }

    async fn check_watcher(&self, google: &Google, report: &mut Report) {
        report.section("Watcher");
        let (watch, issuer) = (&self.portal.watch, &self.portal.oauth_issuer);
        let identity = match watch.identity(google, issuer).await {
            Ok(Some(identity)) => identity,
            Ok(None) => {
                let flags = "--watch-credentials or --watch-attached";
                return report.ok(format!(
                    "it has no identity of its own; {flags} gives it one"
                ));
            }
            Err(error) => {
                return report.fail(error, "Berth does not start without the watcher's token.");
            }
        };
        let account = identity.account.as_deref();
        let account = account.unwrap_or("an account that gives no name");
        report.ok(format!("watching as {account}"));
        let client = google.acting_as(identity.tokens);
        let channels = self.portal.options.project_webhooks().unwrap_or_default();
        doctor::check_channels(&client, channels.keys(), report).await;
        for project in &self.portal.projects {
            report.section(format!("Watcher in {project}"));
            doctor::check_watcher(&client, project, report).await;
        }
    }

    async fn check_projects(&self, google: &Google, report: &mut Report) {
        let needs_them = self.read_all || !self.sign_in.is_given();
        if !needs_them && !self.credentials.are_present() {
            return report.skip(
                "projects: there are no local credentials, which “berth serve” does not need",
            );
        }
        let credentials = match self
            .credentials
            .load(google, &self.portal.oauth_issuer, &DEFAULT_SCOPES)
            .await
        {
            Ok(credentials) => credentials,
            Err(error) => return report.fail(error, "No project can be checked without them."),
        };
        report.ok(format!(
            "acting as {}",
            credentials.account().unwrap_or("your local account")
        ));

        let client = google.acting_as(Arc::new(credentials));
        for project in &self.portal.projects {
            report.section(format!("Project {project}"));
            let reservations = doctor::check_project(&client, project, report).await;
            if self.read_all {
                doctor::read_all(&client, &reservations, report).await;
            }
        }
    }
}
