use domain::text;
use leptos::prelude::*;

/// A titled section of a page.
#[component]
pub fn Panel(
    #[prop(into)] title: String,
    /// A count or a few words, beside the title.
    #[prop(optional, into)]
    note: Option<String>,
    #[prop(optional)] id: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="panel" id=id>
            <div class="panel-head">
                <h2>{title}</h2>
                {note.filter(|note| !note.is_empty()).map(|note| view! { <p>{note}</p> })}
            </div>
            {children()}
        </section>
    }
}

/// Rows of checks, each with whether it passed. Those that did are folded, so that the others lead.
pub fn folded_checks(class: &str, checks: Vec<(bool, AnyView)>) -> AnyView {
    let (passed, others): (Vec<_>, Vec<_>) = checks.into_iter().partition(|(has_passed, _)| *has_passed);
    let list = |rows: Vec<(bool, AnyView)>| {
        view! { <ul class=format!("rows {class}")>{rows.into_iter().map(|(_, row)| row).collect_view()}</ul> }
    };
    let summary = format!("{} {}", text::count_of(passed.len(), "check"), text::agree(passed.len(), "passes", "pass"));
    view! {
        {(!others.is_empty()).then(|| list(others))}
        {(!passed.is_empty()).then(|| view! { <details class="more"><summary>{summary}</summary>{list(passed)}</details> })}
    }
    .into_any()
}

/// What stands where a list would be. The children say what to do next.
#[component]
pub fn Empty(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <div class="empty">
            <p class="empty-title">{title}</p>
            <p>{children()}</p>
        </div>
    }
}

/// The note of a list. With no rows it has none, since the true count may be unknown.
pub fn count_note(matching: usize, total: usize) -> String {
    let [shown, all] = [matching, total].map(|count| text::number(count as u64));
    match total {
        0 => String::new(),
        _ if matching == total => all,
        _ => format!("{shown} of {all}"),
    }
}
