//! Snapshots: making one, opening one, and the list from which they are revoked.

mod exports;
mod frozen;
mod list;
mod make;

use domain::{links, text};
use frozen::FrozenView;
use leptos::prelude::*;
use list::RevokeForm;
use portal::snapshots::{SnapshotView, no_such_snapshot};
use uuid::Uuid;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Crumb, Document, Glyph, Heading, HealthBadge, Notice, RecordFooter},
};

pub fn routes() -> Vec<Route> {
    vec![route(), list::route(), make::route()]
}

#[server(endpoint = "snapshot")]
async fn load_snapshot(id: Uuid) -> Result<SnapshotView, ServerError> {
    Ok(signed_in()?.snapshots().get(id).await?)
}

fn route() -> Route {
    let load = || async { load_snapshot(context::id_parameter(no_such_snapshot)?).await };
    Page::new(links::SNAPSHOT, load, draw).csv("snapshot", exports::usage).route()
}

fn draw(
    SnapshotView { id, made_by, is_mine, created_at, expires_at, shown_at, frozen }: SnapshotView,
) -> impl IntoView {
    let reservation = &frozen.reservation;
    let name = reservation.reference.name.to_string();
    let hardware = reservation.hardware.label();
    let (health, preview) = (reservation.health, crate::ui::preview_badge(reservation, false));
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
                {preview}
                {revoke}
            </Heading>
            <Notice glyph=Glyph::Clock title=made strong=true><p>{terms}</p></Notice>
            <FrozenView frozen />
            <RecordFooter>{read}</RecordFooter>
        </Document>
    }
}
