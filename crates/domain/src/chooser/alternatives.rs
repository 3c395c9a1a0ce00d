//! The options that a machine really has, nearest to the answers first.

use std::{cmp::Reverse, iter};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    ChooserAnswer::{No, Yes},
    ChooserQuestion::{FaultTolerant, HighAssurance, Over90Days, Reserved, Within7Days},
    ConsumptionOption, Machine, Needs, calendar,
    table::{CALENDAR_MAX_DAYS, FLEX_START_MAX_DAYS},
};
use crate::Keyword;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alternative {
    pub option: ConsumptionOption,
    /// The gravest first.
    pub gives_up: Vec<String>,
}

/// How much a loss matters. Each outweighs any likely number of the kind before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// Nothing that the answers speak to.
    Slight = 1,
    /// It costs money or time, or may harm a workload that the answers leave open.
    Costly = 4,
    /// The workload is stopped before it is done.
    Disruptive = 16,
    /// The workload may be stopped at any time, and cannot recover.
    Ruinous = 64,
}

type Loss = (Weight, String);

pub(super) fn ranked(
    needs: &Needs,
    machine: Machine,
    instead_of: ConsumptionOption,
    now: Timestamp,
) -> Vec<Alternative> {
    let mut candidates: Vec<_> = (ConsumptionOption::ALL.iter().copied())
        .filter(|option| *option != instead_of && option.is_offered_for(machine))
        .map(|option| (option, losses(needs, option, instead_of, now)))
        .collect();
    candidates
        .sort_by_key(|(_, losses)| losses.iter().map(|(weight, _)| *weight as u32).sum::<u32>());
    (candidates.into_iter())
        .map(|(option, losses)| Alternative {
            option,
            gives_up: losses.into_iter().map(|(_, loss)| loss).collect(),
        })
        .collect()
}

fn losses(
    needs: &Needs,
    option: ConsumptionOption,
    instead_of: ConsumptionOption,
    now: Timestamp,
) -> Vec<Loss> {
    let mut losses: Vec<_> = [
        preemption(needs, option),
        lifespan(needs, option),
        assurance(needs, option),
        billing(option, instead_of),
        self_service(option),
        discount(option, instead_of),
    ]
    .into_iter()
    .flatten()
    .collect();
    if option == ConsumptionOption::Calendar {
        let breaches = calendar::size_and_start_breaches(needs, now);
        losses.extend(iter::repeat(Weight::Disruptive).zip(breaches));
    }
    losses.sort_by_key(|(weight, _)| Reverse(*weight));
    losses
}

fn preemption(needs: &Needs, option: ConsumptionOption) -> Option<Loss> {
    let weight = match needs.answer(FaultTolerant) {
        Some(Yes) => Weight::Slight,
        None => Weight::Disruptive,
        Some(No) => Weight::Ruinous,
    };
    let loss = "Interruptions: Google may preempt the VMs at any moment.";
    option
        .profile()
        .is_preemptible
        .then(|| (weight, loss.to_owned()))
}

fn lifespan(needs: &Needs, option: ConsumptionOption) -> Option<Loss> {
    let limit = option.profile().max_days?;
    let (least, most) = duration_bounds(needs);
    if least > limit {
        let loss =
            format!("Too short: the VMs are deleted after {limit} days, before you are done.");
        return Some((Weight::Disruptive, loss));
    }
    let loss = format!("A fixed end: it lasts {limit} days at most.");
    (most > limit).then_some((Weight::Slight, loss))
}

/// The fewest and the most days that the answers allow.
fn duration_bounds(needs: &Needs) -> (u32, u32) {
    match (
        needs.days,
        needs.answer(Within7Days),
        needs.answer(Over90Days),
    ) {
        (Some(days), ..) => (days, days),
        (_, _, Some(Yes)) => (CALENDAR_MAX_DAYS + 1, u32::MAX),
        (_, Some(Yes), _) => (1, FLEX_START_MAX_DAYS),
        (_, within_7_days, over_90_days) => (
            within_7_days.map_or(1, |_| FLEX_START_MAX_DAYS + 1),
            over_90_days.map_or(u32::MAX, |_| CALENDAR_MAX_DAYS),
        ),
    }
}

fn assurance(needs: &Needs, option: ConsumptionOption) -> Option<Loss> {
    let is_wanted = needs.says(HighAssurance, Yes) || needs.says(Reserved, Yes);
    let loss = "No assurance: capacity is best-effort, so it may not be there when you ask.";
    (is_wanted && !option.profile().is_reservation).then(|| (Weight::Costly, loss.to_owned()))
}

fn billing(option: ConsumptionOption, instead_of: ConsumptionOption) -> Option<Loss> {
    let loss = "No pay-as-you-go: you book ahead and pay for the whole period, used or not.";
    (option.profile().is_reservation && !instead_of.profile().is_reservation)
        .then(|| (Weight::Costly, loss.to_owned()))
}

fn self_service(option: ConsumptionOption) -> Option<Loss> {
    let loss = "No self-service: the request goes through your account team.";
    (option == ConsumptionOption::CapacityBlocks).then(|| (Weight::Costly, loss.to_owned()))
}

fn discount(option: ConsumptionOption, instead_of: ConsumptionOption) -> Option<Loss> {
    let wanted = instead_of.profile().discount_ceiling?;
    let loss = match option.profile().discount_ceiling {
        Some(ceiling) if ceiling >= wanted => return None,
        Some(ceiling) => format!("A smaller discount: up to {ceiling}% off, not {wanted}%."),
        None => format!("No discount: standard prices, not up to {wanted}% off."),
    };
    Some((Weight::Slight, loss))
}
