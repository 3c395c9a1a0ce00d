use std::{num::NonZeroU32, time::Duration};

use backon::ExponentialBuilder;

/// How long Berth waits for Google, and how much it asks at once.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub attempt_timeout: Duration,
    /// For one call with all its retries.
    pub deadline: Duration,
    pub retries: usize,
    /// The wait before the first retry. It doubles each time, and has jitter.
    pub first_retry_delay: Duration,
    /// For an operation to finish.
    pub operation_deadline: Duration,
    /// How long a page waits for Google before it shows the data that it has.
    pub old_data_after: Duration,
    /// How long a page waits for Google in all.
    pub page_deadline: Duration,
    /// How long a list waits for an owner project before showing it as still loading.
    pub slow_project_after: Duration,
    /// How long a map that is otherwise ready waits for project names.
    pub names_grace: Duration,
    /// The most reads of one project in any minute.
    pub calls_per_minute: NonZeroU32,
    /// How long reads stop when Google limits their rate. It doubles while that lasts.
    pub first_pause: Duration,
    /// Calls in flight for pages, over all people. Each other priority has fewer, of its own.
    pub concurrent_calls: usize,
    pub reply_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            attempt_timeout: Duration::from_secs(10),
            deadline: Duration::from_secs(20),
            retries: 3,
            first_retry_delay: Duration::from_millis(200),
            operation_deadline: Duration::from_secs(15 * 60),
            old_data_after: Duration::from_millis(2_400),
            page_deadline: Duration::from_secs(9),
            slow_project_after: Duration::from_secs(2),
            names_grace: Duration::from_millis(40),
            calls_per_minute: Self::CALLS_PER_MINUTE,
            first_pause: Duration::from_secs(1),
            concurrent_calls: 256,
            reply_bytes: 32 << 20,
        }
    }
}

impl Limits {
    pub const CALLS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(600).unwrap();

    pub fn backoff(&self) -> ExponentialBuilder {
        ExponentialBuilder::new()
            .with_min_delay(self.first_retry_delay)
            .with_max_times(self.retries)
            .with_jitter()
    }
}
