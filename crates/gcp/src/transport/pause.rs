//! Stops reading a project while Google limits the rate of calls, and finds out when that is over.

use std::time::{Duration, Instant};

const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// The most that a `Retry-After` can stop everyone for.
const LONGEST_ASKED_FOR: Duration = Duration::from_secs(300);

/// Google counts by the minute, so a refusal this soon after a pause is the same shortage.
const SAME_SHORTAGE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub(super) struct Pause {
    until: Instant,
    length: Duration,
    is_over: bool,
}

impl Pause {
    /// The pause that follows a refusal. Calls that were already under way do not lengthen it.
    pub fn after_refusal(
        last: Option<Self>,
        is_probe: bool,
        first: Duration,
        asked_for: Option<Duration>,
        now: Instant,
    ) -> Self {
        let last = last.filter(|last| now < last.until + SAME_SHORTAGE);
        let length = match last {
            Some(last) if is_probe || last.is_over => {
                (last.length * 2).min(LONGEST_PAUSE.max(first))
            }
            Some(last) => last.length,
            None => first,
        };
        let until = now + length.max(asked_for.unwrap_or_default().min(LONGEST_ASKED_FOR));
        Self {
            until: last
                .filter(|last| !last.is_over)
                .map_or(until, |last| last.until.max(until)),
            length,
            is_over: false,
        }
    }

    /// How long no call may be sent.
    pub fn remaining(&self, now: Instant) -> Option<Duration> {
        (!self.is_over && now < self.until).then(|| self.until - now)
    }

    /// Whether a call that is sent now is the probe, for whose answer all others wait.
    pub fn take_probe(&mut self, now: Instant) -> bool {
        if !self.is_over {
            self.until = now + self.length;
        }
        !self.is_over
    }

    pub fn end(&mut self) {
        self.is_over = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which a call gets through, when one is tried each second and all are refused.
    fn probes(is_refusal_of_one_method: bool) -> Vec<u64> {
        let (start, first) = (Instant::now(), Duration::from_secs(1));
        let mut pause = Pause::after_refusal(None, false, first, None, start);
        let mut sent = Vec::new();
        for second in 1..=125 {
            let now = start + Duration::from_secs(second);
            if pause.remaining(now).is_none() {
                sent.push(second);
                let is_probe = pause.take_probe(now);
                assert!(is_probe && pause.remaining(now).is_some());
                if is_refusal_of_one_method {
                    pause.end();
                }
                pause =
                    Pause::after_refusal(Some(pause), !is_refusal_of_one_method, first, None, now);
            }
        }
        sent
    }

    #[test]
    fn probes_thin_out_to_two_a_minute_even_if_each_of_them_is_answered() {
        assert_eq!(probes(false), [1, 3, 7, 15, 31, 61, 91, 121]);
        assert_eq!(probes(true), probes(false));
    }
}
