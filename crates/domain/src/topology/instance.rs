//! A VM, and the lists of them that people paste.

use serde::{Deserialize, Serialize};

use super::{Level, Location};
use crate::{
    links,
    names::{InstanceRef, ReservationRef, ResourceName},
    query::Query,
    search::ResourcePath,
    text,
};

pub const MAX_COMPARED_VMS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    #[serde(flatten)]
    pub reference: InstanceRef,
    pub status: Option<String>,
    pub machine_type: Option<String>,
    pub location: Location,
    /// What it consumes now, which is not always what it asked for.
    pub reservation: Option<ReservationRef>,
    pub block: Option<ResourceName>,
    pub sub_block: Option<ResourceName>,
}

impl Instance {
    /// Where it is, in a sentence.
    pub fn summary(&self) -> String {
        let parts = [("sub-block", &self.sub_block), ("block", &self.block)];
        let parts = parts
            .into_iter()
            .filter_map(|(level, name)| Some(format!("{level} {} of ", name.as_ref()?.short())));
        let place = match &self.reservation {
            Some(reservation) => format!(
                "It runs on {}{}",
                parts.collect::<String>(),
                reservation.name
            ),
            None => "It consumes no reservation that Google reports".to_owned(),
        };
        match &self.location.cluster {
            Some(cluster) => format!("{place}, in cluster {cluster}."),
            None if self.location == Location::default() => {
                format!("{place}. Its place in the hardware is not reported.")
            }
            None => format!("{place}."),
        }
    }

    /// What finds its sub-block on the map.
    pub fn mark(&self) -> Option<&str> {
        self.sub_block
            .as_ref()
            .map(ResourceName::as_str)
            .or(self.location.sub_block.as_deref())
    }

    /// The page that shows where it is at `level`. Without names, its hash leads there by search.
    pub fn link_at(&self, level: Level) -> Option<String> {
        let (reservation, id) = (self.reservation.as_ref()?, self.location.at(level)?);
        let sub_block = || {
            Some(links::sub_block(
                reservation,
                self.block.as_ref()?,
                self.sub_block.as_ref()?,
            ))
        };
        let by_name = match level {
            Level::Cluster => Some(links::topology(reservation)),
            Level::Block => self
                .block
                .as_ref()
                .map(|block| links::block(reservation, block)),
            Level::SubBlock => sub_block(),
            Level::Host => sub_block().map(|page| links::host_on(&page, id)),
        };
        Some(by_name.unwrap_or_else(|| Query::default().with("q", id).on(links::SEARCH)))
    }

    /// From a TPU machine type such as `ct6e-standard-4t`, which ends in its number of chips.
    pub fn chips(&self) -> Option<u64> {
        let mut parts = self.machine_type.as_deref()?.split('-');
        parts.find_map(|part| part.strip_suffix('t')?.parse().ok())
    }
}

/// Reads VMs given by name, as `PROJECT/NAME`, or by link. What one leaves out is as in `beside`,
/// which is itself left out.
///
/// The error has a sentence for each entry that is not a VM.
pub fn vm_list(typed: &str, beside: &InstanceRef) -> Result<Vec<InstanceRef>, Vec<String>> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;\u{feff}".contains(letter);
    let entries: Vec<_> = typed
        .split(is_separator)
        .map(|entry| entry.trim_matches(|letter| "\"'“”‘’[]".contains(letter)))
        .filter(|entry| !matches!(*entry, "" | "-"))
        .collect();
    if entries.len() > MAX_COMPARED_VMS {
        let count = text::count_of(entries.len(), "VM");
        return Err(vec![format!(
            "The list has {count}, and the limit is {MAX_COMPARED_VMS}."
        )]);
    }

    let (mut vms, mut mistakes) = (Vec::new(), Vec::new());
    for entry in entries {
        match read_entry(entry, beside) {
            Some(vm) if vm == *beside || vms.contains(&vm) => {}
            Some(vm) => vms.push(vm),
            None => {
                let entry = text::excerpt(entry, 80);
                mistakes.push(format!(
                    "“{entry}” is not the name of a VM, or a link to one."
                ));
            }
        }
    }
    if mistakes.is_empty() {
        Ok(vms)
    } else {
        Err(mistakes)
    }
}

fn read_entry(entry: &str, beside: &InstanceRef) -> Option<InstanceRef> {
    let lower_case = entry.to_lowercase();
    let (project, zone, name) = match lower_case.split('/').collect::<Vec<_>>().as_slice() {
        [name] => (None, None, name.parse().ok()?),
        [project, name] => (Some(project.parse().ok()?), None, name.parse().ok()?),
        _ => {
            let path = ResourcePath::parse(entry)?;
            (path.project, path.zone, path.instance?)
        }
    };
    Some(InstanceRef {
        project: project.unwrap_or_else(|| beside.project.clone()),
        zone: zone.unwrap_or_else(|| beside.zone.clone()),
        name,
    })
}
