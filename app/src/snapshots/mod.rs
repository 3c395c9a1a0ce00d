//! Snapshots: making one, opening one, and the list from which they are revoked.

mod frozen;
mod list;
mod make;

use domain::{links, text};
use frozen::FrozenView;
use leptos::prelude::*;
use list::RevokeForm;
pub use list::SnapshotsPage;
pub use make::MakeSnapshotPage;
use portal::snapshots::{SnapshotView, no_such_snapshot};
use uuid::Uuid;

use crate::{
    context::{self, Failure, as_caller},
    ui::{Crumb, Document, Exports, Glyph, Heading, HealthBadge, Notice, RecordFooter, page},
};

#[server(endpoint = "snapshot")]
async fn load_snapshot(id: Uuid) -> Result<SnapshotView, Failure> {
    as_caller(|caller| async move { caller.snapshot(id).await }).await
}

#[component]
pub fn SnapshotPage() -> impl IntoView {
    let load = async { load_snapshot(context::id_parameter(no_such_snapshot)?).await };
    page(load, |SnapshotView { id, made_by, is_mine, created_at, expires_at, shown_at, frozen }| {
        let reservation = &frozen.reservation;
        let name = reservation.reference.name.to_string();
        let hardware = reservation.hardware.label();
        let health = reservation.health;
        let made = format!(
            "A snapshot made by {made_by} on {}, {}",
            text::date_time(created_at),
            text::relative(created_at, shown_at)
        );
        let terms = format!(
            "It does not update. Anyone signed in who has the link can open it until {}.",
            text::date_time(expires_at)
        );
        let read = format!("Read from Google on {}.", text::date_time(frozen.read_at));
        let revoke = is_mine
            .then(|| view! { <span class="spacer"></span><RevokeForm id label="Revoke this snapshot".to_owned() /> });
        view! {
            <Document title=format!("Snapshot of {name}")>
                <Heading title=name crumbs=vec![Crumb::new("Snapshots", links::SNAPSHOTS)]>
                    <span class="tag">{hardware}</span>
                    <HealthBadge health />
                    {revoke}
                </Heading>
                <Notice glyph=Glyph::Clock title=made strong=true><p>{terms}</p></Notice>
                <FrozenView frozen />
                <RecordFooter exports=Exports::JsonAndCsv>{read}</RecordFooter>
            </Document>
        }
    })
}
