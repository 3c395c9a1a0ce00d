//! A line for each day, reservation and project or cause, read a few reservations at a time.

use std::{collections::BTreeSet, sync::Arc};

use domain::{
    projects::Project,
    usage::{Line, Subject},
};
use serde::Serialize;

use super::Sources;
use crate::{
    batches::{Batch, Rest},
    reader::Reader,
};

#[derive(Clone, Debug, Serialize)]
pub struct UsageLine {
    #[serde(skip)]
    pub subject: Arc<Subject>,
    pub line: Line,
    /// The project of its part, as far as the person can name it.
    pub project: Option<Project>,
}

pub(super) fn lines(reader: Reader, sources: Arc<Sources>, first: usize) -> Rest<UsageLine> {
    if first >= sources.len() {
        return Rest::default();
    }
    Rest::new(move || {
        let (reader, sources) = (reader.clone(), Arc::clone(&sources));
        Box::pin(async move {
            let mut found = Vec::new();
            for ledger in sources.ledgers(&reader, first).await? {
                let subject = Arc::new(ledger.subject.clone());
                found.extend(
                    ledger
                        .lines()
                        .into_iter()
                        .map(|line| (Arc::clone(&subject), line)),
                );
            }
            let project_of = |line: &Line| line.part.as_ref()?.0.project().cloned();
            let wanted: BTreeSet<_> = found
                .iter()
                .filter_map(|(_, line)| project_of(line))
                .collect();
            let names = reader.names_in_time(wanted).await;
            let named = |(subject, line): (_, Line)| UsageLine {
                subject,
                project: project_of(&line).map(|each| names.get(&each)),
                line,
            };
            let rows: Vec<_> = found.into_iter().map(named).collect();
            Ok(Batch {
                rest: lines(reader, sources, first + Sources::BATCH),
                ..rows.into()
            })
        })
    })
}
