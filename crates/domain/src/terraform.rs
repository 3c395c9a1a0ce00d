//! A reservation's sharing, as blocks of Terraform's `google_compute_reservation`.

use crate::{
    names::ProjectRef,
    projects::{Project, sort_by_id},
    reservation::Hardware,
    sharing::{Proposal, ShareType, Sharing, Step},
};

/// The resource requires `specific_reservation`, and a TPU reservation is an aggregate one.
pub fn can_describe(hardware: &Hardware) -> bool {
    matches!(hardware, Hardware::Gpu { .. } | Hardware::Vm { .. })
}

/// The blocks for the sharing as it is. `None` for a type that the resource cannot express.
pub fn current(sharing: &Sharing, consumers: &[Project]) -> Option<String> {
    blocks(sharing, consumers.to_vec(), sharing.vertex_ai)
}

/// The blocks for each `terraform apply` that `proposal` takes, in order. Google refuses a request
/// that both adds and removes projects, so each such step has an apply of its own.
pub fn proposed(proposal: &Proposal) -> Vec<String> {
    let plan = &proposal.plan;
    if plan.before.share_type.why_read_only().is_some() {
        return Vec::new();
    }
    let states_vertex = plan.before.vertex_ai || plan.after.vertex_ai;
    let ends_an_apply = |(position, step): &(usize, &Step)| {
        position + 1 == plan.steps.len() || matches!(step, Step::Add(_) | Step::Remove(_))
    };
    let blocks_after = |(position, _): (usize, &Step)| {
        let sharing = proposal.sharing_after(0..=position);
        let named = |key: &ProjectRef| Project::Unreadable(proposal.label_of(key));
        let consumers = sharing.consumers.iter().map(named).collect();
        blocks(&sharing, consumers, states_vertex)
    };
    let steps = plan.steps.iter().enumerate();
    steps
        .filter(ends_an_apply)
        .filter_map(blocks_after)
        .collect()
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
