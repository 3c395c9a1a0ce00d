//! The dates that are coming, as a timeline and a list.

mod exports;
mod ics;
mod timeline;

use domain::{
    Keyword,
    calendar::{CalendarOptions, Entry, EntryKind},
    fleet::unanswered,
    links,
    paging::LIST_PAGE_SIZE,
    query::Query,
    requests::day_of,
    text,
};
use jiff::{SignedDuration, Timestamp};
use leptos::prelude::*;
use portal::calendar::CalendarView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        Badge, ChoiceField, Empty, GapNotices, Glyph, HiddenFields, Notice, PageFrame, Pager, Panel, SimpleTable,
        choices, moment, not_known, reservation_link,
    },
};

const SOON: SignedDuration = SignedDuration::from_hours(30 * 24);

pub fn routes() -> Vec<Route> {
    let page = Page::new(links::CALENDAR, || load_calendar(context::query()), draw);
    vec![page.csv("calendar", exports::entries).ics("berth", ics::calendar).route()]
}

#[server(endpoint = "calendar")]
async fn load_calendar(#[server(default)] query: Query) -> Result<CalendarView, ServerError> {
    let options = CalendarOptions::from_query(&query.paged())?;
    Ok(signed_in()?.calendar().list(options).await?)
}

fn draw(view: CalendarView) -> impl IntoView {
    let (lead, filters, timeline, list) = (lead(&view), filters(&view), timeline::timeline(&view), list(&view));
    let left_out = (!view.left_out.is_empty()).then(|| {
        let items: Vec<_> = view.left_out.iter().map(|words| view! { <li>{words.clone()}</li> }).collect();
        view! { <Notice glyph=Glyph::Dashed title="Some dates may be missing"><ul>{items}</ul></Notice> }
    });
    view! {
        <PageFrame title="Calendar" freshness=view.freshness>
            <p class="lead">{lead}</p>
            <GapNotices gaps=view.gaps />
            {left_out}
            <Panel title="Timeline" id="timeline">{filters}{timeline}</Panel>
            {list}
        </PageFrame>
    }
}

fn lead(CalendarView { within_days, overdue, next, options, gaps, left_out, freshness, .. }: &CalendarView) -> String {
    let clause = |(kind, &count): (&EntryKind, &usize)| {
        let (noun, one, several) = match kind {
            EntryKind::Maintenance => return text::count_of(count, "maintenance window"),
            EntryKind::Start => ("reservation", "starts", "start"),
            EntryKind::End => ("reservation", "ends", "end"),
            EntryKind::Lock => ("future reservation", "is locked", "are locked"),
            EntryKind::Commitment => ("commitment", "ends", "end"),
            EntryKind::Loan => ("loan", "ends", "end"),
        };
        format!("{} {}", text::count_of(count, noun), text::agree(count, one, several))
    };
    let scope = options.project.as_ref().map(|project| format!(" for {project}")).unwrap_or_default();
    let days = options.days.label();
    let counts = if !within_days.is_empty() {
        format!("In the next {days}{scope}: {}.", text::and_list(within_days.iter().map(clause)))
    } else if unanswered(gaps).is_empty() && left_out.is_empty() {
        format!("No dates in the next {days}{scope}.")
    } else {
        format!("No dates found in the next {days}{scope}, but some could not be read.")
    };
    let next = next.as_ref().map(|next| format!(" Next: {} ({}).", next.title, distance(next, freshness.shown_at)));
    let verb = text::agree(*overdue, "is", "are");
    let overdue = (*overdue > 0).then(|| format!(" {} {verb} overdue.", text::count_of(*overdue, "item")));
    counts + &overdue.unwrap_or_default() + &next.unwrap_or_default()
}

/// Such as `in 3 days`, `today` or `now`.
fn distance(entry: &Entry, now: Timestamp) -> String {
    if entry.is_all_day {
        return match (day_of(entry.starts_at) - day_of(now)).get_days() {
            0 => "today".to_owned(),
            days @ 1.. => format!("in {}", text::count(days.unsigned_abs().into(), "day")),
            days => format!("{} ago", text::count(days.unsigned_abs().into(), "day")),
        };
    }
    if entry.starts_at <= now && !entry.is_overdue(now) {
        "now".to_owned()
    } else {
        text::relative(entry.starts_at, now)
    }
}

fn filters(view: &CalendarView) -> AnyView {
    let query = context::query().without("page");
    let project = view.options.project.as_ref().map(ToString::to_string);
    let is_filtered = project.is_some() || view.options.kind.is_some();
    let download = query.without("days").with("format", "ics").on(links::CALENDAR);
    view! {
        <form class="filters" action=links::CALENDAR aria-label="Filter the calendar">
            <div class="field">
                <label for="project">"Project"</label>
                <input id="project" name="project" value=project placeholder="All projects" spellcheck="false" />
            </div>
            <ChoiceField name="kind" label="Kind" options={choices::<EntryKind>()} query=query.clone() />
            <HiddenFields query names=&["days"] />
            <button>"Filter"</button>
            {is_filtered.then(|| view! { <a class="button quiet" href=links::CALENDAR>"Clear"</a> })}
            <span class="spacer"></span>
            <a class="button" href=download>"Download for your calendar (.ics)"</a>
        </form>
    }
    .into_any()
}

fn list(view: &CalendarView) -> AnyView {
    let now = view.freshness.shown_at;
    let rows: Vec<_> = view.entries.iter().map(|entry| row(entry, now)).collect();
    let body = if rows.is_empty() {
        not_known(&view.gaps).unwrap_or_else(|| {
            view! {
                <Empty title="No dates found">
                    "Maintenance, starts and ends show here for the reservations that you can read, and for your loans."
                </Empty>
            }
            .into_any()
        })
    } else {
        view! { <SimpleTable label="Calendar" stacked=true columns=&["When", "Kind", "What", "Reservation"]>{rows}</SimpleTable> }
            .into_any()
    };
    let (page, rows) = (view.options.page.number_within(view.matching), view.matching);
    let note = if rows > 0 { text::number(rows as u64) } else { String::new() };
    view! {
        <Panel title="All dates" id="table" note>
            <div class="dates">{body}</div>
            <Pager page page_size=LIST_PAGE_SIZE rows />
        </Panel>
    }
    .into_any()
}

fn row(entry: &Entry, now: Timestamp) -> AnyView {
    let at = entry.starts_at;
    let when = if entry.is_all_day {
        view! { <time datetime=day_of(at).to_string()>{text::date(at)}</time> }.into_any()
    } else {
        moment(at)
    };
    let until = entry.ends_at.map(|end| {
        let is_same_day = day_of(end) == day_of(at);
        format!(", until {}", if is_same_day { end.strftime("%H:%M UTC").to_string() } else { text::date_time(end) })
    });
    let glyph = match entry.kind {
        EntryKind::Maintenance => Glyph::Wrench,
        EntryKind::Start => Glyph::Plus,
        EntryKind::Lock => Glyph::Lock,
        EntryKind::End | EntryKind::Commitment | EntryKind::Loan => Glyph::Clock,
    };
    view! {
        <tr>
            <td>{when}<span class="hint">{text::capitalized(&distance(entry, now))}{until}</span></td>
            <td><Badge glyph label=entry.kind.label() strong=needs_attention(entry, now) /></td>
            <th scope="row" class="wraps">
                <a href=entry.link.clone()>{entry.title.clone()}</a>
                <span class="hint">{entry.detail.clone()}</span>
            </th>
            <td>{reservation_link(&entry.reservation, entry.link.clone())}</td>
        </tr>
    }
    .into_any()
}

fn needs_attention(entry: &Entry, now: Timestamp) -> bool {
    entry.kind != EntryKind::Start && entry.starts_at.duration_since(now) <= SOON
}
