//! Links and paths, in the search box and in the address bar.

use domain::{
    fleet::ListOptions,
    query::Query,
    search::{ResourcePath, Search},
    sharing::SharingRequest,
    topology::{Lens, MapOptions},
};
use proptest::prelude::*;

use crate::seeded;

const POOL: &str = "projects/infra-prod/zones/us-central1-c/reservations/pool";

fn path(typed: &str) -> ResourcePath {
    match Search::parse(typed) {
        Ok(Some(Search::Path(path))) => path,
        other => panic!("{typed} is {other:?}"),
    }
}

#[test]
fn every_form_of_link_names_the_same_reservation() {
    for typed in [
        POOL.to_owned(),
        format!(" “/{POOL}/” "),
        format!("<https://www.googleapis.com/compute/v1/{POOL}>"),
        format!("//compute.googleapis.com/{POOL}"),
        format!("https://berth.test/{POOL}/sharing?add=team-a#top"),
        "https://console.cloud.google.com/compute/reservations/detail/us-central1-c/pool?project=infra-prod".to_owned(),
    ] {
        assert_eq!(path(&typed).exact_reservation().unwrap().to_string(), POOL, "{typed}");
    }
}

#[test]
fn a_targeting_path_has_no_zone_and_so_names_nothing_exactly() {
    let found =
        path("projects/infra-prod/reservations/pool/reservationBlocks/b1/reservationSubBlocks/s1");
    assert_eq!(found.exact_reservation(), None);
    let names = [found.reservation, found.block, found.sub_block];
    assert_eq!(
        names.map(|name| name.unwrap().to_string()),
        ["pool", "b1", "s1"]
    );
}

#[test]
fn anything_else_is_a_word_or_nothing_or_too_long() {
    assert_eq!(
        Search::parse(" Ironwood "),
        Ok(Some(Search::Word("ironwood".into())))
    );
    assert_eq!(Search::parse(" \"\" "), Ok(None));
    assert!(Search::parse(&"a".repeat(2_001)).is_err());
}

#[test]
fn a_link_is_found_in_whatever_a_tool_prints_around_it() {
    let link = format!("https://www.googleapis.com/compute/v1/{POOL}");
    for typed in [
        format!("Created [{link}]."),
        format!("selfLink: {link}"),
        format!(r#"  "selfLink": "{link}","#),
        format!("See [the pool]({link}), please."),
        format!("<{link}|pool>"),
        format!("ERROR: The resource '{POOL}' was not found"),
        format!("--reservation={POOL} --zone=us-central1-c"),
        format!("pool,{link},READY"),
        format!(
            "zone: https://www.googleapis.com/compute/v1/projects/infra-prod/zones/us-central1-c selfLink: {link}"
        ),
        POOL.to_uppercase(),
    ] {
        assert_eq!(
            path(&typed).exact_reservation().unwrap().to_string(),
            POOL,
            "{typed}"
        );
    }
}

#[test]
fn a_link_to_berth_keeps_its_page_and_filters_and_never_leaves_berth() {
    let map = format!("/{POOL}/topology?mark=a,b&only=degraded#map");
    for (typed, page) in [
        (format!("https://berth.test{map}"), map.as_str()),
        (format!("Look (berth.test{map})."), &map),
        (
            "http://localhost:8080/history?project=team-a".into(),
            "/history?project=team-a",
        ),
        ("https://berth.test/?kind=tpu".into(), "/?kind=tpu"),
    ] {
        assert_eq!(path(&typed).page.as_deref(), Some(page), "{typed}");
    }
    assert_eq!(
        path("https://berth.test//elsewhere.test/projects/team-a").page,
        None
    );
}

#[test]
fn another_resource_does_not_stand_for_the_reservations_of_its_zone() {
    let disk = path("projects/infra-prod/zones/us-central1-c/disks/boot");
    assert_eq!((disk.project, disk.zone), ("infra-prod".parse().ok(), None));
    assert!(
        path("projects/infra-prod/zones/us-central1-c")
            .zone
            .is_some()
    );
}

#[test]
fn a_name_in_a_filter_may_be_capitalized_quoted_or_a_path() {
    for typed in ["Team-A", "“team-a”", "projects/team-a", "team-a,"] {
        let listing = ListOptions::from_query(&Query::default().with("project", typed)).unwrap();
        assert_eq!(listing.filter.project, "team-a".parse().ok(), "{typed}");
    }
}

#[test]
fn a_mark_on_the_map_may_be_capitalized_quoted_or_a_path() {
    let path = "projects/x/zones/z/reservations/r/reservationBlocks/b/reservationSubBlocks/cube-1";
    for typed in ["Cube-1", "“cube-1”", " cube-1,", path] {
        let options = MapOptions::from_query(&Query::default().with("mark", typed)).unwrap();
        assert_eq!(
            options.lens,
            Lens::Marked(["cube-1".to_owned()].into()),
            "{typed}"
        );
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn a_search_keeps_only_names_that_were_in_it(
        typed in prop_oneof![
            "(https://a/)?((projects|zones|reservations|compute|detail|reservationBlocks|a|é|;|\\?|)/){0,8}",
            seeded::awkward_text(),
        ],
    ) {
        if let Ok(Some(Search::Path(ResourcePath { reservation: Some(name), .. }))) = Search::parse(&typed) {
            prop_assert!(typed.to_lowercase().contains(name.as_str()));
        }
    }

    #[test]
    fn a_link_to_a_review_is_refused_with_a_reason_or_shortened_without_loss(
        pairs in prop::collection::vec(
            ("add|remove|replace|share|vertex", prop_oneof!["local|allow|team-a|222,team-b|", seeded::awkward_text()]),
            0..3,
        ),
    ) {
        let query = pairs.iter().fold(Query::default(), |query, (name, value)| query.with(name, value));
        match SharingRequest::from_query(&query) {
            Ok(request) => {
                let again = SharingRequest::from_query(&request.to_query());
                prop_assert_eq!(again, Ok(SharingRequest { headings: Vec::new(), ..request }));
            }
            Err(mistakes) => prop_assert!(!mistakes.is_empty()),
        }
    }

    #[test]
    fn a_link_to_a_listing_is_refused_by_name_or_gives_a_page_that_exists(
        name in "q|project|zone|kind|sort|order|page",
        value in prop_oneof!["-?[0-9]{1,21}", seeded::awkward_text()],
    ) {
        match ListOptions::from_query(&Query::default().with(&name, value)) {
            Ok(listing) => prop_assert!((1..=3).contains(&listing.page.number_within(101))),
            Err(problem) => prop_assert!(problem.advice.contains(&name)),
        }
    }
}
