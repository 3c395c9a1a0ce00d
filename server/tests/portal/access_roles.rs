//! Each page about access and history, and its server function, as each kind of person.

use crate::harness::{TRAIN, TestApp};

const TRAIN_FIELDS: &str = "reservation[project]=ml-infra-prod&reservation[zone]=us-central1-c&reservation[name]=ironwood-train";

#[tokio::test]
async fn only_those_who_can_read_a_reservation_learn_of_it() {
    let app = TestApp::start().await;
    let (owner, viewer, requester) = (app.owner().await, app.viewer().await, app.requester().await);
    let change = owner
        .apply(&owner.review(TRAIN, "remove=team-evals").await)
        .await;
    let receipt = change.address.replace("/changes/", "changes=");

    for (page, function, arguments, for_requester) in [
        ("/access", "access", "", 200),
        ("/history", "history", "", 200),
        (
            &format!("{TRAIN}/history"),
            "reservation_history",
            TRAIN_FIELDS,
            403,
        ),
        ("/projects/team-llm", "project", "project=team-llm", 403),
        (
            "/projects/team-llm/offboarding",
            "offboarding",
            "project=team-llm",
            403,
        ),
        (
            &format!("/projects/team-evals/offboarding/outcome?{receipt}"),
            "offboarding_outcome",
            &format!("project=team-evals&query={}", receipt.replace('=', "%3D")),
            403,
        ),
    ] {
        let function = format!("/api/{function}");
        let export = format!(
            "{page}{}format=json",
            if page.contains('?') { '&' } else { '?' }
        );
        for (person, status, may_know) in [
            (&owner, 200, true),
            (&viewer, 200, true),
            (&requester, for_requester, false),
        ] {
            for answer in [
                person.get(page).await,
                person.get(&export).await,
                person.post(&function, arguments).await,
            ] {
                answer.assert_status(status);
                // A refusal may repeat a name that the address itself gave.
                let secret = if page.starts_with(TRAIN) {
                    "team-evals"
                } else {
                    "ironwood-train"
                };
                assert_eq!(answer.body.contains(secret), may_know, "{answer}");
            }
        }
        let anonymous = app.anonymous();
        assert!(
            anonymous
                .get(page)
                .await
                .location()
                .starts_with("/auth/login")
        );
        anonymous
            .post(&function, arguments)
            .await
            .assert_status(401);
    }
}
