//! The chooser's one form. Every control that acts is a button of it, so nothing typed is lost.

use domain::{
    Keyword,
    chooser::{Action, ChooserAnswer, ChooserQuestion, ChooserRequest, Draft, Machine, Needs, Next},
    links,
};
use leptos::prelude::*;

use crate::{
    context,
    ui::{ChoiceField, FieldMistakes, Panel, choices, hidden_inputs},
};

#[component]
pub fn ChooserForm(asked: ChooserRequest, children: Children) -> impl IntoView {
    let ChooserRequest { needs, draft, .. } = &asked;
    let mut hidden = Needs { answers: needs.answers.clone(), option: needs.option, ..Needs::default() }.to_query();
    if let Some(Draft { plan, replaces, .. }) = draft {
        let replaces = replaces.as_ref().map(ToString::to_string).unwrap_or_default();
        hidden = hidden.with("plan", plan.to_query()).with(Draft::REPLACES, replaces);
    }
    let hidden = hidden_inputs(hidden.with_some(ChooserRequest::ASKED, asked.typed_place()).pairs());
    view! {
        <form class="stack" action=links::CHOOSE aria-label="Your workload">
            // Enter in a field presses the first button, which must answer and save nothing.
            <button class="visually-hidden" name=Action::PARAMETER value="" tabindex="-1" aria-hidden="true">
                "Update"
            </button>
            {children()}
            {hidden}
        </form>
    }
    .into_any()
}

/// `anchor` is the part of the next page to scroll to.
#[component]
pub fn ActionButton(
    action: Action,
    #[prop(into)] label: String,
    #[prop(optional)] anchor: Option<&'static str>,
    #[prop(optional)] primary: bool,
) -> impl IntoView {
    let target = anchor.map(|anchor| format!("{}#{anchor}", links::CHOOSE));
    view! {
        <button class:primary=primary name=Action::PARAMETER value=action.to_string() formaction=target>{label}</button>
    }
}

#[component]
pub fn WorkloadPanel(asked: ChooserRequest) -> impl IntoView {
    let needs = asked.needs.clone();
    let questions = (1..).zip(ChooserQuestion::ALL).map(|(number, question)| question_row(&needs, number, *question));
    let questions = questions.collect_view();
    let size_label = match needs.machine {
        Some(machine) => format!("Size in {}s", machine.unit().label()),
        None => "Size in chips or VMs".to_owned(),
    };
    let partition = (asked.draft.is_some() || !asked.mistakes_in("partition").is_empty())
        .then(|| input(&asked, "partition", "Partition of the plan", Input::Name));
    let size = input(&asked, "size", &size_label, Input::Count);
    let days = input(&asked, "days", "Duration in days", Input::Count);
    let start = input(&asked, "start", "Start date (UTC)", Input::Date);
    let start_over = asked.link_to(&Needs::default());
    view! {
        <Panel title="Your workload" note="Machine, size and dates are optional">
            <div class="answers">
                <div class="workload">
                    {partition}
                    <ChoiceField
                        name="machine"
                        label="Machine"
                        none="Not chosen"
                        options={choices::<Machine>()}
                        query=context::query()
                    />
                    {size}{days}{start}
                    <div class="actions">
                        <button name=Action::PARAMETER value="">"Update"</button>
                        <a class="button quiet" href=start_over>"Start over"</a>
                    </div>
                </div>
                {questions}
            </div>
        </Panel>
    }
    .into_any()
}

fn question_row(needs: &Needs, number: usize, question: ChooserQuestion) -> AnyView {
    let walk = needs.walk();
    let given = walk.answer(question);
    let is_next = walk.end == Next::Ask(question);
    let hint = match needs.days_in_words() {
        _ if walk.skips(question) => "Not needed for your answers.".to_owned(),
        Some(days) if !needs.answers.contains_key(&question) && needs.answer(question).is_some() => {
            format!("Answered by the duration, {days}.")
        }
        _ => question.hint().to_owned(),
    };
    let button = |answer: &ChooserAnswer| {
        let value = Action::Answer(question, *answer).to_string();
        let pressed = (given == Some(*answer)).to_string();
        view! { <button name=Action::PARAMETER value=value aria-pressed=pressed>{answer.label()}</button> }
    };
    let [label_id, hint_id] = ["label", "hint"].map(|part| format!("{}-{part}", question.keyword()));
    view! {
        // Each answer loads a page, so focus is put back where the reader goes on.
        <div
            class="question"
            class:next=is_next
            class:idle=given.is_none() && !is_next
            role="group"
            aria-labelledby=label_id.clone()
            aria-describedby=hint_id.clone()
            tabindex="-1"
            autofocus=is_next && !walk.steps.is_empty()
        >
            <span class="number" aria-hidden="true">{number}</span>
            <div>
                <p id=label_id.clone()>{question.label()}</p>
                <p id=hint_id.clone() class="hint">{hint}</p>
            </div>
            <div class="segmented">{ChooserAnswer::ALL.iter().map(button).collect_view()}</div>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Count,
    Date,
    Name,
}

/// A field that shows its parameter as it was typed, with whatever is wrong with it.
pub fn input(asked: &ChooserRequest, name: &'static str, label: &str, kind: Input) -> AnyView {
    let mistakes = asked.mistakes_in(name);
    let is_mistaken = !mistakes.is_empty();
    // A date field would blank what it cannot parse.
    let input_type = if kind == Input::Date && !is_mistaken { "date" } else { "text" };
    view! {
        <div class="field" class:whole-row=is_mistaken || kind == Input::Name>
            <label for=name>{label.to_owned()}</label>
            <input
                id=name
                name=name
                type=input_type
                value=context::query().get(name).map(str::to_owned)
                inputmode=(kind == Input::Count).then_some("numeric")
                spellcheck="false"
                autocapitalize="none"
                aria-invalid=is_mistaken.then_some("true")
                aria-describedby=is_mistaken.then(|| format!("{name}-notes"))
            />
            {is_mistaken.then(|| view! { <div id=format!("{name}-notes")><FieldMistakes mistakes /></div> })}
        </div>
    }
    .into_any()
}
