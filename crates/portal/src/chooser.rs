//! The chooser. It answers anyone, and for someone signed in it also looks at Google.

use domain::{
    chooser::{
        Citation, ConsumptionOption, IdleReservation, Machine, Plan, PlanReport, Recommendation,
        Request,
        calendar::{Advice, Enquiry, Place},
        idle_reservations,
    },
    fleet::Gap,
    problem::Problem,
    query::Query,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChoiceView {
    #[serde(flatten)]
    pub recommendation: Recommendation,
    pub request: Request,
    /// `None` until there is a machine.
    pub idle: Option<Idle>,
    /// `None` unless calendar mode is recommended.
    pub availability: Option<Availability>,
    pub sources: Vec<Citation>,
}

/// Reservations of the machine that have room.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Idle {
    SignedOut,
    Failed {
        problem: Problem,
    },
    Read {
        reservations: Vec<IdleReservation>,
        gaps: Vec<Gap>,
        freshness: Freshness,
    },
}

/// When and where calendar mode could be booked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Availability {
    Incomplete {
        reason: String,
    },
    SignedOut,
    NotAsked,
    Failed {
        problem: Problem,
    },
    Advised {
        advice: Advice,
        /// The range of start times that was asked about.
        starts: [Timestamp; 2],
        /// `None` without an offer.
        command: Option<String>,
        asked_at: Timestamp,
    },
}

/// Never fails: mistakes in the query, and Google's failures, are part of the view.
pub async fn choose(caller: Option<&Caller>, query: &Query) -> ChoiceView {
    let (request, now) = (Request::from_query(query), now(caller));
    let recommendation = Recommendation::new(&request.needs, now);
    let idle = async { Some(idle(caller, request.needs.machine?).await) };
    let availability = async {
        recommendation
            .recommended
            .filter(|option| *option == ConsumptionOption::Calendar)?;
        Some(availability(caller, &request, now).await)
    };
    let (idle, availability) = futures::join!(idle, availability);
    ChoiceView {
        recommendation,
        request,
        idle,
        availability,
        sources: Citation::all(),
    }
}

pub fn plan(caller: Option<&Caller>, query: &Query) -> Result<PlanReport, Problem> {
    Ok(PlanReport::new(Plan::from_query(query)?, now(caller)))
}

fn now(caller: Option<&Caller>) -> Timestamp {
    caller.map_or_else(Timestamp::now, Caller::now)
}

async fn idle(caller: Option<&Caller>, machine: Machine) -> Idle {
    match caller {
        Some(caller) => caller
            .idle_capacity(machine)
            .await
            .unwrap_or_else(|problem| Idle::Failed { problem }),
        None => Idle::SignedOut,
    }
}

async fn availability(caller: Option<&Caller>, request: &Request, now: Timestamp) -> Availability {
    match (Enquiry::new(&request.needs, now), caller, &request.place) {
        (Err(reason), ..) => Availability::Incomplete { reason },
        (_, None, _) => Availability::SignedOut,
        (_, _, None) => Availability::NotAsked,
        (Ok(enquiry), Some(caller), Some(place)) => (caller.calendar_advice(place, &enquiry).await)
            .unwrap_or_else(|problem| Availability::Failed { problem }),
    }
}

impl Caller {
    async fn idle_capacity(&self, machine: Machine) -> Result<Idle, Problem> {
        let holdings = self.holdings(self.owners().await?).await?;
        Ok(Idle::Read {
            reservations: idle_reservations(machine, holdings.reservations()),
            gaps: holdings.gaps,
            freshness: holdings.freshness,
        })
    }

    /// Never cached, since an offer is only worth what it is now.
    async fn calendar_advice(
        &self,
        place: &Place,
        enquiry: &Enquiry,
    ) -> Result<Availability, Problem> {
        let advice = self.google.calendar_advice(place, enquiry).await?;
        Ok(Availability::Advised {
            command: advice
                .offer
                .as_ref()
                .map(|offer| enquiry.booking_command(&place.project, offer)),
            starts: [enquiry.earliest_start, enquiry.latest_start],
            asked_at: self.now(),
            advice,
        })
    }
}
