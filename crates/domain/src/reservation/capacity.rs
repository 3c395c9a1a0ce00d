use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Keyword, keywords, text};

keywords! {
    pub enum Unit {
        Chip = ("chips", "chip"),
        Gpu = ("gpus", "GPU"),
        Vm = ("vms", "VM"),
    }
}

/// An amount of one unit, and how much of it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capacity {
    pub unit: Unit,
    pub reserved: u64,
    pub in_use: Option<u64>,
    /// How much can be used right now, where Google says.
    pub assured: Option<u64>,
}

impl Capacity {
    /// Use from 0 to 100; `None` when it is unknown or there is nothing to use.
    pub fn percent_used(self) -> Option<u64> {
        percent_of(self.in_use?, self.reserved)
    }

    pub fn free(self) -> Option<u64> {
        Some(self.reserved.saturating_sub(self.in_use?))
    }
}

/// From 0 to 100. Only no use at all is 0, and only full use is 100.
pub(crate) fn percent_of(used: u64, whole: u64) -> Option<u64> {
    let percent = (u128::from(used.min(whole)) * 100).checked_div(whole.into())?;
    Some(u64::try_from(percent).ok()?.max(used.min(1)))
}

impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = self.unit.label();
        match self.in_use {
            Some(in_use) => f.write_str(&text::part_of(in_use, self.reserved, unit)),
            None => write!(f, "{}, use not reported", text::count(self.reserved, unit)),
        }
    }
}
