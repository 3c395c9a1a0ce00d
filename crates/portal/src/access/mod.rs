//! Who can use what: the matrix, one project, and taking a project off every list.

mod matrix;
mod offboarding;
mod outcome;
mod project;

use domain::{
    projects::Project,
    reservation::Reservation,
    topology::{Topology, Usage},
};
pub use matrix::AccessView;
pub use offboarding::{Offboarding, Removal, Standing, Target};
pub use outcome::{Fate, OffboardingOutcome, Receipt};
pub use project::{Holding, Launch, ProjectView};

use crate::{Caller, Freshness, projects::Names};

impl Caller {
    /// Who uses a reservation from a list. If it cannot be read by itself, their use is unknown.
    async fn usage_of_listed(
        &self,
        reservation: &Reservation,
        names: &Names,
        matters: impl Fn(&Project) -> bool,
    ) -> (Usage, Freshness) {
        match self.survey(&reservation.reference).await {
            Ok(mut survey) => (self.usage(&mut survey, matters).await, survey.freshness),
            Err(problem) => {
                let unread = Topology {
                    blocks: Vec::new(),
                    gap: Some(problem),
                };
                let owner = names.get(&reservation.reference.project);
                let consumers = names.consumers(reservation);
                let usage = Usage::from_blocks(reservation, &unread, owner, consumers);
                (usage, Freshness::of_nothing(self.now()))
            }
        }
    }
}
