//! Messages for a chat webhook, in the plain text that Slack and Google Chat both accept.

use uuid::Uuid;

use crate::{
    Keyword,
    changes::{Change, ChangeState},
    keywords, links,
    names::ReservationRef,
    projects::Project,
    requests::{AccessRequest, RequestState, day_in_words},
    signin::Person,
};

keywords! {
    /// What a notification is about. Each label is the verb of its message.
    pub enum Topic {
        RequestMade = ("request-made", "asks for"),
        RequestGranted = ("request-granted", "granted the request for"),
        RequestDeclined = ("request-declined", "declined the request for"),
        RequestWithdrawn = ("request-withdrawn", "withdrew the request for"),
        ChangeEnded = ("change-ended", "changed the sharing of"),
    }
}

impl Topic {
    /// The topic of a request that has just been decided, if it has.
    pub fn of_decision(state: RequestState) -> Option<Self> {
        match state {
            RequestState::Granted => Some(Self::RequestGranted),
            RequestState::Declined => Some(Self::RequestDeclined),
            RequestState::Withdrawn => Some(Self::RequestWithdrawn),
            _ => None,
        }
    }

    /// The page of the change or request `subject`.
    pub fn link(self, subject: Uuid) -> String {
        match self {
            Self::ChangeEnded => links::change(subject),
            _ => links::request(subject),
        }
    }
}

pub fn about_request(topic: Topic, request: &AccessRequest) -> String {
    let terms = if topic == Topic::RequestGranted {
        request.terms_now()
    } else {
        request.terms()
    };
    let amount = terms
        .amount_in_words()
        .map(|amount| format!("{amount} of "))
        .unwrap_or_default();
    let until = terms
        .until
        .map(|day| format!(" until {}", day_in_words(day)));
    let (project, place) = (request.project.label(), naming(&request.key.reservation));
    let deed = format!(
        "{} {project} to use {amount}{place}{}",
        topic.label(),
        until.unwrap_or_default()
    );
    match request
        .decision
        .as_ref()
        .filter(|_| topic != Topic::RequestMade)
    {
        Some(decision) => message(&decision.by, &deed, decision.reason.as_deref()),
        None => message(&request.requester, &deed, Some(&request.reason)),
    }
}

pub fn about_change(change: &Change) -> String {
    let verb = match change.state {
        ChangeState::Done => Topic::ChangeEnded.label(),
        _ => "tried to change the sharing of",
    };
    let (place, headline) = (naming(&change.reservation), change.proposal.headline());
    let outcome = change.state.label().to_lowercase();
    let deed = format!("{verb} {place}: {headline}. Outcome: {outcome}");
    message(&change.made_by, &deed, change.reason.as_deref())
}

/// What a team's own channel is told of a change that is done. It names no other team.
pub fn about_access(change: &Change, project: &Project, is_gained: bool) -> String {
    let verb = if is_gained {
        "now has"
    } else {
        "no longer has"
    };
    format!(
        "{} {verb} access to {}.",
        project.label(),
        naming(&change.reservation)
    )
}

/// Such as `a@example.com asks for team-a to use pool`, with the person's `reason` below it.
///
/// `deed` is made of Berth's own words and parsed names.
pub fn message(who: &Person, deed: &str, reason: Option<&str>) -> String {
    let who = who.email.replace(['<', '>'], "");
    match reason {
        Some(reason) => format!("{who} {deed}.\nReason: “{}”", inert(reason)),
        None => format!("{who} {deed}."),
    }
}

/// Such as `pool (ml-infra, us-east5-b)`.
pub(crate) fn naming(reservation: &ReservationRef) -> String {
    let ReservationRef {
        project,
        zone,
        name,
    } = reservation;
    format!("{name} ({project}, {zone})")
}

/// `text` on one line, where it can neither mention anyone nor become a link.
///
/// The two services disagree on escapes, so what is special is replaced by a look-alike.
pub fn inert(text: &str) -> String {
    let mut inert = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('<', _) => inert.push('‹'),
            ('>', _) => inert.push('›'),
            ('@', _) => inert.push('＠'),
            ('&', Some(next)) if !next.is_whitespace() => inert.push('＆'),
            // Both services link a bare address, and even a bare domain.
            (':', Some('/')) => inert.push_str("[:]"),
            ('.', Some(next)) if next.is_alphabetic() => inert.push_str("[.]"),
            (']', Some('(')) => inert.push_str("] "),
            ('\u{2028}' | '\u{2029}', _) => inert.push(' '),
            _ if letter.is_control() => inert.push(' '),
            _ => inert.push(letter),
        }
    }
    inert
}
