use std::collections::HashSet;

use domain::problem::Result;
use serde::{Deserialize, de::DeserializeOwned};

use super::{Call, CallError, Cause, Client};
use crate::wire::Warning;

/// At 500 items a page, this is far beyond any real list.
const MAX_PAGES: usize = 1_000;

/// One page of a Compute list, whose `items` are a list, or a map of them by zone.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Page<T> {
    pub items: T,
    pub next_page_token: Option<String>,
    pub unreachables: Vec<String>,
    pub warning: Option<Warning>,
}

impl<T> Page<T> {
    fn is_partial(&self) -> bool {
        !self.unreachables.is_empty()
            || self.warning.as_ref().is_some_and(Warning::means_incomplete)
    }
}

impl Client {
    /// Reads every page. An empty page is not the end: only a missing token is.
    pub(crate) async fn pages<T>(&self, call: &Call) -> Result<Vec<Page<T>>>
    where
        T: DeserializeOwned + Default,
    {
        let first = call
            .clone()
            .query("maxResults", 500)
            .query("prettyPrint", false);
        let mut next = first.clone();
        let (mut pages, mut seen) = (Vec::new(), HashSet::new());
        loop {
            let mut page: Page<T> = self.read(&next).await?;
            let token = page
                .next_page_token
                .take()
                .filter(|token| !token.is_empty());
            pages.push(page);
            match token {
                None => return Ok(pages),
                Some(token) if pages.len() < MAX_PAGES && seen.insert(token.clone()) => {
                    next = first.clone().query("pageToken", token);
                }
                Some(_) => return Err(CallError::from(Cause::EndlessList).explain(call)),
            }
        }
    }

    /// Fails if Google says that it left something out.
    pub(crate) async fn list<T: DeserializeOwned>(&self, call: &Call) -> Result<Vec<T>> {
        let pages = self.pages::<Vec<T>>(call).await?;
        if pages.iter().any(Page::is_partial) {
            return Err(CallError::from(Cause::PartialList).explain(call));
        }
        Ok(pages.into_iter().flat_map(|page| page.items).collect())
    }
}
