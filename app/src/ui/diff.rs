//! Who gains and who loses.

use domain::{projects::Project, sharing::Proposal, text};
use leptos::prelude::*;

use super::{Badge, Glyph, Panel};

#[component]
pub fn Diff(proposal: Proposal, title: &'static str) -> impl IntoView {
    let (before, after) = (&proposal.plan.before, &proposal.plan.after);
    let vertex = (before.vertex_ai != after.vertex_ai)
        .then(|| row(after.vertex_ai, "Vertex AI".to_owned(), "Training and prediction jobs".to_owned()));
    let project_row = |gains, project: &Project| {
        let detail = match project {
            Project::Known { number, name: Some(name), .. } => format!("{name} · {number}"),
            Project::Known { number, .. } => number.to_string(),
            Project::Unreadable(_) => "Not readable".to_owned(),
        };
        row(gains, project.label().to_string(), detail)
    };
    let gaining = proposal.gaining.iter().map(|project| project_row(true, project));
    let rows: Vec<_> =
        gaining.chain(proposal.losing.iter().map(|project| project_row(false, project))).chain(vertex).collect();
    let kept = (!proposal.keeping.is_empty()).then(|| {
        let names = text::short_list(proposal.keeping.iter().map(Project::label));
        view! { <p class="panel-foot muted">{format!("No change for {names}.")}</p> }
    });
    let note = (before.summary() != after.summary()).then(|| format!("{} → {}", before.summary(), after.summary()));
    view! {
        <Panel title note=note.unwrap_or_default()>
            <ul class="rows diff">{rows}</ul>
            {kept}
        </Panel>
    }
}

fn row(gains: bool, name: String, detail: String) -> impl IntoView {
    let (glyph, label) = if gains { (Glyph::Plus, "Gains access") } else { (Glyph::Minus, "Loses access") };
    view! {
        <li>
            <span><Badge glyph label strong=!gains /></span>
            <span class="name">{name}</span>
            <span class="muted">{detail}</span>
        </li>
    }
}
