//! The chooser's URL.

use serde::{Deserialize, Serialize};

use super::{
    Action, ClusterPlan, Draft, Needs, PartitionName, calendar::BookingPlace,
    parameters::Parameters,
};
use crate::{forms::Mistake, links, query::Query};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChooserRequest {
    pub needs: Needs,
    /// Where to ask for calendar-mode advice. Links leave it out, so Google is asked on request only.
    pub place: Option<BookingPlace>,
    /// A place that stays in the form, and is not to be asked about again.
    #[serde(default)]
    pub kept_place: Option<BookingPlace>,
    pub draft: Option<Draft>,
    /// What could not be read. The rest stands without it.
    pub mistakes: Vec<Mistake>,
}

impl ChooserRequest {
    /// Names the place that was asked about last. Google is asked if the form has another.
    pub const ASKED: &str = "asked";

    /// Carries the chooser's query through the comparison and the plan, for the way back.
    pub const CARRIED: &str = "choice";

    pub fn from_query(query: &Query) -> Self {
        Self::read(query).0
    }

    /// Where the button that was pressed leads. `None` without one, or with a mistake to show.
    ///
    /// The form sends its blank fields and the button too, which nobody wants in a link.
    pub fn after_button(query: &Query) -> Option<String> {
        query.lines(Action::PARAMETER)?;
        let (request, action) = Self::read(query);
        request.mistakes.is_empty().then(|| match action {
            Some(Action::Save) => request.saved().link(),
            _ if request.place.is_some() => {
                request.to_query().without(Self::ASKED).on(links::CHOOSE)
            }
            _ => request.to_query().on(links::CHOOSE),
        })
    }

    fn read(query: &Query) -> (Self, Option<Action>) {
        let mut parameters = Parameters::of(query);
        let mut needs = Needs::read(&mut parameters);
        let action: Option<Action> = parameters.parsed(
            Action::PARAMETER,
            "a question and its answer, such as reserved:yes",
        );
        if let Some(action) = &action {
            needs = action.apply(needs);
        }
        let place = BookingPlace::read(&mut parameters, query);
        let asked: Option<String> = parameters.parsed(Self::ASKED, "a project and a region");
        let is_new = action == Some(Action::AskGoogle)
            || asked != place.as_ref().map(BookingPlace::to_string);
        let (place, kept_place) = if is_new { (place, None) } else { (None, place) };
        let draft = Draft::read(&mut parameters, query);
        if let (Some(draft), Some(Action::Save)) = (&draft, &action) {
            draft.check_room(&mut parameters);
        }
        let mistakes = parameters.finish();
        (
            Self {
                needs,
                place,
                kept_place,
                draft,
                mistakes,
            },
            action,
        )
    }

    /// The place in the form, whether or not Google is to be asked about it.
    pub fn typed_place(&self) -> Option<&BookingPlace> {
        self.place.as_ref().or(self.kept_place.as_ref())
    }

    /// The query that fills the form in as it is now, and asks Google nothing.
    pub fn to_query(&self) -> Query {
        let query = self.query_for(&self.needs);
        match self.typed_place() {
            Some(place) => (query.with("project", &place.project))
                .with("region", &place.region)
                .with(Self::ASKED, place),
            None => query,
        }
    }

    /// The chooser's query for `needs`, within the same plan.
    pub fn query_for(&self, needs: &Needs) -> Query {
        match &self.draft {
            Some(draft) => draft.query_for(needs),
            None => needs.to_query(),
        }
    }

    pub fn link_to(&self, needs: &Needs) -> String {
        self.query_for(needs).on(links::CHOOSE)
    }

    /// The plan with these answers in it: the draft's, or else a new one.
    pub fn saved(&self) -> ClusterPlan {
        let draft = self.draft.clone().unwrap_or_else(|| Draft {
            plan: ClusterPlan::default(),
            partition: PartitionName::usual_for(self.needs.machine),
            replaces: None,
        });
        draft.saved(self.needs.clone())
    }

    pub fn mistakes_in(&self, parameter: &str) -> Vec<String> {
        (self.mistakes.iter())
            .filter(|mistake| mistake.field == parameter)
            .map(|mistake| mistake.message.clone())
            .collect()
    }
}
