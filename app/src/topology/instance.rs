//! Where a VM is, and how close it is to others.

use std::collections::BTreeSet;

use domain::{
    Keyword, links,
    names::InstanceRef,
    problem::Problem,
    text,
    topology::{Branch, Instance, Level},
};
use leptos::prelude::*;
use portal::topology::{InstanceView, UnreadVm};

use super::{condition, exports, hosts::ReportCommand};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Crumb, Document, Fact, Facts, Footer, Heading, Panel, StaleNotice, TextArea, UnreadNotice, crumbs_into},
};

#[server(endpoint = "locate")]
async fn locate(instance: InstanceRef, #[server(default)] others: String) -> Result<InstanceView, ServerError> {
    Ok(signed_in()?.topology().locate(&instance, &others).await?)
}

fn typed_others() -> String {
    context::query().lines("with").unwrap_or_default()
}

async fn load() -> Result<InstanceView, ServerError> {
    let view = locate(context::instance()?, typed_others()).await?;
    if context::query().is_export() && !view.mistakes.is_empty() {
        return Err(Problem::invalid(view.mistakes.join(" ")).into());
    }
    Ok(view)
}

pub fn route() -> Route {
    Page::new(links::INSTANCE, load, draw).csv("vms", exports::instances).route()
}

fn draw(view: InstanceView) -> impl IntoView {
    if !view.mistakes.is_empty() {
        context::set_status(400);
    }
    let vm = &view.instance;
    let (name, crumbs) = (vm.reference.name.to_string(), crumbs(vm));
    let lead = match (&view.closeness, condition::headline(&view)) {
        (Some(closeness), _) => closeness.summary(),
        (None, Some(trouble)) => format!("{} {trouble}", vm.summary()),
        (None, None) => vm.summary(),
    };
    let condition = condition::notices(&view);
    let main = [unread_notices(&view.unread), tree(&view), facts(vm)];
    let report = vm.reservation.is_some().then(|| vm.reference.clone()).map(|vm| {
        view! {
            <Panel title="Report the host as faulty">
                <div class="panel-body stack">
                    <ReportCommand vm />
                </div>
            </Panel>
        }
    });
    let InstanceView { mistakes, freshness, .. } = view;
    view! {
        <Document title=name.clone()>
            <Heading title=name crumbs><span class="tag">"VM"</span></Heading>
            <StaleNotice freshness=freshness.clone() />
            <p class="lead">{lead}</p>
            {condition}
            <div class="with-aside">
                <div class="stack">{main}</div>
                <div class="stack"><CompareForm mistakes />{report}</div>
            </div>
            <Footer freshness />
        </Document>
    }
}

fn crumbs(vm: &Instance) -> Vec<Crumb> {
    match &vm.reservation {
        Some(reservation) => crumbs_into(reservation, vm.block.as_ref(), vm.sub_block.as_ref()),
        None => vec![Crumb::new("Reservations", links::HOME)],
    }
}

/// Where `vm` is at `level`: by name where that is known, and by hash.
fn place(vm: &Instance, level: Level) -> Option<AnyView> {
    let hash = vm.location.at(level)?.to_owned();
    Some(match (vm.name_at(level), vm.link_at(level)) {
        (Some(name), Some(link)) => view! {
            <a class="mono" href=link>{name.to_string()}</a>
            " "
            <span class="mono muted">{hash}</span>
        }
        .into_any(),
        (None, Some(link)) => view! { <a class="mono" href=link>{hash}</a> }.into_any(),
        (_, None) => view! { <span class="mono">{hash}</span> }.into_any(),
    })
}

fn facts(vm: &Instance) -> AnyView {
    let level = |level: Level| {
        let label = text::capitalized(level.label());
        match place(vm, level) {
            Some(place) => view! { <Fact label>{place}</Fact> }.into_any(),
            None => view! { <Fact label /> }.into_any(),
        }
    };
    let levels: Vec<_> = Level::ALL.iter().copied().map(level).collect();
    let reservation = match &vm.reservation {
        Some(reservation) => {
            view! { <a class="name" href=links::overview(reservation)>{reservation.name.to_string()}</a> }.into_any()
        }
        None => view! { <span class="muted">"None reported"</span> }.into_any(),
    };
    let map = map_link(std::slice::from_ref(&vm));
    let Instance { reference, status, machine_type, .. } = vm.clone();
    view! {
        <Panel title="Location">
            <Facts>
                {levels}
                <Fact label="Reservation">{reservation}</Fact>
                <Fact label="Project" value=Some(reference.project.to_string()) mono=true />
                <Fact label="Zone" value=Some(reference.zone.to_string()) />
                <Fact label="Machine type" value=machine_type mono=true />
                <Fact label="Status" value=status.as_deref().map(text::plain_words) />
            </Facts>
            {map}
        </Panel>
    }
    .into_any()
}

/// To the first VM's map, with the sub-blocks of all that share its reservation marked.
fn map_link(vms: &[&Instance]) -> Option<AnyView> {
    let reservation = vms.first()?.reservation.as_ref()?;
    let on_it = vms.iter().filter(|vm| vm.reservation.as_ref() == Some(reservation));
    let marks: BTreeSet<_> = on_it.filter_map(|vm| vm.mark()).collect();
    let link = (!marks.is_empty()).then(|| links::marked(reservation, marks))?;
    let label = text::agree(vms.len(), "Show the VM on the map", "Show the VMs on the map");
    Some(view! { <p class="panel-foot"><a href=link>{label}</a></p> }.into_any())
}

fn tree(view: &InstanceView) -> AnyView {
    let vms: Vec<_> = view.all().collect();
    let tree = view.closeness.as_ref().map(|closeness| {
        let (branches, map) = (branches(&closeness.clusters, &vms), map_link(&vms));
        view! { <Panel title="Distance between the VMs"><div class="panel-body tree">{branches}</div>{map}</Panel> }
    });
    tree.into_any()
}

fn branches(level: &[Branch], vms: &[&Instance]) -> AnyView {
    let leaf = |vm: &InstanceRef| {
        view! {
            <li>
                <a class="name" href=links::instance(vm)>{vm.name.to_string()}</a>
                " "
                <span class="muted">{vm.project.to_string()}</span>
            </li>
        }
    };
    let branch = |branch: &Branch| {
        let inside = match branch.branches.as_slice() {
            [] => view! { <ul>{branch.vms.iter().map(leaf).collect_view()}</ul> }.into_any(),
            inner => branches(inner, vms),
        };
        let here = vms.iter().filter(|vm| branch.vms.contains(&vm.reference));
        let best_known = here.min_by_key(|vm| (vm.name_at(branch.level).is_none(), vm.reservation.is_none()));
        let id = best_known
            .and_then(|vm| place(vm, branch.level))
            .unwrap_or_else(|| view! { <span class="muted">"unknown"</span> }.into_any());
        view! { <li><span class="eyebrow">{branch.level.label()}</span>" "{id}{inside}</li> }
    };
    view! { <ul>{level.iter().map(branch).collect_view()}</ul> }.into_any()
}

fn unread_notices(unread: &[UnreadVm]) -> AnyView {
    let notice = |UnreadVm { instance, problem }| {
        view! {
            <UnreadNotice title=format!("{} could not be read", instance.name) problem />
        }
    };
    unread.iter().cloned().map(notice).collect_view().into_any()
}

#[component]
fn CompareForm(mistakes: Vec<String>) -> impl IntoView {
    view! {
        <Panel title="Compare with other VMs">
            <form class="panel-body stack" action=context::path()>
                <TextArea
                    name="with"
                    label="Other VMs"
                    hint="Names, or a list or table of VMs. For another project, write PROJECT/NAME or paste a link."
                    value=typed_others()
                    mistakes
                    rows=4
                />
                <button>"Compare"</button>
            </form>
        </Panel>
    }
}
