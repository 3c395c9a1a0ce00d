//! The count of waiting requests in the top bar.

use sim::{Effect, Fault};

use super::Asked;
use crate::harness::Browser;

/// From a page that needs nothing from Google itself.
async fn shown(person: &Browser) -> Vec<String> {
    person
        .get("/search")
        .await
        .assert_status(200)
        .texts(".top-bar .count")
}

async fn counted(person: &Browser) -> String {
    person
        .post("/api/count_waiting", "")
        .await
        .assert_status(200)
        .body
        .clone()
}

#[tokio::test]
async fn only_those_who_may_decide_have_a_count_and_it_follows_decisions() {
    let asked = Asked::start().await;
    for other in [&asked.requester, &asked.app.viewer().await] {
        assert_eq!(counted(other).await, "0");
        assert!(shown(other).await.is_empty());
    }
    assert_eq!(counted(&asked.owner).await, "1");
    asked.app.sim.clear_calls();

    assert_eq!(shown(&asked.owner).await, ["1 waiting"]);
    assert!(asked.app.calls_to("/projects/").is_empty());

    asked.requester.submit(&asked.withdraw_form().await).await;
    assert!(shown(&asked.owner).await.is_empty());
}

#[tokio::test]
async fn a_page_does_not_wait_for_it() {
    let asked = Asked::start().await;
    let owner = asked.owner.on(&asked.app.replica().await);
    asked
        .app
        .sim
        .inject(Fault::new("POST", ":testIamPermissions", Effect::Hold).times(1));

    assert!(shown(&owner).await.is_empty());

    asked.app.sim.call_held().await;
    asked.app.sim.release_calls();
    assert_eq!(counted(&owner).await, "1");
    assert_eq!(shown(&owner).await, ["1 waiting"]);
}
