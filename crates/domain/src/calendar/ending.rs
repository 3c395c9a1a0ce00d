//! What is lost when a reservation ends, and where to look for other capacity.

use jiff::Timestamp;

use crate::{
    Keyword,
    chooser::{ChooserAnswer, ChooserQuestion, Machine, Needs},
    finding::Finding,
    fit::Job,
    launch::LaunchFacts,
    links,
    projects::Project,
    requests::day_of,
    reservation::{Hardware, Reservation},
    text,
    topology::{ProjectUse, Usage},
};

/// The end of a reservation that is near it.
pub struct Ending {
    pub at: Timestamp,
    /// Whether its VMs end with it. Others go on running, without reserved capacity.
    pub deletes_vms: bool,
    /// Empty when nothing runs on it.
    pub losses: Vec<Loss>,
    /// The chooser, filled in with a replacement that starts on its last day.
    pub chooser_link: String,
}

pub struct Loss {
    /// Such as `48 VMs of team-llm will be deleted on 7 Jan 2027`.
    pub sentence: String,
    /// Where else that much fits.
    pub fit_link: Option<String>,
}

impl Ending {
    /// `None` unless it ends within 30 days, or with a commitment within 90.
    pub fn of(
        reservation: &Reservation,
        usage: &Usage,
        starts_at: Option<Timestamp>,
        now: Timestamp,
    ) -> Option<Self> {
        let by_commitment = reservation.ending_commitment();
        let is_near = Finding::ending(reservation, now).is_some()
            || by_commitment.is_some_and(|it| it.ends_soon(now));
        let at = reservation.ends_at.filter(|_| is_near)?;
        let deletes_vms = LaunchFacts::of(reservation).reservation_bound;
        let fate = match (deletes_vms, at > now) {
            (true, true) => "will be deleted",
            (true, false) => "should have been deleted",
            (false, true) => "will lose reserved capacity",
            (false, false) => "should have lost reserved capacity",
        };
        let loss = |what: String, amount: Option<u64>, project: Option<&Project>| Loss {
            sentence: format!("{what} {fate} on {}", text::date(at)),
            fit_link: amount
                .and_then(|amount| job_of(&reservation.hardware, amount))
                .map(|job| {
                    let project = project.and_then(Project::id);
                    job.to_query().with_some("project", project).on(links::FIT)
                }),
        };
        let of_project = |each: &ProjectUse| {
            let vms = text::count(each.vms.filter(|vms| *vms > 0)?, "VM");
            let at_least = if each.is_partial { "At least " } else { "" };
            let what = format!("{at_least}{vms} of {}", each.project.label());
            Some(loss(what, each.amount, Some(&each.project)))
        };
        let rest = match usage.unattributed {
            Some(0) => None,
            Some(amount) => {
                let words = text::count(amount, usage.unit.label());
                Some(loss(
                    format!("VMs of unknown projects ({words})"),
                    Some(amount),
                    None,
                ))
            }
            None => Some(loss(
                "Any VMs that could not be counted".to_owned(),
                None,
                None,
            )),
        };
        Some(Self {
            losses: usage
                .projects
                .iter()
                .filter_map(of_project)
                .chain(rest)
                .collect(),
            chooser_link: replacement(reservation, starts_at, at, now)
                .to_query()
                .on(links::CHOOSE),
            deletes_vms,
            at,
        })
    }
}

/// `amount` chips or GPUs as a job: the fewest equal slices that add up to it, or else VMs.
fn job_of(hardware: &Hardware, amount: u64) -> Option<Job> {
    let Hardware::Tpu { version, .. } = hardware else {
        let vms = amount.div_ceil(hardware.accelerators_per_vm()?.max(1));
        return Some(Job::Vms { vms, within: None });
    };
    let slices = (*version)?.slices();
    let slice = slices
        .into_iter()
        .rfind(|slice| amount.is_multiple_of(slice.chips))?;
    Some(Job::Slices {
        slices: amount / slice.chips,
        slice,
    })
}

/// As much of the same machine, for as long again if that is known.
fn replacement(
    reservation: &Reservation,
    starts_at: Option<Timestamp>,
    ends_at: Timestamp,
    now: Timestamp,
) -> Needs {
    let positive = |count: i64| u32::try_from(count).ok().filter(|count| *count > 0);
    let size = reservation
        .capacity
        .and_then(|all| positive(all.reserved.try_into().ok()?));
    let mut machines = Machine::ALL.iter().copied();
    let machine = machines.find(|machine| machine.is(&reservation.hardware));
    let since = starts_at.or(reservation.created_at);
    Needs {
        answers: [(ChooserQuestion::HighAssurance, ChooserAnswer::Yes)].into(),
        size: size.filter(|_| machine.is_some()),
        days: since.and_then(|since| positive(ends_at.duration_since(since).as_hours() / 24)),
        start: (ends_at > now).then(|| day_of(ends_at)),
        option: None,
        machine,
    }
}
