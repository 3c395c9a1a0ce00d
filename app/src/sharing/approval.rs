//! What the ordinary review gains when it is the approval of a request.

use domain::{
    Keyword, links,
    query::Query,
    requests::{AccessRequest, GRANTS, RequestState},
};
use leptos::prelude::*;

use crate::{
    context::{self, ServerError},
    requests::load_request,
    ui::{Glyph, Notice},
};

/// The request that the review's URL names, if any. An export has no use for it.
pub async fn load_request_under_review() -> Result<Option<AccessRequest>, ServerError> {
    let query = Some(context::query()).filter(|query| !query.is_export()).unwrap_or_default();
    match query.parsed(GRANTS, "the ID of a request")? {
        Some(id) => Ok(Some(load_request(id, Query::default()).await?.request)),
        None => Ok(None),
    }
}

/// `is_met` is whether the change under review gives the project its access.
#[component]
pub fn ApprovalNotice(request: AccessRequest, is_met: bool) -> impl IntoView {
    let whose = format!("the request of {} for {}", request.requester.email, request.project.label());
    let (glyph, title, text) = match request.state {
        RequestState::Pending if is_met => {
            let term = format!("It asks for {}.", request.terms().in_words());
            (Glyph::Info, format!("Applying this grants {whose}"), format!("“{}” {term}", request.reason))
        }
        RequestState::Pending => (
            Glyph::Warning,
            format!("This change does not grant {whose}"),
            "If the project has access already, the request can be marked as granted.".to_owned(),
        ),
        state => (
            Glyph::Warning,
            format!("{}: {whose}", state.label()),
            "It is no longer waiting for a decision.".to_owned(),
        ),
    };
    let link = links::request(request.id);
    view! { <Notice glyph title><p>{text}" "<a href=link>"See the request"</a></p></Notice> }
}
