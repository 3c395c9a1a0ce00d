//! Answers that cannot both hold.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    ChooserAnswer::{self, No, Yes},
    ChooserQuestion::{self, HighAssurance, Over90Days, Reserved, Within7Days},
    Needs,
};
use crate::{Keyword, requests::day_of, reservation::Kind};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contradiction {
    pub text: String,
    /// The parameter whose removal settles it.
    pub parameter: String,
}

impl Contradiction {
    pub(super) fn new(parameter: &str, text: String) -> Self {
        Self {
            text,
            parameter: parameter.to_owned(),
        }
    }
}

type Said = (ChooserQuestion, ChooserAnswer);

/// Pairs of answers, and why they clash.
const CLASHES: [(Said, Said, &str); 3] = [
    (
        (Over90Days, Yes),
        (Within7Days, Yes),
        "These durations conflict.",
    ),
    (
        (HighAssurance, No),
        (Reserved, Yes),
        "The flowchart offers a reservation only for high assurance.",
    ),
    (
        (Over90Days, Yes),
        (Reserved, No),
        "Capacity is assured for that long only by a reservation.",
    ),
];

pub(super) fn in_needs(needs: &Needs, now: Timestamp) -> Vec<Contradiction> {
    let answers = needs.answers.iter();
    (CLASHES.into_iter())
        .filter_map(|clash| between_answers(needs, clash))
        .chain(answers.filter_map(|(question, answer)| with_duration(needs, (*question, *answer))))
        .chain(with_machine(needs))
        .chain(with_today(needs, now))
        .collect()
}

fn between_answers(
    needs: &Needs,
    (first, second, why): (Said, Said, &str),
) -> Option<Contradiction> {
    let is_given = |(question, answer): Said| needs.answers.get(&question) == Some(&answer);
    (is_given(first) && is_given(second)).then(|| {
        let [one, other] = [first, second].map(|(question, answer)| question.meaning(answer));
        Contradiction::new(
            second.0.keyword(),
            format!("You {one}, but you {other}. {why}"),
        )
    })
}

fn with_duration(needs: &Needs, (question, answer): Said) -> Option<Contradiction> {
    needs
        .answer_by_duration(question)
        .filter(|implied| *implied != answer)?;
    let (meaning, days) = (question.meaning(answer), needs.days_in_words()?);
    let text =
        format!("You {meaning}, but the duration is {days}. The flowchart follows your answer.");
    Some(Contradiction::new(question.keyword(), text))
}

fn with_machine(needs: &Needs) -> Option<Contradiction> {
    let machine = needs
        .machine
        .filter(|machine| machine.kind() == Kind::Other)?;
    let text = format!(
        "You need high assurance of GPUs or TPUs, but {} has neither.",
        machine.label()
    );
    needs
        .says(HighAssurance, Yes)
        .then(|| Contradiction::new(HighAssurance.keyword(), text))
}

fn with_today(needs: &Needs, now: Timestamp) -> Option<Contradiction> {
    let start = needs.start.filter(|start| *start < day_of(now))?;
    Some(Contradiction::new(
        "start",
        format!("The start date, {start}, has passed."),
    ))
}
