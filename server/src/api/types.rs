//! What several replies share.

use domain::problem::Problem;
use jiff::{Timestamp, civil::Date};
use serde::Serialize;
use utoipa::ToSchema;

use super::error::Error;

/// Declares the API's copy of a closed set. A new value in `domain` then fails to compile, and does
/// not slip into replies. Sets that are meant to grow are plain strings.
macro_rules! closed_set {
    ($(#[$meta:meta])* $name:ident from $source:ty { $($variant:ident),+ }) => {
        $(#[$meta])*
        #[derive(serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variant),+ }

        impl From<$source> for $name {
            fn from(source: $source) -> Self {
                type Source = $source;
                match source { $(Source::$variant => Self::$variant),+ }
            }
        }
    };
}
pub(super) use closed_set;

closed_set!(Health from domain::reservation::Health { Healthy, Degraded, Unknown });
closed_set!(ShareType from domain::sharing::ShareType { Local, Projects, Organization, Unknown });

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Chips,
    Gpus,
    Vms,
}

impl From<domain::reservation::Unit> for Unit {
    fn from(unit: domain::reservation::Unit) -> Self {
        match unit {
            domain::reservation::Unit::Chip => Self::Chips,
            domain::reservation::Unit::Gpu => Self::Gpus,
            domain::reservation::Unit::Vm => Self::Vms,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub Timestamp);

/// A day in UTC.
#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = Date)]
pub struct Day(pub Date);

/// A project that the caller cannot read has only one of the two.
#[derive(Serialize, ToSchema)]
pub struct Project {
    id: Option<String>,
    number: Option<String>,
}

impl From<&domain::projects::Project> for Project {
    fn from(project: &domain::projects::Project) -> Self {
        Self {
            id: project.id().map(ToString::to_string),
            number: project.number().map(|number| number.to_string()),
        }
    }
}

/// Something that could not be read. A reply with gaps is not complete.
#[derive(Serialize, ToSchema)]
pub struct Gap {
    /// The project, reservation, block or stored row that it is about.
    subject: String,
    error: Error,
}

impl Gap {
    pub fn new(subject: impl ToString, problem: Problem) -> Self {
        Self {
            subject: subject.to_string(),
            error: problem.into(),
        }
    }
}

impl From<domain::fleet::Gap> for Gap {
    fn from(gap: domain::fleet::Gap) -> Self {
        Self::new(gap.project, gap.problem)
    }
}

/// How old the data is.
#[derive(Serialize, ToSchema)]
pub struct Freshness {
    /// When the oldest part was read from Google.
    read_at: Option<Time>,
    /// Why Berth answered from old data, if it did.
    stale: Option<Error>,
}

impl From<portal::Freshness> for Freshness {
    fn from(freshness: portal::Freshness) -> Self {
        Self {
            read_at: (!freshness.nothing_read).then_some(Time(freshness.read_at)),
            stale: freshness.stale.map(Into::into),
        }
    }
}

pub fn each_into<T: From<S>, S>(items: impl IntoIterator<Item = S>) -> Vec<T> {
    items.into_iter().map(T::from).collect()
}

pub fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
