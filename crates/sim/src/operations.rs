//! Changes that take time, and take effect only when they finish.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use jiff::Timestamp;

use crate::{World, wire::ApiError};

/// The oldest operations are forgotten, as they are at Google.
const CAPACITY: usize = 1000;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const WAIT_WHILE_HELD: Duration = Duration::from_millis(100);

/// What an operation does when its time is up.
pub type Work = Box<dyn Fn(&mut World, Timestamp) -> Result<(), Failure> + Send>;

/// Why an operation failed.
#[derive(Clone)]
pub struct Failure {
    pub status: u16,
    pub code: String,
    pub message: String,
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        let code = match error.reason.as_str() {
            "conditionNotMet" => "CONDITION_NOT_MET",
            "resourceInUseByAnotherResource" => "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE",
            "notFound" => "RESOURCE_NOT_FOUND",
            _ => "INVALID_FIELD_VALUE",
        };
        Self {
            status: error.status,
            code: code.into(),
            message: error.message,
        }
    }
}

/// The resource that an operation acts on.
#[derive(Clone)]
pub struct Target {
    pub path: String,
    pub id: u64,
}

pub enum Progress {
    Running(Work),
    Done(Timestamp, Option<Failure>),
}

pub struct Operation {
    pub name: String,
    pub kind: &'static str,
    pub project: String,
    pub zone: String,
    pub target: Target,
    pub user: String,
    pub request_id: Option<String>,
    pub inserted: Timestamp,
    pub began: Instant,
    pub duration: Duration,
    pub progress: Progress,
}

/// Recent operations, oldest first.
#[derive(Default)]
pub struct Operations {
    all: VecDeque<Operation>,
    pub held: bool,
}

impl Operations {
    pub fn finish_due(&mut self, world: &mut World, now: Timestamp) {
        if self.held {
            return;
        }
        for operation in &mut self.all {
            if let Progress::Running(work) = &operation.progress
                && operation.time_left().is_zero()
            {
                operation.progress = Progress::Done(now, work(world, now).err());
            }
        }
    }

    /// How long `wait` blocks before it reports on this operation again.
    pub fn time_to_wait(&self, name: &str) -> Duration {
        match self.all.iter().find(|operation| operation.name == name) {
            Some(_) if self.held => WAIT_WHILE_HELD,
            Some(operation) => operation.time_left().min(LONGEST_WAIT),
            None => Duration::ZERO,
        }
    }

    pub fn is_changing(&self, target_id: u64) -> bool {
        self.all
            .iter()
            .any(|operation| operation.is_running() && operation.target.id == target_id)
    }

    pub fn add(&mut self, operation: Operation) {
        if self.all.len() == CAPACITY {
            self.all.pop_front();
        }
        self.all.push_back(operation);
    }

    pub fn in_zone(&self, project: &str, zone: &str) -> impl Iterator<Item = &Operation> {
        self.all
            .iter()
            .filter(move |each| each.project == project && each.zone == zone)
    }

    pub fn find(
        &self,
        project: &str,
        zone: &str,
        wanted: impl Fn(&Operation) -> bool,
    ) -> Option<&Operation> {
        self.in_zone(project, zone).find(|found| wanted(found))
    }
}

impl Operation {
    fn is_running(&self) -> bool {
        matches!(self.progress, Progress::Running(_))
    }

    fn time_left(&self) -> Duration {
        self.duration.saturating_sub(self.began.elapsed())
    }
}
