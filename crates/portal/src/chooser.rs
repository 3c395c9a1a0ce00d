//! The chooser. It answers anyone, and for someone signed in it also looks at Google.

use domain::{
    chooser::{
        ChooserRequest, Citation, ClusterPlan, ConsumptionOption, IdleReservation, Machine,
        PlanReport, Recommendation,
        calendar::{Advice, Enquiry},
        idle_reservations,
    },
    fleet::Gap,
    problem::Problem,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Caller, Freshness, reader::Reader};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChoiceView {
    #[serde(flatten)]
    pub recommendation: Recommendation,
    pub request: ChooserRequest,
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

/// Answers `request`. Its mistakes, and Google's failures, are part of the view.
pub async fn choose(caller: Option<&Caller>, request: ChooserRequest) -> ChoiceView {
    let (reader, now) = (caller.map(|caller| &caller.reader), now(caller));
    let recommendation = Recommendation::new(&request.needs, now);
    let idle = async { Some(idle(reader, request.needs.machine?).await) };
    let availability = async {
        recommendation
            .recommended
            .filter(|option| *option == ConsumptionOption::Calendar)?;
        Some(availability(reader, &request, now).await)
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

pub fn plan(caller: Option<&Caller>, plan: ClusterPlan) -> PlanReport {
    PlanReport::new(plan, now(caller))
}

fn now(caller: Option<&Caller>) -> Timestamp {
    caller.map_or_else(Timestamp::now, |caller| caller.reader.now())
}

async fn idle(reader: Option<&Reader>, machine: Machine) -> Idle {
    let Some(reader) = reader else {
        return Idle::SignedOut;
    };
    match reader.fleet().await {
        Ok(holdings) => Idle::Read {
            reservations: idle_reservations(machine, holdings.reservations()),
            gaps: holdings.gaps,
            freshness: holdings.freshness,
        },
        Err(problem) => Idle::Failed { problem },
    }
}

async fn availability(
    reader: Option<&Reader>,
    request: &ChooserRequest,
    now: Timestamp,
) -> Availability {
    let (enquiry, reader, place) = match (Enquiry::new(&request.needs, now), reader, &request.place)
    {
        (Err(reason), ..) => return Availability::Incomplete { reason },
        (_, None, _) => return Availability::SignedOut,
        (_, _, None) => return Availability::NotAsked,
        (Ok(enquiry), Some(reader), Some(place)) => (enquiry, reader, place),
    };
    // Never cached, since an offer is only worth what it is now.
    match reader.google.calendar_advice(place, &enquiry).await {
        Ok(advice) => Availability::Advised {
            command: advice
                .offer
                .as_ref()
                .map(|offer| enquiry.booking_command(&place.project, offer)),
            starts: [enquiry.earliest_start, enquiry.latest_start],
            asked_at: reader.now(),
            advice,
        },
        Err(problem) => Availability::Failed { problem },
    }
}
