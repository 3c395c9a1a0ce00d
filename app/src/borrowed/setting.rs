//! The owners' switch for the borrower's view, above a preview of it.

use domain::{links, loans::BORROWER_PERMISSION, names::ReservationRef, sharing::UPDATE_PERMISSION};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::borrowed::ViewSetting;

use crate::{
    context::{self, ServerError, signed_in},
    ui::{Fact, Facts, Panel, ReservationFields, ReservationFrame, Tab, hidden_inputs, watcher_off},
};

#[server(endpoint = "set_borrower_view")]
async fn set_borrower_view(reservation: ReservationRef, is_on: bool) -> Result<(), ServerError> {
    signed_in()?.borrowed().set_view(&reservation, is_on).await?;
    context::redirect(&links::borrowed(&reservation));
    Ok(())
}

pub fn page(setting: ViewSetting, preview: Option<AnyView>) -> AnyView {
    let ViewSetting { is_on, has_watcher, may_edit, reservation, freshness } = setting;
    let lead = match (is_on, has_watcher) {
        (true, true) if reservation.sharing.consumers.is_empty() => {
            "The borrower's view is on, but no consumer project is listed."
        }
        (true, true) => "The borrower's view is on.",
        (true, false) => "The borrower's view is paused, because the watcher is off.",
        (false, _) => "The borrower's view is off.",
    };
    let reference = reservation.reference.clone();
    let switch = if may_edit {
        let (label, class) =
            if is_on { ("Turn off the borrower's view", "") } else { ("Turn on the borrower's view", "primary") };
        let form = view! {
            <form class="panel-foot" method="post" action=SetBorrowerView::PATH>
                <ReservationFields reservation=reference />
                {hidden_inputs([("is_on", !is_on)])}
                <button class=class>{label}</button>
            </form>
        };
        (is_on || has_watcher).then_some(form).into_any()
    } else {
        view! { <p class="panel-foot muted">{format!("Changing this requires {UPDATE_PERMISSION} on {}.", reference.project)}</p> }.into_any()
    };
    let fact = |label: &'static str, words: &str| {
        let value = Some(words.to_owned());
        view! { <Fact label value /> }
    };
    let facts = [
        fact(
            "Who sees it",
            &format!("Anyone with {BORROWER_PERMISSION} on a consumer project, until that project loses access."),
        ),
        fact(
            "They see",
            "The map, health, faults, maintenance and the end date, with their own VMs, loan and launch settings.",
        ),
        fact("They do not see", "Other projects' names, numbers, VMs or loans, the description, or any rate."),
    ];
    let preview = preview.map(|body| view! { <p class="eyebrow">"Preview: what a borrower sees"</p>{body} });
    view! {
        <ReservationFrame reservation tab=Tab::Sharing title="Borrower's view" freshness>
            <p class="lead" role="status">{lead}</p>
            {(!has_watcher).then(|| watcher_off("a borrower's view"))}
            <Panel title="Borrower's view" note="Nothing is sent to Google"><Facts>{facts}</Facts>{switch}</Panel>
            {preview}
        </ReservationFrame>
    }
    .into_any()
}
