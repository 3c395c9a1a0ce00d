//! The questions as a form. Each answer is a submit button, so what is typed goes along with it.

use domain::{
    Keyword,
    chooser::{Answer, Machine, Needs, Next, Question, Request},
    links,
};
use leptos::prelude::*;

use crate::{
    request,
    ui::{ChoiceField, FieldMistakes, HiddenFields, Panel, choices, hidden_inputs},
};

#[component]
pub fn AnswerForm(asked: Request) -> impl IntoView {
    let needs = asked.needs.clone();
    let answers = Needs { answers: needs.answers.clone(), ..Needs::default() }.to_query();
    let carried = hidden_inputs(answers.pairs());
    let questions = (1..).zip(Question::ALL).map(|(number, question)| question_row(&needs, number, *question));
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
            <form class="answers" action=links::CHOOSE aria-label="Your workload">
                <div class="workload">
                    {partition}
                    <ChoiceField
                        name="machine"
                        label="Machine"
                        none="Not chosen"
                        options={choices::<Machine>()}
                        query=request::query()
                    />
                    {size}{days}{start}
                    <div class="actions">
                        // It comes first so that Enter in a field presses it, and answers nothing.
                        <button name=Request::BUTTON value="">"Update"</button>
                        <a class="button quiet" href=start_over>"Start over"</a>
                    </div>
                </div>
                {questions}
                {carried}
                <HiddenFields query=request::query() names=&["plan"] />
            </form>
        </Panel>
    }
    .into_any()
}

fn question_row(needs: &Needs, number: usize, question: Question) -> AnyView {
    let walk = needs.walk();
    let given = walk.answer(question);
    let is_next = walk.end == Next::Ask(question);
    let hint = match needs.days_in_words() {
        _ if walk.skips(question) => "Not asked on your path.".to_owned(),
        Some(days) if !needs.answers.contains_key(&question) && needs.answer(question).is_some() => {
            format!("Answered by the duration, {days}.")
        }
        _ => question.hint().to_owned(),
    };
    let button = |answer: &Answer| {
        let value = format!("{}:{}", question.keyword(), answer.keyword());
        let pressed = (given == Some(*answer)).to_string();
        view! { <button name=Request::BUTTON value=value aria-pressed=pressed>{answer.label()}</button> }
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
            <div class="segmented">{Answer::ALL.iter().map(button).collect_view()}</div>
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
pub fn input(asked: &Request, name: &'static str, label: &str, kind: Input) -> AnyView {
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
                value=request::query().get(name).map(str::to_owned)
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
