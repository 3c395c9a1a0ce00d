//! Changing share settings, which is the only write that Berth makes.

use std::sync::Arc;

use domain::{
    names::{ProjectRef, ReservationRef},
    problem::Problem,
    sharing::{Step, UPDATE_PERMISSION},
    shell::Command,
    text,
};
use http::Method;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::{
    Operation,
    credentials::TokenSource,
    reservations::call_on,
    transport::{Call, CallError, Client, Google},
};

#[derive(Clone, Debug)]
pub enum SendError {
    /// Google did not act on the step.
    Refused(Problem),
    /// Google answered with an error of its own, and only a fresh read can tell whether it acted.
    Errored(Problem),
    /// No answer could be read, so Google may have acted, or may still do so.
    Unconfirmed(Problem),
}

/// Changes share settings as one person. A [`Client`] only reads, and cannot be made into one.
#[derive(Clone)]
pub struct Writer(pub(crate) Client);

impl Writer {
    /// Sends one step. Retries reuse `request_id`, so that Google applies it at most once.
    pub async fn update_sharing(
        &self,
        reservation: &ReservationRef,
        step: &Step,
        request_id: Uuid,
    ) -> Result<Operation, SendError> {
        let call = Call {
            is_write: true,
            ..patch(reservation, step).query("requestId", request_id)
        };
        // A refusal that follows a lost reply may only mean that the first try worked.
        let (mut in_doubt, mut reply_lost) = (false, false);
        let mut note = |failure: &CallError| {
            in_doubt |= failure.leaves_doubt();
            reply_lost |= failure.lost_the_reply();
        };
        match self.0.send(&call, &mut note).await.inspect_err(note) {
            Ok(reply) => {
                Operation::started(reservation, &call, reply).map_err(SendError::Unconfirmed)
            }
            Err(failure) if reply_lost => Err(SendError::Unconfirmed(failure.explain(&call))),
            Err(failure) if in_doubt => Err(SendError::Errored(failure.explain(&call))),
            Err(failure) => Err(SendError::Refused(failure.explain(&call))),
        }
    }
}

impl Google {
    pub fn writing_as(&self, tokens: Arc<dyn TokenSource>) -> Writer {
        Writer(self.acting_as(tokens).urgent())
    }

    /// A command that does what `step` does.
    pub fn equivalent_command(&self, reservation: &ReservationRef, step: &Step) -> Command {
        let gcloud = Command::new("gcloud compute reservations update")
            .argument(&reservation.name)
            .flag("project", &reservation.project)
            .flag("zone", &reservation.zone);
        match step {
            Step::Share(projects) => gcloud
                .flag("share-setting", "projects")
                .flag("add-share-with", text::comma_separated(projects)),
            Step::Add(projects) => gcloud.flag("add-share-with", text::comma_separated(projects)),
            Step::Remove(projects)
                if projects
                    .iter()
                    .all(|key| matches!(key, ProjectRef::Number(_))) =>
            {
                gcloud.flag("remove-share-with", text::comma_separated(projects))
            }
            Step::AllowVertex => gcloud.flag("reservation-sharing-policy", "ALLOW_ALL"),
            Step::DisallowVertex => gcloud.flag("reservation-sharing-policy", "DISALLOW_ALL"),
            // gcloud refuses `--share-setting=local` on its own, and removal by anything but number.
            Step::MakeLocal | Step::Remove(_) => self.curl(&patch(reservation, step)),
        }
    }

    fn curl(&self, call: &Call) -> Command {
        let query: Vec<_> = call
            .query
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        Command::new("curl --fail-with-body --request PATCH")
            .line("--header \"Authorization: Bearer $(gcloud auth print-access-token)\"")
            .line("--header 'Content-Type: application/json'")
            .line("--data")
            .argument(call.body.clone().unwrap_or_default())
            .line("--url")
            .argument(format!(
                "{}{}?{}",
                self.endpoints().compute,
                call.path,
                query.join("&")
            ))
    }
}

/// The mask and body that gcloud sends. A key in both is added; one in the mask alone is removed.
fn patch(reservation: &ReservationRef, step: &Step) -> Call {
    const SHARE_TYPE: &str = "shareSettings.shareType";
    let keys = |projects: &[ProjectRef]| -> Vec<String> {
        projects
            .iter()
            .map(|project| format!("shareSettings.projectMap.{project}"))
            .collect()
    };
    let shared_with = |projects: &[ProjectRef]| {
        let entries = projects
            .iter()
            .map(|project| (project.to_string(), json!({ "projectId": project })));
        json!({ "shareType": "SPECIFIC_PROJECTS", "projectMap": entries.collect::<Map<_, _>>() })
    };
    let vertex = |setting: &str| {
        let path = "reservationSharingPolicy.serviceShareType".to_owned();
        (
            vec![path],
            "reservationSharingPolicy",
            json!({ "serviceShareType": setting }),
        )
    };

    let (paths, field, value): (Vec<String>, &str, Value) = match step {
        Step::Share(projects) => (
            [vec![SHARE_TYPE.to_owned()], keys(projects)].concat(),
            "shareSettings",
            shared_with(projects),
        ),
        Step::Add(projects) => (keys(projects), "shareSettings", shared_with(projects)),
        Step::Remove(projects) => (
            keys(projects),
            "shareSettings",
            json!({ "shareType": "SPECIFIC_PROJECTS" }),
        ),
        Step::MakeLocal => (
            vec![SHARE_TYPE.to_owned()],
            "shareSettings",
            json!({ "shareType": "LOCAL" }),
        ),
        Step::AllowVertex => vertex("ALLOW_ALL"),
        Step::DisallowVertex => vertex("DISALLOW_ALL"),
    };
    let call = call_on(reservation, Method::PATCH, "", UPDATE_PERMISSION)
        .body(json!({ "name": reservation.name, "zone": reservation.zone, field: value }));
    paths
        .into_iter()
        .fold(call, |call, path| call.query("paths", path))
}
