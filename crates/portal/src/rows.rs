//! Running statements, and reading their rows as Berth's types.

use std::str::FromStr;

use domain::{Keyword, anchor::Anchor, names::ReservationRef, problem::Problem, signin::Person};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{
    Any, AnyPool, Executor, Row,
    any::{AnyArguments, AnyRow},
};

use crate::{
    Caller,
    store::{in_time, unavailable},
};

pub(crate) type Statement<'a> = sqlx::query::Query<'a, Any, AnyArguments>;
pub(crate) type Transaction = sqlx::Transaction<'static, Any>;

/// One row, read as Berth's types.
pub(crate) struct Columns(AnyRow);

impl Columns {
    pub fn optional(&self, column: &str) -> Result<Option<String>, Problem> {
        self.0.try_get(column).map_err(unavailable)
    }

    pub fn text(&self, column: &str) -> Result<String, Problem> {
        self.0.try_get(column).map_err(unavailable)
    }

    pub fn number(&self, column: &str) -> Result<i64, Problem> {
        self.0.try_get(column).map_err(unavailable)
    }

    pub fn time(&self, column: &str) -> Result<Timestamp, Problem> {
        Timestamp::from_millisecond(self.number(column)?).map_err(unavailable)
    }

    pub fn time_if_set(&self, column: &str) -> Result<Option<Timestamp>, Problem> {
        let time: Option<i64> = self.0.try_get(column).map_err(unavailable)?;
        time.map(Timestamp::from_millisecond)
            .transpose()
            .map_err(unavailable)
    }

    pub fn parsed<T: FromStr>(&self, column: &str) -> Result<T, Problem> {
        self.text(column)?.parse().map_err(|_| garbled(column))
    }

    pub fn parsed_if_set<T: FromStr>(&self, column: &str) -> Result<Option<T>, Problem> {
        let parse = |text: String| text.parse().map_err(|_| garbled(column));
        self.optional(column)?.map(parse).transpose()
    }

    pub fn keyword<K: Keyword>(&self, column: &str) -> Result<K, Problem> {
        K::from_keyword(&self.text(column)?).ok_or_else(|| garbled(column))
    }

    /// NULL reads as JSON's `null`.
    pub fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T, Problem> {
        let json = self.optional(column)?;
        serde_json::from_str(json.as_deref().unwrap_or("null")).map_err(unavailable)
    }

    pub fn anchor(&self) -> Result<Anchor, Problem> {
        let reservation = ReservationRef::from_link(&self.text("reservation")?);
        Ok(Anchor {
            reservation: reservation.ok_or_else(|| garbled("reservation"))?,
            reservation_id: self.text("reservation_id")?,
        })
    }

    /// The journal keeps its reservation in three columns.
    pub fn changed_reservation(&self) -> Result<ReservationRef, Problem> {
        Ok(ReservationRef {
            project: self.parsed("owner_project")?,
            zone: self.parsed("zone")?,
            name: self.parsed("reservation_name")?,
        })
    }

    pub fn person(&self) -> Result<Person, Problem> {
        Ok(Person {
            sub: self.text("person_sub")?,
            email: self.text("person_email")?,
        })
    }
}

fn garbled(column: &str) -> Problem {
    unavailable(format!("{column} holds a value that cannot be read"))
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String, Problem> {
    serde_json::to_string(value).map_err(unavailable)
}

/// A statement whose `$1` and `$2` are the path and the ID of a reservation.
pub(crate) fn about(anchor: &Anchor, sql: &'static str) -> Statement<'static> {
    sqlx::query(sql)
        .bind(anchor.reservation.to_string())
        .bind(anchor.reservation_id.clone())
}

pub(crate) async fn select<'a, T>(
    database: impl Executor<'a, Database = Any>,
    statement: Statement<'a>,
    read: fn(&Columns) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    fetch(database, statement).await?.iter().map(read).collect()
}

pub(crate) async fn fetch<'a>(
    database: impl Executor<'a, Database = Any>,
    statement: Statement<'a>,
) -> Result<Vec<Columns>, Problem> {
    let rows = in_time(statement.fetch_all(database)).await?;
    Ok(rows.into_iter().map(Columns).collect())
}

/// Runs `statement`, and says whether it wrote any row.
pub(crate) async fn write<'a>(
    database: impl Executor<'a, Database = Any>,
    statement: Statement<'a>,
) -> Result<bool, Problem> {
    let outcome = in_time(statement.execute(database)).await?;
    Ok(outcome.rows_affected() > 0)
}

impl Caller {
    pub(crate) fn pool(&self) -> &AnyPool {
        self.portal.store.pool()
    }

    /// A transaction in which this person's rows can be counted, since no other can add to them.
    pub(crate) async fn begin_alone(&self) -> Result<Transaction, Problem> {
        let mut transaction = in_time(self.pool().begin()).await?;
        let lock = sqlx::query(
            "INSERT INTO person_locks (person_sub) VALUES ($1)
             ON CONFLICT (person_sub) DO UPDATE SET person_sub = excluded.person_sub",
        );
        write(&mut *transaction, lock.bind(&self.person.sub)).await?;
        Ok(transaction)
    }
}
