//! The links and the form that choose what the map shows.

use domain::{
    projects::Project,
    query::Query,
    text,
    topology::{HostCounts, Lens, MapOptions},
};
use leptos::prelude::*;
use portal::topology::MapView;

use crate::{
    context,
    ui::{ChoiceField, HiddenFields},
};

#[component]
pub fn Controls<'a>(view: &'a MapView) -> AnyView {
    let query = context::query().without("page");
    let link = |query: Query, label: &'static str, is_current: bool| {
        view! { <a href=query.on(&context::path()) aria-current=is_current.then_some("true")>{label}</a> }
    };
    let plain = query.without("show").without("project").without("mark");
    let lenses = [
        link(plain.clone(), "Health", view.map.lens == Lens::Health),
        link(plain.with("show", "use"), "Use", view.map.lens == Lens::Use),
    ];
    let filters = [
        link(query.without("only"), "All", !view.map.only_degraded),
        link(query.with("only", "degraded"), "Only degraded", view.map.only_degraded),
    ];
    let option = |project: Project| (project.key().to_string(), project.label().to_string());
    let options: Vec<_> = view.topology.projects_on(|_| true).into_iter().map(option).collect();
    let chosen = view.footprint.as_ref().map(|project| Query::default().with("project", project.key()));
    let footprint = (!options.is_empty()).then(|| {
        view! {
            <form class="footprint" action=context::path()>
                <ChoiceField name="project" label="Project" none="All projects" options query=chosen.unwrap_or_default() />
                <HiddenFields query names=&["only", "show", "sort", "order"] />
                <button>"Show"</button>
            </form>
        }
    });
    view! {
        <nav class="segments" aria-label="Map shows">{lenses}</nav>
        <nav class="segments" aria-label="Map includes">{filters}</nav>
        {footprint}
    }
    .into_any()
}

/// Links carry a project's number, which everyone can match. The map says its ID where it is known.
pub fn named_options(view: &MapView) -> MapOptions {
    let lens = view.footprint.as_ref().map_or_else(|| view.map.lens.clone(), |project| Lens::Project(project.label()));
    MapOptions { lens, only_degraded: view.map.only_degraded }
}

/// What a lens that picks sub-blocks out has found.
pub fn lens_caption(view: &MapView) -> Option<String> {
    let (lens, topology) = (&named_options(view).lens, &view.topology);
    let picked: Vec<_> = topology.sub_blocks().filter(|(_, each)| lens.picks(each) == Some(true)).collect();
    let sub_blocks = text::count_of(picked.len(), "sub-block");
    Some(match lens {
        Lens::Health | Lens::Use => return None,
        Lens::Marked(_) if picked.is_empty() => "The sub-blocks in this link are not on this map.".to_owned(),
        Lens::Marked(_) => format!(
            "{sub_blocks} marked: {}.",
            text::short_list(picked.iter().map(|(block, each)| block.place_of(each)))
        ),
        Lens::Project(project) if picked.is_empty() && view.footprint_gap.is_none() => {
            format!("{project} has no VMs here.")
        }
        Lens::Project(project) if picked.is_empty() => {
            format!("No VMs of {project} were found here, but some VMs could not be read.")
        }
        Lens::Project(project) => {
            let tenancies = picked.iter().filter_map(|(_, each)| each.tenants.of(project));
            let used = HostCounts::total(tenancies.map(|tenant| HostCounts {
                hosts: None,
                hosts_in_use: Some(tenant.hosts),
                vms: Some(tenant.vms),
            }));
            let at_least = if view.footprint_gap.is_none() { "" } else { "at least " };
            format!("{project} runs on {at_least}{sub_blocks}: {}.", used.in_words())
        }
    })
}
