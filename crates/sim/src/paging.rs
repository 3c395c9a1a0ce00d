//! Cutting a list into pages.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use crate::{
    context::Context,
    wire::{ApiError, ApiResult},
    world::stable_id,
};

/// The page of a list that a call asks for.
pub struct Page<T> {
    pub items: Vec<T>,
    pub next_token: Option<String>,
}

impl<T> Page<T> {
    /// Cuts the page out of `all`. A `size` of 0 leaves the size to the server.
    pub fn cut(
        context: &Context,
        all: impl IntoIterator<Item = T>,
        size: usize,
    ) -> ApiResult<Self> {
        let largest = context.settings.page_size.max(1);
        let size = if size == 0 {
            largest
        } else {
            size.min(largest)
        };
        Self::cut_at(context, all, size)
    }

    /// As [`Self::cut`], for a list whose pages have a size of their own.
    pub fn cut_at(
        context: &Context,
        all: impl IntoIterator<Item = T>,
        size: usize,
    ) -> ApiResult<Self> {
        let request = context.request;
        // A token is good only for the list that it came from.
        let selection = request.parameter("filter").or(request.parameter("query"));
        let list = format!("{}:", stable_id((&request.path, selection)));
        let start = match request.parameter("pageToken") {
            None => 0,
            Some(token) => start_of(token, &list).ok_or_else(|| {
                ApiError::invalid_field("pageToken", token, "Supplied restart token is invalid.")
            })?,
        };
        let mut rest = all.into_iter().skip(start);
        let items: Vec<T> = rest.by_ref().take(size).collect();
        let next_token = rest
            .next()
            .map(|_| BASE64_URL_SAFE_NO_PAD.encode(format!("{list}{}", start + items.len())));
        Ok(Self { items, next_token })
    }
}

fn start_of(token: &str, list: &str) -> Option<usize> {
    let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(token).ok()?).ok()?;
    text.strip_prefix(list)?.parse().ok()
}
