//! The demo's projects.

use super::accounts::{IN_OWNER_PROJECT, IN_TEAM_PROJECT, REQUESTER, VIEWER, bind};
use crate::{
    Organization, Project, World,
    permission::{CREATE_INSTANCES, READ_INSTANCES, READ_PROJECT},
};

/// The ID of the organization `example.com`.
pub const ORGANIZATION: u64 = 810_000_000_001;
const PARTNER_ORGANIZATION: u64 = 820_000_000_002;
const PLATFORM_FOLDER: u64 = 604_718_293_551;
const TEAMS_FOLDER: u64 = 739_205_816_442;

/// The number of `ml-infra-prod`.
pub const ML_INFRA_PROD: u64 = 482_913_570_264;
/// The number of `ml-infra-dev`.
pub const ML_INFRA_DEV: u64 = 517_308_624_915;
/// The number of `gpu-platform`.
pub const GPU_PLATFORM: u64 = 639_471_205_838;
/// The number of `research-sandbox`, which the organization policy forbids to share.
pub const RESEARCH_SANDBOX: u64 = 274_856_913_047;
/// The number of `finance-quant`, an owner project that nobody can read.
pub const FINANCE_QUANT: u64 = 905_162_738_451;
/// The number of `team-vision`.
pub const TEAM_VISION: u64 = 318_640_927_153;
/// The number of `team-speech`.
pub const TEAM_SPEECH: u64 = 726_195_483_062;
/// The number of `team-llm`.
pub const TEAM_LLM: u64 = 153_872_609_418;
/// The number of `team-ranking`.
pub const TEAM_RANKING: u64 = 864_027_351_796;
/// The number of `team-robotics`, the requester's project.
pub const TEAM_ROBOTICS: u64 = 491_736_082_529;
/// The number of `team-evals`.
pub const TEAM_EVALS: u64 = 207_594_816_373;
/// The number of `team-translate`, which the viewer cannot read.
pub const TEAM_TRANSLATE: u64 = 658_213_749_080;
/// The number of `example.com:legacy-ads`.
pub const LEGACY_ADS: u64 = 109_483_265_714;
/// The number of `team-stealth`, a consumer that nobody can read.
pub const TEAM_STEALTH: u64 = 943_068_521_637;
/// The number of `partner-labs`, in another organization.
pub const PARTNER_LABS: u64 = 372_950_164_885;
/// The number of the project, owned by Google and not in the world, that runs Vertex AI's VMs.
pub const GOOGLE_TENANT: u64 = 785_341_096_226;

const OWNERS: [(&str, u64, &str); 5] = [
    ("ml-infra-prod", ML_INFRA_PROD, "ML Infrastructure Prod"),
    ("ml-infra-dev", ML_INFRA_DEV, "ML Infrastructure Dev"),
    ("gpu-platform", GPU_PLATFORM, "GPU Platform"),
    ("research-sandbox", RESEARCH_SANDBOX, "Research Sandbox"),
    ("finance-quant", FINANCE_QUANT, "Quantitative Finance"),
];

const TEAMS: [(&str, u64, &str); 9] = [
    ("team-vision", TEAM_VISION, "Vision Research"),
    ("team-speech", TEAM_SPEECH, "Speech Models"),
    ("team-llm", TEAM_LLM, "Language Models"),
    ("team-ranking", TEAM_RANKING, "Search Ranking"),
    ("team-robotics", TEAM_ROBOTICS, "Robotics"),
    ("team-evals", TEAM_EVALS, "Model Evaluation"),
    ("team-translate", TEAM_TRANSLATE, "Translation"),
    ("example.com:legacy-ads", LEGACY_ADS, "Legacy Ads"),
    ("team-stealth", TEAM_STEALTH, "Special Projects"),
];

impl World {
    /// The IDs of the demo's projects that own reservations.
    pub fn owner_projects() -> Vec<String> {
        OWNERS.map(|(id, ..)| id.into()).into()
    }

    /// Adds a project to the demo organization. The owner and the viewer can read it, and the owner
    /// its VMs.
    pub fn add_project(&mut self, id: &str, number: u64) {
        self.projects
            .push(Project::new(id, number, Some(ORGANIZATION)));
        bind(self, id, IN_TEAM_PROJECT);
    }

    /// Adds a project with the same rights and policy as `ml-infra-prod`.
    pub fn add_owner_project(&mut self, id: &str, number: u64) {
        self.projects
            .push(Project::new(id, number, Some(ORGANIZATION)));
        bind(self, id, IN_OWNER_PROJECT);
        self.allow_sharing(number);
    }

    /// Lists a project number in the demo organization's sharing policy.
    pub fn allow_sharing(&mut self, number: u64) {
        if let Some(organization) = self.organizations.iter_mut().find(|o| o.id == ORGANIZATION) {
            organization
                .sharing_policy
                .allowed_values
                .push(format!("projects/{number}"));
        }
    }
}

pub(super) fn populate(world: &mut World) {
    world.organizations = [ORGANIZATION, PARTNER_ORGANIZATION]
        .map(|id| Organization {
            id,
            ..Organization::default()
        })
        .into();
    for owner @ (id, number, _) in OWNERS {
        world.projects.push(in_folder(owner, PLATFORM_FOLDER));
        if number != FINANCE_QUANT {
            bind(world, id, IN_OWNER_PROJECT);
        }
        if number != RESEARCH_SANDBOX {
            world.allow_sharing(number);
        }
    }
    for team @ (id, number, _) in TEAMS {
        world.projects.push(in_folder(team, TEAMS_FOLDER));
        if number != TEAM_STEALTH {
            bind(world, id, IN_TEAM_PROJECT);
        }
    }
    world.projects.push(Project {
        display_name: "Partner Labs".into(),
        ..Project::new("partner-labs", PARTNER_LABS, Some(PARTNER_ORGANIZATION))
    });
    bind(world, "partner-labs", IN_TEAM_PROJECT);
    world.revoke(VIEWER, "team-translate", READ_PROJECT);
    for permissions in [READ_PROJECT, READ_INSTANCES, CREATE_INSTANCES] {
        world.grant(REQUESTER, "team-robotics", permissions);
    }
}

fn in_folder((id, number, display_name): (&str, u64, &str), folder: u64) -> Project {
    Project {
        display_name: display_name.into(),
        folder: Some(folder),
        ..Project::new(id, number, Some(ORGANIZATION))
    }
}
