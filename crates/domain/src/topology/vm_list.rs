//! The lists of VMs that people paste.

use crate::{
    names::{InstanceRef, last_segment, parse_name},
    pasted::{self, Headings, Line, Record},
    search::ResourcePath,
    text,
};

pub const MAX_COMPARED_VMS: usize = 100;

/// The keys are in the order in which they are trusted.
const HEADINGS: Headings = Headings {
    keys: &[
        "selflink",
        "instance",
        "instances",
        "instancename",
        "vm",
        "vms",
        "vmname",
        "name",
        "names",
    ],
    others: &[
        "zone",
        "project",
        "projectid",
        "status",
        "machinetype",
        "preemptible",
        "internalip",
        "externalip",
    ],
    wanted: "NAME",
};

type Entry = Result<InstanceRef, String>;

/// Reads VMs given by name, as `PROJECT/NAME`, by link, or in a table or document. What one leaves
/// out is as in `beside`, which is itself left out.
///
/// The error has a sentence for each entry that is not a VM.
pub fn vm_list(typed: &str, beside: &InstanceRef) -> Result<Vec<InstanceRef>, Vec<String>> {
    let pasted = pasted::read(typed, &HEADINGS).map_err(|mistake| vec![mistake])?;
    let lines = pasted.lines.iter().flat_map(|line| vms_on(line, beside));
    let entries: Vec<_> = lines
        .chain(pasted.records.iter().map(|record| vm_of(record, beside)))
        .collect();
    if entries.len() > MAX_COMPARED_VMS {
        let count = text::count_of(entries.len(), "VM");
        return Err(vec![format!(
            "The list has {count}, and the limit is {MAX_COMPARED_VMS}."
        )]);
    }

    let (mut vms, mistakes) = pasted::sift(entries);
    vms.retain(|vm| vm != beside);
    if mistakes.is_empty() {
        Ok(vms)
    } else {
        Err(mistakes)
    }
}

fn vms_on(line: &Line, beside: &InstanceRef) -> Vec<Entry> {
    match pasted::words(&line.text).as_slice() {
        // A row of `gcloud compute instances list` without its heading.
        [name, zone, rest @ ..]
            if pasted::is_zone(zone) && !rest.iter().any(|word| pasted::is_zone(word)) =>
        {
            vec![read_placed(name, None, Some(zone), beside)]
        }
        ["Created" | "Updated", link] if link.contains('/') => {
            vec![read_placed(link, None, None, beside)]
        }
        words => words
            .iter()
            .map(|word| read_placed(word, None, None, beside))
            .collect(),
    }
}

fn vm_of(record: &Record, beside: &InstanceRef) -> Entry {
    let place = &record.place;
    let name = (record.get(HEADINGS.keys))
        .ok_or_else(|| format!("{place} has no name of a VM. Add one, or remove it."))?;
    let (project, zone) = (record.get(&["projectid", "project"]), record.get(&["zone"]));
    read_placed(name, project, zone, beside).map_err(|mistake| format!("{place}: {mistake}"))
}

/// `project` and `zone` are what the entry's row says of it.
fn read_placed(
    entry: &str,
    project: Option<&str>,
    zone: Option<&str>,
    beside: &InstanceRef,
) -> Entry {
    let mut row = beside.clone();
    if let Some(project) = project {
        row.project = parse_name(&pasted::name(project))?;
    }
    if let Some(zone) = zone {
        row.zone = parse_name(&pasted::name(last_segment(zone)))?;
    }
    read_entry(entry, &row).ok_or_else(|| {
        let entry = text::excerpt(entry, 80);
        format!("“{entry}” is not the name of a VM, or a link to one.")
    })
}

fn read_entry(entry: &str, beside: &InstanceRef) -> Option<InstanceRef> {
    let lower_case = entry.to_lowercase();
    let (project, zone, name) = match lower_case.split('/').collect::<Vec<_>>().as_slice() {
        [name] => (None, None, name.parse().ok()?),
        [zone, name] if pasted::is_zone(zone) => (None, zone.parse().ok(), name.parse().ok()?),
        [project, name] => (Some(project.parse().ok()?), None, name.parse().ok()?),
        _ => {
            let path = ResourcePath::parse(entry.trim_matches(['<', '>']))?;
            (path.project, path.zone, path.instance?)
        }
    };
    Some(InstanceRef {
        project: project.unwrap_or_else(|| beside.project.clone()),
        zone: zone.unwrap_or_else(|| beside.zone.clone()),
        name,
    })
}
