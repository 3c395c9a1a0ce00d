//! What someone has said about a workload, and how far that takes them through the flowchart.

use std::{collections::BTreeMap, num::NonZeroU32};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    ChooserAnswer, ChooserQuestion, ConsumptionOption, Machine, Next,
    parameters::Parameters,
    table::{CALENDAR_MAX_DAYS, FLEX_START_MAX_DAYS},
};
use crate::{Keyword, query::Query, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    /// The answers given outright. `days` may supply others.
    pub answers: BTreeMap<ChooserQuestion, ChooserAnswer>,
    pub machine: Option<Machine>,
    /// In the machine's [unit](Machine::unit).
    pub size: Option<u32>,
    pub days: Option<u32>,
    /// In UTC.
    pub start: Option<Date>,
    /// The alternative to take, if not the nearest.
    pub option: Option<ConsumptionOption>,
}

/// A way through the flowchart, as far as it has been answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    pub steps: Vec<(ChooserQuestion, ChooserAnswer)>,
    pub end: Next,
}

impl Walk {
    pub fn answer(&self, question: ChooserQuestion) -> Option<ChooserAnswer> {
        self.steps
            .iter()
            .find(|(asked, _)| *asked == question)
            .map(|(_, answer)| *answer)
    }

    pub fn outcome(&self) -> Option<ConsumptionOption> {
        match self.end {
            Next::Ask(_) => None,
            Next::Choose(option) => Some(option),
        }
    }

    /// Whether the walk has gone past `question` without asking it.
    pub fn skips(&self, question: ChooserQuestion) -> bool {
        self.answer(question).is_none() && !matches!(self.end, Next::Ask(open) if open <= question)
    }
}

impl Needs {
    pub(super) fn read(parameters: &mut Parameters) -> Self {
        const COUNT: &str = "a whole number from 1 up";
        let answer =
            |question: &ChooserQuestion| Some((*question, parameters.keyword(question.keyword())?));
        Self {
            answers: ChooserQuestion::ALL.iter().filter_map(answer).collect(),
            machine: parameters.keyword("machine"),
            size: parameters.parsed("size", COUNT).map(NonZeroU32::get),
            days: parameters.parsed("days", COUNT).map(NonZeroU32::get),
            start: parameters.parsed("start", "a date such as 2027-03-01"),
            option: parameters.keyword("option"),
        }
    }

    pub fn to_query(&self) -> Query {
        let answers = self.answers.iter();
        Query::from_iter(answers.map(|(question, answer)| (question.keyword(), answer.keyword())))
            .with_some("machine", self.machine.map(Keyword::keyword))
            .with_some("size", self.size)
            .with_some("days", self.days)
            .with_some("start", self.start)
            .with_some("option", self.option.map(Keyword::keyword))
    }

    /// The answer given outright, or else the one that the duration gives.
    pub fn answer(&self, question: ChooserQuestion) -> Option<ChooserAnswer> {
        self.answers
            .get(&question)
            .copied()
            .or(self.answer_by_duration(question))
    }

    pub fn answer_by_duration(&self, question: ChooserQuestion) -> Option<ChooserAnswer> {
        let is_so = match question {
            ChooserQuestion::Over90Days => self.days? > CALENDAR_MAX_DAYS,
            ChooserQuestion::Within7Days => self.days? <= FLEX_START_MAX_DAYS,
            _ => return None,
        };
        Some(if is_so {
            ChooserAnswer::Yes
        } else {
            ChooserAnswer::No
        })
    }

    pub(super) fn says(&self, question: ChooserQuestion, answer: ChooserAnswer) -> bool {
        self.answer(question) == Some(answer)
    }

    pub fn walk(&self) -> Walk {
        let mut walk = Walk {
            steps: Vec::new(),
            end: Next::Ask(ChooserQuestion::FIRST),
        };
        while let Next::Ask(question) = walk.end
            && let Some(answer) = self.answer(question)
        {
            walk.steps.push((question, answer));
            walk.end = question.next(answer);
        }
        walk
    }

    /// These needs after a click on one answer, anywhere in the flowchart.
    ///
    /// Earlier answers change as little as will lead there, and those left off the path are dropped.
    #[must_use]
    pub fn answering(&self, question: ChooserQuestion, answer: ChooserAnswer) -> Self {
        let changes = |route: &[(ChooserQuestion, ChooserAnswer)]| {
            let differs = |(asked, needed): &&(ChooserQuestion, ChooserAnswer)| {
                self.answer(*asked).is_some_and(|given| given != *needed)
            };
            route.iter().filter(differs).count()
        };
        let route = routes_to(question)
            .into_iter()
            .min_by_key(|route| (changes(route), route.len()));

        let mut needs = Self {
            option: None,
            ..self.clone()
        };
        needs.answers.extend(route.unwrap_or_default());
        needs.answers.insert(question, answer);
        let walk = needs.walk();
        (needs.answers).retain(|asked, given| {
            walk.answer(*asked).is_some() && self.answer_by_duration(*asked) != Some(*given)
        });
        needs
    }

    /// `64 chips`; the bare number until there is a machine to give it a unit.
    pub fn size_in_words(&self) -> Option<String> {
        let size = self.size?;
        Some(
            self.machine
                .map_or_else(|| text::number(size.into()), |machine| machine.amount(size)),
        )
    }

    pub fn days_in_words(&self) -> Option<String> {
        self.days.map(|days| text::count(days.into(), "day"))
    }
}

/// Every series of answers that ends with `target` being asked.
fn routes_to(target: ChooserQuestion) -> Vec<Vec<(ChooserQuestion, ChooserAnswer)>> {
    if target == ChooserQuestion::FIRST {
        return vec![Vec::new()];
    }
    (ChooserQuestion::ALL.iter())
        .flat_map(|question| ChooserAnswer::ALL.iter().map(|answer| (*question, *answer)))
        .filter(|(question, answer)| question.next(*answer) == Next::Ask(target))
        .flat_map(|step| {
            routes_to(step.0)
                .into_iter()
                .map(move |route| [route, vec![step]].concat())
        })
        .collect()
}
