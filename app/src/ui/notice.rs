use domain::{fleet::Gap, links};
use leptos::prelude::*;

use super::{Glyph, Icon};

#[component]
pub fn Notice(
    #[prop(default = Glyph::Info)] glyph: Glyph,
    #[prop(into)] title: String,
    /// For something that the reader must not miss.
    #[prop(optional)]
    strong: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="notice" class:strong=strong>
            <Icon glyph />
            <div>
                <p class="notice-title">{title}</p>
                {children.map(|children| children())}
            </div>
        </div>
    }
}

/// Names each owner project that an answer leaves out.
#[component]
pub fn GapNotices(gaps: Vec<Gap>) -> impl IntoView {
    let notice = |Gap { project, problem }| {
        view! {
            <Notice glyph=Glyph::Dashed title=format!("This may leave out reservations of {project}")>
                <p>{problem.to_string()}</p>
            </Notice>
        }
    };
    gaps.into_iter().map(notice).collect_view()
}

/// Google asks that its Preview features be marked. `feature` is the sentence's subject.
#[component]
pub fn PreviewNotice(feature: &'static str) -> impl IntoView {
    view! {
        <p class="preview-note">
            <span class="tag">"Preview"</span>
            <span>
                {format!("{feature} is a Preview feature of Google's, offered as it is and with limited support, under the ")}
                <ExternalLink href=links::google_docs("/terms/service-terms#1") label="Pre-GA Offerings Terms" />
            </span>
        </p>
    }
}

#[component]
pub fn ExternalLink(#[prop(into)] href: String, #[prop(into)] label: String) -> impl IntoView {
    view! { <a class="external" href=href rel="noreferrer">{label}<Icon glyph=Glyph::External /></a> }
}
