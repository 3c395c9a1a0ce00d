//! The borrower's portal, overruns and access at scale, with the steps that their tests share.

mod catalog;
mod commitments;
mod home;
mod matrix;
mod onboarding;
mod overruns;
mod scan;
mod view;

use std::sync::Arc;

use jiff::SignedDuration;
use sim::demo::TEAM_ROBOTICS;

use crate::{
    harness::{Browser, Builder, TRAIN, TestApp},
    watcher::watching,
};

const SHARING: &str =
    "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train/sharing";
const VIEW: &str =
    "/projects/ml-infra-prod/zones/us-central1-c/reservations/ironwood-train/borrowed";

/// With the watcher. team-robotics is a consumer of `ironwood-train`, and runs 8 VMs of 4 chips on
/// the sub-block that it shares with team-speech.
fn with_robotics_on_train() -> Builder {
    watching(TestApp::builder()).world(|world| {
        let train = world
            .reservation_mut("ml-infra-prod", "us-central1-c", "ironwood-train")
            .unwrap();
        train.consumers.insert(TEAM_ROBOTICS);
        train.blocks[1].sub_blocks[18].occupy(TEAM_ROBOTICS, 8..16, Some("grasp"));
    })
}

/// The watcher's next round.
async fn round(app: &TestApp) {
    app.advance(SignedDuration::from_mins(181));
    portal::watcher::round(Arc::clone(&app.portal))
        .await
        .unwrap();
}

async fn set_terms(owner: &Browser, project: &str, amount: &str, until: &str) {
    let form = owner
        .get(&format!("{SHARING}/loan?project={project}"))
        .await
        .form("Save terms");
    owner
        .submit(&form.fill("amount", amount).fill("until", until))
        .await
        .assert_status(200);
}

async fn turn_view_on(owner: &Browser) {
    let page = owner.submit(&owner.get(VIEW).await.form("Turn on")).await;
    page.assert_says("The borrower's view is on.");
}

/// Lists `ironwood-train`, and gives its address in the catalog.
async fn list_train(owner: &Browser) -> String {
    let form = owner
        .get(&format!("{TRAIN}/listing"))
        .await
        .form("List in the catalog");
    owner.submit(&form).await.link("See it there")
}
