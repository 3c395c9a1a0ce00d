//! One wave: whom it interrupts, how to start it, and what to tell its teams.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Member, Stage};
use crate::{
    Keyword,
    names::{ProjectRef, ReservationRef, ResourceName},
    projects::{Project, sort_by_id},
    shell, text,
    topology::{Area, Topology, commands::start_maintenance},
};

const VMS_IN_A_NOTICE: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    /// From 1.
    pub number: usize,
    pub sub_blocks: Vec<ResourceName>,
    /// IDs, or numbers where they cannot be read.
    pub projects: Vec<ProjectRef>,
    /// Whether it is certain that it interrupts nobody.
    pub is_idle: bool,
    /// Whether it may also interrupt projects that could not be seen.
    pub has_unknown_projects: bool,
    /// The chips or GPUs that it takes down.
    pub amount: Option<u64>,
    pub vm_count: u64,
    /// Starts what is still scheduled, as far as Google allows that.
    pub command: Option<String>,
    /// How many sub-blocks of a saved wave could not be read.
    pub unread: usize,
    pub members: Vec<Member>,
}

impl Wave {
    pub(super) fn new(
        number: usize,
        members: Vec<Member>,
        unread: usize,
        reservation: &ReservationRef,
        topology: &Topology,
    ) -> Self {
        let add = |sum: u64, each: &Member| Some(sum.saturating_add(each.amount?));
        let vms = members.iter().map(|each| each.vm_count);
        Self {
            number,
            sub_blocks: members.iter().map(|each| each.name.clone()).collect(),
            projects: teams_on(&members).iter().map(Project::label).collect(),
            is_idle: unread == 0 && members.iter().all(Member::is_idle),
            has_unknown_projects: unread > 0
                || members.iter().any(|each| !each.tenants.is_complete),
            amount: members.iter().try_fold(0, add).filter(|_| unread == 0),
            vm_count: vms.fold(0, u64::saturating_add),
            command: command(&members, reservation, topology),
            unread,
            members,
        }
    }

    pub fn teams(&self) -> Vec<Project> {
        teams_on(&self.members)
    }

    pub fn count(&self, stage: Stage) -> usize {
        self.members
            .iter()
            .filter(|each| each.stage == stage)
            .count()
    }

    /// Such as `3 finished, 1 in progress`, or `Scheduled` when all are at one stage.
    pub fn progress_in_words(&self) -> String {
        let stages = Stage::ALL.iter().rev();
        let counts = stages.map(|stage| (self.count(*stage), stage.label()));
        let counts = counts.chain([(self.unread, "Unknown")]);
        match Vec::from_iter(counts.filter(|(count, _)| *count > 0)).as_slice() {
            [(_, only)] => (*only).to_owned(),
            several => {
                let part =
                    |(count, label): &(usize, &str)| format!("{count} {}", label.to_lowercase());
                text::joined(several.iter().map(part), ", ")
            }
        }
    }

    /// Why some of what is scheduled has no command.
    pub fn why_no_command(&self) -> Option<String> {
        let is_held = |each: &&Member| each.stage == Stage::Scheduled && !each.can_start_now();
        let held: Vec<_> = self.members.iter().filter(is_held).collect();
        let is_refused = held.iter().any(|each| each.can_start_early == Some(false));
        let verb = if is_refused {
            "does not allow"
        } else {
            "does not say that it allows"
        };
        let scope = match held.len() {
            0 => return None,
            all if all == self.count(Stage::Scheduled) => "this wave".to_owned(),
            some => text::count_of(some, "sub-block") + " of this wave",
        };
        Some(format!("Google {verb} an early start of {scope}."))
    }

    /// The message for one team, which names no other. `None` once nothing of theirs is scheduled.
    pub fn notice(&self, reservation: &ReservationRef, team: &Project) -> Option<String> {
        let scheduled = self
            .members
            .iter()
            .filter(|each| each.stage == Stage::Scheduled);
        let theirs: Vec<_> = scheduled
            .filter_map(|each| Some((each, each.tenants.of(&team.key())?)))
            .collect();
        if theirs.is_empty() {
            return None;
        }
        let count: u64 = theirs.iter().map(|(_, tenant)| tenant.vms).sum();
        let is_exact = theirs.iter().all(|(each, _)| each.tenants.is_complete);
        let start: Option<Timestamp> = theirs.iter().filter_map(|(each, _)| each.starts_at).min();
        let is_early = theirs.iter().any(|(each, _)| each.can_start_now());
        let when = match (start.map(text::date_time), is_early) {
            (Some(start), true) => format!(
                "Google will start it on {start}. We plan to start it earlier, so please tell us what time suits you."
            ),
            (None, true) => {
                "We plan to start it soon, so please tell us what time suits you.".to_owned()
            }
            (Some(start), false) => format!("Google will start it on {start}."),
            (None, false) => "Google has not given a date yet.".to_owned(),
        };
        let mut notice = format!(
            "Maintenance on the reservation {} in {} will interrupt {}{} of {}.\n{when}\nSave a checkpoint before it starts.",
            reservation.name,
            reservation.zone,
            if is_exact { "" } else { "at least " },
            text::count(count, "VM"),
            team.label(),
        );
        let vms = theirs.iter().flat_map(|(each, tenant)| each.vms_of(tenant));
        let named: Vec<_> = vms.take(VMS_IN_A_NOTICE).collect();
        for vm in &named {
            notice += &format!("\n- {}", vm.name);
        }
        let unnamed = count.saturating_sub(named.len() as u64);
        if unnamed > 0 && !named.is_empty() {
            notice += &format!("\n- and {} more", text::number(unnamed));
        }
        Some(notice)
    }
}

fn teams_on(members: &[Member]) -> Vec<Project> {
    let tenants = members.iter().flat_map(|each| &each.tenants.seen);
    let mut teams: Vec<_> = tenants.map(|tenant| tenant.project.clone()).collect();
    sort_by_id(&mut teams);
    teams.dedup();
    teams
}

/// One command for each sub-block, or for a block if all of it starts.
fn command(
    members: &[Member],
    reservation: &ReservationRef,
    topology: &Topology,
) -> Option<String> {
    let starting: Vec<_> = members.iter().filter(|each| each.can_start_now()).collect();
    let mut areas = Vec::new();
    for together in starting.chunk_by(|a, b| a.block == b.block) {
        let name = &together[0].block;
        let is_whole = topology.blocks.iter().any(|block| {
            let all = block.sub_blocks.len();
            block.name == *name
                && all == together.len()
                && block.sub_block_count == Some(all as u64)
        });
        if is_whole {
            areas.push(Area::Block(name));
        } else {
            areas.extend(together.iter().map(|each| Area::SubBlock(name, &each.name)));
        }
    }
    let commands = areas
        .iter()
        .map(|area| start_maintenance(reservation, *area));
    (!areas.is_empty()).then(|| shell::in_sequence(commands))
}
