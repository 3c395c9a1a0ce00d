//! The calendar as an iCalendar file.

use domain::{calendar::Entry, requests::day_of, text};
use icalendar::{Calendar, Component, Event, Property};
use jiff::Timestamp;
use portal::calendar::CalendarView;

use crate::{context, ui::whereabouts};

pub fn calendar(view: &CalendarView) -> String {
    let name = view.options.project.as_ref().map_or_else(|| "Berth".to_owned(), |project| format!("Berth: {project}"));
    let unlisted = text::and_list(view.gaps.iter().map(|gap| &gap.project));
    let unlisted = (!unlisted.is_empty()).then(|| format!("This may leave out reservations of {unlisted}."));
    let read = format!("Read from Google on {}.", text::date_time(view.freshness.read_at));
    let about = text::joined([&read].into_iter().chain(&unlisted).chain(&view.left_out), "\n");

    let mut calendar = Calendar::empty();
    let head = [("VERSION", "2.0"), ("PRODID", "-//Berth//Calendar//EN"), ("METHOD", "PUBLISH")];
    for (key, value) in head.into_iter().chain([("X-WR-CALNAME", &*name), ("X-WR-CALDESC", &printable(&about))]) {
        calendar.append_property(Property::new(key, value));
    }
    let origin = context::origin();
    calendar.extend(view.entries.iter().map(|entry| event(entry, &origin, view.freshness.shown_at)));
    calendar.to_string()
}

fn event(entry: &Entry, origin: &str, now: Timestamp) -> Event {
    let (link, place) = (format!("{origin}{}", entry.link), whereabouts(&entry.reservation));
    // Some calendars do not show `URL`.
    let lines = [&entry.detail, &place].into_iter().chain(&entry.description).chain([&link]);
    let mut event = Event::new();
    event
        .uid(&format!("{}@berth", entry.uid))
        .summary(&printable(&entry.title))
        .description(&printable(&text::joined(lines, "\n")))
        .url(&link)
        // A calendar replaces an event only with one of a higher sequence.
        .sequence(u32::try_from(now.as_second() / 60).unwrap_or(0))
        .add_property("DTSTAMP", moment(now))
        .add_property("TRANSP", "TRANSPARENT");
    if entry.is_all_day {
        let day = day_of(entry.starts_at).strftime("%Y%m%d").to_string();
        // Without an end, it lasts the one day.
        event.append_property(Property::new("DTSTART", day).add_parameter("VALUE", "DATE").done());
    } else {
        event.add_property("DTSTART", moment(entry.starts_at));
    }
    if let Some(end) = entry.ends_at {
        event.add_property("DTEND", moment(end));
    }
    event
}

fn moment(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// The library escapes a line feed, and would write any other control character as it is.
fn printable(text: &str) -> String {
    let is_unfit = |letter: char| letter != '\n' && (letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'));
    text.replace("\r\n", "\n").replace(is_unfit, " ")
}
