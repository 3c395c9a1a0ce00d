//! Who can sign in, and what IAM lets them do.

use std::collections::{BTreeMap, BTreeSet};

use super::stable_id;

/// A user or service account.
#[derive(Clone, Debug)]
pub struct Account {
    /// The part before the `@` also names the account's fixed tokens.
    pub email: String,
    /// The ID token's `sub` claim.
    pub subject: String,
    /// The ID token's `hd` claim, which consumer and service accounts lack.
    pub hosted_domain: Option<String>,
    /// How the account chooser offers it. Without a role, it is not offered.
    pub role: Option<Role>,
    /// Permissions by project ID, or by `organizations/N`. Nothing is inherited.
    pub permissions: BTreeMap<String, BTreeSet<String>>,
}

/// An entry in the account chooser.
#[derive(Clone, Debug)]
pub struct Role {
    /// Such as "Owner".
    pub name: String,
    /// One line on what the account can do.
    pub summary: String,
}

impl Account {
    /// An account with no permissions.
    pub fn new(email: &str) -> Self {
        let domain = email.rsplit_once('@').map(|(_, domain)| domain);
        Self {
            email: email.into(),
            subject: format!("1{:020}", stable_id(email)),
            hosted_domain: domain
                .filter(|domain| !domain.ends_with(".gserviceaccount.com"))
                .map(Into::into),
            role: None,
            permissions: BTreeMap::new(),
        }
    }

    pub(crate) fn holds(&self, resource: &str, permission: &str) -> bool {
        self.permissions
            .get(resource)
            .is_some_and(|held| held.contains(permission))
    }

    pub(crate) fn local_part(&self) -> &str {
        self.email.split('@').next().unwrap_or_default()
    }
}
