//! The log of what clients sent.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::wire::Request;

/// The demo runs for days, so the oldest calls are forgotten.
const CAPACITY: usize = 10_000;

/// One call to an API, or to the token or revocation endpoint.
#[derive(Clone, Debug, Serialize)]
pub struct Call {
    /// The HTTP method, in capitals.
    pub method: String,
    /// The path as sent, still percent-encoded.
    pub path: String,
    /// Decoded query parameters, in order and with repeats.
    pub query: Vec<(String, String)>,
    /// The JSON body, a form's fields as an object, or null.
    pub body: Value,
    /// The email of the account whose valid bearer token came with the call.
    pub account: Option<String>,
    /// The `x-goog-*` headers, by lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The status of the reply, or 0 while there has been none.
    pub status: u16,
}

#[derive(Default)]
pub(crate) struct CallLog {
    calls: BTreeMap<u64, Call>,
    next_ticket: u64,
    in_flight: usize,
    peak_concurrency: usize,
}

impl CallLog {
    /// Logs a call on arrival, so that one which never ends shows too. Returns its ticket.
    pub fn begin(&mut self, request: &Request, account: Option<String>) -> u64 {
        let headers = request
            .headers
            .iter()
            .filter(|(name, _)| name.as_str().starts_with("x-goog-"))
            .map(|(name, value)| {
                (
                    name.to_string(),
                    String::from_utf8_lossy(value.as_bytes()).into(),
                )
            })
            .collect();
        let call = Call {
            method: request.method.clone(),
            path: request.path.clone(),
            query: request.query.clone(),
            body: request.body.clone(),
            account,
            headers,
            status: 0,
        };
        self.next_ticket += 1;
        self.calls.insert(self.next_ticket, call);
        if self.calls.len() > CAPACITY {
            self.calls.pop_first();
        }
        self.in_flight += 1;
        self.peak_concurrency = self.peak_concurrency.max(self.in_flight);
        self.next_ticket
    }

    pub fn end(&mut self, ticket: u64, status: u16) {
        self.in_flight -= 1;
        if let Some(call) = self.calls.get_mut(&ticket) {
            call.status = status;
        }
    }

    pub fn all(&self) -> Vec<Call> {
        self.calls.values().cloned().collect()
    }

    pub fn peak_concurrency(&self) -> usize {
        self.peak_concurrency
    }

    pub fn clear(&mut self) {
        self.calls.clear();
        self.peak_concurrency = self.in_flight;
    }
}
