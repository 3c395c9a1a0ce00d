//! The use of all reservations, by hardware.

use domain::{links, query::Query, usage::Group};
use leptos::prelude::*;
use portal::usage::FleetUsage;

use super::{chart::chart_panel, exports, notes, periods::periods, tables};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{CoverageNote, Empty, PageFrame, Panel, hedged, not_known},
};

#[server(endpoint = "usage")]
async fn load_usage(#[server(default)] query: Query) -> Result<FleetUsage, ServerError> {
    let caller = signed_in()?;
    let owner = query.parsed("owner", "a project ID or number")?;
    Ok(caller.usage().fleet(owner, &super::request(&query, &caller)?).await?)
}

pub fn route() -> Route {
    Page::new(links::USAGE, || load_usage(context::query()), draw)
        .csv("usage", |fleet| exports::gaps(&fleet.report, &fleet.coverage.gaps))
        .streamed("lines", |fleet| fleet.report.lines.clone(), |_, batch| exports::lines(&batch.rows))
        .route()
}

fn draw(FleetUsage { report, coverage, owner_projects }: FleetUsage) -> impl IntoView {
    let wanted = context::query().get("hardware").map(str::to_owned);
    let is_wanted = |group: &&Group| wanted.as_ref().is_some_and(|label| label.eq_ignore_ascii_case(&group.hardware));
    let shown = report.hardware.iter().find(is_wanted).or(report.hardware.first());
    let (lead, body) = match shown {
        Some(group) => {
            let body = view! {
                {notes::sources(&report.observed, "of the time that these reservations existed", &report)}
                {tables::by_hardware(&report.hardware, group)}
                {chart_panel(group)}
                {tables::by_project(group)}
                {tables::by_reservation(&report.reservations, group)}
            };
            (report.summary.clone(), body.into_any())
        }
        None => {
            let empty = not_known(&coverage.gaps).unwrap_or_else(|| {
                view! {
                    <Empty title="No reservation in this period">
                        "Choose another period, or add the projects that own reservations on "<a href=links::HOME>"your list"</a>"."
                    </Empty>
                }
                .into_any()
            });
            let lead = "You can read no reservation that existed in this period.".to_owned();
            (lead, view! { <Panel title="By hardware">{empty}</Panel> }.into_any())
        }
    };
    let lead = hedged(lead, shown.is_none(), &coverage.gaps);
    let controls = periods(&report.period, report.freshness.shown_at, owner_projects.into_iter().collect());

    view! {
        <PageFrame title="Usage" freshness=report.freshness.clone()>
            <p class="lead">{lead}</p>
            <CoverageNote coverage />
            {notes::caveats(&report.caveats)}
            {controls}
            {body}
        </PageFrame>
    }
}
