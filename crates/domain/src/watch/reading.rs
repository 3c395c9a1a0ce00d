//! What one reading of a reservation shows, and what it rules out.

use jiff::{Timestamp, civil::Date};

use super::{Absence, cause_of, track};
use crate::{
    events::{DAY, Detail, Event, EventKind, Onset},
    finding::Finding,
    loans::Overrun,
    names::ProjectRef,
    problem::Problem,
    requests::day_of,
    reservation::{Health, Reservation},
    reservation_key::ReservationKey,
    sharing::ShareType,
    topology::{Block, Extent, Topology, Wave},
};

/// A loan is due from this many days before its last day.
const LOAN_NOTICE_DAYS: i32 = 3;

/// A loan that has a last day.
#[derive(Clone, Debug)]
pub struct DueLoan {
    pub borrower: ProjectRef,
    pub last_day: Date,
}

/// A loan that is not known to be within its amount.
#[derive(Clone, Debug)]
pub struct LoanUse {
    pub borrower: ProjectRef,
    /// `None` when the project's use could not be read.
    pub overrun: Option<Overrun>,
}

pub struct Reading<'a> {
    /// With its commitments, as far as they were read.
    pub reservation: &'a Reservation,
    /// Empty for a reservation without blocks.
    pub topology: &'a Topology,
    pub loans: &'a [DueLoan],
    pub overruns: &'a [LoanUse],
    /// Of whatever is new: whether the owner project was read in the round before.
    pub onset: Onset,
    pub at: Timestamp,
}

impl Reading<'_> {
    /// The reservation's events after this reading, given those that were `open`.
    pub fn follow(&self, open: &[Event]) -> Vec<Event> {
        let mut seen = [
            self.faults(open),
            self.maintenance(open),
            self.ending(open),
            self.due_loans(),
            self.overruns(),
            self.idleness(),
        ]
        .concat();
        for event in &mut seen {
            let was_hidden = self.onset == Onset::Seen && open.iter().any(|gap| gap.hides(event));
            event.onset = if was_hidden { Onset::InGap } else { self.onset };
        }
        // Idleness has lasted only if it was watched all the while.
        let starts_again = |event: &Event| {
            let is_after_gap =
                |new: &Event| new.kind() == EventKind::Idle && new.onset != Onset::Seen;
            event.kind() == EventKind::Idle && !event.is_confirmed && seen.iter().any(is_after_gap)
        };
        let open: Vec<_> = open
            .iter()
            .filter(|event| !starts_again(event))
            .cloned()
            .collect();
        seen.extend(self.gaps());
        track(&open, seen, |event| self.absence(event), self.at)
    }

    fn event(&self, detail: Detail) -> Event {
        Event::on(&ReservationKey::of(self.reservation), detail, self.at)
    }

    fn faults(&self, open: &[Event]) -> Vec<Event> {
        let mut faults = Vec::new();
        for (block, sub_block) in self.topology.degraded() {
            let Extent {
                projects,
                shows_everyone,
                ..
            } = Extent::of([sub_block]);
            let what = sub_block.faults(&self.reservation.hardware);
            let event = self.event(Detail::Fault {
                what,
                shows_everyone,
            });
            faults.push(Event {
                projects,
                ..event.within(&block.name, Some(&sub_block.name))
            });
        }
        // The reservation's own health counts only where no sub-block will ever account for it.
        let gaps = self
            .topology
            .blocks
            .iter()
            .map(|block| &block.gap)
            .chain([&self.topology.gap]);
        let may_be_explained = gaps.flatten().any(|gap| !gap.is_refusal())
            || open
                .iter()
                .any(|event| event.kind() == EventKind::Degraded && event.from_blocks);
        if self.reservation.health == Health::Degraded && faults.is_empty() && !may_be_explained {
            faults.push(self.event(Detail::Fault {
                what: None,
                shows_everyone: false,
            }));
        }
        faults
    }

    fn maintenance(&self, open: &[Event]) -> Vec<Event> {
        let is_whole = self.topology.is_whole();
        let event = |Wave {
                         starts_at,
                         is_ongoing,
                         sub_blocks,
                     }| {
            let extent = (!sub_blocks.is_empty()).then(|| Extent::of(sub_blocks));
            let detail = Detail::Maintenance {
                starts_at,
                sub_blocks: extent.as_ref().map(|extent| extent.sub_blocks),
                has_begun: is_ongoing,
                shows_everyone: is_whole
                    && extent.as_ref().is_some_and(|extent| extent.shows_everyone),
            };
            Event {
                subject: starts_at.map(|start| start.to_string()).unwrap_or_default(),
                from_blocks: extent.is_some(),
                projects: extent.map_or_else(
                    || self.reservation.sharing.consumers.clone(),
                    |extent| extent.projects,
                ),
                ..self.event(detail)
            }
        };
        // While its blocks cannot be read, the reservation only repeats what they had announced.
        let is_known = open
            .iter()
            .any(|event| event.kind() == EventKind::Maintenance && event.from_blocks);
        let waves = Wave::all(self.reservation, self.topology).into_iter();
        waves
            .map(event)
            .filter(|event| event.from_blocks || is_whole || !is_known)
            .collect()
    }

    /// An end that was announced stands while a commitment is unread, and once its term has run out.
    fn ending(&self, open: &[Event]) -> Vec<Event> {
        let reservation = self.reservation;
        let announced = open.iter().find_map(|event| match event.detail {
            Detail::Ending { ends_at } => Some(ends_at),
            _ => None,
        });
        let has_run_out = |end: Timestamp| {
            let mut all = reservation.commitment_details.iter();
            end <= self.at && all.any(|each| !each.auto_renew && each.ends_at == Some(end))
        };
        let standing = announced.filter(|end| reservation.may_end_sooner() || has_run_out(*end));
        let seen = Finding::ending(reservation, self.at).and(reservation.ends_at);
        let event = |ends_at| Event {
            projects: reservation.sharing.consumers.clone(),
            ..self.event(Detail::Ending { ends_at })
        };
        Vec::from_iter(seen.into_iter().chain(standing).min().map(event))
    }

    fn due_loans(&self) -> Vec<Event> {
        let sharing = &self.reservation.sharing;
        let mut events = Vec::new();
        let due_by = day_of(self.at + DAY * LOAN_NOTICE_DAYS);
        for DueLoan { borrower, last_day } in self.loans {
            if *last_day <= due_by && sharing.consumers.contains(borrower) {
                events.push(Event {
                    subject: borrower.to_string(),
                    projects: [borrower.clone()].into(),
                    ..self.event(Detail::Loan {
                        last_day: *last_day,
                    })
                });
            }
        }
        events
    }

    fn overruns(&self) -> Vec<Event> {
        let event = |LoanUse { borrower, overrun }: &LoanUse| {
            let Overrun {
                used,
                promised,
                unit,
            } = (*overrun)?;
            Some(Event {
                subject: borrower.to_string(),
                projects: [borrower.clone()].into(),
                // Use by project is only for those who can list blocks.
                from_blocks: true,
                ..self.event(Detail::Overrun {
                    used,
                    promised,
                    unit,
                })
            })
        };
        self.overruns.iter().filter_map(event).collect()
    }

    fn idleness(&self) -> Vec<Event> {
        let capacity = Finding::idle(self.reservation).and(self.reservation.accelerators());
        let detail = capacity.and_then(|capacity| {
            Some(Detail::Idle {
                amount: capacity.free()?,
                unit: capacity.unit,
            })
        });
        Vec::from_iter(detail.map(|detail| self.event(detail)))
    }

    fn gaps(&self) -> Vec<Event> {
        let unreadable = |problem: &Problem| Event {
            from_blocks: true,
            ..self.event(Detail::Unreadable {
                cause: cause_of(problem),
            })
        };
        let mut gaps = Vec::from_iter(self.topology.gap.as_ref().map(unreadable));
        for block in &self.topology.blocks {
            gaps.extend(
                block
                    .gap
                    .as_ref()
                    .map(|gap| unreadable(gap).within(&block.name, None)),
            );
            for each in block
                .sub_blocks
                .iter()
                .filter(|each| each.health == Health::Unknown)
            {
                gaps.push(
                    self.event(Detail::Unreported)
                        .within(&block.name, Some(&each.name)),
                );
            }
        }
        gaps
    }

    fn absence(&self, event: &Event) -> Absence {
        let (reservation, topology) = (self.reservation, self.topology);
        let is_over = match &event.detail {
            Detail::Fault { .. } | Detail::Unreported if event.sub_block.is_some() => {
                return self.absence_on_sub_block(event);
            }
            Detail::Fault { .. } => reservation.health == Health::Healthy,
            Detail::Maintenance { .. } if event.from_blocks => {
                topology.is_whole() && !topology.blocks.is_empty()
            }
            Detail::Maintenance { .. } => {
                topology.is_whole() || reservation.maintenance.progress().is_none()
            }
            Detail::Idle { .. } => reservation
                .capacity
                .is_some_and(|capacity| capacity.in_use.is_some()),
            Detail::Loan { .. } => reservation.sharing.share_type != ShareType::Unknown,
            Detail::Overrun { .. } => self
                .overruns
                .iter()
                .all(|each| !event.projects.contains(&each.borrower)),
            Detail::Unreadable { .. } => topology.gap.is_none(),
            _ => true,
        };
        if is_over {
            Absence::Over
        } else {
            Absence::Unknown
        }
    }

    /// An empty list proves nothing: it is also what a reply without its items looks like.
    fn absence_on_sub_block(&self, event: &Event) -> Absence {
        let blocks = &self.topology.blocks;
        let missing_from = |listed: usize| {
            if listed == 0 {
                Absence::Unknown
            } else {
                Absence::Gone
            }
        };
        let Some(Block { sub_blocks, .. }) = blocks
            .iter()
            .find(|each| Some(&each.name) == event.block.as_ref())
        else {
            return missing_from(blocks.len());
        };
        match sub_blocks
            .iter()
            .find(|each| Some(&each.name) == event.sub_block.as_ref())
        {
            Some(each) if each.health == Health::Unknown => Absence::Unknown,
            Some(_) => Absence::Over,
            None => missing_from(sub_blocks.len()),
        }
    }
}
