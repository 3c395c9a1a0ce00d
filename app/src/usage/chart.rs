//! The stacked chart of use over time, with its legend and its table.

use std::fmt::Write;

use domain::{
    Keyword, text,
    usage::{Band, Chart, Column, Group, percent_in_words, rounded},
};
use leptos::prelude::*;

use crate::ui::{Empty, Panel, Table};

/// The plot's own units. It is stretched to fit, so text is drawn outside it.
const COLUMN_WIDTH: f64 = 100.0;
const HEIGHT: f64 = 1_000.0;

pub fn chart_panel(group: &Group) -> AnyView {
    let (chart, title) = (&group.chart, format!("{} over time", group.hardware));
    let note = format!("Mean {}s in each {}", group.unit.label(), chart.step.label());
    if chart.bands.is_empty() {
        let empty =
            view! { <Empty title="No data">"No capacity was observed in this period. Choose another one."</Empty> };
        return view! { <Panel title id="chart">{empty}</Panel> }.into_any();
    }

    let ticks = chart.ticks();
    let top = ticks.last().copied().unwrap_or(1) as f64;
    let tick = |amount: &u64| {
        let y = format!("{:.2}%", 100.0 - *amount as f64 * 100.0 / top);
        view! { <line x2="100%" y1=y.clone() y2=y.clone() /><text class="y" x="-8" y=y>{text::number(*amount)}</text> }
    };
    let label = |(order, (index, column)): (usize, (usize, &Column))| {
        let x = format!("{:.2}%", (index as f64 + 0.5) * 100.0 / chart.columns.len() as f64);
        let [short, _] = chart.labels(column);
        view! { <text class="x" class:minor={order % 2 == 1} x=x y="100%" dy="18">{short}</text> }
    };
    let ticks: Vec<_> = ticks.iter().map(tick).collect();
    let labels: Vec<_> =
        chart.columns.iter().enumerate().step_by(chart.label_spacing()).enumerate().map(label).collect();
    let band = |(index, band): (usize, &Band)| view! { <path class=format!("band {}", band.kind) d=bars(chart, index, top) /> };
    let bands: Vec<_> = chart.bands.iter().enumerate().map(band).collect();
    let (gaps, tips): (_, Vec<_>) = (
        gaps(chart),
        chart
            .columns
            .iter()
            .enumerate()
            .map(|(index, column)| tip(chart, column, 2 * index >= chart.columns.len()))
            .collect(),
    );

    let mut legend: Vec<_> = chart.bands.iter().map(|band| key(&band.kind, &band.label)).collect();
    legend.push(key("reserved", "Reserved"));
    legend.extend((!gaps.is_empty()).then(|| key("unobserved", "Not observed")));
    let legend: Vec<_> = legend.into_iter().map(|key| view! { <li>{key}</li> }).collect();
    let (view_box, line, table) = (
        format!("0 0 {} {HEIGHT}", COLUMN_WIDTH * chart.columns.len() as f64),
        reserved_line(chart, top),
        table(chart),
    );
    let described = format!("{title}: a stacked chart, with the same figures in the table below it");
    view! {
        <Panel title note id="chart">
            <figure class="use-chart">
                <a class="past-chart" href="#chart-table">"Skip the chart's values"</a>
                <div class="plot">
                    <svg role="img" aria-label=described>
                        <defs>
                            <pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                                <line y2="6" />
                            </pattern>
                        </defs>
                        <g class="axes">{ticks}{labels}</g>
                        {gaps}
                        <svg viewBox=view_box preserveAspectRatio="none">{bands}<path class="reserved" d=line /></svg>
                    </svg>
                    <ol aria-label="Values">{tips}</ol>
                </div>
                <ul class="use-legend" aria-label="Legend">{legend}</ul>
            </figure>
            <details class="chart-table">
                <summary id="chart-table">"Show as a table"</summary>
                {table}
            </details>
        </Panel>
    }
    .into_any()
}

/// How much of a column's width is drawn. The rest was not observed.
fn drawn(column: &Column) -> f64 {
    if column.amounts.is_empty() { 0.0 } else { column.observed_percent.unwrap_or_default().clamp(8.0, 100.0) / 100.0 }
}

fn bars(chart: &Chart, band: usize, top: f64) -> String {
    let mut path = String::new();
    for (index, column) in chart.columns.iter().enumerate() {
        let Some(amount) = column.amounts.get(band).filter(|amount| **amount > 0.0) else { continue };
        let base = HEIGHT * (1.0 - column.amounts[..band].iter().sum::<f64>() / top);
        let (x, width) = (COLUMN_WIDTH * (index as f64 + 0.06), COLUMN_WIDTH * 0.88 * drawn(column));
        _ = write!(path, "M{x:.0} {base:.1}h{width:.0}v-{:.1}h-{width:.0}z", HEIGHT * amount / top);
    }
    path
}

/// It breaks wherever time was not observed.
fn reserved_line(chart: &Chart, top: f64) -> String {
    let (mut path, mut is_joined) = (String::new(), false);
    for (index, column) in chart.columns.iter().enumerate() {
        let (x, y) = (COLUMN_WIDTH * index as f64, HEIGHT * (1.0 - column.reserved() / top));
        if drawn(column) > 0.0 {
            _ = write!(path, "{}{x:.0} {y:.1}h{:.0}", if is_joined { 'L' } else { 'M' }, COLUMN_WIDTH * drawn(column));
        }
        is_joined = drawn(column) > 0.99;
    }
    path
}

fn gaps(chart: &Chart) -> Vec<AnyView> {
    let percent = |columns: f64| format!("{:.3}%", columns * 100.0 / chart.columns.len() as f64);
    let gap = |(index, column): (usize, &Column)| {
        let (x, width) = (percent(index as f64 + drawn(column)), percent(1.0 - drawn(column)));
        (column.observed_percent.is_some() && drawn(column) <= 0.99)
            .then(|| view! { <rect class="unobserved" x=x width=width height="100%" /> }.into_any())
    };
    chart.columns.iter().enumerate().filter_map(gap).collect()
}

fn key(kind: &str, label: &str) -> AnyView {
    view! { <span class=format!("swatch {kind}")></span>{label.to_owned()} }.into_any()
}

fn observed(column: &Column) -> String {
    column.observed_percent.map_or_else(|| "Not created yet, or deleted".to_owned(), percent_in_words)
}

fn amount(mean: f64) -> String {
    match mean {
        0.05..9.95 => format!("{mean:.1}").trim_end_matches(".0").to_owned(),
        _ => rounded(mean),
    }
}

/// What shows while a column is under the pointer or has the focus.
fn tip(chart: &Chart, column: &Column, is_later: bool) -> AnyView {
    let line = |name: AnyView, value: String| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    let parts = chart.bands.iter().zip(&column.amounts).rev().filter(|(_, mean)| **mean > 0.0);
    let mut lines: Vec<_> = parts.map(|(band, mean)| line(key(&band.kind, &band.label), amount(*mean))).collect();
    if !column.amounts.is_empty() {
        lines.insert(0, line(key("reserved", "Reserved"), amount(column.reserved())));
    }
    if column.observed_percent != Some(100.0) {
        lines.push(line("Observed".into_any(), observed(column)));
    }
    let [_, time] = chart.labels(column);
    view! { <li tabindex="0" class:later=is_later><div class="tip"><p>{time}</p><dl>{lines}</dl></div></li> }.into_any()
}

fn table(chart: &Chart) -> AnyView {
    let labels = ["Observed", "Reserved"].into_iter().chain(chart.bands.iter().map(|band| band.label.as_str()));
    let headings: Vec<_> =
        labels.map(|label| view! { <th scope="col" class="numeric">{label.to_owned()}</th> }).collect();
    let row = |column: &Column| {
        let known = std::iter::once(column.reserved())
            .filter(|_| !column.amounts.is_empty())
            .chain(column.amounts.iter().copied());
        let values = known.map(amount).chain(std::iter::repeat(String::new())).take(chart.bands.len() + 1);
        let cells: Vec<_> = [observed(column)]
            .into_iter()
            .chain(values)
            .map(|value| view! { <td class="numeric">{value}</td> })
            .collect();
        let [_, time] = chart.labels(column);
        view! { <tr><th scope="row">{time}</th>{cells}</tr> }
    };
    let rows: Vec<_> = chart.columns.iter().map(row).collect();
    view! { <Table label="Use over time"><thead><tr><th scope="col">"Time"</th>{headings}</tr></thead><tbody>{rows}</tbody></Table> }.into_any()
}
