//! Runs statements, on the pool or in a transaction.

use domain::{problem::Result, signin::Person, text};
use futures::future::BoxFuture;
use sqlx::{
    Any, AssertSqlSafe,
    any::{AnyArguments, AnyRow},
};

use super::{Store, columns::Column, rows::Row, unavailable, with_db_timeout};

pub(super) type Statement = sqlx::query::Query<'static, Any, AnyArguments>;

/// The values of `$1`, `$2` and so on. One that has several columns takes as many numbers.
pub(super) type Params<'a> = &'a [&'a dyn Param];

pub(super) trait Param: Sync {
    fn bind_to(&self, statement: Statement) -> Statement;
}

impl<T: Column> Param for T {
    fn bind_to(&self, statement: Statement) -> Statement {
        statement.bind(self.to_sql())
    }
}

/// Where statements run. A transaction that is dropped is rolled back.
pub(super) enum Db<'a> {
    Pool(&'a Store),
    Transaction(Box<sqlx::Transaction<'static, Any>>),
}

impl Store {
    pub(super) fn db(&self) -> Db<'_> {
        Db::Pool(self)
    }

    pub(super) async fn begin(&self) -> Result<Db<'static>> {
        let transaction = with_db_timeout(self.pool.begin()).await?;
        Ok(Db::Transaction(Box::new(transaction)))
    }

    /// Begins a transaction in which `person`'s rows can be counted, since no other can add to them.
    pub(super) async fn begin_for(&self, person: &Person) -> Result<Db<'static>> {
        let mut db = self.begin().await?;
        let sql = "INSERT INTO person_locks (person_sub) VALUES ($1)
            ON CONFLICT (person_sub) DO UPDATE SET person_sub = excluded.person_sub";
        db.write(sql, &[&person.sub]).await?;
        Ok(db)
    }
}

impl Db<'_> {
    /// The rows of `sql`, in which `{}` stands for the columns of `R`.
    pub async fn select<R: Row>(&mut self, sql: &str, params: Params<'_>) -> Result<Vec<R>> {
        let rows = self
            .fetch_rows(sql.replace("{}", &R::COLUMNS.join(", ")), params)
            .await?;
        rows.iter()
            .map(|row| R::read(row).map_err(|problem| unavailable(problem.advice)))
            .collect()
    }

    pub fn fetch_rows<'a>(
        &'a mut self,
        sql: String,
        params: Params,
    ) -> BoxFuture<'a, Result<Vec<AnyRow>>> {
        self.fetch(statement(sql, params))
    }

    /// Inserts `row` into `table`, with the `extra` column if any. False if its key is taken.
    pub async fn insert<R: Row>(
        &mut self,
        table: &str,
        row: &R,
        extra: Option<(&str, &dyn Param)>,
    ) -> Result<bool> {
        let (name, value) = extra.unzip();
        let columns = [R::COLUMNS, name.as_slice()].concat();
        let slots = text::comma_separated((1..=columns.len()).map(|slot| format!("${slot}")));
        let columns = columns.join(", ");
        let sql =
            format!("INSERT INTO {table} ({columns}) VALUES ({slots}) ON CONFLICT DO NOTHING");
        self.write(&sql, &[&[row as &dyn Param], value.as_slice()].concat())
            .await
    }

    /// Runs `sql`, and says whether it wrote any row.
    pub fn write<'a>(&'a mut self, sql: &str, params: Params) -> BoxFuture<'a, Result<bool>> {
        let statement = statement(sql.to_owned(), params);
        Box::pin(async move {
            let outcome = match self {
                Self::Pool(store) => with_db_timeout(statement.execute(&store.pool)).await,
                Self::Transaction(open) => with_db_timeout(statement.execute(&mut ***open)).await,
            };
            Ok(outcome?.rows_affected() > 0)
        })
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Pool(_) => Ok(()),
            Self::Transaction(open) => with_db_timeout(open.commit()).await,
        }
    }

    fn fetch(&mut self, statement: Statement) -> BoxFuture<'_, Result<Vec<AnyRow>>> {
        Box::pin(async move {
            match self {
                Self::Pool(store) => with_db_timeout(statement.fetch_all(&store.pool)).await,
                Self::Transaction(open) => with_db_timeout(statement.fetch_all(&mut ***open)).await,
            }
        })
    }
}

/// The modules of this folder put only their own text in `sql`, and every value in `params`.
fn statement(sql: String, params: Params) -> Statement {
    let unbound = sqlx::query(AssertSqlSafe(sql));
    params
        .iter()
        .fold(unbound, |statement, param| param.bind_to(statement))
}
