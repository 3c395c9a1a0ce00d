//! Snapshots, which anyone who is signed in and has the link can open.

use aws_lc_rs::digest::{SHA256, digest};
use domain::{
    damaged::{DamagedRow, Table},
    names::ReservationRef,
    paging::{LIST_PAGE_SIZE, PageNumber},
    problem::{Problem, ProblemKind, Result},
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::UPDATE_PERMISSION,
    signin::Person,
    snapshots::{Frozen, Lifetime, MAX_SNAPSHOTS_PER_PERSON, ProjectNames, Snapshot},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    Freshness, authz,
    batches::{Batch, Rest},
    own_fault,
    reader::Reader,
    store::{damaged, snapshots},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotPreview {
    pub frozen: Frozen,
    pub lifetime: Lifetime,
    /// Whether the person has as many snapshots as one may.
    pub is_over_limit: bool,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

/// A snapshot as its readers get it, which is without the owner project if names are hidden.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotView {
    pub id: Uuid,
    /// An email address.
    pub made_by: String,
    pub is_mine: bool,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    pub shown_at: Timestamp,
    #[serde(flatten)]
    pub frozen: Frozen,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotsView {
    /// The person's own, and those of reservations that they may update. Newest first.
    pub snapshots: Vec<Snapshot>,
    pub page: usize,
    /// How many there are, on all pages.
    pub total: usize,
    pub damaged: Vec<DamagedRow>,
    #[serde(skip)]
    pub rest: Rest<Snapshot>,
    /// Whether Google failed to say which of some reservations they may update.
    pub is_partial: bool,
    pub shown_at: Timestamp,
}

/// The snapshots.
#[derive(Clone, Copy)]
pub struct Snapshots<'a> {
    pub(crate) reader: &'a Reader,
}

impl Snapshots<'_> {
    pub fn are_on(&self) -> bool {
        !self.reader.portal.options.no_snapshots
    }

    pub async fn preview(
        &self,
        reference: &ReservationRef,
        names: ProjectNames,
        lifetime: Lifetime,
    ) -> Result<SnapshotPreview> {
        self.require_on()?;
        let reader = self.reader;
        let mut survey = reader.survey(reference).await?;
        let usage = reader.usage(&mut survey, |_| true).await;
        let (mut reservation, freshness) = (survey.reservation, survey.freshness);
        reader.add_commitments(&mut reservation).await;
        let own = snapshots::made_by(reader.store(), &reader.person, reader.now()).await?;
        Ok(SnapshotPreview {
            frozen: Frozen::new(
                &reservation,
                survey.topology,
                usage,
                freshness.read_at,
                names,
            )?,
            is_over_limit: check_limit(&own).is_err(),
            lifetime,
            reservation,
            freshness,
        })
    }

    /// Stores what the preview shows. With the same `form_id`, a second click finds the first's.
    pub async fn create(
        &self,
        reference: &ReservationRef,
        names: ProjectNames,
        lifetime: Lifetime,
        form_id: Option<Uuid>,
    ) -> Result<Uuid> {
        self.require_on()?;
        // The cache could outlast the person's access.
        self.reader.fresh_reservation(reference).await?;
        let preview = self.preview(reference, names, lifetime).await?;
        let (made_by, now) = (Person::clone(&self.reader.person), self.reader.now());
        let form_id = form_id.unwrap_or_else(Uuid::new_v4);
        let form = format!(
            "{} {reference} {names:?} {lifetime:?} {form_id}",
            made_by.sub
        );
        let id = Uuid::from_slice(&digest(&SHA256, form.as_bytes()).as_ref()[..16]);
        let snapshot = Snapshot {
            id: id.map_err(own_fault)?,
            key: ReservationKey::of(&preview.reservation),
            made_by,
            project_names: names,
            created_at: now,
            expires_at: now + lifetime.duration(),
        };
        snapshots::insert(self.reader.store(), &snapshot, preview.frozen, check_limit).await?;
        Ok(snapshot.id)
    }

    /// One snapshot. This makes no call to Google.
    pub async fn get(&self, id: Uuid) -> Result<SnapshotView> {
        let (snapshot, store) = (self.stored(id).await?, self.reader.store());
        let frozen = snapshots::content(store, id).await?;
        let frozen =
            damaged::require(store, Table::Snapshots, id, frozen, no_such_snapshot).await?;
        Ok(SnapshotView {
            id,
            is_mine: self.is_mine(&snapshot),
            made_by: snapshot.made_by.email,
            created_at: snapshot.created_at,
            expires_at: snapshot.expires_at,
            shown_at: self.reader.now(),
            frozen,
        })
    }

    pub async fn list(&self, page: PageNumber<LIST_PAGE_SIZE>) -> Result<SnapshotsView> {
        self.require_on()?;
        let (reader, shown_at) = (self.reader, self.reader.now());
        let managed = authz::managed_in(reader, Table::Snapshots).await?;
        let found =
            snapshots::revocable(reader.store(), &reader.person, managed.owners(), shown_at);
        let found = found.page(page).await?;
        let Batch {
            rows,
            damaged,
            rest,
        } = found.batch;
        Ok(SnapshotsView {
            snapshots: rows,
            page: found.page,
            total: found.matching,
            damaged,
            rest,
            is_partial: managed.is_partial,
            shown_at,
        })
    }

    pub async fn revoke(&self, id: Uuid) -> Result<()> {
        let snapshot = self.stored(id).await?;
        if !self.is_mine(&snapshot)
            && authz::updatable_now(self.reader, &snapshot.key)
                .await?
                .is_none()
        {
            let advice = format!(
                "This is allowed only for its creator, and for people with {UPDATE_PERMISSION} on its reservation."
            );
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "You may not revoke this snapshot",
                advice,
            ));
        }
        snapshots::delete(self.reader.store(), id).await
    }

    async fn stored(&self, id: Uuid) -> Result<Snapshot> {
        self.require_on()?;
        let (store, now) = (self.reader.store(), self.reader.now());
        let found = snapshots::find(store, id).await?;
        let found = damaged::require(store, Table::Snapshots, id, found, no_such_snapshot).await?;
        Some(found)
            .filter(|it| it.expires_at > now)
            .ok_or_else(no_such_snapshot)
    }

    fn is_mine(&self, snapshot: &Snapshot) -> bool {
        snapshot.made_by.sub == self.reader.person.sub
    }

    fn require_on(&self) -> Result<()> {
        self.are_on().then_some(()).ok_or_else(|| {
            Problem::new(
                ProblemKind::NotFound,
                "Snapshots are turned off",
                "Your Berth administrator has turned them off. An ordinary link shows each person what their own access allows.",
            )
        })
    }
}

fn check_limit(own: &[Snapshot]) -> Result<()> {
    if own.len() < MAX_SNAPSHOTS_PER_PERSON {
        return Ok(());
    }
    Err(Problem::limit_reached(format!(
        "You can have {MAX_SNAPSHOTS_PER_PERSON} snapshots."
    )))
}

pub fn no_such_snapshot() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such snapshot",
        "It may have expired or been revoked. Ask the person who sent the link for a new one.",
    )
}
