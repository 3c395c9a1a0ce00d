//! The consumer projects as a table.

use domain::{
    Keyword,
    names::{ProjectId, ProjectNumber},
    projects::Project,
};
use jiff::civil::Date;
use portal::sharing::{Consumer, SharingView};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct ConsumerRow {
    number: Option<ProjectNumber>,
    id: Option<ProjectId>,
    name: Option<String>,
    in_use: Option<u64>,
    unit: &'static str,
    share_type: &'static str,
    promised: Option<u64>,
    until: Option<Date>,
    contact: Option<String>,
}

pub fn consumers(SharingView { reservation, usage, list, .. }: &SharingView) -> Vec<ConsumerRow> {
    let share_type = reservation.sharing.share_type;
    let row = |consumer: Option<&Consumer>| {
        let (project, loan) = (consumer.map(|each| &each.project), consumer.and_then(|each| each.loan));
        ConsumerRow {
            number: project.and_then(Project::number),
            id: project.and_then(Project::id).cloned(),
            name: project.and_then(Project::name).map(str::to_owned),
            in_use: project.and_then(|project| usage.of(project)?.amount),
            unit: usage.unit.keyword(),
            share_type: share_type.keyword(),
            promised: loan.and_then(|loan| loan.amount),
            until: loan.and_then(|loan| loan.until),
            contact: consumer.and_then(|each| each.contact.clone()),
        }
    };
    // Sharing that has no list of projects gets one row that names none.
    let unlisted = share_type.has_no_list().then(|| row(None));
    list.consumers.iter().map(Some).map(row).chain(unlisted).collect()
}
