use domain::{links, requests::AccessRequest};
use leptos::prelude::*;

use super::launch_link;
use crate::ui::{Panel, SimpleTable, last_day, reservation_link};

/// On a project's page: what it may use that only the person's own requests tell of.
#[component]
pub fn GrantedPanel(granted: Vec<AccessRequest>) -> impl IntoView {
    let rows: Vec<_> = granted.iter().map(row).collect();
    (!rows.is_empty()).then(|| {
        view! {
            <Panel
                title="Granted at your request"
                note="Google does not show you these, so their current state is unknown"
            >
                <SimpleTable label="Granted at your request" stacked=true columns=&["Reservation", "Hardware", "Last day"] action="Launch">{rows}</SimpleTable>
            </Panel>
        }
    })
}

fn row(request: &AccessRequest) -> AnyView {
    let place = &request.key.reservation;

    view! {
        <tr>
            <th scope="row">{reservation_link(place, links::request(request.id))}</th>
            <td data-label="Hardware">{request.launch_facts.as_ref().map(|facts| facts.hardware.label())}</td>
            <td data-label="Last day">{last_day(request)}</td>
            <td>{launch_link(&request.project.label(), place)}</td>
        </tr>
    }
    .into_any()
}
