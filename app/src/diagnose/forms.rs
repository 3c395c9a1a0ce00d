//! The form that takes pasted text, and the one that corrects what was understood.

use domain::{
    Keyword,
    diagnose::{self, Cause, MAX_TEXT_BYTES, Parameter, Provisioning, Source, TEXT},
    forms::Mistake,
    links,
    names::ProjectRef,
    query::Query,
};
use leptos::{prelude::*, server_fn::ServerFn};

use crate::{
    context::{self, ServerError, signed_in},
    ui::{ChoiceField, FieldMistakes, Panel, TextArea, choices, hidden_inputs},
};

/// The text arrives in a body, and only what was understood goes on into the address.
#[server(endpoint = "read_pasted")]
async fn read_pasted(text: String, #[server(default)] project: String) -> Result<(), ServerError> {
    signed_in()?;
    let read = diagnose::understood(&Query::default().with(TEXT, text))?;
    let name = Parameter::Project.keyword();
    let fallback = project.parse::<ProjectRef>().ok().filter(|_| read.get(name).is_none());
    context::redirect(&read.with_some(name, fallback).on(links::DIAGNOSE));
    Ok(())
}

/// `project` stands in for one that the text does not name.
pub fn paste(project: Option<&ProjectRef>) -> AnyView {
    let project = hidden_inputs(project.map(|project| (Parameter::Project.keyword(), project)));
    let promise = format!(
        "Up to {} kB. Berth does not log or store the text. The link to the result has only the details that it found.",
        MAX_TEXT_BYTES >> 10
    );
    view! {
        <form class="panel-body stack" method="post" action=ReadPasted::PATH autocomplete="off">
            <TextArea
                name=TEXT
                label="Error or command"
                hint="From gcloud, GKE, xpk, Cluster Toolkit or Terraform."
                value=String::new()
                mistakes=Vec::new()
                rows=12
            />
            {project}
            <p class="hint">{promise}</p>
            <button class="primary">"Find the cause"</button>
        </form>
    }
    .into_any()
}

pub fn details(title: &'static str, mistakes: &[Mistake<Parameter>]) -> AnyView {
    let query = context::query();
    let mistakes_in = |field: Parameter| -> Vec<_> {
        mistakes.iter().filter(|each| each.field == field).map(|each| each.message.clone()).collect()
    };
    let input = |field: Parameter| {
        let (name, mistakes) = (field.keyword(), mistakes_in(field));
        let (is_mistaken, notes) = (!mistakes.is_empty(), format!("{name}-notes"));
        let (described_by, is_wide) =
            (is_mistaken.then(|| notes.clone()), is_mistaken || field == Parameter::Reservation);
        view! {
            <div class="field" class:wide=is_wide>
                <label for=name>{field.label()}</label>
                <input
                    id=name
                    name=name
                    value=query.get(name).map(str::to_owned)
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    aria-invalid=is_mistaken.then_some("true")
                    aria-describedby=described_by
                />
                {is_mistaken.then(|| view! { <div id=notes><FieldMistakes mistakes /></div> })}
            </div>
        }
        .into_any()
    };
    let menu = |field: Parameter, options| {
        let (query, mistakes) = (query.clone(), mistakes_in(field));
        view! {
            <div>
                <ChoiceField name=field.keyword() label=field.label() none="Unknown" options query />
                <FieldMistakes mistakes />
            </div>
        }
        .into_any()
    };
    let main = [
        input(Parameter::Reservation),
        input(Parameter::Project),
        input(Parameter::Zone),
        input(Parameter::MachineType),
        menu(Parameter::Provisioning, choices::<Provisioning>()),
        input(Parameter::Shape),
        input(Parameter::Vms),
        menu(Parameter::Tool, choices::<Source>()),
        menu(Parameter::Error, choices::<Cause>()),
    ];
    let rare = [Parameter::Slices, Parameter::Gpus, Parameter::LocalSsds, Parameter::CpuPlatform];
    let (is_open, rare) = (mistakes.iter().any(|each| rare.contains(&each.field)), rare.map(input));
    view! {
        <Panel title id="understood">
            <form action=links::DIAGNOSE>
                <div class="panel-body attempt-fields">{main}</div>
                <details class="more" open=is_open>
                    <summary>"Slices, GPUs, Local SSDs and CPU platform"</summary>
                    <div class="panel-body attempt-fields">{rare}</div>
                </details>
                <p class="panel-foot"><button>"Check these details"</button></p>
            </form>
        </Panel>
    }
    .into_any()
}
