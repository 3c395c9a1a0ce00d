//! Removing a stored row that can no longer be read.

use domain::{
    Keyword,
    damaged::{DamagedRow, Table},
    problem::{Problem, ProblemKind, Result},
    sharing::UPDATE_PERMISSION,
};
use uuid::Uuid;

use crate::{
    authz,
    reader::Reader,
    store::{self, listings::WhichListings, loans::WhichLoans, requests::Which},
};

/// Stored rows that cannot be read.
#[derive(Clone, Copy)]
pub struct Damaged<'a> {
    pub(crate) reader: &'a Reader,
}

impl Damaged<'_> {
    /// Deletes `row`, for its maker or for someone who may update its project's reservations.
    pub async fn remove(&self, row: &DamagedRow) -> Result<()> {
        let (reader, noun) = (self.reader, row.table.label());
        if row.id.contains(char::is_control) {
            return Err(Problem::invalid("This is not the ID of a row."));
        }
        let Some(belonging) = store::damaged::belonging(reader.store(), row).await? else {
            return Ok(());
        };
        let is_allowed = match belonging.owner.parse() {
            _ if belonging.maker.as_ref() == Some(&reader.person.sub) => true,
            Ok(owner) => authz::manages_now(reader, &owner).await?,
            Err(_) => false,
        };
        if !is_allowed {
            return Err(Problem::new(
                ProblemKind::Forbidden,
                format!("You may not remove this {noun}"),
                format!(
                    "This is allowed only for its creator, and for people with {UPDATE_PERMISSION} on the owner project."
                ),
            ));
        }
        if self.is_sound(row).await? {
            return Err(Problem::conflict(format!(
                "The {noun} can be read, so it is kept."
            )));
        }
        store::damaged::delete(reader.store(), row).await?;
        tracing::info!(
            target: "audit",
            table = row.table.keyword(),
            id = row.id,
            person = reader.person.email,
            "A damaged row was removed"
        );
        Ok(())
    }

    async fn is_sound(&self, row: &DamagedRow) -> Result<bool> {
        let (store, Ok(id)) = (self.reader.store(), row.id.parse::<Uuid>()) else {
            return Ok(false);
        };
        Ok(match row.table {
            Table::Changes => store::changes::find(store, id).await?.is_some(),
            Table::Listings => !store::listings::list(store, WhichListings::Id(id))
                .await?
                .is_empty(),
            Table::Loans => !store::loans::list(store, WhichLoans::Id(id))
                .await?
                .is_empty(),
            Table::Requests => !store::requests::list(store, Which::Id(id))
                .await?
                .is_empty(),
            Table::Snapshots => {
                store::snapshots::find(store, id).await?.is_some()
                    && store::snapshots::content(store, id).await?.is_some()
            }
        })
    }
}
