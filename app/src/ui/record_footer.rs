use domain::query::Query;
use leptos::prelude::*;

use super::Exports;
use crate::{islands::CopyButton, request};

/// The footer of a page that shows what Berth has stored. The children say how old that is.
#[component]
pub fn RecordFooter(exports: Exports, #[prop(optional)] filter: Query, children: Children) -> impl IntoView {
    let export = |format| filter.with("format", format).on(&request::path());
    view! {
        <div class="page-foot">
            <p>{children()}</p>
            <span class="spacer"></span>
            <CopyButton label="Copy link".to_owned() />
            <a href=export("json")>"JSON"</a>
            {(exports == Exports::JsonAndCsv).then(|| view! { <a href=export("csv")>"CSV"</a> })}
        </div>
    }
}
