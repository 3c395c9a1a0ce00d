//! Which sub-blocks go together, so that teams are interrupted as few times as possible.
//!
//! With a cap this is bin packing. A greedy split comes first, and a bounded search improves on it.
//! The search is exhaustive for up to 8 sub-blocks of one group of teams.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use crate::names::ProjectRef;

/// A larger group keeps its greedy split.
const MOST_SEARCHED: usize = 48;
const MOST_STEPS: usize = 10_000;

/// A sub-block, or several together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Load {
    pub teams: BTreeSet<ProjectRef>,
    pub size: u64,
}

impl Load {
    fn add(&mut self, other: &Self) {
        self.teams.extend(other.teams.iter().cloned());
        self.size = self.size.saturating_add(other.size);
    }

    fn has_room(&self, other: &Self, cap: u64) -> bool {
        self.size.saturating_add(other.size) <= cap
    }
}

/// Positions in a list of loads, and their sum.
#[derive(Clone, Default)]
struct Bin {
    members: Vec<usize>,
    load: Load,
}

impl Bin {
    fn add(&mut self, loads: &[Load], member: usize) {
        self.members.push(member);
        self.load.add(&loads[member]);
    }
}

/// Joins the `members` that share a team, directly or through others. The smallest group is first.
pub(super) fn groups(loads: &[Load], members: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = Vec::<Bin>::new();
    for &member in members {
        let shares_a_team = |group: &mut Bin| !group.load.teams.is_disjoint(&loads[member].teams);
        let linked = groups.extract_if(.., shares_a_team);
        let joined = linked.reduce(|mut joined, group| {
            joined.members.extend(group.members);
            joined.load.add(&group.load);
            joined
        });
        let mut joined = joined.unwrap_or_default();
        joined.add(loads, member);
        groups.push(joined);
    }
    groups.sort_by_cached_key(|group| (group.load.size, group.load.teams.clone()));
    groups.into_iter().map(|group| group.members).collect()
}

/// Splits `members` into waves of at most `cap`, which no single load exceeds.
pub(super) fn split(loads: &[Load], members: &[usize], cap: Option<u64>) -> Vec<Vec<usize>> {
    let mut best = greedy(loads, members, cap);
    if let Some(cap) = cap.filter(|_| best.len() > 1 && members.len() <= MOST_SEARCHED) {
        let mut order = members.to_vec();
        order.sort_by_key(|&member| (Reverse(loads[member].teams.len()), &loads[member]));
        // Room that no load can fill would weaken the lower bound.
        let step = order.iter().fold(0, |step, &it| gcd(step, loads[it].size));
        let mut search = Search {
            loads,
            cap: cap - cap.checked_rem(step).unwrap_or(0),
            steps_left: MOST_STEPS,
            best,
        };
        search.place(&order, &[], 0);
        best = search.best;
    }
    let mut waves: Vec<_> = best.into_iter().map(|bin| bin.members).collect();
    waves.iter_mut().for_each(|wave| wave.sort_unstable());
    waves.sort_unstable();
    waves
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn interruptions(bins: &[Bin]) -> usize {
    bins.iter().map(|bin| bin.load.teams.len()).sum()
}

/// Starts each wave with the most shared sub-block, and fills it with those of the same teams.
fn greedy(loads: &[Load], members: &[usize], cap: Option<u64>) -> Vec<Bin> {
    let mut bins = Vec::new();
    let Some(cap) = cap else {
        let mut all = Bin::default();
        members.iter().for_each(|&member| all.add(loads, member));
        bins.extend((!members.is_empty()).then_some(all));
        return bins;
    };
    let mut alike = BTreeMap::<&Load, VecDeque<usize>>::new();
    for &member in members {
        alike.entry(&loads[member]).or_default().push_back(member);
    }
    while !alike.is_empty() {
        let mut bin = Bin::default();
        loop {
            let belongs = |load: &Load| {
                let is_related = load.teams.is_empty() || !load.teams.is_disjoint(&bin.load.teams);
                bin.members.is_empty() || (is_related && bin.load.has_room(load, cap))
            };
            let candidates = alike.iter_mut().filter(|(load, _)| belongs(load));
            let next = candidates.min_by_key(|(load, left)| {
                let known = load.teams.intersection(&bin.load.teams).count();
                let new = if known == 0 {
                    0
                } else {
                    load.teams.len() - known
                };
                // What does not fill whole waves of its own is best placed here.
                let odd = load.size.saturating_mul(left.len() as u64) % cap.max(1);
                (new, Reverse(load.teams.len()), odd == 0, odd)
            });
            let Some(member) = next.and_then(|(_, left)| left.pop_front()) else {
                break;
            };
            bin.add(loads, member);
            alike.retain(|_, left| !left.is_empty());
        }
        bins.push(bin);
    }
    bins
}

struct Search<'a> {
    loads: &'a [Load],
    cap: u64,
    steps_left: usize,
    best: Vec<Bin>,
}

impl Search<'_> {
    /// Tries the first of `left` in each of `bins` from `first_bin` on, and in a new one.
    fn place(&mut self, left: &[usize], bins: &[Bin], first_bin: usize) {
        if self.steps_left == 0 || self.lower_bound(left, bins) >= interruptions(&self.best) {
            return;
        }
        self.steps_left -= 1;
        let Some((&member, rest)) = left.split_first() else {
            self.best = bins.to_vec();
            return;
        };
        let loads = self.loads;
        // Swapping two loads that are alike changes nothing.
        let has_twin = rest.first().is_some_and(|&it| loads[it] == loads[member]);
        for index in first_bin..=bins.len() {
            let mut tried = bins.to_vec();
            tried.resize_with(bins.len().max(index + 1), Bin::default);
            if tried[index].load.has_room(&loads[member], self.cap) {
                tried[index].add(loads, member);
                self.place(rest, &tried, if has_twin { index } else { 0 });
            }
        }
    }

    /// A team needs further waves for whatever does not fit in those that already interrupt it.
    fn lower_bound(&self, left: &[usize], bins: &[Bin]) -> usize {
        let mut unplaced = BTreeMap::<_, u64>::new();
        for load in left.iter().map(|&member| &self.loads[member]) {
            for team in &load.teams {
                let sum = unplaced.entry(team).or_default();
                *sum = sum.saturating_add(load.size);
            }
        }
        let further = unplaced.into_iter().map(|(team, size)| {
            let own = bins.iter().filter(|bin| bin.load.teams.contains(team));
            let over = own.fold(size, |over, bin| {
                over.saturating_sub(self.cap - bin.load.size)
            });
            over.div_ceil(self.cap.max(1)) as usize
        });
        interruptions(bins) + further.sum::<usize>()
    }
}
