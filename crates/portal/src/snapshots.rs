//! Snapshots, which anyone who is signed in and has the link can open.

use aws_lc_rs::digest::{SHA256, digest};
use domain::{
    Keyword,
    anchor::Anchor,
    names::ReservationRef,
    problem::{Problem, ProblemKind},
    query::Query,
    reservation::Reservation,
    sharing::UPDATE_PERMISSION,
    signin::Person,
    snapshots::{Frozen, Lifetime, MAX_SNAPSHOTS_PER_PERSON, ProjectNames},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{Any, Executor};
use uuid::Uuid;

use crate::{
    Caller, Freshness,
    rows::{Columns, about, select, to_json, write},
    store::in_time,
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

/// A snapshot as those who may revoke it get it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub id: Uuid,
    #[serde(flatten)]
    pub anchor: Anchor,
    pub made_by: Person,
    pub project_names: ProjectNames,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotsView {
    /// The person's own, and those of reservations that they may update. Newest first.
    pub snapshots: Vec<Snapshot>,
    /// Whether Google failed to say which of some reservations they may update.
    pub is_partial: bool,
    pub shown_at: Timestamp,
}

impl Caller {
    pub fn has_snapshots(&self) -> bool {
        !self.portal.options.no_snapshots
    }

    /// `choices` may have `names` and `days`.
    pub async fn snapshot_preview(
        &self,
        reference: &ReservationRef,
        choices: &Query,
    ) -> Result<SnapshotPreview, Problem> {
        self.require_snapshots()?;
        let names = choices.keyword("names")?.unwrap_or_default();
        let lifetime = choices.keyword("days")?.unwrap_or_default();
        let mut survey = self.survey(reference).await?;
        let usage = self.usage(&mut survey, |_| true).await;
        let (reservation, freshness) = (survey.reservation, survey.freshness);
        Ok(SnapshotPreview {
            frozen: Frozen::new(
                reservation.clone(),
                survey.topology,
                usage,
                freshness.read_at,
                names,
            )?,
            is_over_limit: self.has_most_snapshots(self.pool()).await?,
            lifetime,
            reservation,
            freshness,
        })
    }

    /// Stores what the preview shows. `None` if the person has too many.
    pub async fn make_snapshot(
        &self,
        reference: &ReservationRef,
        choices: &Query,
    ) -> Result<Option<Uuid>, Problem> {
        self.require_snapshots()?;
        // The cache could outlast the person's access.
        self.fresh_reservation(reference).await?;
        let preview = self.snapshot_preview(reference, choices).await?;
        self.forget_expired_snapshots().await?;
        // A second click sends the same form, and so finds the snapshot of the first.
        let id = match choices.get("form_id") {
            Some(_) => {
                let hash = digest(
                    &SHA256,
                    format!("{} {reference} {choices}", self.person.sub).as_bytes(),
                );
                Uuid::from_slice(&hash.as_ref()[..16]).map_err(crate::own_fault)?
            }
            None => Uuid::new_v4(),
        };
        let mut transaction = self.begin_alone().await?;
        let first = sqlx::query("SELECT id FROM snapshots WHERE id = $1").bind(id.to_string());
        if !select(&mut *transaction, first, |row| row.text("id"))
            .await?
            .is_empty()
        {
            return Ok(Some(id));
        }
        if self.has_most_snapshots(&mut *transaction).await? {
            return Ok(None);
        }
        let now = self.now();
        let statement = about(
            &Anchor::of(&preview.reservation),
            "INSERT INTO snapshots (reservation, reservation_id, id, person_sub, person_email,
                 project_names, created_at, expires_at, frozen)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        )
        .bind(id.to_string())
        .bind(&self.person.sub)
        .bind(&self.person.email)
        .bind(preview.frozen.project_names.keyword())
        .bind(now.as_millisecond())
        .bind((now + preview.lifetime.duration()).as_millisecond())
        .bind(to_json(&preview.frozen)?);
        write(&mut *transaction, statement).await?;
        in_time(transaction.commit()).await?;
        Ok(Some(id))
    }

    /// Makes no call to Google.
    pub async fn snapshot(&self, id: Uuid) -> Result<SnapshotView, Problem> {
        let (snapshot, frozen) = self.stored_snapshot(id).await?;
        Ok(SnapshotView {
            id,
            is_mine: snapshot.made_by.sub == self.person.sub,
            made_by: snapshot.made_by.email,
            created_at: snapshot.created_at,
            expires_at: snapshot.expires_at,
            shown_at: self.now(),
            frozen,
        })
    }

    pub async fn snapshots(&self) -> Result<SnapshotsView, Problem> {
        self.require_snapshots()?;
        // The list is right without it, and the failure is logged.
        self.forget_expired_snapshots().await.ok();
        let statement = sqlx::query(
            "SELECT id, reservation, reservation_id, person_sub, person_email, project_names, created_at, expires_at
             FROM snapshots WHERE expires_at > $1 ORDER BY created_at DESC, id",
        )
        .bind(self.now().as_millisecond());
        let mut snapshots = select(self.pool(), statement, snapshot_from).await?;
        let is_mine = |snapshot: &Snapshot| snapshot.made_by.sub == self.person.sub;
        let of_others = snapshots.iter().filter(|each| !is_mine(each));
        let anchors = of_others.map(|each| each.anchor.clone()).collect();
        let managed = self.managed_among(anchors).await?;
        snapshots.retain(|each| is_mine(each) || managed.reservations.contains_key(&each.anchor));
        Ok(SnapshotsView {
            snapshots,
            is_partial: managed.is_partial,
            shown_at: self.now(),
        })
    }

    pub async fn revoke_snapshot(&self, id: Uuid) -> Result<(), Problem> {
        let (snapshot, _) = self.stored_snapshot(id).await?;
        if snapshot.made_by.sub != self.person.sub
            && self.manages_now(&snapshot.anchor).await?.is_none()
        {
            return Err(Problem::new(
                ProblemKind::Forbidden,
                "You may not revoke this snapshot",
                format!(
                    "Only its maker can, and those with {UPDATE_PERMISSION} on its reservation."
                ),
            ));
        }
        let statement = sqlx::query("DELETE FROM snapshots WHERE id = $1").bind(id.to_string());
        write(self.pool(), statement).await.map(drop)
    }

    async fn stored_snapshot(&self, id: Uuid) -> Result<(Snapshot, Frozen), Problem> {
        self.require_snapshots()?;
        let statement = sqlx::query("SELECT * FROM snapshots WHERE id = $1 AND expires_at > $2")
            .bind(id.to_string())
            .bind(self.now().as_millisecond());
        let read = |row: &Columns| Ok((snapshot_from(row)?, row.json("frozen")?));
        let found = select(self.pool(), statement, read).await?.pop();
        found.ok_or_else(no_such_snapshot)
    }

    async fn has_most_snapshots<'a>(
        &self,
        database: impl Executor<'a, Database = Any>,
    ) -> Result<bool, Problem> {
        let statement =
            sqlx::query("SELECT id FROM snapshots WHERE person_sub = $1 AND expires_at > $2")
                .bind(&self.person.sub)
                .bind(self.now().as_millisecond());
        let live = select(database, statement, |row| row.text("id")).await?;
        Ok(live.len() >= MAX_SNAPSHOTS_PER_PERSON)
    }

    async fn forget_expired_snapshots(&self) -> Result<(), Problem> {
        let statement = sqlx::query("DELETE FROM snapshots WHERE expires_at <= $1");
        write(self.pool(), statement.bind(self.now().as_millisecond()))
            .await
            .map(drop)
    }

    fn require_snapshots(&self) -> Result<(), Problem> {
        self.has_snapshots().then_some(()).ok_or_else(|| {
            Problem::new(
                ProblemKind::NotFound,
                "Snapshots are turned off",
                "Whoever runs this portal has turned them off. An ordinary link shows each person what their own access allows.",
            )
        })
    }
}

fn snapshot_from(row: &Columns) -> Result<Snapshot, Problem> {
    Ok(Snapshot {
        id: row.parsed("id")?,
        anchor: row.anchor()?,
        made_by: row.person()?,
        project_names: row.keyword("project_names")?,
        created_at: row.time("created_at")?,
        expires_at: row.time("expires_at")?,
    })
}

pub fn no_such_snapshot() -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        "There is no such snapshot",
        "It may have expired or been revoked. Ask whoever sent the link for a new one.",
    )
}
