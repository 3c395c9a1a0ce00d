//! What to know before promising a loan. These warn, and never block.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{LastSeen, Loan, Terms};
use crate::{
    Keyword,
    fit::{Answer, Question, Verdict},
    projects::Project,
    query::Query,
    requests::day_of,
    reservation::{Progress, Reservation, Unit},
    text,
    topology::{Topology, Usage},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoanCheck {
    pub topic: String,
    pub is_warning: bool,
    pub finding: String,
}

pub struct LoanEvidence<'a> {
    pub reservation: &'a Reservation,
    /// Each of them gets the amount.
    pub borrowers: &'a [Project],
    /// The active loans on the reservation.
    pub loans: &'a [Loan],
    /// `None` when the blocks and their use could not be read.
    pub inside: Option<(&'a Topology, &'a Usage)>,
    pub now: Timestamp,
}

/// `typed` is the amount as it was typed, which may name a shape.
pub fn checks(terms: Terms, typed: &str, evidence: &LoanEvidence) -> Vec<LoanCheck> {
    let found = [
        (
            "Room now",
            terms
                .amount
                .map(|amount| room(amount, terms.unit, typed, evidence)),
        ),
        ("Promised", Some(promised(terms, evidence))),
        ("Maintenance", Some(maintenance(terms, evidence))),
        ("Reservation's end", Some(end(terms, evidence))),
    ];
    let check = |(topic, found): (&str, Option<(bool, String)>)| {
        let (is_warning, finding) = found?;
        Some(LoanCheck {
            topic: topic.to_owned(),
            is_warning,
            finding,
        })
    };
    found.into_iter().filter_map(check).collect()
}

fn room(amount: u64, unit: Unit, typed: &str, evidence: &LoanEvidence) -> (bool, String) {
    let &LoanEvidence {
        reservation,
        borrowers,
        inside,
        now,
        ..
    } = evidence;
    let used_by = |project| {
        inside
            .and_then(|(_, usage)| usage.of(project)?.amount)
            .unwrap_or(0)
    };
    let needed: u64 = borrowers
        .iter()
        .map(|each| amount.saturating_sub(used_by(each)))
        .sum();
    let size = match unit {
        Unit::Chip => Query::default().with("shape", typed),
        Unit::Gpu | Unit::Vm => {
            Query::default().with("vms", format!("{amount} {}", unit.keyword()))
        }
    };
    let job = Question::job_in(&size, &reservation.hardware)
        .ok()
        .flatten();
    if let (Some(job), Some((topology, _))) = (job.filter(|_| needed == amount), inside) {
        let answer = Answer::new(job, reservation, topology, now);
        return (
            answer.verdict != Verdict::Fits,
            format!("{} {}", answer.headline(), answer.reason),
        );
    }
    let takes = text::count(needed, unit.label());
    match reservation.accelerators().and_then(|all| all.free()) {
        _ if needed == 0 => (false, "The project already uses this much.".to_owned()),
        Some(free) => (
            needed > free,
            format!(
                "It takes {takes} beyond what is in use, and the reservation has {} free. This compares counts only.",
                text::number(free)
            ),
        ),
        None => (
            true,
            format!("It takes {takes}, and Google does not report how much is free."),
        ),
    }
}

fn promised(terms: Terms, evidence: &LoanEvidence) -> (bool, String) {
    let LoanEvidence {
        reservation,
        borrowers,
        loans,
        ..
    } = evidence;
    let is_borrower = |key| borrowers.iter().any(|each| each.answers_to(&key));
    let others = loans.iter().filter(|loan| !is_borrower(loan.project.key()));
    let amounts: Vec<_> = others.filter_map(|loan| loan.terms.amount).collect();
    let (already, noun): (u64, _) = (amounts.iter().sum(), terms.unit.label());
    let total = already + terms.amount.unwrap_or(0) * borrowers.len() as u64;
    let reserved = reservation.accelerators().map(|all| all.reserved);

    let mut sentences = vec![match amounts.len() {
        0 => "No amount is promised to another project.".to_owned(),
        projects => format!(
            "Already promised: {}, to {}.",
            text::count(already, noun),
            text::count_of(projects, "other project")
        ),
    }];
    if let Some(reserved) = reserved.filter(|_| terms.amount.is_some()) {
        sentences.push(format!(
            "With this loan: {}.",
            text::part_of(total, reserved, noun)
        ));
    }
    let consumers = reservation
        .sharing
        .consumers
        .iter()
        .filter(|each| !is_borrower((*each).clone()));
    let unlimited = consumers.count().saturating_sub(amounts.len());
    if unlimited > 0 {
        let verb = text::agree(unlimited, "has", "have");
        sentences.push(format!(
            "{} {verb} access without an amount.",
            text::count_of(unlimited, "consumer project")
        ));
    }
    (
        reserved.is_some_and(|reserved| total > reserved),
        sentences.join(" "),
    )
}

fn maintenance(
    terms: Terms,
    &LoanEvidence {
        reservation, now, ..
    }: &LoanEvidence,
) -> (bool, String) {
    let Some(window) = LastSeen::of(reservation, now).maintenance else {
        return (false, "Google has announced no maintenance.".to_owned());
    };
    match window.starts_at {
        Some(start) if window.progress == Some(Progress::Ongoing) && start > now => (
            true,
            format!(
                "Maintenance is in progress now, and more is scheduled from {}.",
                text::date_time(start)
            ),
        ),
        _ if window.progress == Some(Progress::Ongoing) => {
            (true, "Maintenance is in progress now.".to_owned())
        }
        Some(start) if terms.until.is_some_and(|last| last < day_of(start)) => (
            false,
            format!(
                "Maintenance starts after the loan, on {}.",
                text::date(start)
            ),
        ),
        Some(start) => (
            true,
            format!(
                "Maintenance starts during the loan, on {}.",
                text::date_time(start)
            ),
        ),
        None => (
            true,
            "Maintenance is pending, and Google gives no date for it.".to_owned(),
        ),
    }
}

fn end(terms: Terms, LoanEvidence { reservation, .. }: &LoanEvidence) -> (bool, String) {
    match reservation.ends_at {
        _ if reservation.may_end_sooner() => (
            true,
            "The reservation is deleted when its commitment ends, and that date could not be read."
                .to_owned(),
        ),
        None => (false, "The reservation has no end date.".to_owned()),
        Some(end) if terms.until.is_some_and(|last| last < day_of(end)) => (
            false,
            format!(
                "The reservation ends after the loan, on {}.",
                text::date(end)
            ),
        ),
        Some(end) => (
            true,
            format!(
                "The reservation ends during the loan, on {}.",
                text::date_time(end)
            ),
        ),
    }
}
