//! The watcher's samples, as totals for each hour, day and month.

use std::collections::BTreeMap;

use aws_lc_rs::digest::{SHA256, digest};
use domain::{
    Keyword,
    names::ProjectRef,
    problem::Result,
    reservation::Unit,
    reservation_key::ReservationKey,
    text,
    usage::{Idle, Interval, Part, Sample, Span, Subject, Totals},
};

use super::{
    Store, damaged,
    rows::row,
    statements::{Db, Param},
};

/// Rows in one `INSERT`. Both databases limit the parameters of a statement.
const ROWS_AT_ONCE: usize = 100;

const UNATTRIBUTED: &str = "unattributed";

/// Stands for a reservation in its many rows, in far fewer bytes than its key.
pub fn id_of(key: &ReservationKey) -> i64 {
    let hash = digest(
        &SHA256,
        format!("{} {}", key.reservation, key.reservation_id).as_bytes(),
    );
    hash.as_ref()
        .iter()
        .take(7)
        .fold(0, |id, byte| id << 8 | i64::from(*byte))
}

row! {
    struct SeriesRow {
        id: i64,
        owner_project: String,
        reservation: String,
        reservation_id: String,
        hardware: String,
        unit: String,
        created_at: i64,
        run_starts_at: i64,
        sampled_at: i64,
    }
}

row! {
    struct RunRow {
        series: i64,
        starts_at: i64,
        ends_at: i64,
    }
}

row! {
    struct TotalsRow {
        series: i64,
        span: String,
        starts_at: i64,
        observed: i64,
        parts: String,
    }
}

/// A reservation that has been sampled. Its lifetime ends with its last sample.
#[derive(Clone)]
pub struct Series {
    pub subject: Subject,
    pub last_run: Interval,
}

impl SeriesRow {
    fn read(self) -> Option<Series> {
        let (reservation, unit) = (
            domain::names::ReservationRef::from_link(&self.reservation),
            Unit::from_keyword(&self.unit),
        );
        let Some((reservation, unit)) = reservation.zip(unit) else {
            damaged::log(
                "usage_series",
                &self.id.to_string(),
                "its path or unit cannot be read",
            );
            return None;
        };
        let subject = Subject {
            key: ReservationKey {
                reservation,
                reservation_id: self.reservation_id,
            },
            hardware: self.hardware,
            unit,
            lifetime: Interval {
                start: self.created_at,
                end: self.sampled_at,
            },
            is_deleted: true,
        };
        Some(Series {
            subject,
            last_run: Interval {
                start: self.run_starts_at,
                end: self.sampled_at,
            },
        })
    }
}

impl TotalsRow {
    fn new((series, span, starts_at): (i64, Span, i64), totals: &Totals) -> Self {
        let item = |(part, seconds): &(Part, i64)| match part {
            Part::Project(project) => format!("projects/{project}={seconds}"),
            Part::Unattributed => format!("{UNATTRIBUTED}={seconds}"),
            Part::Idle(cause) => format!("{}={seconds}", cause.keyword()),
        };
        let parts = text::comma_separated(totals.parts.iter().map(item));
        Self {
            series,
            span: span.keyword().to_owned(),
            starts_at,
            observed: totals.observed,
            parts,
        }
    }

    /// A row that cannot be read counts as time that was not observed.
    fn read(&self) -> Option<Totals> {
        let item = |item: &str| {
            let (name, seconds) = item.split_once('=')?;
            let part = match name.strip_prefix("projects/") {
                Some(project) => Part::Project(project.parse().ok()?),
                None if name == UNATTRIBUTED => Part::Unattributed,
                None => Part::Idle(Idle::from_keyword(name)?),
            };
            Some((
                part,
                seconds
                    .parse()
                    .ok()
                    .filter(|seconds| (0..1 << 48).contains(seconds))?,
            ))
        };
        let parts: Option<_> = self.parts.split_terminator(',').map(item).collect();
        let parts = parts.filter(|_| (0..1 << 32).contains(&self.observed));
        if parts.is_none() {
            let id = format!("{} {} {}", self.series, self.span, self.starts_at);
            damaged::log("usage_totals", &id, "its totals cannot be read");
        }
        Some(Totals {
            observed: self.observed,
            parts: parts?,
        })
    }
}

/// Integers are safe to put in a statement, and a list of them cannot be bound.
pub(super) fn listed(ids: &[i64]) -> String {
    text::comma_separated(ids.iter().chain(ids.is_empty().then_some(&-1)))
}

pub async fn series_in(store: &Store, owner: &ProjectRef) -> Result<Vec<Series>> {
    let sql = "SELECT {} FROM usage_series WHERE owner_project = $1 ORDER BY sampled_at DESC";
    let rows: Vec<SeriesRow> = store.db().select(sql, &[owner]).await?;
    Ok(rows.into_iter().filter_map(SeriesRow::read).collect())
}

pub async fn series(store: &Store, ids: &[i64]) -> Result<Vec<Series>> {
    let sql = format!(
        "SELECT {{}} FROM usage_series WHERE id IN ({})",
        listed(ids)
    );
    let rows: Vec<SeriesRow> = store.db().select(&sql, &[]).await?;
    Ok(rows.into_iter().filter_map(SeriesRow::read).collect())
}

/// The earlier runs of each series that reach into `time`, in order.
pub async fn runs(
    store: &Store,
    ids: &[i64],
    time: Interval,
) -> Result<BTreeMap<i64, Vec<Interval>>> {
    let sql = format!(
        "SELECT {{}} FROM usage_runs WHERE series IN ({}) AND ends_at > $1 AND starts_at < $2 ORDER BY series, ends_at",
        listed(ids)
    );
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for row in store
        .db()
        .select::<RunRow>(&sql, &[&time.start, &time.end])
        .await?
    {
        runs.entry(row.series).or_default().push(Interval {
            start: row.starts_at,
            end: row.ends_at,
        });
    }
    Ok(runs)
}

/// The totals that begin within `time`, each with its series and its start.
pub async fn totals(
    store: &Store,
    ids: &[i64],
    span: Span,
    time: Interval,
) -> Result<Vec<(i64, i64, Totals)>> {
    select_totals(&mut store.db(), ids, span, time).await
}

async fn select_totals(
    db: &mut Db<'_>,
    ids: &[i64],
    span: Span,
    time: Interval,
) -> Result<Vec<(i64, i64, Totals)>> {
    let sql = format!(
        "SELECT {{}} FROM usage_totals WHERE series IN ({}) AND span = $1 AND starts_at >= $2 AND starts_at < $3",
        listed(ids)
    );
    let rows: Vec<TotalsRow> = db
        .select(&sql, &[&span.keyword().to_owned(), &time.start, &time.end])
        .await?;
    Ok(rows
        .iter()
        .filter_map(|row| Some((row.series, row.starts_at, row.read()?)))
        .collect())
}

/// What a series gains: samples in order, without a gap, up to `until`.
pub struct Addition {
    pub subject: Subject,
    /// The latest run as it was read, if the series had begun.
    pub last_run: Option<Interval>,
    pub samples: Vec<(Interval, Sample)>,
    pub until: i64,
}

/// Stores `additions` together. One whose series has moved on since it was read is left out, so
/// that no time counts twice.
pub async fn add(store: &Store, additions: &[Addition]) -> Result<()> {
    let mut db = store.begin().await?;
    let mut sums = BTreeMap::<(i64, Span, i64), Totals>::new();
    for addition in additions {
        if !move_on(&mut db, addition).await? {
            continue;
        }
        for (time, sample) in &addition.samples {
            for (span, piece) in Span::ALL.iter().flat_map(|span| {
                time.split(|second| span.next(second))
                    .map(|piece| (*span, piece))
            }) {
                let key = (id_of(&addition.subject.key), span, span.floor(piece.start));
                sums.entry(key)
                    .or_default()
                    .add(&sample.lasting(piece.seconds()));
            }
        }
    }

    let ids: Vec<_> = additions
        .iter()
        .map(|each| id_of(&each.subject.key))
        .collect();
    for span in Span::ALL {
        let Some(start) = sums
            .keys()
            .filter(|key| key.1 == *span)
            .map(|key| key.2)
            .min()
        else {
            continue;
        };
        for (series, start, stored) in select_totals(
            &mut db,
            &ids,
            *span,
            Interval {
                start,
                end: i64::MAX,
            },
        )
        .await?
        {
            sums.entry((series, *span, start))
                .and_modify(|sum| sum.add(&stored));
        }
    }
    let rows: Vec<_> = sums
        .iter()
        .map(|(key, totals)| TotalsRow::new(*key, totals))
        .collect();
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let slots = (0..rows.len()).map(|row| {
            format!(
                "({})",
                text::comma_separated((1..=5).map(|slot| format!("${}", 5 * row + slot)))
            )
        });
        let sql = format!(
            "INSERT INTO usage_totals (series, span, starts_at, observed, parts) VALUES {}
             ON CONFLICT (series, span, starts_at) DO UPDATE SET observed = excluded.observed, parts = excluded.parts",
            text::comma_separated(slots)
        );
        let params: Vec<_> = rows.iter().map(|row| row as &dyn Param).collect();
        db.write(&sql, &params).await?;
    }
    db.commit().await
}

/// Records how far the series has come. False if it is no longer as it was read.
async fn move_on(
    db: &mut Db<'_>,
    Addition {
        subject,
        last_run,
        samples,
        until,
    }: &Addition,
) -> Result<bool> {
    let (id, start) = (
        id_of(&subject.key),
        samples.first().map_or(*until, |(time, _)| time.start),
    );
    let Some(last) = last_run else {
        let row = SeriesRow {
            id,
            owner_project: subject.key.reservation.project.to_string(),
            reservation: subject.key.reservation.to_string(),
            reservation_id: subject.key.reservation_id.clone(),
            hardware: subject.hardware.clone(),
            unit: subject.unit.keyword().to_owned(),
            created_at: subject.lifetime.start,
            run_starts_at: start,
            sampled_at: *until,
        };
        return db.insert("usage_series", &row, None).await;
    };
    let run_start = if start == last.end { last.start } else { start };
    let sql = "UPDATE usage_series SET run_starts_at = $1, sampled_at = $2 WHERE id = $3 AND sampled_at = $4";
    let is_first = db.write(sql, &[&run_start, until, &id, &last.end]).await?;
    if is_first && start != last.end && last.seconds() > 0 {
        db.insert(
            "usage_runs",
            &RunRow {
                series: id,
                starts_at: last.start,
                ends_at: last.end,
            },
            None,
        )
        .await?;
    }
    Ok(is_first)
}

/// Deletes all that is older than the second `cutoff`, which is the start of a month.
pub async fn delete_before(store: &Store, cutoff: i64) -> Result<()> {
    for sql in [
        "DELETE FROM usage_totals WHERE series IN (SELECT id FROM usage_series) AND span IN ('hour', 'day', 'month') AND starts_at < $1",
        "DELETE FROM usage_runs WHERE series IN (SELECT id FROM usage_series) AND ends_at < $1",
        "DELETE FROM usage_series WHERE sampled_at < $1",
    ] {
        store.db().write(sql, &[&cutoff]).await?;
    }
    Ok(())
}
