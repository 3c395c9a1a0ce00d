//! Who uses a reservation.

use domain::{
    Keyword, links,
    reservation::Reservation,
    text,
    topology::{ProjectRole, ProjectUse, Usage},
};
use leptos::prelude::*;

use crate::ui::{Empty, Meter, Panel, ProjectAmount, SimpleTable, share_of, tenant_link};

#[component]
pub fn UsagePanel<'a>(reservation: &'a Reservation, usage: &'a Usage) -> AnyView {
    let row = |each: &ProjectUse| {
        let project = each.project.key();
        let place = match each.places.len() {
            0 => ().into_any(),
            places if reservation.has_blocks() => view! {
                <a href=links::footprint(&reservation.reference, &project)>{text::count_of(places, "sub-block")}</a>
            }
            .into_any(),
            _ => each.vms.map(|vms| text::count(vms, "VM")).into_any(),
        };
        let access =
            (each.access != ProjectRole::Consumer).then(|| view! { " "<span class="tag">{each.access.label()}</span> });
        view! {
            <tr>
                <th scope="row">{tenant_link(&each.project, each.access != ProjectRole::Unlisted)}{access}</th>
                <td><ProjectAmount reservation usage of=each /></td>
                <td>{place}</td>
            </tr>
        }
        .into_any()
    };
    let mut rows: Vec<_> = usage.projects.iter().filter(|each| each.vms != Some(0)).map(row).collect();
    rows.extend(usage.unattributed.filter(|amount| *amount > 0).map(|amount| {
        let (percent, amount) = (share_of(reservation, Some(amount)), text::count(amount, usage.unit.label()));
        view! {
            <tr>
                <th scope="row">"Unattributed"</th>
                <td><span class="use"><Meter percent />{amount}</span></td>
                <td class="muted wraps">"Cloud TPU API nodes, Vertex AI, or projects that could not be read"</td>
            </tr>
        }
        .into_any()
    }));

    let table = if rows.is_empty() {
        view! { <Empty title="Not in use">"No VM runs on this reservation."</Empty> }.into_any()
    } else {
        view! {
            <SimpleTable label="Use by project" columns=&["Project", "In use", "Where"]>{rows}</SimpleTable>
        }
        .into_any()
    };
    let estimate = usage.is_estimate.then(|| {
        view! {
            <p class="panel-foot muted">"Google does not give the size of these VMs, so each is counted as 4 chips."</p>
        }
    });
    let unlisted = usage.projects.iter().any(|each| each.access == ProjectRole::Unlisted).then(|| {
        view! {
            <p class="panel-foot muted">
                "A project that is not on the list may be a Google project that runs Vertex AI jobs. It may also be the \
                 owner project, if you cannot look up its number."
            </p>
        }
    });
    let idle = idle_consumers(reservation, usage);
    view! { <Panel title="Use by project" id="usage">{table}{idle}{unlisted}{estimate}</Panel> }.into_any()
}

fn idle_consumers(reservation: &Reservation, usage: &Usage) -> Option<AnyView> {
    let idle: Vec<_> = usage.idle_consumers().map(|project| project.label()).collect();
    let verbs = text::agree(idle.len(), "has access and uses", "have access and use");
    let sentence = (!idle.is_empty()).then(|| format!("{} {verbs} nothing. ", text::short_list(&idle)))?;
    let link = links::sharing(&reservation.reference);
    Some(view! { <p class="panel-foot">{sentence}<a href=link>"Edit sharing"</a></p> }.into_any())
}
