use domain::{fleet::Gap, links, text};
use leptos::prelude::*;
use portal::coverage::Coverage;

/// Which owner projects a page covers, and why it leaves any out.
#[component]
pub fn CoverageNote(coverage: Coverage) -> impl IntoView {
    let Coverage { covered, gaps } = coverage;
    let covers = match covered.len() {
        0 => "Covers no owner project in full.".to_owned(),
        count => format!("Covers {}: {}.", text::count_of(count, "owner project"), text::short_list(&covered)),
    };
    let missing = (!gaps.is_empty()).then(|| {
        format!(" Coverage is partial: it may leave out {}.", text::short_list(gaps.iter().map(|gap| &gap.project)))
    });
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
            <summary>{covers}{missing.map(|words| view! { <strong>{words}</strong> })}</summary>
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
