//! Version 1 of the watcher's documents. The rules of `v1` hold for these too.

use std::collections::BTreeSet;

use domain::{
    acknowledgements::Severity,
    events::{Detail, Tracking},
    names::ProjectRef,
    reservation::Unit,
    sharing::ShareType,
};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use super::Document;

macro_rules! stored_as {
    ($($model:ident in $stored:ident with $remote:literal;)+) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $stored(#[serde(with = $remote)] $model);

        impl Document for $model {
            type Stored = $stored;

            fn store(self) -> $stored {
                $stored(self)
            }

            fn open(stored: $stored) -> Self {
                stored.0
            }
        }
    )+};
}

stored_as! {
    Detail in StoredDetail with "DetailV1";
    Tracking in StoredTracking with "TrackingV1";
    Severity in StoredSeverity with "SeverityV1";
}

// events.detail
#[derive(Serialize, Deserialize)]
#[serde(remote = "Detail", tag = "type", rename_all = "snake_case")]
enum DetailV1 {
    Fault {
        what: Option<String>,
        shows_everyone: bool,
    },
    Maintenance {
        starts_at: Option<Timestamp>,
        sub_blocks: Option<u64>,
        has_begun: bool,
        shows_everyone: bool,
    },
    Ending {
        ends_at: Timestamp,
    },
    Deleted,
    Idle {
        amount: u64,
        unit: Unit,
    },
    Sharing {
        after: Timestamp,
        gained: BTreeSet<ProjectRef>,
        lost: BTreeSet<ProjectRef>,
        share_type: Option<ShareType>,
        vertex_ai: Option<bool>,
        by: BTreeSet<String>,
    },
    Loan {
        last_day: Date,
    },
    Overrun {
        used: u64,
        promised: u64,
        unit: Unit,
    },
    Unreadable {
        cause: String,
    },
    Stopped,
    Unreported,
}

// events.tracking
#[derive(Serialize, Deserialize)]
#[serde(remote = "Tracking")]
struct TrackingV1 {
    failures: u64,
    clear_since: Option<Timestamp>,
    clear_readings: u64,
    flaps: u64,
    is_gone: bool,
    told: BTreeSet<String>,
}

// acknowledgements.severity
#[derive(Serialize, Deserialize)]
#[serde(remote = "Severity")]
struct SeverityV1 {
    amount: u64,
    parts: BTreeSet<String>,
}
