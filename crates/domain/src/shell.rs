//! Commands for people to paste into a POSIX shell.

use std::fmt::{self, Display};

use crate::text;

/// A command whose values are all quoted, laid out with one flag to a line.
#[derive(Clone, Debug)]
pub struct Command {
    lines: Vec<String>,
}

impl Command {
    /// `program` is Berth's own text, such as `gcloud compute reservations update`.
    pub fn new(program: &'static str) -> Self {
        Self {
            lines: vec![program.to_owned()],
        }
    }

    /// Adds a value to the current line.
    #[must_use]
    pub fn argument(mut self, value: impl Display) -> Self {
        if let Some(line) = self.lines.last_mut() {
            *line = format!("{line} {}", quote(&value.to_string()));
        }
        self
    }

    /// Adds `--name=value` on a new line.
    #[must_use]
    pub fn flag(mut self, name: &'static str, value: impl Display) -> Self {
        self.lines
            .push(format!("--{name}={}", quote(&value.to_string())));
        self
    }

    /// As [`Self::flag`], if there is a value.
    #[must_use]
    pub fn optional_flag(self, name: &'static str, value: Option<impl Display>) -> Self {
        value
            .into_iter()
            .fold(self, |command, value| command.flag(name, value))
    }

    /// Adds `--name=key=value,key=value` on a new line.
    #[must_use]
    pub fn flag_with_keys(mut self, name: &'static str, pairs: &[(&'static str, String)]) -> Self {
        let pair = |(key, value): &(&str, String)| format!("{key}={}", quote(value));
        let pairs: Vec<_> = pairs.iter().map(pair).collect();
        self.lines.push(format!("--{name}={}", pairs.join(",")));
        self
    }

    /// Adds Berth's own text, unquoted, on a new line.
    #[must_use]
    pub fn line(mut self, text: &'static str) -> Self {
        self.lines.push(text.to_owned());
        self
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join(" \\\n  "))
    }
}

/// Runs each command only if the one before it succeeded.
pub fn in_sequence(commands: impl IntoIterator<Item = Command>) -> String {
    text::joined(commands, " &&\n")
}

fn quote(value: &str) -> String {
    // shlex quotes commas too, which matter only inside braces and would clutter every list.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./:,".contains(letter);
    if !value.is_empty() && value.chars().all(is_plain) {
        return value.to_owned();
    }
    // No quoting makes a control character safe to paste into a terminal.
    let printable = value.replace(char::is_control, " ");
    shlex::try_quote(&printable)
        .map(Into::into)
        .unwrap_or_default()
}
