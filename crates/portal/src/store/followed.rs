//! Whether an owner project has rows that the features keep in step with Google.

use domain::{names::ProjectRef, problem::Result};

use super::{Store, lists::OWNER};

/// It asks about every table that a subscriber of `Event::Observed` reads.
pub async fn any_in(store: &Store, owner: &ProjectRef) -> Result<bool> {
    let sql = format!(
        "SELECT 1 WHERE EXISTS (SELECT 1 FROM borrower_views WHERE owner_project = $1)
            OR EXISTS (SELECT 1 FROM listings WHERE {OWNER} = $1)
            OR EXISTS (SELECT 1 FROM loans WHERE state = 'active' AND {OWNER} = $1)
            OR EXISTS (SELECT 1 FROM requests WHERE state IN ('pending', 'granted') AND {OWNER} = $1)"
    );
    Ok(!store.db().fetch_rows(sql, &[owner]).await?.is_empty())
}
