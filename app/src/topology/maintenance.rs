//! Announced maintenance at one level, whom it affects, and the command that starts it early.

use domain::{
    Keyword, links,
    names::{ReservationRef, ResourceName},
    projects::Project,
    reservation::{Maintenance, MaintenanceWindow, Progress, Reservation},
    shell::Command,
    text,
    topology::{
        Block, SubBlock, Topology,
        commands::{self, Scope},
    },
};
use jiff::Timestamp;
use leptos::prelude::*;

use crate::ui::{CommandBlock, Empty, ExternalLink, Fact, Facts, Live, Panel, Table, Time};

pub struct MaintenancePanel {
    reservation: ReservationRef,
    /// The page's own level first, and then those inside it.
    levels: Vec<(String, Maintenance)>,
    affected: Vec<Project>,
    /// Whether `affected` can be trusted to be everyone.
    is_complete: bool,
    /// Whether every level was read.
    is_whole: bool,
    command: Command,
}

impl MaintenancePanel {
    pub fn of_reservation(reservation: &Reservation, topology: &Topology) -> Self {
        let own = ("Whole reservation".to_owned(), reservation.maintenance.clone());
        let levels = [own].into_iter().chain(topology.blocks.iter().map(block_level)).collect();
        Self::over(&reservation.reference, topology, levels, Scope::Reservation)
    }

    /// `topology` holds `block` alone.
    pub fn of_block(reservation: &ReservationRef, topology: &Topology, block: &Block) -> Self {
        Self::over(reservation, topology, vec![block_level(block)], Scope::Block(&block.name))
    }

    pub fn of_sub_block(reservation: &ReservationRef, block: &ResourceName, sub_block: &SubBlock) -> Self {
        Self {
            reservation: reservation.clone(),
            levels: vec![(format!("Sub-block {}", sub_block.name.short()), sub_block.maintenance.clone())],
            affected: sub_block.tenants.seen.iter().map(|tenant| tenant.project.clone()).collect(),
            is_complete: sub_block.tenants.is_complete,
            is_whole: true,
            command: commands::start_maintenance(reservation, Scope::SubBlock(block, &sub_block.name)),
        }
    }

    fn over(
        reservation: &ReservationRef,
        topology: &Topology,
        mut levels: Vec<(String, Maintenance)>,
        scope: Scope,
    ) -> Self {
        let is_due = |sub_block: &SubBlock| sub_block.maintenance.progress().is_some();
        // Maintenance that is announced only above the sub-blocks could reach any of them.
        let says_where = topology.sub_blocks().any(|(_, each)| is_due(each));
        // The levels are read apart, so a sub-block can show maintenance before its block does.
        let ahead =
            topology.sub_blocks().filter(|(block, each)| is_due(each) && block.maintenance.progress().is_none());
        levels.extend(ahead.map(|(block, each)| (text::capitalized(&block.place_of(each)), each.maintenance.clone())));
        Self {
            reservation: reservation.clone(),
            levels,
            is_whole: topology.is_whole(),
            affected: topology.projects_on(|each| is_due(each) || !says_where),
            is_complete: topology.shows_every_vm(),
            command: commands::start_maintenance(reservation, scope),
        }
    }

    pub fn is_announced(&self) -> bool {
        self.levels.iter().any(|(_, maintenance)| maintenance.progress().is_some())
    }

    pub fn draw(self, now: Timestamp) -> AnyView {
        let panel = self.panel(now);
        view! { <Live name="maintenance">{panel}</Live> }.into_any()
    }

    fn panel(mut self, now: Timestamp) -> AnyView {
        self.levels.retain(|(_, maintenance)| maintenance.progress().is_some());
        let Some(progress) = self.levels.iter().filter_map(|(_, maintenance)| maintenance.progress()).max() else {
            let title = if self.is_whole { "None is announced" } else { "None in the parts that could be read" };
            return view! {
                <Panel title="Maintenance" id="maintenance">
                    <Empty title>
                        "When Google plans some, its window and the projects that it affects show here."
                    </Empty>
                </Panel>
            }
            .into_any();
        };
        let window = self.levels.iter().find_map(|(_, maintenance)| maintenance.window.clone()).unwrap_or_default();
        let can_start = self.levels.iter().any(|(_, maintenance)| maintenance.can_start_early());
        let (affected, counts) = (self.affected_links(), self.counts_table());
        let command = can_start.then(|| start_early(&self.command));
        let note = match progress {
            Progress::Ongoing if can_start => "Some is ongoing, and more is to come".to_owned(),
            _ => text::capitalized(progress.keyword()),
        };
        view! {
            <Panel title="Maintenance" id="maintenance" note>
                <Facts>{window_facts(window, now)}<Fact label="Projects affected">{affected}</Fact></Facts>
                {counts}
                {command}
            </Panel>
        }
        .into_any()
    }

    fn affected_links(&self) -> AnyView {
        let link = |project: &Project| {
            view! {
                <a class="name" href=links::footprint(&self.reservation, project.key())>
                    {project.label().to_string()}
                </a>
                " "
            }
        };
        let remark = match (self.affected.is_empty(), self.is_complete) {
            (true, true) => "None: no VM runs there",
            (true, false) => "Not known",
            (false, false) => "and perhaps others",
            (false, true) => "",
        };
        view! {
            <span class="links">
                {self.affected.iter().map(link).collect_view()}<span class="muted">{remark}</span>
            </span>
        }
        .into_any()
    }

    fn counts_table(&self) -> AnyView {
        let row = |(label, of): &(String, Maintenance)| {
            let counts = [
                of.pending_hosts,
                of.ongoing_hosts,
                of.pending_vms,
                of.ongoing_vms,
                of.pending_infra,
                of.ongoing_infra,
            ];
            let cell = |count: Option<u64>| {
                view! {
                    <td class="numeric">{count.map_or_else(|| "?".to_owned(), text::number)}</td>
                }
            };
            view! { <tr><th scope="row">{label.clone()}</th>{counts.map(cell)}</tr> }
        };
        let heading = |counted: &'static str| {
            [Progress::Pending, Progress::Ongoing].map(|progress| {
                view! {
                    <th scope="col" class="numeric">
                        {counted}
                        <br />
                        {format!(" {}", progress.keyword())}
                    </th>
                }
            })
        };
        let rows: Vec<_> = self.levels.iter().map(row).collect();
        view! {
            <div class="panel-part">
                <Table label="Maintenance counts">
                    <thead><tr><th scope="col">"Level"</th>{["Hosts", "VMs", "Sub-blocks"].map(heading)}</tr></thead>
                    <tbody>{rows}</tbody>
                </Table>
            </div>
        }
        .into_any()
    }
}

fn block_level(block: &Block) -> (String, Maintenance) {
    (format!("Block {}", block.name.short()), block.maintenance.clone())
}

fn window_facts(window: MaintenanceWindow, now: Timestamp) -> AnyView {
    let time = |label, at: Option<Timestamp>| match at {
        Some(at) => view! { <Fact label><Time at now /></Fact> }.into_any(),
        None => view! { <Fact label /> }.into_any(),
    };
    let reasons = window.kind.iter().chain(&window.reasons).map(|constant| text::plain_words(constant));
    let reasons = Some(reasons.collect::<Vec<_>>().join(" · ")).filter(|reasons| !reasons.is_empty());
    view! {
        {time("Window starts", window.starts_at)}
        {time("Window ends", window.ends_at)}
        <Fact label="Kind" value=reasons />
    }
    .into_any()
}

fn start_early(command: &Command) -> AnyView {
    view! {
        <div class="panel-foot stack">
            <h3>"Start it early"</h3>
            <p class="muted">
                "Berth does not run this. It interrupts the VMs there, so save checkpoints and delete multi-host \
                 GKE node pools first. "
                <ExternalLink
                    href=links::google_docs("/tpu/docs/all-capacity-maintenance-events")
                    label="Google's guide"
                />
            </p>
            <CommandBlock command=command.to_string() />
        </div>
    }
    .into_any()
}
