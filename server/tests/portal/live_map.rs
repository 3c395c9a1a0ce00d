//! What the server gives an open map to refresh itself with. The browser tests cover the rest.

use jiff::SignedDuration;
use serde_json::json;
use sim::{Effect, Fault, Maintenance};

use crate::harness::{DEV, NOW, Page, TestApp};

fn why_not_live(page: &Page) -> Option<&str> {
    page.select("[data-cannot-refresh]")
        .first()?
        .attr("data-cannot-refresh")
}

#[tokio::test]
async fn a_map_that_is_stale_or_refused_says_why() {
    let app = TestApp::start().await;
    let (owner, map) = (app.owner().await, format!("{DEV}/topology"));
    assert_eq!(why_not_live(&owner.get(&map).await), None);
    app.advance(SignedDuration::from_mins(2));

    app.fail_reads("/reservationBlocks$");
    assert!(
        why_not_live(&owner.get(&map).await)
            .unwrap()
            .contains("Google")
    );

    app.sim.clear_faults();
    let refusal = Effect::error(403, "forbidden", "No.");
    app.sim
        .inject(Fault::new("GET", "/reservationBlocks$", refusal));
    let refused = owner.get(&map).await;
    assert!(
        why_not_live(&refused)
            .unwrap()
            .contains("compute.reservationBlocks.list"),
        "{refused}"
    );
    assert!(refused.select("[data-live=map]").is_empty());
}

#[tokio::test]
async fn the_figure_and_the_panel_agree_at_whichever_level_maintenance_shows_first() {
    let hidden = json!({ "reservationMaintenance": null });
    for is_on_sub_block in [true, false] {
        let app = TestApp::start().await;
        app.reservation(DEV, |dev| {
            let (block, soon) = (&mut dev.blocks[0], NOW + SignedDuration::from_hours(48));
            block.sub_blocks[0] = block.sub_blocks[0]
                .clone()
                .with_maintenance(Maintenance::pending(soon));
            if is_on_sub_block {
                block.overrides = hidden.clone();
                dev.overrides = json!({ "resourceStatus": hidden });
            } else {
                block.sub_blocks[0].overrides = json!({ "reservationSubBlockMaintenance": null });
            }
        });

        let map = app.owner().await.get(&format!("{DEV}/topology")).await;

        map.assert_omits("None scheduled")
            .assert_omits("No maintenance is scheduled");
        map.assert_says(if is_on_sub_block {
            "1 scheduled"
        } else {
            "Scheduled, but not for a sub-block yet"
        });
        assert!(map.texts("[data-live=maintenance]")[0].contains("Window starts"));
    }
}
