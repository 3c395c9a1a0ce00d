//! The flowchart, drawn from the table. Every answer on it is a button of the chooser's form.

mod layout;

use domain::{
    Keyword,
    chooser::{Action, ChooserAnswer, ChooserQuestion, ChooserRequest, ConsumptionOption, Next, Walk},
    links,
};
use layout::{Edge, Layout, NARROW, PILL_HEIGHT, Rectangle, WIDE, wrap};
use leptos::prelude::*;

/// It is drawn twice, and the style sheet shows the one whose text is legible at the page's width.
#[component]
pub fn Flowchart(asked: ChooserRequest, recommended: Option<ConsumptionOption>) -> impl IntoView {
    let draw = |layout| Drawing { layout, walk: asked.needs.walk(), asked: &asked, recommended }.draw();
    view! { <div class="flowchart-frame">{[WIDE, NARROW].map(draw)}</div> }
}

struct Drawing<'a> {
    layout: Layout,
    asked: &'a ChooserRequest,
    walk: Walk,
    recommended: Option<ConsumptionOption>,
}

impl Drawing<'_> {
    fn draw(&self) -> AnyView {
        let steps = ChooserQuestion::ALL.iter().map(|question| self.step(*question)).collect_view();
        view! {
            <svg
                class=format!("flowchart {}", self.layout.class)
                viewBox=self.layout.view_box()
                role="group"
                aria-label="Flowchart"
            >
                {steps}
            </svg>
        }
        .into_any()
    }

    /// A question, then each answer with its outcome, which is the order to hear them in.
    fn step(&self, question: ChooserQuestion) -> AnyView {
        let state = match self.walk.answer(question) {
            Some(_) => "answered",
            None if self.walk.end == Next::Ask(question) => "next",
            None if self.walk.skips(question) => "skipped",
            None => "ahead",
        };
        let lines = wrap(question.label(), self.layout.letters.0).into_iter().map(|line| ("title", line));
        let node = self.node(format!("ask {state}"), self.layout.question(question), lines.collect());
        let branches =
            ChooserAnswer::ALL.iter().map(|answer| (self.branch(question, *answer), self.outcome(question, *answer)));
        (node, branches.collect_view()).into_any()
    }

    fn branch(&self, question: ChooserQuestion, answer: ChooserAnswer) -> AnyView {
        let Edge { path, pill_centre: (x, y) } = self.layout.edge(question, answer);
        let is_taken = self.walk.answer(question) == Some(answer);
        let is_open = self.walk.end == Next::Ask(question);
        let width = self.layout.pill_width;
        let (left, top) = (x - width / 2, y - PILL_HEIGHT / 2);
        view! {
            <g class="branch" class:taken=is_taken class:open=is_open>
                <path d=path />
                <g class="answer">
                    <rect x=left y=top width=width height=PILL_HEIGHT rx={PILL_HEIGHT / 2} />
                    <text x=x y=y aria-hidden="true">{answer.label()}</text>
                    // SVG has no button, so a clear one lies over the drawing.
                    <foreignObject x=left y=top width=width height=PILL_HEIGHT>
                        <button
                            name=Action::PARAMETER
                            value=Action::Answer(question, answer).to_string()
                            formaction=self.target(question, answer)
                            aria-label=format!("{} {}", question.label(), answer.label())
                            aria-current=is_taken.then_some("true")
                        ></button>
                    </foreignObject>
                </g>
            </g>
        }
        .into_any()
    }

    /// A phone cannot show the chart and the result at once, so it is taken to the one that matters.
    fn target(&self, question: ChooserQuestion, answer: ChooserAnswer) -> Option<String> {
        let is_unfinished = self.asked.needs.answering(question, answer).walk().outcome().is_none();
        (self.layout == NARROW && is_unfinished).then(|| format!("{}#chart", links::CHOOSE))
    }

    fn outcome(&self, question: ChooserQuestion, answer: ChooserAnswer) -> Option<AnyView> {
        let Next::Choose(option) = question.next(answer) else {
            return None;
        };
        let is_reached = self.walk.outcome() == Some(option);
        let lacking = self.asked.needs.machine.filter(|machine| !option.is_offered_for(*machine));
        let is_wide = self.layout == WIDE;
        let (state, note) = match lacking {
            Some(machine) if is_wide => ("not-offered", Some(format!("Not offered for {}", machine.label()))),
            Some(_) => ("not-offered", Some("Not offered".to_owned())),
            None if self.recommended == Some(option) && !is_reached => ("chosen", Some("Use instead".to_owned())),
            None => {
                let state = if self.recommended == Some(option) { "chosen" } else { "offered" };
                (state, is_wide.then(|| option.profile().tagline.to_owned()))
            }
        };
        let title = wrap(option.label(), self.layout.letters.1).into_iter().map(|line| ("title", line));
        let lines = title.chain(note.map(|note| ("note", note))).collect();
        let class = format!("outcome {state}{}", if is_reached { " reached" } else { "" });
        Some(self.node(class, self.layout.outcome(question, answer), lines))
    }

    /// A box with its lines of text, each with a class, centred in it.
    fn node(&self, class: String, at: Rectangle, lines: Vec<(&'static str, String)>) -> AnyView {
        let ((x, middle), spacing) = (at.centre(), self.layout.line_height);
        let first = middle - (lines.len() as i32 - 1) * spacing / 2;
        let line = |(index, (class, line)): (i32, (&'static str, String))| {
            view! { <tspan class=class x=x y={first + index * spacing}>{line + " "}</tspan> }
        };
        view! {
            <g class=class>
                <rect x=at.x y=at.y width=at.width height=at.height rx="8" />
                <text>{(0..).zip(lines).map(line).collect_view()}</text>
            </g>
        }
        .into_any()
    }
}
