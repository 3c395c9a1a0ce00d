//! Names, which go into Google's URLs as they are.

use domain::names::{ProjectRef, ReservationRef, ResourceName, Zone};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn a_project_is_a_number_or_an_id() {
    assert!(matches!("222".parse(), Ok(ProjectRef::Number(_))));
    assert!(matches!(
        "example.com:team-a".parse(),
        Ok(ProjectRef::Id(_))
    ));
    for text in [
        "", "0", "+222", "0222", "2team", "Team-A", "team-", "a:b", "..:team", "a.b:c:d", "team a",
    ] {
        assert!(text.parse::<ProjectRef>().is_err(), "{text}");
    }
}

#[test]
fn a_zone_knows_its_region() {
    assert_eq!(
        "us-central1-c".parse::<Zone>().unwrap().region(),
        "us-central1"
    );
}

#[test]
fn a_link_is_read_by_position_even_when_a_name_spells_a_collection() {
    let path = "projects/zones/zones/reservations/reservations/projects";
    let reference =
        ReservationRef::from_link(&format!("https://www.googleapis.com/compute/v1/{path}"));
    assert_eq!(reference.unwrap().to_string(), path);
    assert_eq!(
        ReservationRef::from_link("projects/team-a/reservations/pool"),
        None
    );
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn whatever_parses_is_one_plain_segment_of_a_path(text in prop_oneof!["[a1.:/%?#+-]{0,4}", seeded::awkward_text()]) {
        let parsed = [
            text.parse::<ProjectRef>().map(|name| name.to_string()),
            text.parse::<Zone>().map(|name| name.to_string()),
            text.parse::<ResourceName>().map(|name| name.to_string()),
        ];
        for name in parsed.into_iter().flatten() {
            prop_assert_eq!(&name, &text);
            let url = url::Url::parse(&format!("https://berth.test/before/{name}/after")).unwrap();
            prop_assert_eq!(url.path_segments().unwrap().collect::<Vec<_>>(), ["before", &name, "after"]);
            prop_assert!(!name.is_empty() && !name.contains('%'));
        }
    }
}
