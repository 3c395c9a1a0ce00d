use leptos::prelude::*;

/// One level above the current page.
#[derive(Clone, Debug)]
pub struct Crumb {
    label: String,
    link: String,
}

impl Crumb {
    pub fn new(label: impl ToString, link: impl Into<String>) -> Self {
        Self { label: label.to_string(), link: link.into() }
    }
}

/// The breadcrumbs and title of a page. Children stand beside the title.
#[component]
pub fn Heading(
    #[prop(into)] title: String,
    #[prop(optional)] crumbs: Vec<Crumb>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let crumb = |Crumb { label, link }| view! { <li><a href=link>{label}</a></li> };
    view! {
        {(!crumbs.is_empty()).then(|| view! {
            <nav class="crumbs" aria-label="Breadcrumb">
                <ol>{crumbs.into_iter().map(crumb).collect_view()}</ol>
            </nav>
        })}
        <div class="heading">
            <h1>{title}</h1>
            {children.map(|children| children())}
        </div>
    }
}
