//! Who is told of an event, and when. As in Alertmanager, alerts are grouped, are never repeated,
//! and say when it is over.

mod words;

use std::collections::BTreeMap;

use jiff::Timestamp;
pub use words::{about_projects, about_reservation, summary};

use crate::{
    acknowledgements::Silence,
    events::{DAY, Detail, Event},
    names::ProjectRef,
    requests::day_of,
};

/// The days before a reservation's end on which it is told.
const ENDING_NOTICES: [i32; 3] = [1, 7, 30];

/// Whose channel a message goes to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The platform team, which hears of everything.
    Owners,
    /// A consumer project, which hears only of what affects it.
    Team(ProjectRef),
}

/// What one audience has not been told yet.
#[derive(Debug, Default)]
pub struct News {
    pub events: Vec<Event>,
    /// Whether some of it has become worse than was acknowledged.
    pub is_worse: bool,
}

/// Takes the news out of `events`, and notes on each that it has been told.
pub fn take_news(
    events: &mut [Event],
    silence: impl Fn(&Event) -> Silence,
    now: Timestamp,
) -> BTreeMap<Audience, News> {
    let mut news = BTreeMap::<_, News>::new();
    // The deletion of a reservation says all there is to say of its other events.
    let is_deleted = events.iter().any(|event| event.detail == Detail::Deleted);
    for event in events
        .iter_mut()
        .filter(|event| !(is_deleted && event.tracking.is_gone))
    {
        let silence = silence(event);
        let Some(stage) = stage(event, now).filter(|_| silence != Silence::Acknowledged) else {
            continue;
        };
        let teams = event.projects.iter().cloned().map(Audience::Team);
        for audience in Vec::from_iter(teams.chain([Audience::Owners])) {
            let prefix = match &audience {
                Audience::Owners => "owners ".to_owned(),
                Audience::Team(project) => format!("{project} "),
            };
            let told = &mut event.tracking.told;
            let is_over = event.ended_at.is_some() && !event.detail.is_one_off();
            if is_over && !told.iter().any(|mark| mark.starts_with(&prefix)) {
                continue;
            }
            let is_worse = match silence {
                Silence::Worse { acknowledged_at } if audience == Audience::Owners && !is_over => {
                    told.insert(format!("{prefix}worse {acknowledged_at}"))
                }
                _ => false,
            };
            if told.insert(format!("{prefix}{stage}")) || is_worse {
                let shown = as_seen_by(event, &audience);
                let news = news.entry(audience).or_default();
                news.events.extend(shown);
                news.is_worse |= is_worse;
            }
        }
    }
    news
}

/// Names what there is to say of `event` now. Each stage is told once.
fn stage(event: &Event, now: Timestamp) -> Option<String> {
    let is_within = |time: Timestamp, days: i32| time.duration_since(now) <= DAY * days;
    Some(match &event.detail {
        _ if !event.is_confirmed => return None,
        Detail::Idle { .. } => return None,

        _ if event.ended_at.is_some() => "over".to_owned(),
        _ if event.tracking.clear_since.is_some() => return None,
        Detail::Maintenance {
            starts_at,
            has_begun,
            ..
        } if *has_begun || starts_at.is_some_and(|start| is_within(start, 1)) => {
            "imminent".to_owned()
        }
        Detail::Ending { ends_at } => {
            let days = ENDING_NOTICES
                .into_iter()
                .find(|days| is_within(*ends_at, *days))?;
            format!("{days} days before {ends_at}")
        }
        Detail::Loan { last_day } if *last_day < day_of(now) => format!("overdue {last_day}"),
        Detail::Loan { last_day } => format!("due {last_day}"),
        _ => "began".to_owned(),
    })
}

/// `event` with nothing of any other team in it; `None` if it does not concern `audience`.
pub fn as_seen_by(event: &Event, audience: &Audience) -> Option<Event> {
    let Audience::Team(team) = audience else {
        return Some(event.clone());
    };
    let mut event = event.projects.contains(team).then(|| event.clone())?;
    event.projects.retain(|project| project == team);
    match &mut event.detail {
        Detail::Sharing {
            gained,
            lost,
            share_type,
            vertex_ai,
            by,
            ..
        } => {
            gained.retain(|project| project == team);
            lost.retain(|project| project == team);
            (*share_type, *vertex_ai) = (None, None);
            by.clear();
        }
        Detail::Fault { shows_everyone, .. } => *shows_everyone = true,
        // Only the blocks can tell that it reaches this team, and not merely its reservation.
        Detail::Maintenance { shows_everyone, .. } => *shows_everyone = event.from_blocks,
        _ => {}
    }
    Some(event)
}
