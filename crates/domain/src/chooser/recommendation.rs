//! The flowchart's answer, held against the machine and the limits.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Alternative, ChooserAnswer, ChooserQuestion, ConsumptionOption, Contradiction, Guidance, Needs,
    Next, Walk, alternatives, calendar, contradictions,
};
use crate::{Keyword, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recommendation {
    /// Where Google's flowchart ends, once enough is answered.
    pub flowchart_option: Option<ConsumptionOption>,
    /// Whether that is offered for the machine. `None` until both are known.
    pub supported: Option<bool>,
    /// Nearest first. Empty unless the flowchart's option is not offered, or is beyond its limits.
    pub alternatives: Vec<ConsumptionOption>,
    /// The same options, with what each one costs.
    pub trade_offs: Vec<Alternative>,
    /// The option to take. It is always one that the machine has.
    pub recommended: Option<ConsumptionOption>,
    /// The answer in a sentence or two.
    pub summary: String,
    /// Why the flowchart ends where it does.
    pub why: Option<String>,
    /// The limits of calendar mode that the needs break, when that is recommended.
    pub beyond_limits: Vec<String>,
    pub contradictions: Vec<Contradiction>,
    pub guidance: Option<Guidance>,
}

impl Recommendation {
    pub fn new(needs: &Needs, now: Timestamp) -> Self {
        let walk = needs.walk();
        let mut recommendation = match walk.end {
            Next::Ask(question) => Self {
                summary: invitation(needs, &walk, question),
                ..Self::default()
            },
            Next::Choose(option) => Self::ending_at(option, needs, &walk, now),
        };
        recommendation.contradictions = contradictions::in_needs(needs, now);
        if let Some(option) = needs
            .option
            .filter(|option| Some(*option) != recommendation.recommended)
        {
            let text = format!(
                "You picked {}, which is not among the alternatives for these answers.",
                option.label()
            );
            recommendation
                .contradictions
                .push(Contradiction::new("option", text));
        }
        recommendation
    }

    fn ending_at(option: ConsumptionOption, needs: &Needs, walk: &Walk, now: Timestamp) -> Self {
        let breaches = |option| match option {
            ConsumptionOption::Calendar => calendar::breaches(needs, now),
            _ => Vec::new(),
        };
        let supported = needs.machine.map(|machine| option.is_offered_for(machine));
        let is_in_the_way = supported == Some(false) || !breaches(option).is_empty();
        let trade_offs = (needs.machine.filter(|_| is_in_the_way))
            .map(|machine| alternatives::ranked(needs, machine, option, now))
            .unwrap_or_default();
        let alternatives: Vec<_> = trade_offs
            .iter()
            .map(|alternative| alternative.option)
            .collect();
        // A limit can be met by asking for something else, but a machine cannot gain an option.
        let nearest = alternatives
            .first()
            .copied()
            .filter(|_| supported == Some(false));
        let picked = needs.option.filter(|picked| alternatives.contains(picked));
        let recommended = picked.or(nearest).unwrap_or(option);

        let mut recommendation = Self {
            flowchart_option: Some(option),
            supported,
            alternatives,
            trade_offs,
            recommended: Some(recommended),
            why: Some(why(needs, walk, option)),
            beyond_limits: breaches(recommended),
            guidance: Some(Guidance::new(recommended, needs)),
            ..Self::default()
        };
        recommendation.summary = recommendation.verdict(needs, option, recommended);
        recommendation
    }

    fn verdict(
        &self,
        needs: &Needs,
        reached: ConsumptionOption,
        recommended: ConsumptionOption,
    ) -> String {
        let (flowchart, taken) = (reached.label(), recommended.label());
        let machine = needs.machine.map_or("", Keyword::label);
        let proviso = if self.beyond_limits.is_empty() {
            ""
        } else {
            ", once the request is within its limits"
        };
        match self.supported {
            None => format!("Use {taken}{proviso}. Choose a machine to check that it is offered."),
            Some(true) if reached == recommended => format!("Use {taken} for {machine}{proviso}."),
            Some(true) => format!(
                "Use {taken} for {machine}, since the request is beyond the limits of {flowchart}."
            ),
            Some(false) => {
                let standing = match self.alternatives.as_slice() {
                    [_] => ", its only option",
                    [nearest, ..] if *nearest == recommended => ", the nearest option",
                    _ => " instead",
                };
                format!("{flowchart} is not offered for {machine}. Use {taken}{standing}{proviso}.")
            }
        }
    }

    /// What to settle before acting on it.
    pub fn warnings(&self) -> Vec<String> {
        let contradictions = self
            .contradictions
            .iter()
            .map(|contradiction| contradiction.text.clone());
        contradictions
            .chain(self.beyond_limits.iter().cloned())
            .collect()
    }
}

fn invitation(needs: &Needs, walk: &Walk, question: ChooserQuestion) -> String {
    if !walk.steps.is_empty() {
        return format!("Next question: {}", question.label());
    }
    let wanted = needs.machine.map_or("GPUs, TPUs or CPUs", Keyword::label);
    format!("Answer up to five questions to find the best way to get {wanted}.")
}

fn why(needs: &Needs, walk: &Walk, option: ConsumptionOption) -> String {
    let reasons = text::and_list(
        walk.steps
            .iter()
            .map(|(question, answer)| question.meaning(*answer)),
    );
    let is_unassured = needs.says(ChooserQuestion::HighAssurance, ChooserAnswer::Yes)
        && !option.profile().is_reservation;
    let caveat = if is_unassured {
        " Only a reservation gives high assurance, so this path gives it up."
    } else {
        ""
    };
    format!(
        "The flowchart leads to {} because you {reasons}.{caveat}",
        option.label()
    )
}
