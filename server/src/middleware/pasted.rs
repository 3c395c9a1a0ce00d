//! Takes a pasted error or command out of the address before anything can repeat or keep it.

use axum::{
    extract::Request,
    http::Method,
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use domain::{diagnose, links, query::Query};

use crate::error_response::ErrorResponse;

/// It stands before the gate, which would carry the address through sign-in.
pub async fn drop_text(mut request: Request, next: Next) -> Response {
    let (path, query) = (
        request.uri().path(),
        Query::parse(request.uri().query().unwrap_or_default()),
    );
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    // An export of search results stays one.
    let applies = is_read && (path == links::DIAGNOSE || !query.is_export());
    let address = match applies
        .then(|| diagnose::without_pasted_text(path, &query))
        .flatten()
    {
        None => return next.run(request).await,
        Some(Err(problem)) => {
            return ErrorResponse {
                problem,
                retry: Some(links::DIAGNOSE.to_owned()),
            }
            .into_response();
        }
        Some(Ok(address)) => address,
    };
    let Some(uri) = address.parse().ok().filter(|_| query.is_export()) else {
        return Redirect::to(&address).into_response();
    };
    // A script gets its answer without a redirect.
    *request.uri_mut() = uri;
    let mut response = next.run(request).await;
    if let Some(refusal) = response.extensions_mut().get_mut::<ErrorResponse>() {
        refusal.retry = Some(address);
    }
    response
}
