use domain::{
    fleet::{self, Gap},
    links, text,
};
use leptos::prelude::*;
use portal::Coverage;

use super::{Empty, Glyph, Notice};
use crate::context;

/// Which owner projects a page covers, and why it leaves any out.
#[component]
pub fn CoverageNote(coverage: Coverage) -> impl IntoView {
    let Coverage { covered, gaps } = coverage;
    let covers = match covered.len() {
        0 => "Covers no owner project in full.".to_owned(),
        count => format!("Covers {}.", text::count_of(count, "owner project")),
    };
    let missing = (!gaps.is_empty() && !covered.is_empty())
        .then(|| format!(" May leave out {}.", text::short_list(gaps.iter().map(|gap| &gap.project))));
    let read =
        (!covered.is_empty()).then(|| view! { <li>{format!("Read in full: {}.", text::and_list(&covered))}</li> });
    let gap = |Gap { project, problem }| {
        view! {
            <li>
                <span class="name">{project.to_string()}</span>
                {format!(": {problem}")}
            </li>
        }
    };
    view! {
        <details class="coverage">
            <summary>{covers}{missing}</summary>
            <ul>
                {read}
                {gaps.into_iter().map(gap).collect_view()}
                <li>
                    "Google lists reservations only by the project that owns them. "
                    <a href=format!("{}#owner-projects", links::HOME)>"Add owner projects"</a>
                </li>
            </ul>
        </details>
    }
}

/// A page's leading `answer`, unless that would pass Google's silence off as there being nothing.
pub fn hedged(answer: String, found_nothing: bool, gaps: &[Gap]) -> String {
    let silent = fleet::unanswered(gaps);
    if silent.is_empty() {
        return answer;
    }
    let silence = format!("Google gave no answer for {}", text::short_list(silent));
    if found_nothing {
        format!("{silence}, so Berth cannot tell yet.")
    } else {
        format!("{answer} {silence}, so there may be more.")
    }
}

/// Stands in for an empty list when Google's silence may be why it is empty.
pub fn not_known(gaps: &[Gap]) -> Option<AnyView> {
    (!fleet::unanswered(gaps).is_empty()).then(|| {
        view! {
            <Empty title="Unknown">
                "Some owner projects could not be read. "<a href=context::here()>"Try again"</a>
            </Empty>
        }
        .into_any()
    })
}

/// Offers to go on, when a view has made its calls and `count` reservations are left.
pub fn read_more(count: usize, what: &str) -> Option<AnyView> {
    let title = format!("{what} of {} has not been read yet", text::count_of(count, "reservation"));
    (count > 0).then(|| {
        view! {
            <Notice glyph=Glyph::Dashed title>
                <p>
                    "Berth reads a large fleet in steps, to leave Google's quota for other tools. "
                    <a href=context::here()>"Read more"</a>
                </p>
            </Notice>
        }
        .into_any()
    })
}
