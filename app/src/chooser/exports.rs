//! The chooser's tables.

use domain::{
    Keyword,
    chooser::{
        Attribute, Comparison, ComparisonColumn, ConsumptionOption, Machine, Needs, Note, PlanReport, Recommendation,
    },
    text,
};
use jiff::civil::Date;
use portal::chooser::ChoiceView;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct OptionRow {
    option: &'static str,
    machines: Option<String>,
    lifespan: Option<String>,
    assurance: Option<String>,
    quota: Option<String>,
    pricing: Option<String>,
    billing: Option<String>,
    allocation: Option<String>,
    provisioning_model: Option<String>,
}

pub fn options(comparison: &Comparison) -> Vec<OptionRow> {
    let row = |ComparisonColumn { option, attributes, .. }: &ComparisonColumn| OptionRow {
        option: option.keyword(),
        machines: attributes.get(&Attribute::Machines).cloned(),
        lifespan: attributes.get(&Attribute::Lifespan).cloned(),
        assurance: attributes.get(&Attribute::Assurance).cloned(),
        quota: attributes.get(&Attribute::Quota).cloned(),
        pricing: attributes.get(&Attribute::Pricing).cloned(),
        billing: attributes.get(&Attribute::Billing).cloned(),
        allocation: attributes.get(&Attribute::Allocation).cloned(),
        provisioning_model: attributes.get(&Attribute::ProvisioningModel).cloned(),
    };
    comparison.options.iter().map(row).collect()
}

#[derive(Default, Serialize)]
pub struct ChoiceRow {
    partition: Option<String>,
    machine: Option<Machine>,
    size: Option<u32>,
    unit: Option<&'static str>,
    days: Option<u32>,
    start: Option<Date>,
    flowchart_option: Option<ConsumptionOption>,
    supported: Option<bool>,
    option: Option<ConsumptionOption>,
    provisioning_model: Option<String>,
    quota: Option<String>,
    billing: Option<String>,
    pricing: Option<String>,
    warnings: String,
    next_steps: Option<String>,
    fine_print: Option<String>,
}

pub fn choice(ChoiceView { request, recommendation, .. }: &ChoiceView) -> Vec<ChoiceRow> {
    vec![choice_row(request.draft.as_ref().map(|draft| draft.partition.to_string()), &request.needs, recommendation)]
}

pub fn partitions(PlanReport { partitions, .. }: &PlanReport) -> Vec<ChoiceRow> {
    partitions.iter().map(|each| choice_row(Some(each.name.to_string()), &each.needs, &each.recommendation)).collect()
}

fn choice_row(partition: Option<String>, needs: &Needs, recommendation: &Recommendation) -> ChoiceRow {
    let guidance = recommendation.guidance.as_ref();
    let fact = |attribute| guidance?.facts.attributes.get(&attribute).cloned();
    ChoiceRow {
        partition,
        machine: needs.machine,
        size: needs.size,
        unit: needs.machine.map(|machine| machine.unit().keyword()),
        days: needs.days,
        start: needs.start,
        flowchart_option: recommendation.flowchart_option,
        supported: recommendation.supported,
        option: recommendation.recommended,
        provisioning_model: fact(Attribute::ProvisioningModel),
        quota: fact(Attribute::Quota),
        billing: fact(Attribute::Billing),
        pricing: fact(Attribute::Pricing),
        warnings: recommendation.warnings().join("\n"),
        next_steps: guidance.map(|guidance| lines(&guidance.steps)),
        fine_print: guidance.map(|guidance| lines(&guidance.fine_print)),
    }
}

fn lines(notes: &[Note]) -> String {
    let line = |note: &Note| match &note.link {
        Some(link) => format!("{} {}", note.attributed_text(), link.url),
        None => note.attributed_text(),
    };
    text::joined(notes.iter().map(line), "\n")
}
