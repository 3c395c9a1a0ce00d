//! Prints each finding as it is made, and counts them.

use std::{fmt::Display, io::Write};

use domain::{problem::Result, text};

#[derive(Default)]
pub struct Report {
    failures: usize,
    warnings: usize,
    skips: usize,
}

impl Report {
    pub fn section(&self, title: impl Display) {
        say(format_args!("\n{title}"));
    }

    pub fn ok(&self, finding: impl Display) {
        say(format_args!("  ok    {finding}"));
    }

    /// Berth cannot work like this.
    pub fn fail(&mut self, finding: impl Display, remedy: impl Display) {
        self.failures += 1;
        say(format_args!("  FAIL  {finding}\n        {remedy}"));
    }

    /// Berth works, with something missing.
    pub fn warn(&mut self, finding: impl Display, remedy: impl Display) {
        self.warnings += 1;
        say(format_args!("  warn  {finding}\n        {remedy}"));
    }

    /// Reports a call that Berth can do without, at a `cost`.
    pub fn optional<T>(&mut self, call: &str, cost: &str, outcome: Result<T>) -> Option<T> {
        match &outcome {
            Ok(_) => self.ok(call),
            Err(problem) => self.warn(
                format!("{call}: {}, so {cost}", problem.title),
                problem.remedy(),
            ),
        }
        outcome.ok()
    }

    pub fn skip(&mut self, reason: impl Display) {
        self.skips += 1;
        say(format_args!("  skip  {reason}"));
    }

    /// Prints the totals, and returns whether nothing failed.
    pub fn finish(self) -> bool {
        say(format_args!(
            "\n{}, {}, {} skipped. Nothing was changed.",
            text::count_of(self.failures, "failure"),
            text::count_of(self.warnings, "warning"),
            self.skips
        ));
        self.failures == 0
    }
}

/// Unlike `println!`, it survives a closed pipe.
fn say(line: std::fmt::Arguments) {
    writeln!(std::io::stdout(), "{line}").ok();
}
