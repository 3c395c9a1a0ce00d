//! What to do about each of Google's errors. Only a missing permission is a reason to ask for a role.

use domain::{
    names::ProjectRef,
    problem::{Problem, ProblemCode as Code, ProblemKind},
    sharing::OWNER_CONSTRAINT,
};

use super::{Call, CallError, Cause, Service};

impl CallError {
    pub fn explain(self, call: &Call) -> Problem {
        let Call {
            subject,
            permission,
            project,
            ..
        } = call;
        let consumer = Consumer::of(call, self.consumer.as_ref());
        let charged = consumer.name();

        let explained = match self.cause {
            Cause::NoToken(problem) => return *problem,
            Cause::TokenRejected => Problem::new(
                ProblemKind::SignedOut,
                "Google did not accept your sign-in",
                "Sign in again to continue.",
            ),
            Cause::MissingScope => forbidden(
                Code::MissingScope,
                "Your sign-in does not cover this call",
                "Sign out, sign in again, and select every permission.",
            ),
            Cause::MissingPermission => forbidden(
                Code::PermissionDenied,
                format!("You do not have access to {subject}"),
                format!(
                    "Ask an administrator of {project} for a role with the permission {permission}."
                ),
            ),
            Cause::ApiDisabled => api_disabled(call.service, &consumer),
            Cause::BillingDisabled => forbidden(
                Code::BillingDisabled,
                format!("Billing is not enabled for {charged}"),
                "Ask a billing administrator to link the project to an open billing account.",
            ),
            Cause::QuotaProjectDenied => forbidden(
                Code::QuotaProject,
                "Google does not accept your quota project",
                format!(
                    "Calls are charged to {charged}, which requires serviceusage.services.use there. {CHANGE_QUOTA_PROJECT}"
                ),
            ),
            Cause::ConsumerInvalid if call.service != Service::Compute => forbidden(
                Code::QuotaProject,
                "The quota project is deleted or does not exist",
                format!("Calls are charged to {charged}. {CHANGE_QUOTA_PROJECT}"),
            ),
            // Compute charges the project in the URL.
            Cause::ConsumerInvalid => not_found(&format!("project {project}")),
            Cause::ProjectSuspended => forbidden(
                Code::ProjectSuspended,
                format!("Google has suspended {charged}"),
                "The project's owners can see why, and appeal, in Google's console.",
            ),
            Cause::AccountDisabled => forbidden(
                Code::AccountBlocked,
                "Your Google account is disabled or deleted",
                "Ask your administrator to restore the account, or use another one.",
            ),
            Cause::BlockedByAdmin => forbidden(
                Code::AccountBlocked,
                "Your administrator has turned off Google Cloud for your account",
                "Ask your Google Workspace administrator to turn the service on.",
            ),
            Cause::UnsupportedCredentials => forbidden(
                Code::ClientMisconfigured,
                "Google does not accept this kind of credentials",
                "Use a Google account or a service account, and check that no proxy adds credentials of its own.",
            ),
            Cause::ServicePerimeter => service_perimeter(self.denial_id.as_deref()),
            Cause::OrgPolicy => forbidden(
                Code::OrgPolicy,
                "An organization policy forbids this",
                format!(
                    "To share, {project} must be allowed by {OWNER_CONSTRAINT}. An organization \
                     policy administrator can add it, which takes up to 15 minutes to apply."
                ),
            ),
            Cause::UsageRestricted => forbidden(
                Code::OrgPolicy,
                "An organization policy blocks this call",
                "The policy restricts services, endpoints, locations or TLS. Send Google's message to an \
                 organization policy administrator.",
            ),
            Cause::OrgRestriction => forbidden(
                Code::OrgPolicy,
                "An organization restriction blocks this call",
                "A proxy between Berth and Google limits which organizations can be reached. Ask the network \
                 administrator to check its X-Goog-Allowed-Resources header.",
            ),
            Cause::Denied => forbidden(
                Code::UpstreamRejected,
                "The call to Google was refused",
                "The reply does not name a missing permission. Send this message to your Berth administrator.",
            ),
            Cause::RateLimit => Problem::new(
                ProblemKind::Upstream,
                "Google is limiting the rate of calls",
                "The quota is shared with other tools and resets every minute. Try again in a minute.",
            )
            .with_code(Code::RateLimited),
            Cause::OverBudget => Problem::new(
                ProblemKind::Loading,
                "Berth is over its budget of calls to Google",
                "It leaves the rest of the quota for other tools. Reads are queued, so load this page \
                 again in a minute.",
            )
            .with_code(Code::OverBudget),
            Cause::AllowanceSpent => Problem::not_read(),
            Cause::Quota => forbidden(
                Code::QuotaExceeded,
                format!(
                    "{} is out of quota",
                    consumer.0.as_deref().unwrap_or("Berth's project")
                ),
                "Waiting will not help. Request more on the Quotas page of Google's console.",
            ),
            Cause::NotFound => not_found(subject),
            Cause::Busy => Problem::new(
                ProblemKind::Upstream,
                "Google is busy with another change",
                "Try again when that has finished.",
            )
            .with_code(Code::Busy),
            Cause::Rejected => Problem::new(
                ProblemKind::Invalid,
                "Google refused the request",
                "Google's message says why. Fix that, and try again.",
            )
            .with_code(Code::UpstreamRejected),
            Cause::ServerError => failed("Google answered with an error"),
            Cause::Unreachable => failed("Google could not be reached"),
            Cause::ConnectionLost => failed("The connection to Google broke"),
            Cause::TimedOut => {
                failed("Google did not answer in time").with_code(Code::UpstreamTimeout)
            }
            Cause::Garbled => failed("Google's reply could not be read"),
            Cause::Oversized => failed("Google's reply was too large"),
            Cause::EndlessList => failed("Google's list has too many pages"),
            Cause::PartialList => failed("Google's list is incomplete"),
            Cause::Redirected => Problem::new(
                ProblemKind::Upstream,
                "Google answered with a redirect",
                "Berth sends your token to its configured endpoints only. Ask your Berth administrator to check them.",
            ),
        };
        Problem {
            retry_after: self
                .retry_after
                .map(|wait| wait.as_millis().div_ceil(1_000) as u64),
            ..explained.with_detail(self.message)
        }
    }
}

const CHANGE_QUOTA_PROJECT: &str = "To use another project, run “gcloud auth application-default set-quota-project PROJECT” and start Berth again.";

/// The project that a call is charged to. For Resource Manager, it is not the one asked about.
struct Consumer(Option<String>);

impl Consumer {
    fn of(call: &Call, reported: Option<&ProjectRef>) -> Self {
        let in_url = (call.service == Service::Compute).then(|| call.project.clone());
        Self(reported.map(ToString::to_string).or(in_url))
    }

    fn name(&self) -> String {
        match &self.0 {
            Some(project) => format!("project {project}"),
            None => "the project that Berth signs in through".to_owned(),
        }
    }
}

fn forbidden(code: Code, title: impl Into<String>, advice: impl Into<String>) -> Problem {
    Problem::new(ProblemKind::Forbidden, title, advice).with_code(code)
}

fn failed(title: &str) -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        title,
        "Try again in a moment. If it continues, check Google Cloud's status page.",
    )
}

fn not_found(subject: &str) -> Problem {
    // A list is called "the hosts of …", and has no name of its own to check.
    let (title, advice) = if subject.starts_with("the ") {
        (
            format!("Google did not find {subject}"),
            "Google may not offer this list here, or what it belongs to may have been deleted.",
        )
    } else {
        (
            format!("Google has no {subject}"),
            "Check the project, the zone and the name. It may have been deleted.",
        )
    };
    Problem::new(ProblemKind::NotFound, title, advice)
}

fn api_disabled(service: Service, consumer: &Consumer) -> Problem {
    let (name, api) = match service {
        Service::Compute => ("Compute Engine", "compute.googleapis.com"),
        Service::ResourceManager => ("Resource Manager", "cloudresourcemanager.googleapis.com"),
        Service::Monitoring => ("Cloud Monitoring", "monitoring.googleapis.com"),
    };
    let (title, advice) = match &consumer.0 {
        Some(project) => (
            format!("The {name} API is not enabled in {project}"),
            format!("Enable it with: gcloud services enable {api} --project={project}"),
        ),
        None => (
            format!("The {name} API is not enabled"),
            format!(
                "Enable {api} in {}, which holds its OAuth client.",
                consumer.name()
            ),
        ),
    };
    forbidden(Code::ApiDisabled, title, advice)
}

fn service_perimeter(denial_id: Option<&str>) -> Problem {
    let lookup = denial_id.map(|id| format!(" The denial's unique ID is {id}."));
    forbidden(
        Code::VpcServiceControls,
        "VPC Service Controls blocked this call",
        format!(
            "Berth is calling from outside the service perimeter. Ask the perimeter's administrator for an \
             ingress rule, or run Berth inside it.{}",
            lookup.unwrap_or_default()
        ),
    )
}
