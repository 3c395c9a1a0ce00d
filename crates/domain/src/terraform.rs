//! A reservation's sharing, as blocks of Terraform's `google_compute_reservation`.

use crate::{
    projects::{Project, sort_by_id},
    sharing::{Proposal, ShareType, Sharing},
};

/// The blocks for the sharing as it is. `None` for a type that the resource cannot express.
pub fn current(sharing: &Sharing, consumers: &[Project]) -> Option<String> {
    blocks(sharing, consumers.to_vec(), sharing.vertex_ai)
}

/// The blocks for the sharing once `proposal` is applied. `None` when it changes nothing.
pub fn proposed(proposal: &Proposal) -> Option<String> {
    let plan = &proposal.plan;
    if plan.steps.is_empty() || plan.before.share_type.why_read_only().is_some() {
        return None;
    }
    let consumers = [proposal.keeping.as_slice(), &proposal.gaining].concat();
    let states_vertex = plan.before.vertex_ai || plan.after.vertex_ai;
    blocks(&plan.after, consumers, states_vertex)
}

fn blocks(sharing: &Sharing, mut consumers: Vec<Project>, states_vertex: bool) -> Option<String> {
    let share_type = match sharing.share_type {
        ShareType::Local => "LOCAL",
        ShareType::Projects => "SPECIFIC_PROJECTS",
        ShareType::Organization | ShareType::Unknown => return None,
    };
    sort_by_id(&mut consumers);
    let mut hcl = format!("share_settings {{\n  share_type = \"{share_type}\"\n");
    // A parsed ID or number holds nothing that HCL would need escaped.
    for id in consumers.iter().map(Project::label) {
        hcl += &format!(
            "\n  project_map {{\n    id         = \"{id}\"\n    project_id = \"{id}\"\n  }}\n"
        );
    }
    hcl.push('}');
    if states_vertex {
        let services = if sharing.vertex_ai {
            "ALLOW_ALL"
        } else {
            "DISALLOW_ALL"
        };
        hcl += &format!(
            "\n\nreservation_sharing_policy {{\n  service_share_type = \"{services}\"\n}}"
        );
    }
    Some(hcl)
}
