//! The lists of VMs that people paste.

use crate::{names::InstanceRef, search::ResourcePath, text};

pub const MAX_COMPARED_VMS: usize = 100;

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
