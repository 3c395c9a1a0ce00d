//! The chooser's URL.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{
    Answer, Needs, Plan, Question,
    calendar::Place,
    parameters::Parameters,
    plan::{self, PartitionName},
};
use crate::{Keyword, forms::Mistake, links, query::Query};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub needs: Needs,
    /// Where to ask for calendar-mode advice. Links leave it out, so Google is asked on request only.
    pub place: Option<Place>,
    pub draft: Option<Draft>,
    /// What could not be read. The rest stands without it.
    pub mistakes: Vec<Mistake>,
}

/// The cluster plan that these answers are for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub plan: Plan,
    pub partition: PartitionName,
}

/// What a button of the form sends, such as `reserved:yes`.
struct Pressed(Question, Answer);

impl FromStr for Pressed {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (question, answer) = text.split_once(':').ok_or(())?;
        (Question::from_keyword(question).zip(Answer::from_keyword(answer)))
            .map(|(question, answer)| Self(question, answer))
            .ok_or(())
    }
}

impl Request {
    /// The parameter of the form's buttons. It overrides the answers that the form carries.
    pub const BUTTON: &str = "answer";

    pub fn from_query(query: &Query) -> Self {
        let mut parameters = Parameters::of(query);
        let mut needs = Needs::read(&mut parameters);
        if let Some(Pressed(question, answer)) = parameters.parsed(
            Self::BUTTON,
            "a question and its answer, such as reserved:yes",
        ) {
            needs = needs.answering(question, answer);
        }
        Self {
            needs,
            place: Place::read(&mut parameters, query),
            draft: Draft::read(&mut parameters, query),
            mistakes: parameters.finish(),
        }
    }

    /// The chooser's query for `needs`, within the same plan.
    pub fn query_for(&self, needs: &Needs) -> Query {
        match &self.draft {
            Some(Draft { plan, partition }) => plan.chooser_query(partition, needs),
            None => needs.to_query(),
        }
    }

    pub fn link_to(&self, needs: &Needs) -> String {
        self.query_for(needs).on(links::CHOOSE)
    }

    /// The plan with these answers in it: the draft's, or else a new one.
    pub fn saved(&self) -> Plan {
        let Draft { plan, partition } = self.draft.clone().unwrap_or_else(|| Draft {
            plan: Plan::default(),
            partition: PartitionName::usual_for(self.needs.machine),
        });
        plan.with(partition, self.needs.clone())
    }

    pub fn mistakes_in(&self, parameter: &str) -> Vec<String> {
        (self.mistakes.iter())
            .filter(|mistake| mistake.field == parameter)
            .map(|mistake| mistake.message.clone())
            .collect()
    }
}

impl Draft {
    fn read(parameters: &mut Parameters, query: &Query) -> Option<Self> {
        let partition = parameters.parsed("partition", plan::NAME_RULE);
        let encoded: Option<String> = parameters.parsed("plan", "a plan");
        if encoded.is_some() && query.get("partition").is_none() {
            parameters.reject(
                "partition",
                format!(
                    "“partition” is needed with “plan”. Give {}.",
                    plan::NAME_RULE
                ),
            );
        }
        let plan =
            Plan::from_query(&Query::parse(&encoded.unwrap_or_default())).map_err(|problem| {
                parameters.reject("plan", format!("“plan” cannot be read. {}", problem.advice))
            });
        Some(Self {
            plan: plan.ok()?,
            partition: partition?,
        })
    }
}
