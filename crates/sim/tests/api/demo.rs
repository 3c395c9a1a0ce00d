use serde_json::Value;
use sim::Size;

use crate::harness::{Google, TRAIN, items, reservation};

async fn sub_blocks(google: &Google, reservation: &str) -> Vec<Value> {
    let mut all = Vec::new();
    for block in items(
        &google
            .get(&format!("{reservation}/reservationBlocks"))
            .await
            .ok(),
    ) {
        let name = block["name"].as_str().unwrap();
        let path = format!("{reservation}/reservationBlocks/{name}/reservationSubBlocks");
        all.extend_from_slice(items(&google.get(&path).await.ok()));
    }
    all
}

fn is_degraded(sub_block: &&Value) -> bool {
    sub_block["healthInfo"]["healthStatus"] == "DEGRADED"
}

#[tokio::test]
async fn the_large_demo_has_eight_pods_and_a_dozen_faults() {
    let google = Google::of_size(Size::Large).await;
    let fleet = sub_blocks(
        &google,
        &reservation("ml-infra-prod", "us-central1-c", "ironwood-fleet"),
    )
    .await;
    assert_eq!(
        (fleet.len(), fleet.iter().filter(is_degraded).count()),
        (1152, 12)
    );
}

#[tokio::test]
async fn drift_always_changes_something_and_never_heals_the_lasting_fault() {
    let google = Google::start().await;
    let initial = sub_blocks(&google, TRAIN).await;
    assert_eq!(initial.iter().filter(is_degraded).count(), 2);
    let mut previous = initial.clone();
    for _ in 0..12 {
        google.drift();
        let current = sub_blocks(&google, TRAIN).await;
        assert!(current != previous && current[6] == initial[6]);
        previous = current;
    }
    assert!(previous == initial);
}
