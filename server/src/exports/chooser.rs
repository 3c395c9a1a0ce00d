//! The chooser's exports, which need no sign-in.

use axum::{
    Extension, Router,
    http::{Uri, header},
    response::IntoResponse,
    routing::get,
};
use domain::{
    Keyword,
    chooser::{Attribute, Column, Comparison, Needs, Note, PlanReport, Recommendation},
    forms::Mistake,
    keywords, links,
};
use portal::{Caller, chooser};

use super::{
    Export, Format,
    csv_table::{CsvTable, cell},
    json, query_of,
};

keywords! {
    pub enum PlanFormat {
        Json = ("json", "JSON"),
        Csv = ("csv", "CSV"),
        Markdown = ("markdown", "Markdown"),
    }
}

pub fn routes() -> Router {
    Router::new()
        .route(links::CHOOSE, get(choice))
        .route(links::COMPARE, get(comparison))
        .route(links::PLAN, get(plan))
}

async fn choice(caller: Option<Extension<Caller>>, uri: Uri) -> Export {
    let query = query_of(&uri);
    let format = query.keyword("format")?;
    let choice = chooser::choose(caller.as_deref(), &query).await;
    Mistake::refuse(&choice.request.mistakes)?;
    if format == Some(Format::Csv) {
        let partition = choice.request.draft.map(|draft| draft.partition);
        let row = (
            cell(partition),
            &choice.request.needs,
            &choice.recommendation,
        );
        return Ok(choices("choice", [row]).into_response());
    }
    json(&choice)
}

async fn comparison(uri: Uri) -> Export {
    let query = query_of(&uri);
    let comparison = Comparison::from_query(&query)?;
    match query.keyword("format")? {
        Some(Format::Csv) => Ok(options(&comparison).into_response()),
        _ => json(&comparison),
    }
}

async fn plan(caller: Option<Extension<Caller>>, uri: Uri) -> Export {
    let query = query_of(&uri);
    let report = chooser::plan(caller.as_deref(), &query)?;
    match query.keyword("format")?.unwrap_or(PlanFormat::Json) {
        PlanFormat::Json => json(&report),
        PlanFormat::Csv => Ok(partitions(&report).into_response()),
        PlanFormat::Markdown => {
            let headers = [
                (header::CONTENT_TYPE, "text/markdown; charset=utf-8"),
                (
                    header::CONTENT_DISPOSITION,
                    "attachment; filename=\"cluster-plan.md\"",
                ),
            ];
            Ok((headers, report.to_markdown()).into_response())
        }
    }
}

fn options(comparison: &Comparison) -> CsvTable {
    let headings: [&str; 9] =
        std::array::from_fn(|index| attribute_in(index).map_or("option", Keyword::keyword));
    let row = |column: &Column| {
        std::array::from_fn(|index| match attribute_in(index) {
            Some(attribute) => cell(column.attributes.get(&attribute)),
            None => column.option.keyword().to_owned(),
        })
    };
    CsvTable::new(
        "consumption-options",
        headings,
        comparison.options.iter().map(row),
    )
}

/// The first column names the option, and each of the others is an attribute.
fn attribute_in(column: usize) -> Option<Attribute> {
    Attribute::ALL.get(column.checked_sub(1)?).copied()
}

fn partitions(report: &PlanReport) -> CsvTable {
    let rows = report
        .partitions
        .iter()
        .map(|each| (each.name.to_string(), &each.needs, &each.recommendation));
    choices("cluster-plan", rows)
}

fn choices<'a>(
    name: &'static str,
    rows: impl IntoIterator<Item = (String, &'a Needs, &'a Recommendation)>,
) -> CsvTable {
    let headings = [
        "partition",
        "machine",
        "size",
        "unit",
        "days",
        "start",
        "flowchart_option",
        "supported",
        "option",
        "provisioning_model",
        "quota",
        "billing",
        "pricing",
        "warnings",
        "next_steps",
        "fine_print",
    ];
    let row = |(partition, needs, recommendation): (String, &Needs, &Recommendation)| {
        let guidance = recommendation.guidance.as_ref();
        let fact = |attribute| {
            cell(guidance.and_then(|guidance| guidance.facts.attributes.get(&attribute)))
        };
        [
            partition,
            cell(needs.machine.map(Keyword::keyword)),
            cell(needs.size),
            cell(needs.machine.map(|machine| machine.unit().keyword())),
            cell(needs.days),
            cell(needs.start),
            cell(recommendation.flowchart_option.map(Keyword::keyword)),
            cell(recommendation.supported),
            cell(recommendation.recommended.map(Keyword::keyword)),
            fact(Attribute::ProvisioningModel),
            fact(Attribute::Quota),
            fact(Attribute::Billing),
            fact(Attribute::Pricing),
            recommendation.warnings().join("\n"),
            cell(guidance.map(|guidance| lines(&guidance.steps))),
            cell(guidance.map(|guidance| lines(&guidance.fine_print))),
        ]
    };
    CsvTable::new(name, headings, rows.into_iter().map(row))
}

fn lines(notes: &[Note]) -> String {
    let line = |note: &Note| match &note.link {
        Some(link) => format!("{} {}", note.attributed_text(), link.url),
        None => note.attributed_text(),
    };
    notes.iter().map(line).collect::<Vec<_>>().join("\n")
}
