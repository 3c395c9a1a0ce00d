//! The cause, its fix, and the checklist.

use domain::{
    Keyword,
    diagnose::{Check, Diagnosis, Fix, NextStep, Outcome},
};
use leptos::prelude::*;

use crate::ui::{Badge, Glyph, Panel, folded_checks, snippet};

pub fn answer(diagnosis: &Diagnosis) -> AnyView {
    let fix = diagnosis.fix.clone().zip(diagnosis.causes.first()).map(|(fix, cause)| fix_panel(cause.label(), fix));
    view! { <p class="lead">{diagnosis.summary.clone()}</p>{fix} }.into_any()
}

fn fix_panel(cause: &'static str, Fix { advice, snippets, notes, next_steps }: Fix) -> AnyView {
    let has_command = !snippets.is_empty();
    let step = |(index, NextStep { label, link })| {
        let is_main = index == 0 && !has_command;
        view! { <a class="button" class:primary=is_main href=link>{label}</a> }
    };
    let steps: Vec<_> = next_steps.into_iter().enumerate().map(step).collect();
    let own_flags =
        has_command.then(|| "Change the names that begin with my-, and add your other settings.".to_owned());
    let notes = own_flags.into_iter().chain(notes).map(|note| view! { <p class="hint">{note}</p> }).collect_view();
    view! {
        <Panel title="How to fix it" id="fix" note=cause>
            <div class="panel-body stack">
                <p><strong>{advice}</strong></p>
                {snippets.into_iter().map(snippet).collect_view()}
                <div>{notes}</div>
                {(!steps.is_empty()).then(|| view! { <p class="actions">{steps}</p> })}
            </div>
        </Panel>
    }
    .into_any()
}

pub fn checklist(checks: Vec<Check>) -> AnyView {
    let having = |outcome: &Outcome| {
        let count = checks.iter().filter(|check| check.outcome == *outcome).count();
        (count > 0).then(|| format!("{count} {}", outcome.keyword()))
    };
    let note = Outcome::ALL.iter().filter_map(having).collect::<Vec<_>>().join(", ");
    let row = |Check { step, outcome, finding, .. }| {
        let glyph = match outcome {
            Outcome::Failed => Glyph::Cross,
            Outcome::Unknown => Glyph::Dashed,
            Outcome::Passed => Glyph::Check,
        };
        let badge = view! { <Badge glyph label=outcome.label() /> };
        let row = view! { <li><span>{badge}</span><strong>{step.label()}</strong><p>{finding}</p></li> };
        (outcome == Outcome::Passed, row.into_any())
    };
    let rows = folded_checks("checks", checks.into_iter().map(row).collect());
    view! { <Panel title="Checks" id="checks" note>{rows}</Panel> }.into_any()
}
