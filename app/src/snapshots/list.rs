//! The snapshots that a person may revoke.

use domain::{
    Keyword, links,
    paging::{LIST_PAGE_SIZE, PageNumber},
    query::Query,
    snapshots::{MAX_SNAPSHOTS_PER_PERSON, Snapshot},
    text,
};
use jiff::Timestamp;
use leptos::{prelude::*, server_fn::ServerFn};
use portal::snapshots::SnapshotsView;
use uuid::Uuid;

use super::exports;
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Document, Empty, Glyph, Heading, Notice, Pager, Panel, RecordFooter, SimpleTable, Time, damaged_rows,
        unchecked_notice,
    },
};

const REVOKED: &str = "revoked";

#[server(endpoint = "snapshots")]
async fn load_snapshots(#[server(default)] query: Query) -> Result<SnapshotsView, ServerError> {
    Ok(signed_in()?.snapshots().list(PageNumber::from_query(&query.paged())?).await?)
}

#[server(endpoint = "revoke_snapshot")]
async fn revoke_snapshot(id: Uuid) -> Result<(), ServerError> {
    signed_in()?.snapshots().revoke(id).await?;
    context::redirect(&Query::default().with(REVOKED, 1).on(links::SNAPSHOTS));
    Ok(())
}

pub fn route() -> Route {
    Page::new(links::SNAPSHOTS, || load_snapshots(context::query()), draw)
        .csv("snapshots", |view| exports::snapshots(&view.snapshots, &view.damaged, view.is_partial))
        .streamed(
            "snapshots",
            |view| view.rest.clone(),
            |_, batch| exports::snapshots(&batch.rows, &batch.damaged, false),
        )
        .route()
}

fn draw(SnapshotsView { snapshots, page, total, damaged, is_partial, shown_at, .. }: SnapshotsView) -> impl IntoView {
    let lead = match total.saturating_sub(damaged.len()) {
        0 => "There is no snapshot that you can revoke.".to_owned(),
        count => {
            format!("{} can be opened by anyone signed in who has the link.", text::count_of(count, "snapshot"))
        }
    };
    let rows: Vec<_> = snapshots.into_iter().map(|snapshot| row(snapshot, shown_at)).collect();
    let table = if rows.is_empty() {
        view! {
            <Empty title="No snapshots">
                "To show a reservation to someone without access, make a snapshot from its overview."
            </Empty>
        }
        .into_any()
    } else {
        view! {
            <SimpleTable label="Snapshots" stacked=true columns=&["Reservation", "Made by", "Made", "Expires", "Project names"] action="Action">{rows}</SimpleTable>
        }
        .into_any()
    };
    view! {
        <Document title="Snapshots">
            <Heading title="Snapshots" />
            {context::query().get(REVOKED).map(|_| view! {
                <Notice glyph=Glyph::Check title="The snapshot is revoked, and its link no longer opens" />
            })}
            <p class="lead">{lead}</p>
            {is_partial.then(|| unchecked_notice("This may leave out other people's snapshots"))}
            {damaged_rows(&damaged)}
            <Panel title="Snapshots" id="table" note="Yours, and those of reservations that you can update">
                {table}
                <Pager page page_size=LIST_PAGE_SIZE rows=total />
            </Panel>
            <RecordFooter>
                {format!("As of {}. ", text::date_time(shown_at))}
                {format!("A person can have {MAX_SNAPSHOTS_PER_PERSON} at a time.")}
            </RecordFooter>
        </Document>
    }
}

fn row(Snapshot { id, key, made_by, project_names, created_at, expires_at }: Snapshot, now: Timestamp) -> AnyView {
    let name = key.reservation.name.to_string();
    let label = format!("Revoke the snapshot of {name} made on {}", text::date_time(created_at));
    view! {
        <tr>
            <th scope="row"><a class="name" href=links::snapshot(id)>{name}</a></th>
            <td data-label="Made by">{made_by.email}</td>
            <td data-label="Made"><Time at=created_at now /></td>
            <td data-label="Expires"><Time at=expires_at now /></td>
            <td data-label="Project names">{project_names.label()}</td>
            <td><RevokeForm id label /></td>
        </tr>
    }
    .into_any()
}

#[component]
pub fn RevokeForm(id: Uuid, label: String) -> impl IntoView {
    view! {
        <form method="post" action=RevokeSnapshot::PATH>
            <input type="hidden" name="id" value=id.to_string() />
            <button aria-label=label>"Revoke"</button>
        </form>
    }
}
