//! How Berth's types are kept in columns, and rows that are read by name and type.

use domain::{
    Keyword,
    changes::{ChangeState, StepState},
    names::{ProjectId, ProjectNumber, ProjectRef, ReservationRef, ResourceName, Zone},
    notifications::Topic,
    problem::Problem,
    query::Query,
    requests::RequestState,
    snapshots::ProjectNames,
};
use jiff::{Timestamp, civil::Date};
use sqlx::{Any, Decode, Encode, Row as _, Type, any::AnyRow};
use uuid::Uuid;

use super::unavailable;

/// A type that is kept in one column.
pub(super) trait Column: Sized + Sync {
    type Sql: Type<Any> + for<'q> Encode<'q, Any> + for<'r> Decode<'r, Any> + 'static;

    fn to_sql(&self) -> Self::Sql;

    /// The value, or `None` if the column holds something else.
    fn from_sql(sql: Self::Sql) -> Option<Self>;
}

macro_rules! columns {
    ($($type:ty),+ => $sql:ty, $to:expr, $from:expr) => {$(
        impl Column for $type {
            type Sql = $sql;

            fn to_sql(&self) -> $sql { $to(self) }

            fn from_sql(sql: $sql) -> Option<Self> { $from(sql) }
        }
    )+};
}

columns!(String, Uuid, Date, ProjectRef, ProjectId, ProjectNumber, Zone, ResourceName
    => String, Self::to_string, |text: String| text.parse().ok());
columns!(ChangeState, StepState, RequestState, ProjectNames, Topic
    => String, |word: &Self| word.keyword().to_owned(), |text: String| Self::from_keyword(&text));
columns!(ReservationRef => String, Self::to_string, |path: String| Self::from_link(&path));
columns!(Query => String, Self::to_string, |text: String| Some(text.into()));
columns!(i64 => i64, Self::clone, Some);
columns!(Timestamp => i64, |time: &Self| time.as_millisecond(), |ms| Self::from_millisecond(ms).ok());

impl<T: Column> Column for Option<T>
where
    Option<T::Sql>: for<'q> Encode<'q, Any>,
{
    type Sql = Option<T::Sql>;

    fn to_sql(&self) -> Self::Sql {
        self.as_ref().map(T::to_sql)
    }

    fn from_sql(sql: Self::Sql) -> Option<Self> {
        sql.map_or(Some(None), |sql| T::from_sql(sql).map(Some))
    }
}

/// A row of a query's result. [`row!`] declares one.
pub(super) trait Row: Sized {
    /// The names of its columns, for the `{}` of a statement.
    const COLUMNS: &[&str];

    fn read(row: &AnyRow) -> Result<Self, Problem>;
}

/// Declares a struct whose fields are the columns of the same names.
macro_rules! row {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$about:meta])* $column:ident: $type:ty,)+ }) => {
        $(#[$meta])* $vis struct $name { $($(#[$about])* $vis $column: $type,)+ }

        impl super::columns::Row for $name {
            const COLUMNS: &[&str] = &[$(stringify!($column)),+];

            fn read(row: &sqlx::any::AnyRow) -> Result<Self, Problem> {
                Ok(Self { $($column: super::columns::read(row, stringify!($column))?,)+ })
            }
        }
    };
}
pub(super) use row;

pub(super) fn read<T: Column>(row: &AnyRow, column: &str) -> Result<T, Problem> {
    let value = T::from_sql(row.try_get(column).map_err(unavailable)?);
    value.ok_or_else(|| unavailable(format!("{column} holds a value that cannot be read")))
}
