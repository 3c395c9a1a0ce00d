//! What exists at the simulated Google, as plain data.

mod account;
mod contracts;
pub mod demo;
mod early_maintenance;
mod hardware;
mod history;
mod layout;
pub mod permission;
mod place;
mod project;
mod reservation;

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

pub use account::{Account, Role};
pub use contracts::{Commitment, FutureReservation};
pub use demo::Size;
pub use hardware::Hardware;
pub use history::{Quota, Stretch};
pub use layout::{Block, Host, Instance, Maintenance, SubBlock};
pub(crate) use place::{BlockPlace, HostPlace, Placed, SubBlockPlace};
pub use project::{ListPolicy, Organization, Project};
pub use reservation::Reservation;

/// Every account, project and reservation. Counts in replies are derived from it on each call.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// Who can sign in, with their IAM permissions.
    pub accounts: Vec<Account>,
    /// The organizations that projects belong to.
    pub organizations: Vec<Organization>,
    /// Owner and consumer projects alike.
    pub projects: Vec<Project>,
    /// Reservations, with the VMs that use them.
    pub reservations: Vec<Reservation>,
    /// Future reservations that have no reservation yet.
    pub future_reservations: Vec<FutureReservation>,
    /// Committed use contracts.
    pub commitments: Vec<Commitment>,
    /// When the maintenance that calls have started will be complete.
    pub maintenance_ends: Vec<(jiff::Timestamp, early_maintenance::SubBlockAt)>,
    /// VMs that use no reservation, each with its zone.
    pub unreserved_instances: Vec<(String, Instance)>,
    /// What Monitoring has of a reservation, by its ID. One that is not here gets a made-up past.
    pub use_history: BTreeMap<u64, Vec<Stretch>>,
    /// The quotas that Monitoring reports.
    pub quotas: Vec<Quota>,
    /// How many times the demo has drifted.
    pub drift_steps: usize,
}

impl World {
    /// The account with this email.
    pub fn account(&self, email: &str) -> Option<&Account> {
        self.accounts.iter().find(|account| account.email == email)
    }

    /// The account with this email, to change.
    pub fn account_mut(&mut self, email: &str) -> Option<&mut Account> {
        self.accounts
            .iter_mut()
            .find(|account| account.email == email)
    }

    /// Gives an account permissions on a project ID or on `organizations/N`, creating the account
    /// if it is new.
    pub fn grant(&mut self, email: &str, resource: &str, permissions: &[&str]) {
        if self.account(email).is_none() {
            self.accounts.push(Account::new(email));
        }
        if let Some(account) = self.account_mut(email) {
            let held = account.permissions.entry(resource.into()).or_default();
            held.extend(permissions.iter().map(|&permission| permission.into()));
        }
    }

    /// Takes permissions away again.
    pub fn revoke(&mut self, email: &str, resource: &str, permissions: &[&str]) {
        let account = self.account_mut(email);
        if let Some(held) = account.and_then(|account| account.permissions.get_mut(resource)) {
            held.retain(|permission| !permissions.contains(&permission.as_str()));
        }
    }

    /// The project with this ID or number.
    pub fn project(&self, id_or_number: &str) -> Option<&Project> {
        self.projects
            .iter()
            .find(|project| project.is(id_or_number))
    }

    /// The ID of the project with this ID or number. Any other name stays as it is.
    pub(crate) fn project_id<'a>(&'a self, name: &'a str) -> &'a str {
        self.project(name).map_or(name, |project| &project.id)
    }

    /// The organization that a project belongs to.
    pub fn organization_of(&self, project: &Project) -> Option<&Organization> {
        self.organizations
            .iter()
            .find(|organization| Some(organization.id) == project.organization)
    }

    /// A reservation, by its owner's project ID, its zone and its name.
    pub fn reservation(&self, project: &str, zone: &str, name: &str) -> Option<&Reservation> {
        self.reservations
            .iter()
            .find(|reservation| reservation.is(project, zone, name))
    }

    /// A reservation, to change.
    pub fn reservation_mut(
        &mut self,
        project: &str,
        zone: &str,
        name: &str,
    ) -> Option<&mut Reservation> {
        self.reservations
            .iter_mut()
            .find(|reservation| reservation.is(project, zone, name))
    }

    /// Adds a reservation, in place of any with the same project, zone and name.
    pub fn add_reservation(&mut self, reservation: Reservation) {
        self.remove_reservation(&reservation.project, &reservation.zone, &reservation.name);
        self.reservations.push(reservation);
    }

    /// Deletes a reservation, and its VMs with it.
    pub fn remove_reservation(&mut self, project: &str, zone: &str, name: &str) {
        self.reservations
            .retain(|reservation| !reservation.is(project, zone, name));
    }

    /// How URLs name a project: by ID, or by number for one of Google's own.
    pub(crate) fn project_in_urls(&self, number: u64) -> String {
        let project = self
            .projects
            .iter()
            .find(|project| project.number == number);
        project.map_or_else(|| number.to_string(), |project| project.id.clone())
    }
}

/// A number that looks random, but is the same for the same seed in every run of one build.
pub(crate) fn stable_id(seed: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish()
}
