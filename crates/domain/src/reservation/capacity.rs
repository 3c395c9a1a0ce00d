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
        let in_use = u128::from(self.in_use?.min(self.reserved));
        let percent = (in_use * 100).checked_div(self.reserved.into())?;
        percent.try_into().ok()
    }

    pub fn free(self) -> Option<u64> {
        Some(self.reserved.saturating_sub(self.in_use?))
    }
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
