//! The snapshots that a person may revoke.

use domain::{Keyword, links, query::Query, snapshots::MAX_SNAPSHOTS_PER_PERSON, text};
use jiff::Timestamp;
use leptos::{prelude::*, server_fn::ServerFn};
use portal::snapshots::{Snapshot, SnapshotsView};
use uuid::Uuid;

use crate::{
    context::{self, Failure, as_caller},
    ui::{ActionHeader, Document, Empty, Exports, Glyph, Heading, Notice, Panel, RecordFooter, Table, Time, page},
};

const REVOKED: &str = "revoked";

#[server(endpoint = "snapshots")]
async fn load_snapshots() -> Result<SnapshotsView, Failure> {
    as_caller(|caller| async move { caller.snapshots().await }).await
}

#[server(endpoint = "revoke_snapshot")]
async fn revoke_snapshot(id: Uuid) -> Result<(), Failure> {
    as_caller(|caller| async move { caller.revoke_snapshot(id).await }).await?;
    context::redirect(&Query::default().with(REVOKED, 1).on(links::SNAPSHOTS));
    Ok(())
}

#[component]
pub fn SnapshotsPage() -> impl IntoView {
    page(load_snapshots(), |SnapshotsView { snapshots, is_partial, shown_at }| {
        let lead = match snapshots.len() {
            0 => "There is no snapshot that you can revoke.".to_owned(),
            count => {
                format!("{} can be opened by anyone signed in who has the link.", text::count_of(count, "snapshot"))
            }
        };
        let rows: Vec<_> = snapshots.into_iter().map(|snapshot| row(snapshot, shown_at)).collect();
        let headings = ["Reservation", "Made by", "Made", "Expires", "Project names"];
        let table = if rows.is_empty() {
            view! {
                <Empty title="No snapshots">
                    "To show a reservation to someone without access, make a snapshot from its overview."
                </Empty>
            }
            .into_any()
        } else {
            view! {
                <Table label="Snapshots">
                    <thead>
                        <tr>
                            {headings.map(|heading| view! { <th scope="col">{heading}</th> })}
                            <ActionHeader label="Action" />
                        </tr>
                    </thead>
                    <tbody>{rows}</tbody>
                </Table>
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
                {is_partial.then(|| view! {
                    <Notice glyph=Glyph::Dashed title="This may leave out other people's snapshots" strong=true>
                        <p>"Google did not say whether you may update some reservations. Reload in a moment."</p>
                    </Notice>
                })}
                <Panel title="Snapshots" note="Yours, and those of reservations that you can update">{table}</Panel>
                <RecordFooter exports=Exports::JsonAndCsv>
                    {format!("As of {}. ", text::date_time(shown_at))}
                    {format!("A person can have {MAX_SNAPSHOTS_PER_PERSON} at a time.")}
                </RecordFooter>
            </Document>
        }
    })
}

fn row(Snapshot { id, anchor, made_by, project_names, created_at, expires_at }: Snapshot, now: Timestamp) -> AnyView {
    let name = anchor.reservation.name.to_string();
    let label = format!("Revoke the snapshot of {name} made on {}", text::date_time(created_at));
    view! {
        <tr>
            <th scope="row"><a class="name" href=links::snapshot(id)>{name}</a></th>
            <td>{made_by.email}</td>
            <td><Time at=created_at now /></td>
            <td><Time at=expires_at now /></td>
            <td>{project_names.label()}</td>
            <td class="tick"><RevokeForm id label /></td>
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
