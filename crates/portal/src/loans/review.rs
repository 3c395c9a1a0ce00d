//! A loan's terms, held against the reservation.

use domain::{
    forms::Mistake,
    loans::{self, AMOUNT, LoanCheck, LoanEvidence, Terms, TermsForm, unit_of},
    problem::Result,
    projects::Project,
    requests::UNTIL,
    reservation::{Reservation, Unit},
    reservation_key::ReservationKey,
    text,
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{reader::Reader, store};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoanReview {
    pub typed: TermsForm,
    pub unit: Unit,
    /// `None` when there are `mistakes`.
    pub terms: Option<Terms>,
    pub mistakes: Vec<Mistake>,
    /// Empty for standing access.
    pub checks: Vec<LoanCheck>,
}

/// Reviews the terms that were `typed` for each of `borrowers`, whose last day is `current` now.
pub(crate) async fn review_terms(
    reader: &Reader,
    reservation: &Reservation,
    borrowers: &[Project],
    typed: TermsForm,
    current: Option<Date>,
) -> Result<LoanReview> {
    let (hardware, now) = (&reservation.hardware, reader.now());
    let unit = unit_of(hardware.kind());
    let read = read_terms(reader, reservation, borrowers, &typed, current);
    let mut review = LoanReview {
        typed,
        unit,
        terms: read.clone().ok(),
        mistakes: read.err().unwrap_or_default(),
        checks: Vec::new(),
    };
    let Some(terms) = review.terms.filter(|terms| !terms.is_standing()) else {
        return Ok(review);
    };

    let mut inside = None;
    if terms.amount.is_some()
        && let Ok(mut survey) = reader.survey(&reservation.reference).await
    {
        let is_borrower =
            |project: &Project| borrowers.iter().any(|each| each.key() == project.key());
        let usage = reader.usage(&mut survey, is_borrower).await;
        inside = survey
            .freshness
            .stale
            .is_none()
            .then_some((survey.topology, usage));
    }
    let mut reservation = reservation.clone();
    reader.add_commitments(&mut reservation).await;
    let reservation = &reservation;
    let evidence = LoanEvidence {
        reservation,
        borrowers,
        loans: &store::loans::on(reader.store(), &ReservationKey::of(reservation)).await?,
        inside: inside.as_ref().map(|(topology, usage)| (topology, usage)),
        now,
    };
    review.checks = loans::checks(
        terms,
        review.typed.amount.as_deref().unwrap_or_default(),
        &evidence,
    );
    Ok(review)
}

pub(crate) fn read_terms(
    reader: &Reader,
    reservation: &Reservation,
    borrowers: &[Project],
    typed: &TermsForm,
    current: Option<Date>,
) -> Result<Terms, Vec<Mistake>> {
    let hardware = &reservation.hardware;
    let terms = typed.read(
        unit_of(hardware.kind()),
        Some(hardware),
        reader.now(),
        current,
    )?;
    // Google lists consumers by number, so a loan cannot follow a project without one.
    let unread: Vec<_> = borrowers
        .iter()
        .filter(|each| each.number().is_none())
        .map(Project::label)
        .collect();
    if unread.is_empty() || terms.is_standing() {
        return Ok(terms);
    }
    let field = if terms.amount.is_some() {
        AMOUNT
    } else {
        UNTIL
    };
    Err(vec![field.mistake(format!(
        "You cannot read {}, so a loan needs the project number. Add it by number, or leave the amount and last day blank.",
        text::short_list(unread)
    ))])
}
