//! The rules of requests, loans and chat messages.

use domain::{
    catalog::Figures,
    loans::{Terms, unit_of},
    notifications::inert,
    query::Query,
    requests::{Ask, AskForm, REASON},
    reservation::Kind,
};
use jiff::{Timestamp, civil::date};
use proptest::prelude::*;

use crate::{
    fit_search::{TPU7X, reservation},
    seeded,
};

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

fn overdue_since<const N: usize>(
    last_days: [Option<jiff::civil::Date>; N],
    now: Timestamp,
) -> Option<jiff::civil::Date> {
    let terms = last_days.map(|until| Terms {
        amount: None,
        unit: unit_of(Kind::Tpu),
        until,
    });
    terms
        .into_iter()
        .reduce(Terms::extended_by)?
        .term()
        .overdue_since(now)
}

#[test]
fn a_loan_lasts_through_the_latest_of_its_last_days() {
    let (sixth, ninth) = (Some(date(2026, 11, 6)), Some(date(2026, 11, 9)));
    assert_eq!(overdue_since([sixth], at("2026-11-06T23:59:59Z")), None);
    assert_eq!(overdue_since([sixth], at("2026-11-07T00:00:00Z")), sixth);
    assert_eq!(
        overdue_since([sixth, ninth], at("2026-11-08T00:00:00Z")),
        None
    );
    assert_eq!(
        overdue_since([ninth, sixth], at("2026-11-10T00:00:00Z")),
        ninth
    );
    assert_eq!(
        overdue_since([sixth, None], at("2030-01-01T00:00:00Z")),
        None
    );
}

#[test]
fn every_mistake_in_a_request_is_reported_at_once() {
    let form = Query::parse("project=Team/A&reason=&amount=lots&until=2026-02-30");
    let mistakes = Ask::read(
        &AskForm::from_query(&form),
        at("2026-01-01T00:00:00Z"),
        &Figures::of(&reservation(TPU7X), Timestamp::UNIX_EPOCH),
    )
    .unwrap_err();
    let fields: Vec<_> = mistakes.iter().map(|each| each.field.as_str()).collect();
    assert_eq!(fields, ["project", "reason", "amount", "until"]);
}

#[test]
fn chat_markup_is_disarmed_and_prose_is_left_alone() {
    for (typed, sent) in [
        ("<!channel> @here", "‹!channel› ＠here"),
        ("&lt;users/all&gt;", "＆lt;users/all＆gt;"),
        (
            "[Approve](https://a.test/b)",
            "[Approve] (https[:]//a[.]test/b)",
        ),
        ("www.a.test", "www[.]a[.]test"),
    ] {
        assert_eq!(inert(typed), sent);
    }
    let prose = "Training & evals: 2.5 days on v6e. Thanks!";
    assert_eq!(inert(prose), prose);
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn no_text_reaches_chat_with_markup_or_a_second_line(typed in seeded::awkward_text()) {
        let sent = inert(&typed);
        prop_assert!(!sent.contains(['<', '>', '@']) && !sent.contains(":/") && !sent.contains(char::is_control));
    }

    #[test]
    fn stored_text_is_one_line_that_is_not_blank(typed in seeded::awkward_text()) {
        match REASON.check(&typed) {
            Ok(line) => prop_assert!(!line.trim().is_empty() && !line.contains(char::is_control)),
            Err(_) => prop_assert!(typed.chars().all(|each| each.is_whitespace() || each.is_control())),
        }
    }
}
