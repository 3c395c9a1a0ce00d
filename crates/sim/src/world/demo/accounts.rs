//! The demo's accounts, and what each may do in an owner project and in a team's project.

use super::ORGANIZATION;
use crate::{
    Account, Role, World,
    permission::{
        CREATE_INSTANCES, MANAGE_RESERVATIONS, OPERATIONS_LIST, POLICY_GET, POLICY_SET,
        READ_INSTANCES, READ_PROJECT, READ_RESERVATIONS, READ_TOPOLOGY, TIME_SERIES_LIST,
    },
};

/// Reads and changes the owner projects' reservations, and reads the teams' projects and VMs.
pub const OWNER: &str = "owner@example.com";
/// Reads reservations and topology, and the names of most teams' projects.
pub const VIEWER: &str = "viewer@example.com";
/// Has only `team-robotics` and its VMs.
pub const REQUESTER: &str = "requester@example.com";
/// Sets the organization policy, and creates VMs.
pub const ADMIN: &str = "admin@example.com";
/// A service account with the owner's rights.
pub const SERVICE_ACCOUNT: &str = "berth-ci@ml-infra-prod.iam.gserviceaccount.com";

/// A service account that only reads. The metadata server gives its tokens.
pub const WATCHER: &str = "berth-watcher@ml-infra-prod.iam.gserviceaccount.com";

const ROLES: [(&str, &str, &str); 3] = [
    (
        OWNER,
        "Owner",
        "Sees every reservation and changes who shares it.",
    ),
    (
        VIEWER,
        "Viewer",
        "Sees reservations, health and topology, but changes nothing.",
    ),
    (
        REQUESTER,
        "Requester",
        "Works in team-robotics, owns no capacity, and asks for some.",
    ),
];

pub(super) fn populate(world: &mut World) {
    world
        .accounts
        .extend(ROLES.map(|(email, name, summary)| Account {
            role: Some(Role {
                name: name.into(),
                summary: summary.into(),
            }),
            ..Account::new(email)
        }));
    world.grant(
        ADMIN,
        &format!("organizations/{ORGANIZATION}"),
        &[POLICY_GET, POLICY_SET],
    );
}

/// Permissions, and who holds them.
type Binding = (&'static [&'static str], &'static [&'static str]);

pub(super) const IN_TEAM_PROJECT: &[Binding] = &[
    (
        READ_PROJECT,
        &[OWNER, SERVICE_ACCOUNT, VIEWER, ADMIN, WATCHER],
    ),
    (READ_INSTANCES, &[OWNER, SERVICE_ACCOUNT, ADMIN]),
    (CREATE_INSTANCES, &[ADMIN]),
    (&[TIME_SERIES_LIST], &[OWNER, SERVICE_ACCOUNT]),
];

pub(super) const IN_OWNER_PROJECT: &[Binding] = &[
    (
        READ_PROJECT,
        &[OWNER, SERVICE_ACCOUNT, VIEWER, ADMIN, WATCHER],
    ),
    (READ_INSTANCES, &[OWNER, SERVICE_ACCOUNT, VIEWER, ADMIN]),
    (
        READ_RESERVATIONS,
        &[OWNER, SERVICE_ACCOUNT, VIEWER, WATCHER],
    ),
    (READ_TOPOLOGY, &[OWNER, SERVICE_ACCOUNT, VIEWER, WATCHER]),
    (
        &[OPERATIONS_LIST],
        &[OWNER, SERVICE_ACCOUNT, VIEWER, WATCHER],
    ),
    (CREATE_INSTANCES, &[OWNER, SERVICE_ACCOUNT, ADMIN]),
    (MANAGE_RESERVATIONS, &[OWNER, SERVICE_ACCOUNT]),
    (&[POLICY_GET], &[ADMIN]),
    (&[TIME_SERIES_LIST], &[OWNER, SERVICE_ACCOUNT, VIEWER]),
];

pub(super) fn bind(world: &mut World, project: &str, bindings: &[Binding]) {
    for (permissions, emails) in bindings {
        for email in *emails {
            world.grant(email, project, permissions);
        }
    }
}
