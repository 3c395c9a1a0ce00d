//! Google's advice on when and where calendar mode can be booked.

use domain::{
    chooser::{
        Action, ChooserRequest,
        calendar::{Advice, CalendarOffer, OtherZone},
    },
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::chooser::Availability;

use super::{
    form::{ActionButton, Input, input},
    frame::sign_in_prompt,
};
use crate::ui::{CommandBlock, NOT_REPORTED, Panel, ProblemText};

#[component]
pub fn AvailabilityPanel(availability: Availability, asked: ChooserRequest) -> impl IntoView {
    let body = match availability {
        Availability::Incomplete { reason } => view! { <p class="panel-body">{reason}</p> }.into_any(),
        Availability::SignedOut => sign_in_prompt("ask Google when and where this capacity is free".to_owned()),
        Availability::NotAsked => fields(&asked),
        Availability::Failed { problem } => {
            view! { {fields(&asked)}<div class="panel-foot"><ProblemText problem /></div> }.into_any()
        }
        Availability::Advised { advice, starts, command, asked_at } => {
            view! { {fields(&asked)}{reply(advice, starts, command, asked_at)} }.into_any()
        }
    };
    view! {
        <Panel title="Availability" id="availability" note="This check does not reserve anything">
            {body}
        </Panel>
    }
}

pub fn has_place_fields(availability: &Availability) -> bool {
    !matches!(availability, Availability::Incomplete { .. } | Availability::SignedOut)
}

fn fields(asked: &ChooserRequest) -> AnyView {
    view! {
        <div class="panel-body enquiry">
            {input(asked, "project", "Owner project", Input::Name)}
            {input(asked, "region", "Region, such as us-central1", Input::Name)}
            <ActionButton action=Action::AskGoogle label="Ask Google" anchor="availability" primary=true />
        </div>
    }
    .into_any()
}

fn reply(advice: Advice, starts: [Timestamp; 2], command: Option<String>, asked_at: Timestamp) -> AnyView {
    let [earliest, latest] = starts.map(text::date);
    let answer = match &advice.offer {
        Some(CalendarOffer { zone, start, end }) => {
            format!("Google suggests {zone}, from {} to {}.", text::date_time(*start), text::date_time(*end))
        }
        None => {
            "Google has no capacity for this request. Try another region, a later start or a smaller size.".to_owned()
        }
    };
    let scope = format!(
        "Asked on {} for a start between {earliest} and {latest}. Nothing is held for you.",
        text::date_time(asked_at)
    );
    view! {
        <div class="panel-foot halves advice">
            <div class="stack">
                <div><p class="lead">{answer}</p><p class="muted">{scope}</p></div>
                <ul class="bullets" aria-label="Other zones">
                    {advice.other_zones.into_iter().map(other_zone).collect_view()}
                </ul>
            </div>
            {command.map(booking)}
        </div>
    }
    .into_any()
}

fn other_zone(OtherZone { zone, status, details }: OtherZone) -> impl IntoView {
    let status = status.map_or_else(|| NOT_REPORTED.to_owned(), |status| text::plain_words(&status));
    view! { <li><span class="mono">{zone}</span>{format!(": {status}. ")}<span class="muted">{details}</span></li> }
}

fn booking(command: String) -> AnyView {
    view! {
        <div class="stack">
            <p><strong>"This command books it, and commits you to paying for the whole period."</strong></p>
            <CommandBlock command />
        </div>
    }
    .into_any()
}
