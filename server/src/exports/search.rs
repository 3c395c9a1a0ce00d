//! The export of search results.

use axum::{Router, routing::get};
use domain::{links, problem::Problem};
use portal::search::{Hit, SearchView};

use super::{
    Asked, Export,
    csv_table::{CsvTable, gap_row, project_gap_row},
};

pub fn routes() -> Router {
    Router::new().route(links::SEARCH, get(search))
}

async fn search(asked: Asked) -> Export {
    let found = asked
        .caller
        .search(asked.query.get("q").unwrap_or_default())
        .await?;
    asked.json_or_csv(&found, hits)
}

fn hits(found: &SearchView) -> CsvTable {
    let headings = ["name", "kind", "place", "link", "problem"];
    let row =
        |hit: &Hit| [hit.name.as_str(), &hit.kind, &hit.place, &hit.link, ""].map(str::to_owned);
    let gaps = found
        .gaps
        .iter()
        .map(|gap| project_gap_row(headings, "place", gap));
    let left_out = (found.total > found.hits.len()).then(|| {
        let advice = format!(
            "Only {} of {} results are here. Search for more of the name.",
            found.hits.len(),
            found.total
        );
        gap_row(
            headings,
            &[],
            &Problem {
                title: "Too many results".to_owned(),
                ..Problem::invalid(advice)
            },
        )
    });
    let skipped = found
        .skipped
        .iter()
        .map(|problem| gap_row(headings, &[], problem));
    CsvTable::new(
        "search",
        headings,
        found
            .hits
            .iter()
            .map(row)
            .chain(gaps)
            .chain(skipped)
            .chain(left_out),
    )
}
