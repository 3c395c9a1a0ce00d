//! The next step for a degraded sub-block: the nearest spare, and a notice for each team on it.

use domain::{
    incident::{Incident, Spare},
    links,
    reservation::Reservation,
    text,
    topology::Tenant,
};
use leptos::prelude::*;
use portal::topology::SubBlockView;

use crate::ui::{CommandBlock, Panel, ProblemText};

pub fn next_step(view: &SubBlockView) -> AnyView {
    let SubBlockView { reservation, block, sub_block, spare, history, freshness, .. } = view;
    let age = history.fault.as_ref().map(|age| age.in_words(freshness.shown_at));
    let incident = Incident { reservation, block, sub_block, age, spare: spare.as_ref() };
    let tenants = &sub_block.tenants.seen;
    let notice = |tenant: &Tenant| {
        let vms = view.hosts.iter().flat_map(|host| &host.vms).filter(|vm| vm.project.key() == tenant.project.key());
        let names: Vec<_> = vms.map(|vm| &vm.instance.name).collect();
        let (title, command) = (format!("Notice for {}", tenant.project.label()), incident.notice(tenant, &names));
        let is_open = tenants.len() == 1;
        view! {
            <details class="more" open=is_open>
                <summary>{title}</summary>
                <div class="notice-to-copy"><CommandBlock command /></div>
            </details>
        }
    };
    let notices: Vec<_> = tenants.iter().map(notice).collect();
    let advice = match spare {
        Some(spare) => spare_found(reservation, spare, tenants),
        None => no_spare(view),
    };
    // Google documents who repairs what only for All Capacity mode.
    let repair = reservation.is_all_capacity().then_some("Google repairs the fault in place, and does not move VMs. ");
    view! {
        <Panel title="What to do" id="attention">
            <div class="panel-body stack">
                {advice}
                <p class="hint">
                    {repair}"If a VM here is faulty, you can "<a href="#report">"report its host"</a>"."
                </p>
            </div>
            {notices}
        </Panel>
    }
    .into_any()
}

fn spare_found(reservation: &Reservation, spare: &Spare, tenants: &[Tenant]) -> AnyView {
    let page = links::sub_block(&reservation.reference, &spare.block, &spare.sub_block);
    let remarks = [
        Some(match spare.is_in_same_block {
            true => "It is idle and healthy, and in the same block.",
            false => "It is idle and healthy, but in another block, so it cannot join a slice in this block.",
        }),
        spare.maintenance.map(|_| "Maintenance is scheduled for it."),
        (!reservation.specifically_targeted)
            .then_some("This reservation is consumed automatically, so Google chooses where new VMs go."),
    ];
    let button = |(index, tenant): (usize, Option<&Tenant>)| {
        let label = match tenant.filter(|_| tenants.len() > 1) {
            Some(tenant) => format!("Launch settings for {}", tenant.project.label()),
            None => "Launch settings for the spare".to_owned(),
        };
        let (is_main, link) = (index == 0, spare.launch_link(reservation, tenant));
        view! { <a class="button" class:primary=is_main href=link>{label}</a> }
    };
    let movers = tenants.iter().map(Some).chain(tenants.is_empty().then_some(None));
    let buttons: Vec<_> = movers.enumerate().map(button).collect();
    view! {
        <p>
            <strong>"Nearest spare: "<a href=page>{spare.place().to_string()}</a>"."</strong>
            {format!(" {}", text::joined(remarks.into_iter().flatten(), " "))}
        </p>
        <p class="actions">{buttons}</p>
    }
    .into_any()
}

fn no_spare(SubBlockView { reservation, spare_gap, .. }: &SubBlockView) -> AnyView {
    let title = match spare_gap {
        Some(_) => "No spare was found, but some sub-blocks could not be read.",
        None => "No spare: no other sub-block of this reservation is known to be idle and healthy.",
    };
    let (why, here) = (spare_gap.clone(), links::fit(&reservation.reference));
    view! {
        <p><strong>{title}</strong></p>
        {why.map(|problem| view! { <ProblemText problem /> })}
        <p class="actions">
            <a class="button primary" href=here>"See what still fits here"</a>
            <a class="button" href=links::FIT>"Check other reservations"</a>
        </p>
    }
    .into_any()
}
