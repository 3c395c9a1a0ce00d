//! The demo's accounts, and what each may do in an owner project and in a team's project.

use super::ORGANIZATION;
use crate::{
    Account, Role, World,
    permission::{
        CREATE_INSTANCES, MANAGE_RESERVATIONS, POLICY_GET, POLICY_SET, READ_INSTANCES,
        READ_PROJECT, READ_RESERVATIONS, READ_TOPOLOGY,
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

pub(super) fn grant_team_project(world: &mut World, project: &str) {
    for email in [OWNER, SERVICE_ACCOUNT] {
        world.grant(email, project, &[READ_PROJECT, READ_INSTANCES].concat());
    }
    world.grant(VIEWER, project, READ_PROJECT);
    world.grant(
        ADMIN,
        project,
        &[READ_PROJECT, READ_INSTANCES, CREATE_INSTANCES].concat(),
    );
}

pub(super) fn grant_owner_project(world: &mut World, project: &str) {
    let read = [
        READ_PROJECT,
        READ_RESERVATIONS,
        READ_TOPOLOGY,
        READ_INSTANCES,
    ]
    .concat();
    for email in [OWNER, SERVICE_ACCOUNT] {
        world.grant(
            email,
            project,
            &[&read, MANAGE_RESERVATIONS, CREATE_INSTANCES].concat(),
        );
    }
    world.grant(VIEWER, project, &read);
    world.grant(
        ADMIN,
        project,
        &[
            READ_PROJECT,
            READ_INSTANCES,
            CREATE_INSTANCES,
            &[POLICY_GET],
        ]
        .concat(),
    );
}
