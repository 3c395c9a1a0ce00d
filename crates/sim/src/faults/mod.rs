//! Failures on demand.

mod effect;
mod gate;

pub use effect::Effect;
pub(crate) use effect::dropped_connection;
pub(crate) use gate::Gate;
use serde::{Deserialize, Serialize};

use crate::wire::Request;

/// Which calls go wrong, and how.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    /// The HTTP method. Empty or `*` matches any.
    #[serde(default)]
    pub method: String,
    /// Text within the path and query as sent. With a final `$`, the path must end with it.
    #[serde(default)]
    pub path: String,
    /// Only calls that carry this account's token.
    pub account: Option<String>,
    /// How many matching calls to let through first.
    #[serde(default)]
    pub skip: u32,
    /// How many calls to affect. `None` is all of them.
    pub times: Option<u32>,
    /// What happens to them.
    pub effect: Effect,
}

impl Fault {
    /// A fault on every matching call.
    pub fn new(method: &str, path: &str, effect: Effect) -> Self {
        Self {
            method: method.into(),
            path: path.into(),
            account: None,
            skip: 0,
            times: None,
            effect,
        }
    }

    /// Affects only this account's calls.
    pub fn account(self, email: &str) -> Self {
        Self {
            account: Some(email.into()),
            ..self
        }
    }

    /// Lets the first `skip` matching calls through.
    pub fn skip(self, skip: u32) -> Self {
        Self { skip, ..self }
    }

    /// Stops after affecting `times` calls.
    pub fn times(self, times: u32) -> Self {
        Self {
            times: Some(times),
            ..self
        }
    }

    fn matches(&self, request: &Request, account: Option<&str>) -> bool {
        let method_matches = matches!(self.method.as_str(), "" | "*")
            || self.method.eq_ignore_ascii_case(&request.method);
        let path_matches = match self.path.strip_suffix('$') {
            Some(end) => request.path.ends_with(end),
            None => format!("{}?{}", request.path, request.raw_query).contains(&self.path),
        };
        method_matches
            && path_matches
            && self
                .account
                .as_deref()
                .is_none_or(|wanted| account == Some(wanted))
    }
}

/// The faults in force, oldest first.
#[derive(Default)]
pub(crate) struct Faults(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        self.0.push(fault);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn remove_endless_holds(&mut self) {
        self.0
            .retain(|fault| fault.effect != Effect::Hold || fault.times.is_some());
    }

    /// The effect that this call suffers, if any, counting the call against its fault.
    pub fn take(&mut self, request: &Request, account: Option<&str>) -> Option<Effect> {
        self.0.retain(|fault| fault.times != Some(0));
        for fault in self
            .0
            .iter_mut()
            .filter(|fault| fault.matches(request, account))
        {
            if fault.skip > 0 {
                fault.skip -= 1;
                continue;
            }
            fault.times = fault.times.map(|times| times - 1);
            return Some(fault.effect.clone());
        }
        None
    }
}
