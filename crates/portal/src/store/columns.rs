//! How Berth's types are kept in one column.

use std::collections::BTreeSet;

use domain::{
    Keyword,
    acknowledgements::Severity,
    catalog::Figures,
    changes::{ChangeState, StepState},
    events::{Detail, EventKind, Onset, Tracking},
    launch::LaunchFacts,
    loans::{LastSeen, LoanRequest, LoanState},
    names::{ProjectId, ProjectNumber, ProjectRef, ReservationRef, ResourceName, Zone},
    notifications::Topic,
    problem::Problem,
    query::Query,
    requests::{Decision, RequestState},
    reservation::Unit,
    sharing::{Proposal, Sharing},
    snapshots::{Frozen, ProjectNames},
    text,
    topology::Topology,
};
use jiff::{Timestamp, civil::Date};
use sqlx::{Any, Decode, Encode, Type};
use uuid::Uuid;

use super::documents;

/// A type that is kept in one column.
pub(super) trait Column: Sized + Sync {
    type Sql: Type<Any>
        + for<'q> Encode<'q, Any>
        + for<'r> Decode<'r, Any>
        + std::fmt::Debug
        + 'static;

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
columns!(ChangeState, EventKind, LoanState, Onset, ProjectNames, RequestState, StepState, Topic, Unit
    => String, |word: &Self| word.keyword().to_owned(), |text: String| Self::from_keyword(&text));
columns!(ReservationRef => String, Self::to_string, |path: String| Self::from_link(&path));
columns!(Query => String, Self::to_string, |text: String| Some(text.into()));
columns!(Decision, Detail, Figures, Frozen, LastSeen, LaunchFacts, LoanRequest, Problem, Proposal,
    Severity, Sharing, Topology, Tracking
    => String, documents::to_json, |json: String| documents::from_json(&json));
columns!(u64 => i64, |count: &Self| i64::try_from(*count).unwrap_or(i64::MAX),
    |count: i64| count.try_into().ok());
// The spaces at both ends let `LIKE` match one whole project.
columns!(BTreeSet<ProjectRef> => String, |all: &Self| format!(" {} ", text::joined(all, " ")),
    |text: String| text.split_whitespace().map(|each| each.parse().ok()).collect());
columns!(bool => i64, |flag: &Self| i64::from(*flag), |flag| Some(flag != 0));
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
