use domain::{loans::Term, requests, requests::AccessRequest, text};
use jiff::Timestamp;
use leptos::prelude::*;

pub const NOT_REPORTED: &str = "Not reported";
/// For the end of a GPU reservation, where Berth cannot read commitments.
pub const MAY_END_SOONER: &str = "Or sooner, if it has a commitment that ends first.";

#[component]
pub fn Facts(children: Children) -> impl IntoView {
    view! { <dl class="facts">{children()}</dl> }
}

/// One labelled value: `value` for plain text that may be missing, or else the children.
#[component]
pub fn Fact(
    #[prop(into)] label: String,
    #[prop(optional_no_strip)] value: Option<String>,
    /// What the value means, in a sentence.
    #[prop(optional_no_strip)]
    hint: Option<&'static str>,
    #[prop(optional)] mono: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let shown = match (children, value) {
        (Some(children), _) => children(),
        (None, Some(value)) => view! { <span class:mono=mono>{value}</span> }.into_any(),
        (None, None) => view! { <span class="muted">{NOT_REPORTED}</span> }.into_any(),
    };
    view! {
        <div>
            <dt>{label}</dt>
            <dd>{shown}{hint.map(|hint| view! { <span class="hint">{hint}</span> })}</dd>
        </div>
    }
}

/// A moment in UTC.
pub fn moment(at: Timestamp) -> AnyView {
    view! { <time datetime=at.to_string()>{text::date_time(at)}</time> }.into_any()
}

/// A moment in UTC, followed by how far off it is.
#[component]
pub fn Time(at: Timestamp, now: Timestamp) -> impl IntoView {
    view! {
        {moment(at)}
        <span class="muted">{format!(" ({})", text::relative(at, now))}</span>
    }
}

/// The last day of the project's access once the request is granted, and until then of the request.
pub fn last_day(request: &AccessRequest) -> String {
    match request.term.or(request.until.map(Term::Until)) {
        Some(Term::Until(day)) => requests::day_in_words(day),
        Some(Term::Standing) => "None: standing access".to_owned(),
        Some(Term::Open) | None => "No end date".to_owned(),
    }
}
