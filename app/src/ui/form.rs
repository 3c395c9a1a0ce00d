//! Forms that store something. One that is turned down returns to its page with what was typed.

use domain::{
    forms::{Field, Mistake},
    names::ReservationRef,
    problem::{Problem, ProblemKind},
    query::Query,
    text,
};
use leptos::prelude::*;

use super::{FieldFrame, Glyph, Notice, hidden_inputs};
use crate::context::{self, ServerError};

/// Marks the return. The page checks the text again and says why, so no link can forge a message.
const NOT_SAVED: &str = "not_saved";

/// Keeps the address within what servers accept.
const LONGEST_TEXT_KEPT: usize = 1_500;

/// Redirects to the link that `outcome` holds, or else back to `page` with what was `typed`.
pub fn finish_form(outcome: Result<String, Problem>, typed: &Query, page: &str) -> Result<(), ServerError> {
    match outcome {
        Ok(next) => context::redirect(&next),
        Err(problem) if !is_worth_another_try(&problem) => return Err(ServerError(problem)),
        Err(_) => {
            let keep = |query: Query, (name, value)| query.with(name, text::excerpt(value, LONGEST_TEXT_KEPT));
            context::redirect(&typed.pairs().fold(Query::default(), keep).with(NOT_SAVED, 1).on(page));
        }
    }
    Ok(())
}

/// Whether the form may work once it is corrected, or later, as when an API has been enabled.
fn is_worth_another_try(problem: &Problem) -> bool {
    match problem.kind {
        ProblemKind::Invalid => !problem.fields.is_empty(),
        ProblemKind::Conflict => true,
        ProblemKind::Forbidden => !problem.is_refusal(),
        _ => problem.is_transient(),
    }
}

/// Says why a form came back. Both options are a sentence about a cause other than its `mistakes`.
#[component]
pub fn NotSaved<'a>(
    mistakes: &'a [Mistake],
    #[prop(optional_no_strip)] why: Option<String>,
    /// One that the person has reached, which shows before they try too.
    #[prop(optional_no_strip)]
    limit: Option<String>,
) -> AnyView {
    if !mistakes.is_empty() {
        context::set_status(400);
    }
    if context::query().get(NOT_SAVED).is_none() {
        return limit.map(|title| view! { <Notice glyph=Glyph::Lock title /> }).into_any();
    }
    let why = why.or(limit).unwrap_or_else(|| match mistakes.len() {
        0 => "Berth could not check or record it. Try again.".to_owned(),
        count => format!("Fix the {} marked below.", text::agree(count, "field", "fields")),
    });
    view! {
        <div role="alert">
            <Notice glyph=Glyph::Warning title="Nothing was saved" strong=true><p>{why}</p></Notice>
        </div>
    }
    .into_any()
}

/// A labelled input that holds what the URL has for it, or else `initial`.
#[component]
pub fn TextInput(
    field: Field,
    #[prop(into)] hint: String,
    /// Of the whole form.
    mistakes: Vec<Mistake>,
    #[prop(optional, into)] initial: String,
    #[prop(default = "text")] kind: &'static str,
    /// The ID of a list of suggestions.
    #[prop(optional)]
    list: Option<&'static str>,
) -> impl IntoView {
    let Field { name, label, limit, if_blank } = field;
    let mistakes: Vec<_> = mistakes.into_iter().filter(|each| each.field == name).map(|each| each.message).collect();
    let invalid = (!mistakes.is_empty()).then_some("true");
    view! {
        <FieldFrame name label hint mistakes>
            <input
                type=kind
                id=name
                name=name
                value=context::query().lines(name).unwrap_or(initial)
                list=list
                maxlength=limit
                required=if_blank.is_some()
                autocomplete="off"
                aria-describedby=format!("{name}-notes")
                aria-invalid=invalid
            />
        </FieldFrame>
    }
}

/// Gives a server function its `reservation` argument.
#[component]
pub fn ReservationFields(reservation: ReservationRef) -> impl IntoView {
    let ReservationRef { project, zone, name } = reservation;
    let parts = [("project", project.to_string()), ("zone", zone.to_string()), ("name", name.to_string())];
    hidden_inputs(parts.map(|(part, value)| (format!("reservation[{part}]"), value)))
}
