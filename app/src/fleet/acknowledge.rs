//! Acknowledging what needs attention on one reservation.

use domain::{
    Keyword,
    acknowledgements::{Acknowledged, MAX_DAYS, NOTE, UNTIL},
    events::DAY,
    fleet::Attention,
    links,
    names::ReservationRef,
    query::Query,
    requests::day_of,
    sharing::UPDATE_PERMISSION,
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::fleet::AttentionView;

use super::attention::{acknowledgement_words, concern_badge};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Empty, Glyph, NotSaved, Notice, Panel, ReservationFields, ReservationFrame, Tab, TextInput, finish_form,
        hidden_inputs,
    },
};

const ITEM: &str = "item";
const USUAL_DAYS: i32 = 7;

pub fn route() -> Route {
    let load = || async { load_attention(context::reservation()?, context::query()).await };
    Page::new(links::ATTENTION, load, draw).route()
}

#[server(endpoint = "attention")]
async fn load_attention(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<AttentionView, ServerError> {
    let typed = query.lines(NOTE.name).map(|_| &query);
    Ok(signed_in()?.fleet().attention(&reservation, typed).await?)
}

#[server(endpoint = "acknowledge")]
async fn acknowledge(
    reservation: ReservationRef,
    item: String,
    #[server(default)] note: String,
    #[server(default)] until: String,
) -> Result<(), ServerError> {
    let form = Query::default().with(ITEM, &item).with(NOTE.name, note).with(UNTIL.name, until);
    let stored = signed_in()?.fleet().acknowledge(&reservation, &item, &form).await;
    let page = links::attention(&reservation);
    finish_form(stored.map(|()| page.clone()), &form, &page)
}

#[server(endpoint = "remove_acknowledgement")]
async fn remove_acknowledgement(reservation: ReservationRef, item: String) -> Result<(), ServerError> {
    signed_in()?.fleet().remove_acknowledgement(&reservation, &item).await?;
    context::redirect(&links::attention(&reservation));
    Ok(())
}

fn draw(view: AttentionView) -> impl IntoView {
    let AttentionView { items, dormant, may_acknowledge, mistakes, reservation, .. } = &view;
    let (reference, may_edit) = (&reservation.reference, *may_acknowledge != Some(false));
    let open = items.iter().filter(|item| !item.is_acknowledged()).count();
    let lead = match (open, items.len() - open) {
        (0, 0) => "Nothing here is reported as needing attention.".to_owned(),
        (0, _) => "All items are acknowledged.".to_owned(),
        (_, 0) => format!("{} {} attention.", text::count_of(open, "item"), text::agree(open, "needs", "need")),
        (_, done) => format!(
            "{} {} attention, and {done} {} acknowledged.",
            text::count_of(open, "item"),
            text::agree(open, "needs", "need"),
            text::agree(done, "is", "are")
        ),
    };
    let unchecked = view.overruns_unchecked.then_some(" Its use could not be read, so a loan may be overrun.");
    let is_gone = context::query().get(ITEM).is_some_and(|asked| items.iter().all(|item| item.item != asked));
    let why = (is_gone && !view.overruns_unchecked).then(|| "That item no longer needs attention.".to_owned());
    let not_saved = view! { <NotSaved mistakes why /> };

    let remark = |item: &str, acknowledged: &Acknowledged| {
        let removal = may_edit.then(|| removal(reference, item));
        view! { <span class="hint">{acknowledgement_words(acknowledged)}</span>{removal} }.into_any()
    };
    let row = |item: &Attention| {
        let remark = item.acknowledgement.as_ref().map(|acknowledged| remark(&item.item, acknowledged));
        view! { <li><span>{concern_badge(item.concern)}</span><div>{item.reason.clone()}{remark}</div></li> }.into_any()
    };
    let dormant_row = |(item, acknowledged): (&String, &Acknowledged)| {
        let words = format!("“{item}” needs no attention now. If it comes back, this applies again.");
        view! { <li><span><span class="tag">"Cleared"</span></span><div>{words}{remark(item, acknowledged)}</div></li> }
            .into_any()
    };
    let rows: Vec<_> = items.iter().map(row).chain(dormant.iter().map(dormant_row)).collect();
    let list = if rows.is_empty() {
        view! { <Empty title="Nothing to acknowledge">"Faults, maintenance, ends, overdue loans and idle capacity show here."</Empty> }.into_any()
    } else {
        view! { <ul class="rows attention-items">{rows}</ul> }.into_any()
    };
    let form = (!items.is_empty()).then(|| if may_edit { form(&view) } else { read_only(reference) });
    view! {
        <ReservationFrame reservation=view.reservation tab=Tab::Overview title="Needs attention" freshness=view.freshness>
            <p class="lead" role="status">{lead}{unchecked}</p>
            {not_saved}
            <div class="with-aside"><Panel title="Needs attention" id="attention">{list}</Panel>{form}</div>
        </ReservationFrame>
    }
}

fn form(AttentionView { items, mistakes, reservation, freshness, .. }: &AttentionView) -> AnyView {
    let query = context::query();
    let first_open = items.iter().find(|item| !item.is_acknowledged()).map(|item| item.item.as_str());
    let chosen = query.get(ITEM).or(first_open);
    let option = |item: &Attention| {
        let borrower = item.borrower.as_ref().map(|project| format!(": {}", project.label()));
        let label = format!("{}{}", item.concern.label(), borrower.unwrap_or_default());
        view! { <option value=item.item.clone() selected={chosen == Some(&item.item)}>{label}</option> }
    };
    let options: Vec<_> = items.iter().map(option).collect();
    let (reference, mistakes) = (reservation.reference.clone(), mistakes.clone());
    let usual = day_of(freshness.shown_at + DAY * USUAL_DAYS).to_string();
    view! {
        <Panel title="Acknowledge an item">
            <form class="panel-body stack" method="post" action=Acknowledge::PATH>
                <ReservationFields reservation=reference />
                <p>"This hides the item and its alerts for everyone, unless it gets worse."</p>
                <div class="field">
                    <label for=ITEM>"Item"</label>
                    <select id=ITEM name=ITEM>{options}</select>
                </div>
                <TextInput field=NOTE hint=format!("Everyone who can read the reservation sees it. Up to {} characters.", NOTE.limit) mistakes=mistakes.clone() />
                <TextInput field=UNTIL kind="date" hint=format!("The last day, at most {MAX_DAYS} days from now.") initial=usual mistakes />
                <div class="actions"><button class="primary">"Acknowledge"</button></div>
            </form>
        </Panel>
    }
    .into_any()
}

fn removal(reservation: &ReservationRef, item: &str) -> AnyView {
    let (reservation, item) = (reservation.clone(), hidden_inputs([(ITEM, item)]));
    view! {
        <form method="post" action=RemoveAcknowledgement::PATH>
            <ReservationFields reservation />
            {item}
            <button>"Remove acknowledgement"</button>
        </form>
    }
    .into_any()
}

fn read_only(reservation: &ReservationRef) -> AnyView {
    let why =
        format!("This requires {UPDATE_PERMISSION} on {}. Ask an administrator of that project.", reservation.project);
    view! { <Notice glyph=Glyph::Lock title="You cannot acknowledge these"><p>{why}</p></Notice> }.into_any()
}
