use domain::{
    Keyword, links,
    paging::LIST_PAGE_SIZE,
    query::Query,
    requests::{AccessRequest, RequestGroup, RequestState},
    text,
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::requests::{GroupPage, RequestsView};

use super::{StateBadge, approval_link};
use crate::ui::{Pager, Panel, SimpleTable, last_day, whereabouts};

const REASON_SHOWN: usize = 140;

/// One group's page. Beside other groups it has only the first, and a link to the rest.
pub fn of_group(view: &RequestsView, &GroupPage { group, page, total, .. }: &GroupPage) -> Option<AnyView> {
    let (requests, last) = match group {
        RequestGroup::ToDecide => (&view.to_decide, "Decision"),
        RequestGroup::Mine => (&view.mine, "State"),
        RequestGroup::Decided => (&view.decided, "State"),
    };
    let rows: Vec<_> = requests.iter().map(|request| row(request, group, view.shown_at)).collect();
    let (title, headings) = (group.label(), ["Request", "Reason", "Asked", "Last day", last]);
    let all = Query::default().with("show", group.keyword()).on(links::REQUESTS);
    let more = match view.groups.len() {
        1 => view! { <Pager page page_size=LIST_PAGE_SIZE rows=total /> }.into_any(),
        _ => (total > LIST_PAGE_SIZE).then(|| view! { <p class="panel-foot"><a href=all>{format!("Show all {}", text::number(total as u64))}</a></p> }).into_any(),
    };
    (!rows.is_empty() || total > LIST_PAGE_SIZE).then(|| {
        view! {
            <Panel title note=text::count_of(total, "request")>
                <div class="requests">
                    <SimpleTable label=title stacked=true columns=&headings>{rows}</SimpleTable>
                </div>
                {more}
            </Panel>
        }
        .into_any()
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
            <td class="wraps">{text::excerpt(&request.reason, REASON_SHOWN)}<span class="hint">{request.terms_now().amount_in_words()}</span></td>
            <td data-label="Asked">
                <time datetime=request.created_at.to_string()>{asked}</time>
                {requester}
            </td>
            <td data-label="Last day">{last_day(request)}{has_passed.then(|| view! { <span class="hint">"It has passed"</span> })}</td>
            <td>{state}</td>
        </tr>
    }
    .into_any()
}
