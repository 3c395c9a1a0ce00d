use domain::{links, query::Query, requests::AccessRequest};
use leptos::prelude::*;

use crate::ui::{Columns, Panel, Table, last_day, whereabouts};

/// On a project's page: what it may use that only the person's own requests tell of.
#[component]
pub fn GrantedPanel(granted: Vec<AccessRequest>) -> impl IntoView {
    let rows: Vec<_> = granted.iter().map(row).collect();
    (!rows.is_empty()).then(|| {
        view! {
            <Panel
                title="Granted at your request"
                note="Google does not show you these, so Berth cannot say how they are now"
            >
                <Table label="Granted at your request">
                    <Columns names=&["Reservation", "Hardware", "Last day"] action="Launch" />
                    <tbody>{rows}</tbody>
                </Table>
            </Panel>
        }
    })
}

fn row(request: &AccessRequest) -> AnyView {
    let place = &request.key.reservation;
    let launch = Query::default().with("launch", place).on(&links::project(request.project.label()));
    view! {
        <tr>
            <th scope="row">
                <a class="name" href=links::request(request.id)>{place.name.to_string()}</a>
                <span class="hint">{whereabouts(place)}</span>
            </th>
            <td>{request.launch_facts.as_ref().map(|facts| facts.hardware.label())}</td>
            <td>{last_day(request)}</td>
            <td>
                <a href=format!("{launch}#launch") aria-label=format!("Launch settings for {}", place.name)>
                    "Launch settings"
                </a>
            </td>
        </tr>
    }
    .into_any()
}
