//! The end that a GPU reservation's commitment gives it, wherever a borrower is shown an end.

use sim::demo::TEAM_ROBOTICS;

use super::round;
use crate::{harness::TestApp, watcher::watching};

const A4: &str = "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference";

#[tokio::test]
async fn a_borrower_is_shown_the_end_of_the_commitment_until_it_renews() {
    let app = watching(TestApp::builder()).start().await;
    app.reservation(A4, |a4| a4.consumers.insert(TEAM_ROBOTICS));
    let owner = app.owner().await;
    let terms = owner
        .get(&format!("{A4}/sharing/loan?project=team-robotics"))
        .await
        .form("Save terms");
    owner.submit(&terms.fill("amount", "8")).await;
    let view = format!("{A4}/borrowed");
    owner.submit(&owner.get(&view).await.form("Turn on")).await;
    let form = owner
        .get(&format!("{A4}/listing"))
        .await
        .form("List in the catalog");
    let listing = owner.submit(&form).await.link("See it there");
    let loan = app.requester().await.get("/").await.link("Loan");

    // Someone who can read the commitment needs no watcher.
    owner
        .get(&loan)
        .await
        .assert_says("6 Jan 2027")
        .assert_omits("Or sooner");
    owner
        .get("/projects/team-robotics")
        .await
        .assert_says("6 Jan 2027 with commitment");

    for (auto_renew, end) in [(false, "6 Jan 2027"), (true, "30 May 2027")] {
        app.sim.edit(|world| {
            world
                .commitments
                .iter_mut()
                .for_each(|each| each.auto_renew = auto_renew)
        });
        round(&app).await;
        // This reads the reservation without its commitment.
        app.owner()
            .await
            .get(&format!("{A4}/sharing"))
            .await
            .assert_status(200);
        let borrower = app.requester().await;
        for address in [&loan, &listing, &view] {
            borrower.get(address).await.assert_says(end);
        }
    }
}
