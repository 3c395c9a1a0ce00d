//! What the buttons of the chooser's form do.

use std::{fmt, str::FromStr};

use super::{ChooserAnswer, ChooserQuestion, ConsumptionOption, Needs, parameters::Parameters};
use crate::Keyword;

/// Every control is a button of the one form, so that what is typed goes along with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Answer(ChooserQuestion, ChooserAnswer),
    /// Takes an alternative.
    Take(ConsumptionOption),
    /// Removes the answer that this parameter holds.
    Clear(String),
    /// Puts the answers in the plan.
    Save,
    AskGoogle,
}

impl Action {
    /// The name of the buttons. One with no value only updates the page.
    pub const PARAMETER: &str = "answer";

    pub(super) fn apply(&self, needs: Needs) -> Needs {
        match self {
            Self::Answer(question, answer) => needs.answering(*question, *answer),
            Self::Take(option) => Needs {
                option: Some(*option),
                ..needs
            },
            Self::Clear(name) => Needs::read(&mut Parameters::of(&needs.to_query().without(name))),
            Self::Save | Self::AskGoogle => needs,
        }
    }
}

impl FromStr for Action {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let action = match text.split_once(':') {
            None if text == "save" => Some(Self::Save),
            None if text == "ask" => Some(Self::AskGoogle),
            None => None,
            Some(("take", option)) => ConsumptionOption::from_keyword(option).map(Self::Take),
            Some(("clear", name)) => Some(Self::Clear(name.to_owned())),
            Some((question, answer)) => (ChooserQuestion::from_keyword(question)
                .zip(ChooserAnswer::from_keyword(answer)))
            .map(|(question, answer)| Self::Answer(question, answer)),
        };
        action.ok_or(())
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(question, answer) => {
                write!(f, "{}:{}", question.keyword(), answer.keyword())
            }
            Self::Take(option) => write!(f, "take:{}", option.keyword()),
            Self::Clear(name) => write!(f, "clear:{name}"),
            Self::Save => f.write_str("save"),
            Self::AskGoogle => f.write_str("ask"),
        }
    }
}
