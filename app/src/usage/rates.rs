//! A reservation's rates, and the forms that change them.

use domain::{
    Keyword, links,
    names::ReservationRef,
    problem::Problem,
    query::Query,
    requests::day_in_words,
    usage::{CURRENCY, FIRST_DAY, NOTE, PRICE, Rate, RateForm},
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::usage::ReservationUsage;

use super::periods::period_in;
use crate::{
    context::{self, ServerError, signed_in},
    ui::{Panel, ReservationFields, SimpleTable, TextInput, finish_form, hidden_inputs},
};

/// `period` is the query of the page that the form was on.
#[server(endpoint = "save_rate")]
async fn save_rate(
    reservation: ReservationRef,
    #[server(default)] rate: String,
    #[server(default)] currency: String,
    #[server(default)] applies_from: String,
    #[server(default)] note: String,
    #[server(default)] period: String,
) -> Result<(), ServerError> {
    let (period, page) = (period_in(&Query::parse(&period)), links::usage(&reservation));
    let fields = [(PRICE, rate), (CURRENCY, currency), (FIRST_DAY, applies_from), (NOTE, note)];
    let form = RateForm(fields.into_iter().fold(period.clone(), |query, (field, typed)| query.with(field.name, typed)));
    let saved = signed_in()?.usage().save_rate(&reservation, &form).await;
    finish_form(saved.map(|()| period.on(&page)), &form.0, &page)
}

#[server(endpoint = "remove_rate")]
async fn remove_rate(
    reservation: ReservationRef,
    #[server(default)] day: String,
    #[server(default)] period: String,
) -> Result<(), ServerError> {
    let day = (!day.is_empty()).then(|| day.parse().map_err(|_| Problem::invalid(format!("“{day}” is not a date."))));
    signed_in()?.usage().remove_rate(&reservation, day.transpose()?).await?;
    context::redirect(&period_in(&Query::parse(&period)).on(&links::usage(&reservation)));
    Ok(())
}

pub fn panel(one: &ReservationUsage) -> AnyView {
    let unit = one.report.hardware.first().map_or("unit", |group| group.unit.label());
    let place = |day: Option<String>| {
        let fields =
            [("period", period_in(&context::query()).to_string())].into_iter().chain(day.map(|day| ("day", day)));
        view! { <ReservationFields reservation=one.reference.clone() />{hidden_inputs(fields)} }.into_any()
    };
    let row = |rate: &Rate| {
        let from = rate.applies_from.map_or_else(|| "The start".to_owned(), day_in_words);
        let remove = one.may_set_rates.then(|| {
            let (label, fields) = (format!("Remove the rate of {}", rate.price), place(rate.applies_from.map(|day| day.to_string())));
            view! { <form method="post" action=RemoveRate::PATH>{fields}<button class="quiet" aria-label=label>"Remove"</button></form> }
        });
        view! {
            <tr>
                <th scope="row">{format!("{} per {unit}-hour", rate.price)}</th>
                <td>{from}</td>
                <td class="wraps">{rate.note.clone()}</td>
                <td>{rate.saved_by.clone()}</td>
                <td>{remove}</td>
            </tr>
        }
    };
    let rows: Vec<_> = one.rates.all().iter().map(row).collect();
    let is_first = rows.is_empty();
    let list = if is_first {
        let who = if one.may_set_rates { "" } else { " Someone who may update the reservation can enter one." };
        view! { <p class="panel-body muted">{format!("There is no rate, so no cost is shown.{who}")}</p> }.into_any()
    } else {
        view! { <SimpleTable label="Rates" columns=&["Rate", "Applies from", "Source", "Saved by"] action="Remove">{rows}</SimpleTable> }.into_any()
    };

    let input = |field, hint: String, kind| view! { <TextInput field hint kind mistakes=one.mistakes.clone() /> };
    let from = if is_first { "If blank, it applies to all time." } else { "If blank, from today." };
    let form = one.may_set_rates.then(|| {
        view! {
            <form class="rate-form" method="post" action=SaveRate::PATH>
                {place(None)}
                {input(PRICE, format!("The price of one {unit}-hour."), "text")}
                {input(CURRENCY, format!("If blank, {}.", one.rates.usual_currency()), "text")}
                {input(FIRST_DAY, from.to_owned(), "date")}
                {input(NOTE, "Such as a contract's name.".to_owned(), "text")}
                <button>"Save rate"</button>
            </form>
        }
    });
    view! { <Panel title="Rates" id="rates" note="Seen by everyone who can read this reservation">{list}{form}</Panel> }
        .into_any()
}
