//! The life of a change once it is applied.

use crate::{forms::one_line, keywords, problem::Problem, text};

pub const MAX_REASON_LENGTH: usize = 500;

keywords! {
    pub enum ChangeState {
        Running = ("running", "Running"),
        Done = ("done", "Done"),
        /// Nothing was applied.
        Failed = ("failed", "Failed"),
        /// Some steps were applied, and then one failed.
        Partial = ("partial", "Partly applied"),
        /// Berth lost sight of it, so a step may or may not have been applied.
        Interrupted = ("interrupted", "Interrupted"),
    }
}

keywords! {
    pub enum StepState {
        Waiting = ("waiting", "Not sent"),
        /// Recorded as about to be sent. It stays so if the outcome is never learned.
        Sent = ("sent", "Sent"),
        /// Google's operation finished, and a fresh read agreed.
        Done = ("done", "Done"),
        Failed = ("failed", "Failed"),
    }
}

impl ChangeState {
    /// How a change ended, given where its steps were left.
    pub fn after(steps: &[StepState]) -> Self {
        if steps.iter().all(|step| *step == StepState::Done) {
            Self::Done
        } else if steps.contains(&StepState::Sent) {
            Self::Interrupted
        } else if steps.contains(&StepState::Done) {
            Self::Partial
        } else {
            Self::Failed
        }
    }
}

/// The reason for a change as it is stored: `None` when blank.
pub fn reason(typed: &str) -> Result<Option<String>, Problem> {
    let reason = one_line(typed);
    let length = reason.chars().count();
    if length > MAX_REASON_LENGTH {
        return Err(Problem::invalid(format!(
            "The reason has {}, and the limit is {MAX_REASON_LENGTH}.",
            text::count_of(length, "character")
        )));
    }
    Ok(Some(reason).filter(|reason| !reason.is_empty()))
}
