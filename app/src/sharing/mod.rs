//! Who may use a reservation, the forms that propose a change, and the review.

mod apply;
mod approval;
mod consumers;
mod exports;
mod forms;
mod loans;
mod review;
mod terraform;

use consumers::Consumers;
use domain::{
    Keyword, links,
    loans::unit_of,
    names::ReservationRef,
    reservation::Kind,
    sharing::{ShareList, ShareType, SharingMistake},
    text,
};
use forms::{MakeLocalForm, ReplaceForm, VertexForm};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{AddForm, Glyph, Icon, Notice, Panel, PreviewNotice, ReservationFrame, SharingDraft, Tab, damaged_rows},
};

pub fn routes() -> Vec<Route> {
    vec![route(), review::route()]
}

#[server(endpoint = "sharing")]
async fn load_sharing(reservation: ReservationRef) -> Result<SharingView, ServerError> {
    Ok(signed_in()?.sharing().get(&reservation).await?)
}

fn route() -> Route {
    let load = || async { load_sharing(context::reservation()?).await };
    Page::new(links::SHARING, load, draw).csv("consumers", exports::consumers).route()
}

fn draw(sharing: SharingView) -> impl IntoView {
    view! { <Editor sharing mistakes=Vec::new() /> }
}

/// The list and its forms, filled in from the URL. The review shows it again after a mistake.
#[component]
fn Editor(sharing: SharingView, mistakes: Vec<SharingMistake>) -> impl IntoView {
    let SharingView { reservation, freshness, list, vertex_ai, .. } = sharing.clone();
    let (ShareList { share_type, read_only, .. }, consumers) = (list, sharing.projects());
    let unit = unit_of(reservation.hardware.kind());
    let (attention, loans, damaged) =
        (loans::attention(&sharing), loans::panel(&sharing), damaged_rows(&sharing.damaged));
    let draft = SharingDraft::new(&reservation.reference, mistakes.clone(), read_only.is_some());
    let is_tpu = reservation.hardware.kind() == Kind::Tpu;
    let is_local = share_type == ShareType::Local;
    let list_forms = (!is_local).then(|| draft.clone()).map(|draft| {
        view! {
            <Panel title="Replace the list"><ReplaceForm draft consumers /></Panel>
        }
    });
    let local_form = (!is_local).then(|| draft.clone()).map(|draft| {
        view! { <Panel title="Stop sharing"><MakeLocalForm draft /></Panel> }
    });
    let terraform = terraform::current(&sharing);
    let (add_draft, vertex_draft) = (draft.clone(), draft.clone());
    view! {
        <ReservationFrame reservation tab=Tab::Sharing freshness>
            <MistakeSummary mistakes />
            <p class="lead">{lead(&sharing)}</p>
            {read_only.map(|reason| view! {
                <Notice glyph=Glyph::Lock title="You can look, but not edit"><p id="read-only">{reason}</p></Notice>
            })}
            {attention}
            {damaged}
            <div class="with-aside">
                <div class="stack"><Consumers sharing draft />{loans}</div>
                <div class="stack">
                    <Panel title=if is_local { "Convert to shared" } else { "Add projects" }>
                        <AddForm draft=add_draft is_local unit />
                    </Panel>
                    {list_forms}
                </div>
                <div class="halves">
                    <Panel title="Vertex AI"><VertexForm draft=vertex_draft allowed=vertex_ai /></Panel>
                    {local_form}
                </div>
            </div>
            {terraform}
            {is_tpu.then(|| view! { <PreviewNotice feature="Sharing a TPU reservation" /> })}
        </ReservationFrame>
    }
}

fn lead(sharing: &SharingView) -> String {
    let owner = sharing.owner.label();
    let projects = match sharing.list.share_type {
        ShareType::Local => format!("Only its owner project, {owner}, may use it."),
        ShareType::Projects => {
            format!("Besides {owner}, {} may use it.", text::count_of(sharing.list.consumers.len(), "project"))
        }
        ShareType::Organization => format!("Every project in the organization of {owner} may use it."),
        ShareType::Unknown => "Berth cannot tell who may use it.".to_owned(),
    };
    format!("{projects} Vertex AI is {}.", if sharing.vertex_ai { "allowed" } else { "not allowed" })
}

#[component]
fn MistakeSummary(mistakes: Vec<SharingMistake>) -> impl IntoView {
    let item =
        |SharingMistake { field, message }| view! { <li><a href=format!("#{}", field.keyword())>{message}</a></li> };
    (!mistakes.is_empty()).then(|| {
        view! {
            <div class="notice strong" role="alert" tabindex="-1" autofocus>
                <Icon glyph=Glyph::Cross />
                <div>
                    <p class="notice-title">"This change cannot be reviewed yet. Nothing was sent."</p>
                    <ul>{mistakes.into_iter().map(item).collect_view()}</ul>
                </div>
            </div>
        }
    })
}
