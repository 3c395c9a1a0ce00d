//! What the catalog shows, to whom, and for how long.

use domain::catalog::MAX_LISTINGS_PER_PERSON;
use jiff::SignedDuration;
use sim::{
    Effect, Fault, Hardware, Reservation,
    demo::{OWNER, REQUESTER},
    permission::RESERVATIONS_UPDATE,
};

use super::{Asked, DAY, list};
use crate::harness::{Browser, DEV, TRAIN, TestApp};

async fn listed(person: &Browser) -> Vec<String> {
    person
        .get("/catalog")
        .await
        .assert_status(200)
        .texts(".card h2")
}

#[tokio::test]
async fn nothing_is_listed_by_default_or_by_previewing() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let preview = owner
        .get(&format!("{DEV}/listing?note=Spare&contact=Us"))
        .await;
    assert_eq!(preview.texts(".card-note"), ["Spare"]);

    owner
        .get("/catalog")
        .await
        .assert_says("No reservation is listed.");
}

#[tokio::test]
async fn a_stranger_sees_exactly_what_the_owner_previewed() {
    let app = TestApp::start().await;
    let (owner, requester) = (app.owner().await, app.requester().await);
    let preview = owner
        .get(&format!("{TRAIN}/listing?note=Big+runs&contact=%23infra"))
        .await;
    let listing = owner
        .submit(&preview.form("List in"))
        .await
        .link("See it there");

    requester.get(TRAIN).await.assert_status(403);
    let shown = requester.get(&listing).await;
    assert_eq!(shown.texts(".card"), preview.texts(".card"));
    assert_eq!(shown.fact("Contact"), "#infra");
    for address in ["/catalog", &listing] {
        let export = requester.json(address).await.to_string();
        for private in ["team-llm", "training pool", "three-year", OWNER] {
            assert!(!export.contains(private), "{export}");
        }
    }
}

#[tokio::test]
async fn a_listing_is_edited_in_place_and_taken_out() {
    let Asked {
        owner,
        requester,
        listing,
        request,
        ..
    } = Asked::start().await;
    let draft = owner.click(&owner.get(DEV).await, "Edit the listing").await;

    let saved = owner
        .submit(&draft.form("Save").fill("note", "=Two cubes"))
        .await;
    assert_eq!(saved.link("See it there"), listing);
    assert_eq!(requester.csv("/catalog").await[0]["note"], "'=Two cubes");

    owner
        .submit(&saved.form("Remove from"))
        .await
        .assert_says("It is not in the catalog");
    requester.get(&listing).await.assert_status(404);
    assert!(owner.get(&request).await.has_button("Decline"));
}

#[tokio::test]
async fn it_can_be_narrowed_to_one_kind() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    list(&owner, DEV).await;
    list(
        &owner,
        "/projects/gpu-platform/zones/europe-west4-b/reservations/a4-inference",
    )
    .await;

    let gpus = owner.click(&owner.get("/catalog").await, "GPU").await;

    assert_eq!(gpus.texts(".card h2"), ["a4-inference"]);
    gpus.assert_says("104 free of 128 GPUs");
    assert_eq!(owner.get(&gpus.link("CSV")).await.csv().len(), 1);
    owner.get("/catalog?kind=fpga").await.assert_status(400);
}

#[tokio::test]
async fn figures_keep_their_date_until_a_reader_opens_the_reservation_or_the_catalog() {
    let app = TestApp::start().await;
    let (requester, viewer) = (app.requester().await, app.viewer().await);
    let listing = list(&app.owner().await, DEV).await;

    for (opened, size) in [(DEV, 192), ("/catalog", 256), (&listing, 320)] {
        app.reservation(DEV, |dev| {
            dev.blocks[0]
                .sub_blocks
                .push(sim::SubBlock::new(Hardware::Tpu7x))
        });
        app.advance(SignedDuration::from_hours(2));
        let now_true = format!("of {size} chips");
        requester
            .get("/catalog")
            .await
            .assert_says("2 hours ago")
            .assert_omits(&now_true);

        viewer.get(opened).await.assert_status(200);

        requester
            .get("/catalog")
            .await
            .assert_says("just now")
            .assert_says(&now_true);
    }
}

#[tokio::test]
async fn it_shows_when_google_fails() {
    let app = TestApp::start().await;
    list(&app.owner().await, DEV).await;
    let viewer = app.viewer().await;
    app.sim.inject(Fault::new("*", "/projects", Effect::Html));

    assert_eq!(listed(&viewer).await, ["ironwood-dev"]);
}

#[tokio::test]
async fn a_listing_ends_with_its_reservation() {
    let app = TestApp::start().await;
    let listing = list(
        &app.owner().await,
        "/projects/ml-infra-prod/zones/us-east5-a/reservations/v5p-finetune",
    )
    .await;

    app.advance(DAY * 13);

    let requester = app.requester().await;
    assert!(listed(&requester).await.is_empty());
    requester.get(&listing).await.assert_status(404);
}

#[tokio::test]
async fn a_deleted_or_replaced_reservation_takes_its_listing_and_requests_with_it() {
    for is_replaced in [false, true] {
        let asked = Asked::start().await;
        match is_replaced {
            true => asked.app.reservation(DEV, |dev| dev.id += 1),
            false => (asked.app.sim).edit(|world| {
                world.remove_reservation("ml-infra-dev", "us-central1-c", "ironwood-dev")
            }),
        }

        asked.app.viewer().await.get(DEV).await;

        assert!(listed(&asked.requester).await.is_empty());
        assert_eq!(asked.state().await, "lapsed");
    }
}

#[tokio::test]
async fn a_404_to_someone_without_access_removes_nothing() {
    let asked = Asked::start().await;
    let hidden = Effect::error(404, "notFound", "Not found.");
    asked
        .app
        .sim
        .inject(Fault::new("*", "ml-infra-dev", hidden).account(REQUESTER));

    asked.requester.get(DEV).await.assert_status(404);

    assert_eq!(listed(&asked.requester).await, ["ironwood-dev"]);
    assert_eq!(asked.state().await, "pending");
}

#[tokio::test]
async fn a_mistake_is_named_and_the_text_is_kept() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.get(&format!("{DEV}/listing")).await.form("List in");
    let long = "é".repeat(501);

    let again = owner
        .submit(&form.fill("note", &long).fill("contact", " "))
        .await;

    again
        .assert_status(400)
        .assert_says("This has 501 characters, and the limit is 500.")
        .assert_says("Enter a contact");
    assert_eq!(again.form("List in").values("note"), [long]);
    assert!(listed(&owner).await.is_empty());
}

#[tokio::test]
async fn listing_trusts_no_cached_permission() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let form = owner.get(&format!("{DEV}/listing")).await.form("List in");
    app.sim
        .edit(|world| world.revoke(OWNER, "ml-infra-dev", &[RESERVATIONS_UPDATE]));

    owner
        .submit(&form)
        .await
        .assert_status(403)
        .assert_says(RESERVATIONS_UPDATE);
}

#[tokio::test]
async fn a_person_can_list_only_so_many() {
    let app = TestApp::with_world(|world| {
        for number in 0..MAX_LISTINGS_PER_PERSON {
            let name = format!("pool-{number}");
            world.add_reservation(Reservation::new(
                "ml-infra-dev",
                "us-central1-c",
                &name,
                Hardware::Tpu7x,
            ));
        }
    })
    .await;
    let owner = app.owner().await;
    let form = owner.get(&format!("{DEV}/listing")).await.form("List in");
    let of_pool = |number| {
        form.clone()
            .fill("reservation[name]", &format!("pool-{number}"))
    };
    for number in 0..MAX_LISTINGS_PER_PERSON {
        owner.press(&of_pool(number)).send().await;
    }

    owner
        .submit(&form)
        .await
        .assert_says("Nothing was saved")
        .assert_says("You have listed 100 reservations");

    owner
        .submit(&of_pool(0).fill("note", "Edited."))
        .await
        .assert_says("Edited.")
        .assert_omits("Nothing was saved");
    assert_eq!(owner.csv("/catalog").await.len(), MAX_LISTINGS_PER_PERSON);
}

#[tokio::test]
async fn a_new_reservation_with_an_old_name_is_not_shown_as_listed() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    list(&owner, DEV).await;
    app.reservation(DEV, |dev| dev.id += 1);
    app.advance(SignedDuration::from_mins(2));
    // Without the list, Berth cannot be sure enough to drop the old listing.
    app.fail_reads("/aggregated/reservations");

    assert!(owner.json(DEV).await["listing"].is_null());
    let draft = owner.get(&format!("{DEV}/listing")).await;
    draft.assert_status(200).assert_omits("One cube is free.");
}

#[tokio::test]
async fn what_google_would_not_share_cannot_be_listed() {
    let app = TestApp::start().await;
    let owner = app.owner().await;
    let v3 = owner.get("/").await.link("v3-legacy");
    let refused = async |path: &str, why: &str| {
        let draft = owner.get(&format!("{path}/listing")).await;
        let answer = owner
            .submit(&draft.assert_says(why).form("List in the catalog"))
            .await;
        answer.assert_says("Nothing was saved").assert_says(why);
    };

    refused(&v3, "Google cannot share a TPU v3 reservation.").await;
    app.sim
        .edit(|world| world.organizations[0].sharing_policy = sim::ListPolicy::default());
    refused(DEV, "does not allow ml-infra-dev to share").await;

    assert!(owner.csv("/catalog").await.is_empty());
}
