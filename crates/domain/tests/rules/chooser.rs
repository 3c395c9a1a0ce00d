//! Calendar mode's limits, and what holds for any answers.

use domain::{
    Keyword,
    chooser::{
        ChooserAnswer, ChooserQuestion, ChooserRequest, ClusterPlan, Machine, Needs,
        Recommendation, calendar::Enquiry,
    },
    query::Query,
};
use jiff::{Timestamp, civil::date};
use proptest::{collection::btree_map, option, prelude::*, sample::select};

use crate::seeded;

/// 2026-11-06T08:00:00Z.
const NOW: Timestamp = Timestamp::constant(1_793_952_000, 0);

fn needs(query: &str) -> Needs {
    let request = ChooserRequest::from_query(&Query::parse(query));
    assert_eq!(request.mistakes, []);
    request.needs
}

fn beyond_limits(details: &str) -> String {
    let needs = needs(&format!(
        "high_assurance=yes&over_90_days=no&reserved=yes&{details}"
    ));
    Recommendation::new(&needs, NOW).beyond_limits.join(" ")
}

#[test]
fn calendar_mode_takes_what_is_at_its_limits_and_nothing_past_them() {
    for (within, beyond, words) in [
        ("days=90", "days=91", "1 to 90 days"),
        (
            "machine=a4&size=80",
            "machine=a4&size=81",
            "up to 80 GPU VMs",
        ),
        (
            "machine=v6e&size=1",
            "machine=v6e&size=2",
            "next size up is 4",
        ),
        (
            "machine=v5p&size=1024",
            "machine=v5p&size=2048",
            "Separate requests",
        ),
        (
            "machine=a4&start=2026-11-09",
            "machine=a4&start=2026-11-08",
            "9 Nov 2026, 23:00 UTC",
        ),
        (
            "machine=v6e&start=2026-11-06",
            "machine=v6e&start=2026-11-05",
            "6 Nov 2026, 14:00 UTC",
        ),
        (
            "machine=v6e&start=2027-03-06",
            "machine=v6e&start=2027-03-07",
            "120 days ahead",
        ),
    ] {
        assert_eq!(beyond_limits(within), "");
        assert!(
            beyond_limits(beyond).contains(words),
            "{beyond}: {}",
            beyond_limits(beyond)
        );
    }
}

#[test]
fn an_alternative_that_the_duration_or_size_outgrows_drops_back() {
    for details in ["days=200", "days=30&size=100"] {
        let needs = needs(&format!(
            "high_assurance=no&fault_tolerant=no&machine=a4&{details}"
        ));
        assert_eq!(
            Recommendation::new(&needs, NOW).alternatives[0].keyword(),
            "capacity-blocks"
        );
    }
}

#[test]
fn a_start_in_the_past_is_pointed_out() {
    let warnings = |query| Recommendation::new(&needs(query), NOW).warnings();
    assert_eq!(
        warnings("start=2026-11-05"),
        ["The start date, 2026-11-05, has passed."]
    );
    assert!(warnings("start=2026-11-06").is_empty());
}

#[test]
fn a_click_keeps_the_route_that_was_taken() {
    let unreserved = "high_assurance=yes&over_90_days=no&reserved=no";
    let clicked = |query: &str| {
        needs(query)
            .answering(ChooserQuestion::FaultTolerant, ChooserAnswer::Yes)
            .to_query()
            .to_string()
    };

    assert_eq!(clicked(""), "high_assurance=no&fault_tolerant=yes");
    assert_eq!(
        clicked(&format!("{unreserved}&fault_tolerant=no&within_7_days=no")),
        format!("{unreserved}&fault_tolerant=yes")
    );
}

fn any_needs() -> impl Strategy<Value = Needs> {
    let count = || option::of(prop_oneof![1..130u32, Just(u32::MAX)]);
    let starts = vec![
        date(0, 1, 1),
        date(2026, 11, 6),
        date(2026, 12, 1),
        date(2027, 3, 6),
        date(9999, 12, 31),
    ];
    let answers = btree_map(
        select(ChooserQuestion::ALL),
        select(ChooserAnswer::ALL),
        0..=5,
    );
    (
        answers,
        option::of(select(Machine::ALL)),
        count(),
        count(),
        option::of(select(starts)),
    )
        .prop_map(|(answers, machine, size, days, start)| Needs {
            answers,
            machine,
            size,
            days,
            start,
            option: None,
        })
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn a_clicked_answer_is_on_the_path(
        needs in any_needs(),
        question in select(ChooserQuestion::ALL),
        answer in select(ChooserAnswer::ALL),
    ) {
        prop_assert_eq!(needs.answering(question, answer).walk().answer(question), Some(answer));
    }

    #[test]
    fn the_recommended_option_is_always_offered(needs in any_needs()) {
        let recommended = Recommendation::new(&needs, NOW).recommended;
        prop_assert_eq!(recommended.is_some(), needs.walk().outcome().is_some());
        prop_assert!(recommended.zip(needs.machine).is_none_or(|(option, machine)| option.is_offered_for(machine)));
    }

    #[test]
    fn an_enquiry_asks_about_a_range_in_the_future(needs in any_needs()) {
        if let Ok(enquiry) = Enquiry::new(&needs, NOW) {
            prop_assert!(NOW < enquiry.earliest_start && enquiry.earliest_start <= enquiry.latest_start);
        }
    }

    #[test]
    fn a_link_brings_back_the_answers_and_their_plan(first in any_needs(), second in any_needs()) {
        prop_assume!(first != Needs::default());
        let plan = ClusterPlan::default().with("first".parse().unwrap(), first);
        let link = plan.chooser_query(&"second".parse().unwrap(), &second).to_string();

        let request = ChooserRequest::from_query(&Query::parse(&link));
        prop_assert_eq!((request.needs, request.draft.unwrap().plan), (second, plan));
    }
}
