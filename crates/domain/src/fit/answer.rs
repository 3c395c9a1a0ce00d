//! The verdict on one job in one reservation, with its reason.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Basis, Job, Remedy, Spot,
    layout::{Demand, Layout, Tier},
    shortfall::shortfall,
    warnings::warnings,
};
use crate::{
    Keyword, keywords,
    problem::Problem,
    reservation::{Kind, Reservation, TpuVersion},
    text,
    topology::{Area, Topology},
};

keywords! {
    /// Ordered best first.
    pub enum Verdict {
        /// Proven by whole idle healthy sub-blocks, or by Google's own count of available shapes.
        Fits = ("fits", "Fits"),
        MayFit = ("may-fit", "May fit"),
        Unknown = ("unknown", "Unknown"),
        No = ("no", "Does not fit"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub job: Job,
    pub verdict: Verdict,
    pub reason: String,
    /// Empty when it does not fit, or there is no topology to place it in.
    pub spots: Vec<Spot>,
    pub remedy: Option<Remedy>,
    pub warnings: Vec<String>,
}

impl Answer {
    pub fn new(job: Job, reservation: &Reservation, topology: &Topology, now: Timestamp) -> Self {
        Self::in_area(job, reservation, topology, Area::Reservation, now)
    }

    /// The verdict on `area` alone, whatever room there is elsewhere.
    pub fn in_area(
        job: Job,
        reservation: &Reservation,
        topology: &Topology,
        area: Area,
        now: Timestamp,
    ) -> Self {
        let (hardware, inside) = (&reservation.hardware, area.of(topology));
        let obstacle = reservation
            .why_ended(now)
            .or_else(|| reservation.why_unusable());
        let mut answer = match (obstacle, Layout::of(hardware, &inside)) {
            (Some(reason), _) => Self::plain(job, Verdict::No, reason),
            (None, Some(layout)) => Self::from_layout(job, reservation, &layout, area),
            (None, None) => Self::from_counts(job, reservation, &inside),
        };
        if hardware.kind() == Kind::Tpu
            && !hardware
                .tpu_version()
                .is_some_and(TpuVersion::has_known_shapes)
        {
            answer.reason.push_str(
                " The shape was not checked, because Berth has no list of shapes for this TPU.",
            );
        }
        if answer.verdict != Verdict::No {
            answer.warnings = warnings(reservation, topology, &answer.spots, now);
        }
        answer
    }

    /// The verdict in a sentence, such as `One 4x4x8 slice fits now.`
    pub fn headline(&self) -> String {
        let job = &self.job;
        let verb = |one, several| if job.is_plural() { several } else { one };
        text::capitalized(&match self.verdict {
            Verdict::Fits => format!("{job} {} now.", verb("fits", "fit")),
            Verdict::MayFit => format!("{job} may fit."),
            Verdict::Unknown => format!("Berth cannot tell whether {job} {}.", verb("fits", "fit")),
            Verdict::No => format!("{job} {} not fit now.", verb("does", "do")),
        })
    }

    fn plain(job: Job, verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            job,
            verdict,
            reason: reason.into(),
            spots: Vec::new(),
            remedy: None,
            warnings: Vec::new(),
        }
    }

    fn from_counts(job: Job, reservation: &Reservation, topology: &Topology) -> Self {
        let Some(free) = reservation.free_now() else {
            let reason = "Google does not report how much of it is in use.";
            return Self::plain(job, Verdict::Unknown, reason);
        };
        let count = |amount| text::count(amount, job.unit().label());
        let counts = format!(
            "It takes {}, and the reservation has {} free.",
            count(job.total()),
            text::number(free)
        );
        let answer =
            |verdict, rest: &str| Self::plain(job.clone(), verdict, format!("{counts} {rest}"));
        if job.total() > free {
            let short = count(job.total() - free);
            answer(Verdict::No, &format!("That is {short} short."))
        } else if topology.is_whole() {
            let rest = "Google shows no sub-blocks here, so this is based on the count only.";
            answer(Verdict::MayFit, rest)
        } else if topology.gaps().any(Problem::is_put_off) {
            answer(Verdict::Unknown, "Its sub-blocks have not been read yet.")
        } else {
            let rest = "Its sub-blocks could not be read, so their use and health are not known.";
            answer(Verdict::Unknown, rest)
        }
    }

    fn from_layout(job: Job, reservation: &Reservation, layout: &Layout, area: Area) -> Self {
        let demand = layout.demand(&job);
        if let Some(spots) = layout.place(&demand, Tier::Proven) {
            return Self {
                spots: spots.clone(),
                ..Self::plain(job, Verdict::Fits, proof(&spots, &demand))
            };
        }
        if let Some(spots) = layout.place(&demand, Tier::Possible) {
            let reason = doubts(&spots, reservation.hardware.kind());
            let remedy = layout
                .remedy(&demand)
                .filter(|_| demand.takes_whole_sub_blocks);
            return Self {
                spots,
                remedy,
                ..Self::plain(job, Verdict::MayFit, reason)
            };
        }
        let counts_allow = reservation
            .free_now()
            .is_none_or(|free| free >= job.total());
        if counts_allow
            && (layout.has_unread_blocks
                || layout.room(&demand, Tier::Conceivable) >= demand.slices)
        {
            let reason = "There is no room in what could be read, but the use of some sub-blocks is not known.";
            return Self::plain(job, Verdict::Unknown, reason);
        }
        let reason = shortfall(&job, layout, &demand, area);
        Self {
            remedy: layout.remedy(&demand),
            ..Self::plain(job, Verdict::No, reason)
        }
    }
}

fn proof(spots: &[Spot], demand: &Demand) -> String {
    let mut blocks: Vec<_> = spots.iter().map(|spot| spot.block.short()).collect();
    blocks.dedup();
    let blocks = format!(
        "{} {}",
        text::agree(blocks.len(), "block", "blocks"),
        text::short_list(blocks)
    );
    let having = |basis| spots.iter().filter(|spot| spot.basis == basis).count();
    let (idle, reported) = (having(Basis::Idle), having(Basis::Reported));
    let idle = (idle > 0).then(|| text::count_of(idle, "idle, healthy sub-block"));
    let reported = (reported > 0).then(|| {
        format!(
            "{} where Google reports the shape as available",
            text::count_of(reported, "sub-block")
        )
    });
    let verb = if demand.takes_whole_sub_blocks {
        "takes"
    } else {
        "goes into"
    };
    format!(
        "In {blocks}, it {verb} {}.",
        text::and_list(idle.into_iter().chain(reported))
    )
}

fn doubts(spots: &[Spot], kind: Kind) -> String {
    let doubt = |basis: &Basis| {
        let count = spots.iter().filter(|spot| spot.basis == *basis).count();
        let some = text::count_of(count, "sub-block");
        let doubt = match (basis, kind) {
            (Basis::Idle | Basis::Reported, _) => return None,
            (Basis::Slow, Kind::Tpu) => format!(
                "It needs {some} with a degraded optical switch. GKE can still form the slice, with a slower interconnect; other tools may refuse."
            ),
            (Basis::Slow, _) => format!(
                "It needs {some} whose NVLink is degraded, so expect a slower interconnect."
            ),
            (Basis::HealthUnreported, _) => {
                format!("It needs {some} whose health Google does not report.")
            }
            (Basis::Counted, Kind::Tpu) => format!(
                "It needs the idle hosts of {some} that cannot be used whole, and counts do not show whether those hosts are adjacent."
            ),
            (Basis::Counted, _) => format!(
                "It needs the idle hosts of {some} that cannot be used whole, so this is based on counts only."
            ),
        };
        (count > 0).then_some(doubt)
    };
    text::joined(Basis::ALL.iter().filter_map(doubt), " ")
}
