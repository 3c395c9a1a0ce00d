//! A report's answer, in words.

use super::{Cost, Group, Period};
use crate::{Keyword, reservation::Unit, text};

/// More kinds of hardware than this are left to the table.
const MOST_NAMED: usize = 3;

/// Such as `In November 2026, 71% was used. Idle capacity cost about $412,000, 33% of it stranded.`
///
/// `idle_costs` are those of [`super::Report::idle_costs`].
pub fn summary(period: &Period, groups: &[Group], [idle, stranded]: &[Vec<Cost>; 2]) -> String {
    let when = period.in_words();
    let known: Vec<_> = groups
        .iter()
        .filter_map(|group| Some((group, percent_in_words(group.figures.used_percent?))))
        .collect();
    let used = match &known[..] {
        [] if groups
            .iter()
            .any(|group| group.figures.observed_percent > 0.0) =>
        {
            return format!("{when}, no capacity was reserved in the time observed.");
        }
        [] => {
            return format!("{when}, no use was observed, so Berth cannot say how much was used.");
        }
        [(_, percent)] if groups.len() == 1 => format!("{percent} was used"),
        _ => {
            let clause =
                |(group, percent): &(&Group, String)| format!("{percent} of {}", group.hardware);
            format!(
                "use was {}",
                text::and_list(known.iter().take(MOST_NAMED).map(clause))
            )
        }
    };
    let is_partial = groups
        .iter()
        .any(|group| group.figures.observed_percent < 95.0);
    let caveat = if is_partial {
        " in the time observed"
    } else {
        ""
    };
    if idle.is_empty() {
        return format!("{when}, {used}{caveat}.");
    }

    let share = match (&idle[..], &stranded[..]) {
        ([all], [stranded]) if stranded.cents > 0 => format!(
            ", {} of it stranded",
            percent_in_words(stranded.amount() * 100.0 / all.amount())
        ),
        _ => String::new(),
    };
    let lacks_rates = groups
        .iter()
        .any(|group| group.figures.idle_hours_without_rate > 0.0);
    let subject = if lacks_rates {
        "Where there is a rate, idle capacity"
    } else {
        "Idle capacity"
    };
    format!(
        "{when}, {used}{caveat}. {subject} cost an estimated {}{share}.",
        text::and_list(idle)
    )
}

/// In whole percent. Only nothing is 0%, and only everything is 100%.
pub fn percent_in_words(percent: f64) -> String {
    let most = if percent < 100.0 { 99.0 } else { 100.0 };
    format!("{}%", rounded(percent.min(most)))
}

/// As a whole number. Only nothing is 0, and what would round to that is `<1`.
pub fn rounded(amount: f64) -> String {
    match amount.round() as u64 {
        0 if amount > 0.0 => "<1".to_owned(),
        whole => text::number(whole),
    }
}

/// Such as `1,536 chip-hours`.
pub fn hours_in_words(hours: f64, unit: Unit) -> String {
    let plural = if hours > 0.0 && hours < 1.5 { "" } else { "s" };
    format!("{} {}-hour{plural}", rounded(hours), unit.label())
}
