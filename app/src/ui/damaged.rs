//! Stored rows that cannot be read, as marked gaps.

use domain::{
    Keyword,
    damaged::{DamagedRow, Table},
    links, text,
};
use leptos::{prelude::*, server_fn::ServerFn};

use super::{Glyph, Notice, hidden_inputs};
use crate::context::{self, ServerError, signed_in};

#[server(endpoint = "remove_damaged_row")]
async fn remove_damaged_row(table: Table, id: String) -> Result<(), ServerError> {
    signed_in()?.damaged().remove(&DamagedRow { table, id }).await?;
    context::redirect(match table {
        Table::Changes => links::HISTORY,
        Table::Listings => links::CATALOG,
        Table::Loans => links::LOANS,
        Table::Requests => links::REQUESTS,
        Table::Snapshots => links::SNAPSHOTS,
    });
    Ok(())
}

pub fn damaged_rows(damaged: &[DamagedRow]) -> Option<AnyView> {
    let problem = damaged.first()?.problem();
    let row = |DamagedRow { table, id }: &DamagedRow| {
        let name = format!("{} {id}", table.label());
        view! {
            <form class="actions" method="post" action=RemoveDamagedRow::PATH>
                {hidden_inputs([("table", table.keyword()), ("id", id)])}
                <span class="mono damaged-row">{name.clone()}</span>
                <button aria-label=format!("Remove the damaged {name}")>"Delete permanently"</button>
            </form>
        }
    };
    let rows: Vec<_> = damaged.iter().map(row).collect();
    let title = format!("{} cannot be read", text::count_of(damaged.len(), "stored row"));
    Some(view! { <Notice glyph=Glyph::Dashed title strong=true><p>{problem.advice}</p>{rows}</Notice> }.into_any())
}
