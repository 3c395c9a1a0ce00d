//! “Why did my launch fail?”

mod borrowers;
mod causes;
mod secrets;

use domain::query::Query;
use serde_json::Value;

use crate::harness::{Browser, Page};

const PATH: &str = "projects/ml-infra-prod/reservations/ironwood-train";
const BLOCK: &str = "reservationBlocks/ironwood-train-block-0001";
const SECRET: &str = "hunter2-do-not-keep";

/// A command that works, with each of `changes` made to it.
fn command(changes: &[(&str, &str)]) -> String {
    let works = format!(
        "gcloud compute instances create probe --project=team-llm --zone=us-central1-c \\\n\
         --machine-type=tpu7x-standard-4t --provisioning-model=reservation-bound --metadata=token={SECRET} \\\n\
         --reservation-affinity=specific --reservation={PATH}"
    );
    changes
        .iter()
        .fold(works, |command, (old, new)| command.replace(old, new))
}

fn error(value: &str, words: &str) -> String {
    format!(
        "ERROR: (gcloud.compute.instances.create) Could not fetch resource:\n - Invalid value for field \
         'resource.reservationAffinity': '{value}'. {words}"
    )
}

fn address(text: &str) -> String {
    Query::default().with("text", text).on("/diagnose")
}

async fn paste(person: &Browser, text: &str) -> Page {
    person
        .submit(
            &person
                .get("/diagnose")
                .await
                .form("Find the cause")
                .fill("text", text),
        )
        .await
}

async fn causes(person: &Browser, text: &str) -> Value {
    person.json(&address(text)).await["causes"].clone()
}

fn outcomes(diagnosis: &Value) -> Vec<&str> {
    let checks = diagnosis["checks"].as_array().unwrap().iter();
    checks
        .map(|check| check["outcome"].as_str().unwrap())
        .collect()
}
