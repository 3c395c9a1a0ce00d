//! Every host of a sub-block, and how to report one as faulty.

use domain::{
    Keyword, links,
    names::InstanceRef,
    text,
    topology::{Host, HostState, HostVm, commands},
};
use leptos::prelude::*;
use portal::topology::SubBlockView;

use crate::{
    context,
    ui::{ChoiceField, CommandBlock, Empty, ExternalLink, Glyph, Notice, Panel, UnreadNotice},
};

#[component]
pub fn HostGrid<'a>(view: &'a SubBlockView) -> AnyView {
    let degraded = view.sub_block.degraded_hosts.filter(|hosts| *hosts > 0).map(|hosts| {
        let title =
            format!("{} of these hosts {} degraded", text::number(hosts), if hosts == 1 { "is" } else { "are" });
        view! {
            <Notice glyph=Glyph::Warning title>
                <p>"Google reports the number, but not which hosts. An unavailable host is not always degraded."</p>
            </Notice>
        }
    });
    let gap = match (view.tenants_gap.clone(), view.hosts_gap.clone()) {
        (Some(problem), _) => Some(("Only counts could be read, not the hosts or their VMs", problem)),
        (None, Some(problem)) => Some(("Host and VM names are not available", problem)),
        (None, None) => None,
    };
    let gap = gap.map(|(title, problem)| view! { <UnreadNotice title problem /> });
    let hosts = if view.hosts.is_empty() {
        let none = || view! { <Empty title="No hosts">"Google reports no hosts in this sub-block."</Empty> };
        gap.is_none().then(none).into_any()
    } else {
        view! { <ul class="hosts" aria-label="Hosts">{view.hosts.iter().map(host).collect_view()}</ul> }.into_any()
    };
    view! {
        <Panel title="Hosts" id="hosts" note=format!("{} in use", view.sub_block.counts.in_words())>
            <div class="panel-body stack">{degraded}{gap}{hosts}</div>
        </Panel>
    }
    .into_any()
}

fn host(host: &Host) -> AnyView {
    let vm = |HostVm { project, instance }: &HostVm| {
        view! {
            <p class="host-vm">
                <a class="mono" href=links::instance(instance)>{instance.name.to_string()}</a>
                <span>{project.label().to_string()}</span>
            </p>
        }
    };
    let state = match (host.state, host.vms.is_empty()) {
        (HostState::InUse, false) => None,
        (HostState::InUse, true) => Some("In use by unknown VMs"),
        (state, _) => Some(state.label()),
    };
    let name = host.hash.clone().or(host.name.clone());
    view! {
        <li class=format!("host {}", host.state.keyword()) id=host.hash.as_ref().map(|hash| format!("host-{hash}"))>
            <p class="host-name">{name.unwrap_or_else(|| "Unnamed host".to_owned())}</p>
            {state.map(|state| view! { <p>{state}</p> })}
            {host.vms.iter().map(vm).collect_view()}
        </li>
    }
    .into_any()
}

/// The VM is chosen first, because a command that is ready to paste would stop the wrong one.
#[component]
pub fn ReportHost<'a>(hosts: &'a [Host]) -> AnyView {
    let query = context::query();
    let vms: Vec<_> = hosts.iter().flat_map(|host| &host.vms).map(|vm| vm.instance.clone()).collect();
    let value = |vm: &InstanceRef| format!("{}/{}", vm.project, vm.name);
    let chosen = vms.iter().find(|vm| query.get("report") == Some(&value(vm)));
    let command = chosen.map(|vm| view! { <ReportCommand vm=vm.clone() /> });
    let options: Vec<_> = vms.iter().map(|vm| (value(vm), vm.name.to_string())).collect();
    let body = if options.is_empty() {
        view! {
            <p class="muted">"A host is reported through a VM that runs on it. No VM is visible here."</p>
        }
        .into_any()
    } else {
        view! {
            <form class="stack" action=format!("{}#report", context::path())>
                <ChoiceField name="report" label="A VM on that host" none="Choose one" options query />
                <button>"Show the command"</button>
            </form>
        }
        .into_any()
    };
    view! {
        <Panel title="Report a faulty host" id="report">
            <div class="panel-body stack">{body}{command}</div>
        </Panel>
    }
    .into_any()
}

#[component]
pub fn ReportCommand(vm: InstanceRef) -> impl IntoView {
    view! {
        <p class="muted">
            "Berth does not run this command. It stops the VM for the whole repair, which takes 3 to 14 days or more. "
            "For other faults, replace PERFORMANCE with SILENT_DATA_CORRUPTION, CHIP_ERROR or, for GPUs, "
            "UNRECOVERABLE_GPU_ERROR. "
            <ExternalLink
                href=links::google_docs("/tpu/docs/all-capacity-report-faulty-hosts")
                label="Google's guide"
            />
        </p>
        <CommandBlock command=commands::report_faulty_host(&vm).to_string() />
    }
}
