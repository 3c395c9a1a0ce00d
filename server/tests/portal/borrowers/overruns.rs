//! A project that uses more than its loan.

use jiff::SignedDuration;
use sim::demo::TEAM_ROBOTICS;

use super::{set_terms, with_robotics_on_train};
use crate::harness::TRAIN;

#[tokio::test]
async fn an_overrun_needs_attention_until_it_is_acknowledged_and_again_if_it_grows() {
    let app = with_robotics_on_train().start().await;
    let owner = app.owner().await;
    let attention = async || owner.get("/").await.texts("#attention").concat();
    set_terms(&owner, "team-robotics", "16", "").await;
    assert!(
        attention()
            .await
            .contains("team-robotics uses 32 of 16 chips")
    );

    let form = owner
        .get(&format!("{TRAIN}/attention?item=overrun/{TEAM_ROBOTICS}"))
        .await
        .form("Acknowledge");
    owner.submit(&form.fill("note", "Until Friday.")).await;
    assert!(!attention().await.contains("team-robotics uses"));

    app.reservation(TRAIN, |train| {
        train.blocks[1].sub_blocks[23].occupy(TEAM_ROBOTICS, 0..1, None)
    });
    app.advance(SignedDuration::from_mins(1));
    assert!(
        attention()
            .await
            .contains("team-robotics uses 36 of 16 chips")
    );
}
