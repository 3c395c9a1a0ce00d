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
