//! A cluster's partitions, and what to do for each.

use domain::{
    Keyword,
    chooser::{ClusterPlan, Draft, MAX_PARTITIONS, Needs, PartitionReport, PlanReport},
    links,
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::chooser;

use super::{
    exports,
    frame::{ChooserFrame, carried_choice, notes, tabs},
};
use crate::{
    context::{self, ServerError},
    page::{Page, Route},
    ui::{CommandBlock, Empty, Glyph, Notice, Panel, SimpleTable},
};

const EXAMPLE: &str = "training.high_assurance=yes&training.machine=tpu7x&training.size=256&training.days=365\
    &inference.high_assurance=no&inference.fault_tolerant=no&inference.machine=a4&inference.size=8&inference.days=60\
    &login.high_assurance=no&login.fault_tolerant=no&login.within_7_days=no&login.machine=c4a&login.size=2";

#[server(endpoint = "plan")]
async fn load_plan(#[server(default)] query: Query) -> Result<PlanReport, ServerError> {
    Ok(chooser::plan(context::caller().as_ref(), ClusterPlan::from_query(&query)?))
}

pub fn route() -> Route {
    Page::new(links::PLAN, || load_plan(context::query()), draw)
        .csv("cluster-plan", exports::partitions)
        .markdown("cluster-plan", PlanReport::to_markdown)
        .route()
}

fn draw(report: PlanReport) -> impl IntoView {
    let plan = report.plan();
    let (lead, table, form) = (lead(&report), table(&report, &plan), add_form(&report, &plan));
    let choice = carried_choice().unwrap_or_else(|| {
        if report.partitions.is_empty() {
            Query::default()
        } else {
            Draft::adding_to(plan.clone()).query_for(&Needs::default())
        }
    });
    let markdown = (!report.partitions.is_empty()).then(|| markdown(report.to_markdown()));
    view! {
        <ChooserFrame title="Cluster plan · Buy capacity" tabs=tabs(choice, None, plan.to_query())>
            <p class="lead">{lead}</p>
            <Panel title="Partitions" id="partitions" note="The whole plan is in this page's link">
                {table}
                {form}
            </Panel>
            <div class="halves partition-steps">{report.partitions.into_iter().map(next_steps).collect_view()}</div>
            {markdown}
        </ChooserFrame>
    }
}

fn lead(report: &PlanReport) -> String {
    if report.partitions.is_empty() {
        return "Choose an option for each partition of a cluster, and share them all as one link.".to_owned();
    }
    let clause = |partition: &PartitionReport| match partition.recommendation.recommended {
        Some(option) => format!("{} for {}", option.label(), partition.name),
        None => format!("no option yet for {}", partition.name),
    };
    let choices = text::short_list(report.partitions.iter().map(clause));
    match report.partitions.iter().filter(|partition| !partition.recommendation.warnings().is_empty()).count() {
        0 => format!("This plan has {choices}."),
        doubtful => {
            format!("This plan has {choices}. Check the warnings on {}.", text::count_of(doubtful, "partition"))
        }
    }
}

fn table(report: &PlanReport, plan: &ClusterPlan) -> AnyView {
    if report.partitions.is_empty() {
        return view! {
            <Empty title="No partitions yet">
                "Add one below, or "<a href=Query::parse(EXAMPLE).on(links::PLAN)>"open an example"</a>
                " with training, inference and login."
            </Empty>
        }
        .into_any();
    }
    let row = |partition: &PartitionReport| {
        let [name, cells @ ..] = partition.summary();
        let edit = plan.chooser_query(&partition.name, &partition.needs).on(links::CHOOSE);
        let remove = plan.clone().without(&partition.name).link();
        let [edit_label, remove_label] = ["Edit", "Remove"].map(|verb| format!("{verb} {name}"));
        view! {
            <tr>
                <th scope="row"><span class="name">{name}</span></th>
                {cells.map(|cell| view! { <td>{cell}</td> })}
                <td>
                    <a href=edit aria-label=edit_label>"Edit"</a>
                    " · "
                    <a href=remove aria-label=remove_label>"Remove"</a>
                </td>
            </tr>
        }
    };
    let rows = report.partitions.iter().map(row).collect_view();
    view! {
        <SimpleTable label="Partitions" columns=&PartitionReport::HEADINGS action="Actions">{rows}</SimpleTable>
    }
    .into_any()
}

fn add_form(report: &PlanReport, plan: &ClusterPlan) -> AnyView {
    if report.partitions.len() >= MAX_PARTITIONS {
        return view! { <p class="panel-foot muted">{format!("A plan holds up to {MAX_PARTITIONS} partitions.")}</p> }
            .into_any();
    }
    let unused = plan.unused_name().to_string();
    view! {
        <div class="panel-foot">
            <form class="inline-form" action=links::CHOOSE aria-label="Add a partition">
                <input
                    name="partition"
                    value=unused
                    aria-label="Name of the partition"
                    placeholder="Name"
                    required
                    spellcheck="false"
                    autocapitalize="none"
                />
                <input type="hidden" name="plan" value=plan.to_query().to_string() />
                <input type="hidden" name=Draft::REPLACES value="" />
                <button class="primary">"Add a partition"</button>
            </form>
        </div>
    }
    .into_any()
}

fn next_steps(partition: PartitionReport) -> AnyView {
    let PartitionReport { name, recommendation, .. } = partition;
    let warnings =
        recommendation.warnings().into_iter().map(|title| view! { <Notice glyph=Glyph::Question title strong=true /> });
    let warnings = warnings.collect_view();
    let guidance = recommendation.guidance.map(|guidance| {
        view! {
            <ol class="next-steps">{notes(guidance.steps)}</ol>
            <details>
                <summary>"Fine print"</summary>
                <ul class="bullets"><li>"At the end: "{guidance.at_the_end}</li>{notes(guidance.fine_print)}</ul>
            </details>
        }
    });
    view! {
        <Panel title=format!("Next steps for {name}")>
            <div class="panel-body stack"><p><strong>{recommendation.summary}</strong></p>{warnings}{guidance}</div>
        </Panel>
    }
    .into_any()
}

fn markdown(command: String) -> impl IntoView {
    view! {
        <details class="plan-markdown">
            <summary>"Show as Markdown, to paste into a proposal"</summary>
            <CommandBlock command />
        </details>
    }
}
