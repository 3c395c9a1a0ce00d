//! Parsers whose own tests give them only sensible input. None may panic, whatever it is given.

use domain::{
    changes::{self, MAX_REASON_LENGTH},
    chooser::{self, ClusterPlan, Comparison, PlanReport, Recommendation, calendar::Enquiry},
    launch::Place,
    names::{InstanceRef, ReservationRef},
    query::Query,
    topology::{MAX_COMPARED_VMS, MapOptions, TableOptions, vm_list},
};
use jiff::Timestamp;
use proptest::{collection::vec, prelude::*};

use crate::seeded;

/// 2026-11-06T08:00:00Z.
const NOW: Timestamp = Timestamp::constant(1_793_952_000, 0);

const LINKS: &str = r"(https://a/)?((projects|zones|reservations|instances|team-a|us-east5-b|222|É|\.\.|)[/ ,]){0,9}";

/// Numbers and dates at the ends of their types, where arithmetic overflows.
const EXTREMES: &str =
    "0|1|-1|2147483648|4294967295|18446744073709551615|9999-12-31|-009999-01-01|0000-01-01";

/// A query of parameters that match `names`, with values that match `values` or are nonsense.
fn queries(names: &'static str, values: &'static str) -> impl Strategy<Value = Query> {
    let value = prop_oneof![3 => values, 2 => EXTREMES, 1 => seeded::awkward_text()];
    vec((names, value), 0..5).prop_map(|pairs| {
        (pairs.iter()).fold(Query::default(), |query, (name, value)| {
            query.with(name, value)
        })
    })
}

/// Answers that lead to calendar mode, which does the most arithmetic, with extreme details.
fn extreme_needs() -> impl Strategy<Value = String> {
    let count = "1|90|2147483648|4294967295";
    let start = "9999-12-31|-009999-01-01|0000-01-01|2026-12-01";
    ("tpu7x|a4|v6e|n2", count, count, start).prop_map(|(machine, size, days, start)| {
        format!(
            "high_assurance=yes&over_90_days=no&reserved=yes&machine={machine}&size={size}&days={days}&start={start}"
        )
    })
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn the_chooser_keeps_what_it_can_read_and_its_link_has_no_mistake(
        query in queries(
            "machine|size|days|start|option|answer|reserved|plan|partition|project|region",
            r"yes|tpu7x|spot|reserved:no|:|a\.size=1|a\.=|train|us-east5",
        ),
    ) {
        let needs = chooser::ChooserRequest::from_query(&query).needs;
        let again = chooser::ChooserRequest::from_query(&needs.to_query());
        prop_assert_eq!((again.needs, again.mistakes), (needs, vec![]));
    }

    #[test]
    fn extreme_sizes_and_dates_get_a_recommendation(query in extreme_needs()) {
        let request = chooser::ChooserRequest::from_query(&Query::parse(&query));
        prop_assert_eq!(&request.mistakes, &[]);
        prop_assert!(Recommendation::new(&request.needs, NOW).recommended.is_some());
        prop_assert!(Enquiry::new(&request.needs, NOW).ok().is_none_or(|it| it.earliest_start > NOW));
        prop_assert!(PlanReport::new(request.saved(), NOW).to_markdown().starts_with("# Cluster plan"));
    }

    #[test]
    fn a_plan_is_refused_or_reads_back(
        query in queries(r"(a|b|é|)\.(machine|size|days|start|\.|)", "tpu7x|a4|64"),
    ) {
        match ClusterPlan::from_query(&query) {
            Ok(plan) => {
                let link = plan.to_query();
                prop_assert_eq!(ClusterPlan::from_query(&link).map(|again| again.to_query()), Ok(link));
            }
            Err(problem) => prop_assert!(problem.advice.contains("partition")),
        }
    }

    #[test]
    fn a_refused_option_of_a_page_is_named(
        query in queries("machine|mark|project|show|only|sort|order|page", "a4|a,,b|team-a|use|degraded|desc"),
    ) {
        let refusals = [
            Comparison::from_query(&query).err(),
            MapOptions::from_query(&query).err(),
            TableOptions::from_query(&query).err(),
        ];
        for problem in refusals.into_iter().flatten() {
            prop_assert!(query.pairs().any(|(name, _)| problem.advice.contains(name)));
        }
    }

    #[test]
    fn a_place_to_launch_in_is_refused_or_reads_back(query in queries("block|sub_block", "[a-z]{1,3}-0001")) {
        if let Ok(place) = Place::from_query(&query) {
            prop_assert_eq!(Place::from_query(&place.added_to(&Query::default())), Ok(place));
        }
    }

    #[test]
    fn a_list_of_vms_is_explained_or_reads_back_as_links(typed in prop_oneof![LINKS, seeded::awkward_text()]) {
        let beside = InstanceRef::parse("team-a", "us-east5-b", "first").unwrap();
        match vm_list(&typed, &beside) {
            Ok(vms) => {
                prop_assert!(vms.len() <= MAX_COMPARED_VMS);
                prop_assert_eq!(vm_list(&domain::text::comma_separated(&vms), &beside), Ok(vms));
            }
            Err(mistakes) => prop_assert!(!mistakes.is_empty()),
        }
    }

    #[test]
    fn a_link_from_google_is_ignored_or_reads_back(
        link in prop_oneof![LINKS, "projects/(team-a|É|)/zones/us-east5-b/(reservations|instances)/[aé/?]{0,3}", seeded::awkward_text()],
    ) {
        if let Some(reservation) = ReservationRef::from_link(&link) {
            prop_assert_eq!(ReservationRef::from_link(&reservation.to_string()), Some(reservation));
        }
        if let Some(vm) = InstanceRef::from_link(&link) {
            prop_assert_eq!(InstanceRef::from_link(&vm.to_string()), Some(vm));
        }
    }

    #[test]
    fn a_reason_that_is_kept_is_one_short_line(typed in seeded::awkward_text(), times in 1..40_usize) {
        if let Ok(Some(reason)) = changes::reason(&typed.repeat(times)) {
            prop_assert!(!reason.contains(char::is_control) && reason.chars().count() <= MAX_REASON_LENGTH);
        }
    }
}
