//! Your capacity, on the home page and in search.

use sim::{Effect, Fault};

use super::{SHARING, list_train, round, set_terms, turn_view_on, with_robotics_on_train};
use crate::harness::TRAIN;

#[tokio::test]
async fn the_home_page_leads_with_the_borrower_s_loans_and_not_with_the_lender_s() {
    let app = with_robotics_on_train().start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    requester.get("/").await.assert_omits("Launch settings");
    set_terms(&owner, "team-robotics", "4x4x4", "2026-11-20").await;
    set_terms(&owner, "team-llm", "2048", "").await;

    let home = requester.get("/").await;
    home.assert_says(
        "team-robotics can use 1 shared reservation. ironwood-train was degraded when last seen.",
    );
    let [row] = &home.table("Your capacity")[..] else {
        panic!("{home}")
    };
    assert_eq!(
        [&row["Amount"], &row["Last day"], &row["Health"]],
        ["64 chips TPU7x", "20 Nov 2026", "Degraded Seen just now"]
    );
    assert_ne!(row["Maintenance"], "None announced");
    requester
        .click(&home, "Launch settings")
        .await
        .assert_says("--project=team-robotics");
    assert_eq!(
        requester.json("/").await["your_capacity"]["reservations"][0]["loan"]["amount"],
        64
    );
    owner.get("/").await.assert_omits("Launch settings");

    turn_view_on(&owner).await;
    round(&app).await;
    assert_eq!(requester.get("/").await.table("Your capacity").len(), 1);
}

#[tokio::test]
async fn a_failed_check_of_the_borrower_s_projects_is_not_an_empty_list() {
    let app = with_robotics_on_train().start().await;
    set_terms(&app.owner().await, "team-robotics", "64", "").await;
    app.sim.inject(Fault::new(
        "POST",
        ":testIamPermissions",
        Effect::error(503, "backendError", "Later."),
    ));
    app.requester()
        .await
        .get("/")
        .await
        .assert_says("Berth could not check all of your projects");
}

#[tokio::test]
async fn search_finds_loans_views_and_listings_for_those_who_cannot_read_the_reservation() {
    let app = with_robotics_on_train().start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let kinds = async |typed: &str| {
        requester
            .get(&format!("/search?q={typed}"))
            .await
            .column("Results", "Kind")
    };
    turn_view_on(&owner).await;
    assert_eq!(kinds("Ironwood").await, ["Shared with team-robotics"]);
    let link = requester.get(&format!("/search?q={TRAIN}/topology")).await;
    assert_eq!(
        link.location(),
        format!("{TRAIN}/borrowed?project=team-robotics")
    );

    set_terms(&owner, "team-robotics", "64", "").await;
    list_train(&owner).await;
    for typed in ["ironwood-train", "tpu7x", "ml-infra-prod/ironwood-train"] {
        assert_eq!(
            kinds(typed).await,
            ["Lent to team-robotics", "Catalog listing"]
        );
    }
    owner
        .get("/search?q=ironwood-train")
        .await
        .assert_omits("Catalog listing");
    assert_eq!(
        owner.get(&format!("/search?q={SHARING}")).await.location(),
        SHARING
    );
}
