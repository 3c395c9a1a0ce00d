//! Bad input names the item and the cause, keeps what was typed, and sends nothing.

use crate::{
    harness::{TRAIN, TestApp},
    pool::{POOL, POOL_SHARING, TEAM_A, TEAM_C, pool_shared_with},
};

#[tokio::test]
async fn a_mistake_in_a_list_is_named_and_the_text_is_kept() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let sharing = owner.get(POOL_SHARING).await;
    let markup = "</textarea><b>&amp%2F";
    let cases = [
        (
            "\n team-b,\n2.22E+11 ",
            "“2.22E+11” is a number that a spreadsheet rounded",
        ),
        (
            "team-b ada@example.com",
            "“ada@example.com” is an email address",
        ),
        ("team_b", "“team_b” is not a project"),
        (markup, &format!("“{markup}” is not a project")),
    ];
    for (button, field) in [
        ("Review addition", "add"),
        ("Review replacement", "replace"),
    ] {
        for (typed, message) in cases {
            let again = owner.submit(&sharing.form(button).fill(field, typed)).await;

            again.assert_status(400).assert_says(message);
            assert_eq!(again.form(button).values(field), [typed]);
            assert!(!again.has_button("Apply"));
        }
    }
    assert!(app.writes().is_empty());
}

#[tokio::test]
async fn an_empty_form_says_what_it_needs() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let sharing = owner.get(POOL_SHARING).await;
    for (form, message) in [
        (
            sharing.form("Review addition"),
            "Enter at least one project",
        ),
        (
            sharing.form("Review removal"),
            "Select at least one project",
        ),
        (
            sharing.form("Review replacement").fill("replace", " ,\n"),
            "The new list is empty",
        ),
    ] {
        owner
            .submit(&form)
            .await
            .assert_status(400)
            .assert_says(message);
    }
}

#[tokio::test]
async fn a_link_that_makes_no_sense_says_why() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    for (query, message) in [
        ("", "proposes no change"),
        (
            "vertex=maybe",
            "“vertex” cannot be “maybe”. Use allow or disallow.",
        ),
        ("vertex=allow&vertex=disallow", "“vertex” is given twice"),
        ("share=organization", "“share” cannot be “organization”"),
        ("share=local&add=team-b", "cannot be combined"),
        ("replace=team-b&remove=team-a", "cannot be combined"),
        (
            "add=team-a&remove=222",
            "“team-a” is both added and removed",
        ),
        ("add=%FF%00", "is not a project"),
    ] {
        owner
            .review(POOL, query)
            .await
            .assert_status(400)
            .assert_says(message);
    }
}

#[tokio::test]
async fn an_overlong_list_is_refused_before_any_of_it_is_looked_up() {
    let app = pool_shared_with([TEAM_A]).await;
    let owner = app.owner().await;
    let form = owner.get(POOL_SHARING).await.form("Review addition");
    let many: String = (5_000..=6_000).map(|number| format!("{number},")).collect();
    let long = format!("team-b{}", " ".repeat(16_000));
    app.sim.clear_calls();

    for (typed, message) in [(many, "1,001 entries"), (long, "the limit is 16 kB")] {
        let again = owner.submit(&form.clone().fill("add", &typed)).await;
        again.assert_status(400).assert_says(message);
        assert_eq!(again.form("Review addition").values("add"), [typed]);
    }
    assert!(app.calls_to("/v3/projects/").is_empty());
}

#[tokio::test]
async fn a_pasted_column_is_read_and_nothing_in_it_is_dropped_silently() {
    let app = pool_shared_with([TEAM_C]).await;
    let owner = app.owner().await;
    let form = owner.get(POOL_SHARING).await.form("Review addition");
    let pasted = "\u{feff}PROJECT_ID\r\nTeam-A\r\n\r\nprojects/222\r\n333\r\nteam-c\r\n";

    let review = owner.submit(&form.fill("add", pasted)).await;

    assert_eq!(review.texts(".steps li"), ["Add team-a and team-b"]);
    review
        .assert_says("“PROJECT_ID” was read as a column heading")
        .assert_says("team-c already has access");
}

#[tokio::test]
async fn removing_a_project_that_is_not_listed_changes_nothing() {
    let app = pool_shared_with([TEAM_A]).await;
    let review = app.owner().await.review(POOL, "remove=team-b").await;
    assert!(
        !review
            .assert_says("team-b is not on the list")
            .has_button("Apply")
    );
}

#[tokio::test]
async fn an_unreadable_id_is_not_guessed_to_be_an_unreadable_number() {
    let app = TestApp::start().await;
    let review = app.owner().await.review(TRAIN, "remove=team-stealth").await;
    review
        .assert_status(400)
        .assert_says("cannot tell it from 943068521637");
}
