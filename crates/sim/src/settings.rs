//! Lasting changes to how the simulator behaves. For passing failures, see [`crate::Fault`].

use std::{collections::BTreeSet, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How the simulator behaves. In JSON, durations are milliseconds and their names end in `_ms`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Added to every API and token call.
    #[serde(rename = "latency_ms", with = "milliseconds")]
    pub latency: Duration,
    /// The most items on a page, whatever the client asks for.
    pub page_size: usize,
    /// How long an operation runs, in real time even when the clock is pinned.
    #[serde(rename = "operation_time_ms", with = "milliseconds")]
    pub operation_time: Duration,
    /// Whether breaking a sharing rule fails the operation rather than the `PATCH`. Google does not
    /// document which it does.
    pub violations_fail_operation: bool,
    /// The status (400, 403 or 404) with which the hosts API refuses every call.
    pub hosts_refusal: Option<u16>,
    /// Whether Monitoring counts TPUs in VMs, as Google documents, and not in chips, as it was seen to.
    pub monitoring_counts_vms: bool,
    /// Zones that aggregated lists leave out, and whose own calls answer 503.
    pub unreachable_zones: BTreeSet<String>,
    /// The lifetime of access tokens issued from now on.
    #[serde(rename = "access_token_lifetime_ms", with = "milliseconds")]
    pub access_token_lifetime: Duration,
    /// A JSON merge patch over the claims of every ID token.
    pub id_token_claims: Value,
    /// Scopes that the person unticks on the consent screen, as full URLs or their last segment.
    pub withheld_scopes: Vec<String>,
    /// Issue no refresh token, even for offline access.
    pub omit_refresh_token: bool,
    /// The person cancels sign-in, so the callback carries `error=access_denied`.
    pub cancel_sign_in: bool,
    /// An `iss` parameter to put on the callback.
    pub callback_issuer: Option<String>,
    /// Replace an issued refresh token each time it is used.
    pub rotate_refresh_tokens: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            latency: Duration::ZERO,
            page_size: 500,
            operation_time: Duration::ZERO,
            violations_fail_operation: false,
            hosts_refusal: None,
            monitoring_counts_vms: false,
            unreachable_zones: BTreeSet::new(),
            access_token_lifetime: Duration::from_secs(3600),
            id_token_claims: Value::Null,
            withheld_scopes: Vec::new(),
            omit_refresh_token: false,
            cancel_sign_in: false,
            callback_issuer: None,
            rotate_refresh_tokens: false,
        }
    }
}

impl Settings {
    /// A copy with the named fields replaced whole. Merging them would eat the nulls that
    /// `id_token_claims` uses to delete a claim.
    pub(crate) fn with_fields(&self, fields: Map<String, Value>) -> serde_json::Result<Self> {
        let mut all: Map<String, Value> = serde_json::from_value(serde_json::to_value(self)?)?;
        all.extend(fields);
        serde_json::from_value(all.into())
    }
}

mod milliseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(duration: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(duration.as_millis().try_into().unwrap_or(u64::MAX))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}
