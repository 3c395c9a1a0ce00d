//! The forms that lead to the review. They are GET forms, so a proposal is a link.

use domain::{
    Keyword, links,
    loans::TermsForm,
    names::ReservationRef,
    query::Query,
    reservation::Unit,
    sharing::{SharingField, SharingMistake},
};
use leptos::prelude::*;

use super::{TextArea, terms_fields};
use crate::{context, islands::ProjectSuggestions};

const LIST_HINT: &str = "IDs or numbers, separated by commas, spaces or lines.";

/// What has been typed so far, and what is wrong with it.
#[derive(Clone)]
pub struct SharingDraft {
    action: String,
    typed: Query,
    mistakes: Vec<SharingMistake>,
}

impl SharingDraft {
    pub fn new(reservation: &ReservationRef, mistakes: Vec<SharingMistake>) -> Self {
        Self { action: links::review(reservation), typed: context::query(), mistakes }
    }

    pub fn typed(&self, field: SharingField) -> Option<String> {
        self.typed.lines(field.keyword())
    }

    pub fn mistakes(&self, field: SharingField) -> Vec<String> {
        let about_field = self.mistakes.iter().filter(|mistake| mistake.field == field);
        about_field.map(|mistake| mistake.message.clone()).collect()
    }

    /// A text area for the list in `field`, which holds `otherwise` until something is typed.
    pub fn list_field(&self, field: SharingField, otherwise: String, rows: usize) -> AnyView {
        view! {
            <TextArea
                name=field.keyword()
                label=field.label()
                hint=LIST_HINT
                value=self.typed(field).unwrap_or(otherwise)
                mistakes=self.mistakes(field)
                rows
            />
            <ProjectSuggestions field=field.keyword().to_owned() />
        }
        .into_any()
    }
}

#[component]
pub fn ReviewForm(
    draft: SharingDraft,
    #[prop(default = "panel-body stack")] class: &'static str,
    children: Children,
) -> impl IntoView {
    view! { <form action=draft.action class=class>{children()}</form> }
}

#[component]
pub fn AddForm(
    draft: SharingDraft,
    is_local: bool,
    /// With this, it offers an amount and a last day.
    #[prop(optional)]
    unit: Option<Unit>,
) -> impl IntoView {
    let terms = unit.map(|unit| terms_fields(unit, &TermsForm::from_query(&draft.typed), &[]));
    let field = draft.list_field(SharingField::Add, String::new(), 2);
    view! {
        <ReviewForm draft>
            {field}
            {terms}
            <button class="primary">{if is_local { "Review sharing" } else { "Review addition" }}</button>
        </ReviewForm>
    }
}
