//! The map's facts as a table.

use domain::{
    Keyword, links,
    reservation::{Health, Reservation},
    text,
    topology::{Block, Fabric, SubBlock, SubBlockColumn, TABLE_PAGE_SIZE},
};
use leptos::prelude::*;
use portal::topology::MapView;

use super::degraded::tenant_links;
use crate::{
    context,
    ui::{Empty, HealthBadge, Live, Meter, NOT_REPORTED, Pager, SortHeader, Table},
};

#[component]
pub fn SubBlockTable<'a>(view: &'a MapView) -> AnyView {
    let rows = view.rows();
    let (count, page) = (rows.len(), view.table.page.number_within(rows.len()));
    let shown = view.table.page.of(rows).into_iter().take(TABLE_PAGE_SIZE);
    let shown: Vec<_> = shown.map(|(block, sub_block)| row(&view.reservation, block, sub_block)).collect();
    let (sorted_by, order) = (view.table.sort, view.table.order);
    let header = move |column| view! { <SortHeader column sorted_by order /> };
    let fabric = Fabric::of(&view.reservation.hardware)
        .map(|fabric| view! { <th scope="col">{text::capitalized(fabric.label())}</th> });

    let is_asked_for = ["sort", "page", "only"].iter().any(|name| context::query().get(name).is_some());
    let body = if count == 0 {
        view! {
            <Empty title="No sub-blocks">"No sub-block that could be read matches the filters."</Empty>
        }
        .into_any()
    } else {
        view! {
            <Table label="Sub-blocks">
                <thead>
                    <tr>
                        {[SubBlockColumn::Name, SubBlockColumn::Health, SubBlockColumn::DegradedHosts].map(header)}
                        {fabric}
                        {[SubBlockColumn::Use, SubBlockColumn::Maintenance, SubBlockColumn::Projects].map(header)}
                    </tr>
                </thead>
                <tbody>{shown}</tbody>
            </Table>
            <Pager page page_size=TABLE_PAGE_SIZE rows=count />
        }
        .into_any()
    };
    view! {
        <Live name="table">
            <details class="panel folded-panel" id="table" open=is_asked_for>
                <summary>{format!("Table of {}", text::count_of(count, "sub-block"))}</summary>
                {body}
            </details>
        </Live>
    }
    .into_any()
}

fn row(reservation: &Reservation, block: &Block, sub_block: &SubBlock) -> AnyView {
    let link = links::sub_block(&reservation.reference, &block.name, &sub_block.name);
    let quiet = |text: &str| view! { <td class="muted">{text.to_owned()}</td> }.into_any();
    let loud = |text: String| view! { <td><strong>{text}</strong></td> }.into_any();
    let degraded_hosts = match sub_block.degraded_hosts {
        None => quiet(NOT_REPORTED),
        Some(0) => quiet("0"),
        Some(hosts) => loud(text::number(hosts)),
    };
    let fabric = Fabric::of(&reservation.hardware).map(|_| match sub_block.fabric_health() {
        health @ Health::Degraded => loud(health.label().to_owned()),
        health => quiet(health.label()),
    });
    let maintenance = match sub_block.maintenance.progress() {
        Some(progress) => view! { <td>{text::capitalized(progress.in_words())}</td> }.into_any(),
        None => quiet("None"),
    };
    view! {
        <tr>
            <th scope="row">
                <a class="name" href=link>{format!("{} / {}", block.name.short(), sub_block.name.short())}</a>
            </th>
            <td><HealthBadge health=sub_block.health /></td>
            {degraded_hosts}
            {fabric}
            <td>
                <span class="use">
                    <Meter percent=sub_block.counts.percent_used() />
                    {sub_block.counts.in_words()}
                </span>
            </td>
            {maintenance}
            <td>{tenant_links(&reservation.reference, &sub_block.tenants)}</td>
        </tr>
    }
    .into_any()
}
