//! Plans scheduled maintenance as waves, to be started early one after another.

mod member;
mod packing;
mod saved;
mod summary;
mod wave;

use std::collections::BTreeMap;

pub use member::{Member, Stage};
use packing::Load;
use saved::Run;
pub use saved::{PARAMETER as WAVE_PARAMETER, SavedWaves};
use serde::{Deserialize, Serialize};
pub use wave::Wave;

use crate::{
    Keyword,
    fit::Question,
    forms::{Field, Mistake},
    loans::unit_of,
    query::Query,
    reservation::{Reservation, Unit},
    text,
    topology::{PlacedVm, Topology},
};

pub const CAP: Field = Field {
    name: "cap",
    label: "Limit for each wave",
    limit: 40,
    if_blank: None,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MaintenancePlan {
    /// Idle sub-blocks, then teams from the smallest up, then sub-blocks whose teams are unknown.
    pub waves: Vec<Wave>,
    /// What had started before the waves were planned.
    pub in_progress: Vec<Member>,
    pub unit: Unit,
    pub cap: Option<u64>,
    /// Google does not say which sub-blocks have the maintenance, so all are taken to have it.
    pub is_assumed: bool,
    /// The parameters that keep these waves; `None` when a link cannot hold them.
    #[serde(skip)]
    pub saved_as: Option<Query>,
}

/// The cap that `query` asks for, in the reservation's chips or GPUs.
pub fn read_cap(query: &Query, reservation: &Reservation) -> Result<Option<u64>, Mistake> {
    let hardware = &reservation.hardware;
    let typed = query.single(CAP.name).map_err(|problem| problem.advice);
    let read = |typed| Question::amount_in(typed, unit_of(hardware.kind()), Some(hardware));
    let cap = typed.and_then(|typed| typed.map(read).transpose());
    cap.map_err(|why| Mistake::new(CAP.name.to_owned(), why))
}

impl MaintenancePlan {
    /// Keeps the `saved` waves, and plans whatever else is scheduled after them.
    pub fn new(
        reservation: &Reservation,
        topology: &Topology,
        cap: Option<u64>,
        saved: &SavedWaves,
    ) -> Result<Self, Mistake> {
        let unit = unit_of(reservation.hardware.kind());
        let all = Member::all(reservation, topology);
        let numbers = |each: &Member| saved::numbers(&each.block, &each.name);
        let positions: BTreeMap<_, _> = (all.iter().enumerate())
            .filter_map(|(position, each)| Some((numbers(each)?, position)))
            .collect();
        let has_numbers = positions.len() == all.len();

        let mut left: Vec<_> = all.into_iter().map(Some).collect();
        let mut groups = Vec::new();
        for runs in &saved.0 {
            let (mut members, mut unread) = (Vec::new(), 0);
            for number in runs.iter().flat_map(|run| run.all()) {
                match positions.get(&number) {
                    Some(&position) => members.extend(left[position].take()),
                    None => unread += 1,
                }
            }
            groups.push((members, unread));
        }
        let left = left.into_iter().flatten();
        let (scheduled, in_progress): (Vec<_>, _) = left
            .filter(|each| each.stage != Stage::Finished)
            .partition(|each| each.stage == Stage::Scheduled);
        check_cap(&scheduled, cap, unit)?;

        let mut saving = saved.clone();
        for members in arrange(&scheduled, cap) {
            saving
                .0
                .push(Run::covering(members.iter().filter_map(numbers)));
            groups.push((members, 0));
        }
        groups.retain(|(members, unread)| members.len() + unread > 0);
        let wave = |(number, (members, unread))| {
            Wave::new(number, members, unread, &reservation.reference, topology)
        };
        Ok(Self {
            waves: (1..).zip(groups).map(wave).collect(),
            is_assumed: !topology.blocks.is_empty()
                && member::unplaced(reservation, topology).is_some(),
            saved_as: saving.to_query().filter(|_| has_numbers),
            in_progress,
            unit,
            cap,
        })
    }

    /// The sub-blocks of all waves.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.waves.iter().flat_map(|wave| &wave.members)
    }

    /// Adds those of `vms` that are in a wave, and not yet named.
    pub fn name_vms<'a>(&mut self, vms: impl IntoIterator<Item = &'a PlacedVm>) {
        let mut by_hash = BTreeMap::<_, Vec<_>>::new();
        for vm in vms {
            by_hash
                .entry(vm.sub_block.as_str())
                .or_default()
                .push(&vm.instance);
        }
        for member in self.waves.iter_mut().flat_map(|wave| &mut wave.members) {
            let found = member.hash.as_deref().and_then(|hash| by_hash.get(hash));
            member
                .vms
                .extend(found.into_iter().flatten().map(|&vm| vm.clone()));
            // A shorter name goes first, so that `w2` comes before `w10`.
            member.vms.sort_by_cached_key(|vm| {
                (vm.project.clone(), vm.name.as_str().len(), vm.name.clone())
            });
            member.vms.dedup();
        }
    }
}

fn check_cap(scheduled: &[Member], cap: Option<u64>, unit: Unit) -> Result<(), Mistake> {
    let Some(cap) = cap else { return Ok(()) };
    let sizes: Option<Vec<_>> = scheduled.iter().map(|each| each.amount).collect();
    let why = match sizes.map(|sizes| sizes.into_iter().max().unwrap_or(0)) {
        Some(largest) if largest <= cap => return Ok(()),
        Some(largest) => format!(
            "Maintenance takes down a whole sub-block, so enter at least {}.",
            text::count(largest, unit.label())
        ),
        None => "Google does not give the size of every sub-block, so a limit cannot be kept. Leave it empty.".to_owned(),
    };
    Err(Mistake::new(CAP.name.to_owned(), why))
}

fn arrange(scheduled: &[Member], cap: Option<u64>) -> Vec<Vec<Member>> {
    let load = |each: &Member| Load {
        teams: each
            .tenants
            .seen
            .iter()
            .map(|it| it.project.key())
            .collect(),
        size: each.amount.unwrap_or(0),
    };
    let loads: Vec<_> = scheduled.iter().map(load).collect();
    let (used, unseen): (Vec<_>, Vec<_>) =
        (0..loads.len()).partition(|&it| !loads[it].teams.is_empty());
    let (idle, unknown) = unseen.into_iter().partition(|&it| scheduled[it].is_idle());

    let groups = [idle]
        .into_iter()
        .chain(packing::groups(&loads, &used))
        .chain([unknown]);
    let waves = groups.flat_map(|group: Vec<usize>| packing::split(&loads, &group, cap));
    let members = |wave: Vec<usize>| wave.into_iter().map(|it| scheduled[it].clone()).collect();
    waves.map(members).collect()
}
