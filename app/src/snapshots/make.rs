//! The preview of a snapshot, and the form that creates it.

use domain::{
    Keyword, links,
    names::ReservationRef,
    problem::Problem,
    query::Query,
    snapshots::{Lifetime, MAX_SNAPSHOTS_PER_PERSON, ProjectNames},
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::snapshots::SnapshotPreview;
use uuid::Uuid;

use super::FrozenView;
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{NotSaved, ReservationFields, ReservationFrame, Tab, finish_form},
};

#[server(endpoint = "snapshot_preview")]
async fn load_preview(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<SnapshotPreview, ServerError> {
    let (names, lifetime) = choices_in(&query)?;
    Ok(signed_in()?.snapshots().preview(&reservation, names, lifetime).await?)
}

fn choices_in(query: &Query) -> Result<(ProjectNames, Lifetime), Problem> {
    Ok((query.keyword("names")?.unwrap_or_default(), query.keyword("days")?.unwrap_or_default()))
}

#[server(endpoint = "create_snapshot")]
async fn create_snapshot(
    reservation: ReservationRef,
    #[server(default)] names: String,
    #[server(default)] days: String,
    form_id: Option<Uuid>,
) -> Result<(), ServerError> {
    let (reservation, choices) = (&reservation, &Query::default().with("names", names).with("days", days));
    let (names, lifetime) = choices_in(choices)?;
    let made = signed_in()?.snapshots().create(reservation, names, lifetime, form_id).await;
    finish_form(made.map(links::snapshot), choices, &links::make_snapshot(reservation))
}

pub fn route() -> Route {
    let load = || async { load_preview(context::reservation()?, context::query()).await };
    Page::new(links::MAKE_SNAPSHOT, load, draw).route()
}

fn draw(preview: SnapshotPreview) -> impl IntoView {
    let limit = preview
        .is_over_limit
        .then(|| format!("You have {MAX_SNAPSHOTS_PER_PERSON} snapshots, which is the limit. Revoke one first."));
    let not_saved = view! { <NotSaved mistakes=&[] limit /> };
    let form = form(&preview);
    let SnapshotPreview { frozen, reservation, freshness, .. } = preview;
    view! {
        <ReservationFrame reservation tab=Tab::Overview title="Snapshot" freshness>
            <p class="lead">
                "A snapshot shows what is below to anyone signed in who has its link, even without a role in \
                 the owner project."
            </p>
            {not_saved}
            {form}
            <section class="stack frozen-preview" aria-label="Preview">
                <p class="eyebrow">"Preview of the snapshot"</p>
                <FrozenView frozen />
            </section>
        </ReservationFrame>
    }
}

fn form(SnapshotPreview { frozen, lifetime, reservation, .. }: &SnapshotPreview) -> AnyView {
    let segment = |names: &ProjectNames| {
        let is_chosen = *names == frozen.project_names;
        view! {
            <button formmethod="get" formaction=context::path() name="names" value=names.keyword() aria-pressed=is_chosen.to_string()>
                {names.label()}
            </button>
        }
    };
    let option =
        |each: &Lifetime| view! { <option value=each.keyword() selected=each == lifetime>{each.label()}</option> };
    view! {
        <form class="panel panel-body snapshot-form" method="post" action=CreateSnapshot::PATH>
            <ReservationFields reservation=reservation.reference.clone() />
            <input type="hidden" name="form_id" value=Uuid::new_v4().to_string() />
            <div class="field">
                <span id="names">"Project names"</span>
                <div class="segments" role="group" aria-labelledby="names">
                    {ProjectNames::ALL.iter().map(segment).collect_view()}
                </div>
            </div>
            <div class="field">
                <label for="days">"Expires after"</label>
                <select id="days" name="days">{Lifetime::ALL.iter().map(option).collect_view()}</select>
            </div>
            <button class="primary" name="names" value=frozen.project_names.keyword()>"Create snapshot"</button>
            <span class="spacer"></span>
            <a href=links::SNAPSHOTS>"Your snapshots"</a>
        </form>
    }
    .into_any()
}
