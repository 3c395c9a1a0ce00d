//! Rates, which only those who may update a reservation can change.

use domain::{
    forms::Mistake,
    names::ReservationRef,
    problem::{Problem, Result},
    requests::day_of,
    reservation_key::ReservationKey,
    usage::{Rate, RateForm, Rates},
};
use jiff::civil::Date;

use super::Usages;
use crate::{
    authz,
    store::{rates, usage::id_of},
};

impl Usages<'_> {
    pub async fn save_rate(&self, reference: &ReservationRef, form: &RateForm) -> Result<()> {
        let proof = authz::require_update(self.reader, reference).await?;
        let key = ReservationKey::of(proof.reservation());
        let earlier = self.rates_of(&key).await?;
        let rate = self.read_rate(form, &earlier).map_err(Problem::in_fields)?;
        rates::save(self.reader.store(), &key, &rate, earlier.all().is_empty()).await?;
        self.audit(&key, rate.applies_from, "A rate was saved");
        Ok(())
    }

    pub async fn remove_rate(
        &self,
        reference: &ReservationRef,
        applies_from: Option<Date>,
    ) -> Result<()> {
        let proof = authz::require_update(self.reader, reference).await?;
        let key = ReservationKey::of(proof.reservation());
        rates::delete(self.reader.store(), &key, applies_from).await?;
        self.audit(&key, applies_from, "A rate was removed");
        Ok(())
    }

    pub(super) async fn rates_of(&self, key: &ReservationKey) -> Result<Rates> {
        let found = rates::of(self.reader.store(), &[id_of(key)]).await?;
        Ok(found.into_values().next().unwrap_or_default())
    }

    pub(super) fn read_rate(&self, form: &RateForm, rates: &Rates) -> Result<Rate, Vec<Mistake>> {
        form.read(rates, day_of(self.reader.now()), &self.reader.person.email)
    }

    /// Leaves out the price, which is only for those who can read the reservation.
    fn audit(&self, key: &ReservationKey, applies_from: Option<Date>, what: &str) {
        let applies_from = applies_from.map(|day| day.to_string());
        tracing::info!(target: "audit", reservation = %key.reservation, person = self.reader.person.email, applies_from, "{what}");
    }
}
