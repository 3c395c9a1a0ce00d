//! Sharing that changed between two readings, and that Berth did not change.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::{
    events::{Detail, Event},
    names::ProjectRef,
    projects::Project,
    reservation::Reservation,
    reservation_key::ReservationKey,
    sharing::{Proposal, Sharing},
};

/// How `reservation` differs from the sharing that it had `before`, beyond what Berth's `own`
/// changes account for. The two readings were made `between` these times.
pub fn changed_elsewhere(
    before: &Sharing,
    reservation: &Reservation,
    own: &[Proposal],
    between: (Timestamp, Timestamp),
) -> Option<Event> {
    let now = &reservation.sharing;
    let unexplained =
        |these: &Sharing, those: &Sharing, by_berth: Vec<&Project>| -> BTreeSet<ProjectRef> {
            let is_berths =
                |project: &ProjectRef| by_berth.iter().any(|each| each.answers_to(project));
            let rest = these
                .consumers
                .difference(&those.consumers)
                .filter(|project| !is_berths(project));
            // Without a list, nobody is known to have gained or lost access.
            rest.filter(|_| !those.share_type.has_no_list())
                .cloned()
                .collect()
        };
    let gaining: Vec<_> = own.iter().flat_map(|change| &change.gaining).collect();
    // Google answers in numbers, so a project that was added by ID comes back as a stranger.
    let added_by_id = gaining
        .iter()
        .filter(|each| each.number().is_none())
        .count();
    let mut gained = unexplained(now, before, gaining);
    if gained.len() <= added_by_id {
        gained.clear();
    }
    let lost = unexplained(
        before,
        now,
        own.iter().flat_map(|change| &change.losing).collect(),
    );
    let changed = |setting: &dyn Fn(&Sharing, &Sharing) -> bool| {
        setting(before, now)
            && !own
                .iter()
                .any(|change| setting(&change.plan.before, &change.plan.after))
    };
    let share_type = changed(&|a, b| a.share_type != b.share_type).then_some(now.share_type);
    let vertex_ai = changed(&|a, b| a.vertex_ai != b.vertex_ai).then_some(now.vertex_ai);

    let projects: BTreeSet<_> = gained.union(&lost).cloned().collect();
    if projects.is_empty() && share_type.is_none() && vertex_ai.is_none() {
        return None;
    }
    let (after, at) = between;
    let detail = Detail::Sharing {
        after,
        gained,
        lost,
        share_type,
        vertex_ai,
        by: BTreeSet::new(),
    };
    Some(Event {
        projects,
        ..Event::on(&ReservationKey::of(reservation), detail, at)
    })
}
