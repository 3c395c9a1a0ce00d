use domain::{
    links,
    requests::{AccessRequest, RequestState},
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;

use super::{StateBadge, approval_link};
use crate::ui::{Panel, SimpleTable, last_day, whereabouts};

const REASON_SHOWN: usize = 140;

/// Old decisions pile up. The exports have them all.
const DECIDED_SHOWN: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequestGroup {
    ToDecide,
    Mine,
    Decided,
}

/// Nothing, when there are no `requests`.
#[component]
pub fn RequestTable(group: RequestGroup, requests: Vec<AccessRequest>, now: Timestamp) -> impl IntoView {
    let (title, limit) = match group {
        RequestGroup::ToDecide => ("For you to decide", usize::MAX),
        RequestGroup::Mine => ("Your requests", usize::MAX),
        RequestGroup::Decided => ("Decided", DECIDED_SHOWN),
    };
    let note = match requests.len() {
        all if all > limit => format!("The latest {limit} of {all}"),
        all => text::count_of(all, "request"),
    };
    let rows: Vec<_> = requests.iter().take(limit).map(|request| row(request, group, now)).collect();
    let headings =
        ["Request", "Reason", "Asked", "Last day", if group == RequestGroup::ToDecide { "Decision" } else { "State" }];
    (!rows.is_empty()).then(|| {
        view! {
            <Panel title note>
                <div class="requests">
                    <SimpleTable label=title columns=&headings>{rows}</SimpleTable>
                </div>
            </Panel>
        }
    })
}

fn row(request: &AccessRequest, group: RequestGroup, now: Timestamp) -> AnyView {
    let reservation = &request.key.reservation;
    let name = format!("{} on {}", request.project.label(), reservation.name);
    let state = if group == RequestGroup::ToDecide && request.state == RequestState::Pending {
        view! {
            <a class="button" href=approval_link(request) aria-label=format!("Approve {name}")>"Approve"</a>" "
            <a
                class="button quiet"
                href=format!("{}#decide", links::request(request.id))
                aria-label=format!("Decline {name}")
            >
                "Decline"
            </a>
        }
        .into_any()
    } else {
        view! { <StateBadge state=request.state /> }.into_any()
    };
    let requester =
        (group != RequestGroup::Mine).then(|| view! { <span class="hint">{request.requester.email.clone()}</span> });
    let asked = text::capitalized(&text::relative(request.created_at, now));
    let has_passed = request.term.is_some_and(|term| term.overdue_since(now).is_some());
    view! {
        <tr>
            <th scope="row">
                <a class="name" href=links::request(request.id)>{name}</a>
                <span class="hint">{whereabouts(reservation)}</span>
            </th>
            <td class="wraps">{text::excerpt(&request.reason, REASON_SHOWN)}</td>
            <td>
                <time datetime=request.created_at.to_string()>{asked}</time>
                {requester}
            </td>
            <td>{last_day(request)}{has_passed.then(|| view! { <span class="hint">"It has passed"</span> })}</td>
            <td>{state}</td>
        </tr>
    }
    .into_any()
}
