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
    names::ReservationRef,
    sharing::{ShareType, SharingMistake},
    text,
};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Glyph, Icon, ReservationFrame, SharingDraft, Tab, damaged_rows},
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
    let SharingView { reservation, freshness, .. } = sharing.clone();
    let (attention, loans, damaged) =
        (loans::attention(&sharing), loans::panel(&sharing), damaged_rows(&sharing.damaged));
    let draft = SharingDraft::new(&reservation.reference, mistakes.clone());
    let read_only = sharing.list.read_only.clone();
    let forms = read_only.is_none().then(|| forms::all(&sharing, &draft));
    let (lead, terraform) = (lead(&sharing), terraform::current(&sharing));
    view! {
        <ReservationFrame reservation tab=Tab::Sharing freshness>
            <MistakeSummary mistakes />
            <p class="lead">{lead}</p>
            {read_only.map(|reason| view! { <p class="description">{reason}</p> })}
            {attention}
            {damaged}
            <div class="with-aside">
                <div class="stack"><Consumers sharing draft />{loans}</div>
                {forms}
            </div>
            {terraform}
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
            <div class="notice strong fault" role="alert" tabindex="-1" autofocus>
                <Icon glyph=Glyph::Cross />
                <div>
                    <p class="notice-title">"This change cannot be reviewed yet. Nothing was sent."</p>
                    <ul>{mistakes.into_iter().map(item).collect_view()}</ul>
                </div>
            </div>
        }
    })
}
