//! What one request may ask for.

use jiff::{SignedDuration, Timestamp, civil::Date};

use crate::{
    chooser::{ConsumptionOption, Machine, Needs, table::CALENDAR_MAX_DAYS},
    requests::day_of,
    reservation::Kind,
    text,
};

const MAX_GPU_VMS: u32 = 80;
const TPU_CHIP_COUNTS: [u32; 10] = [1, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const GPU_NOTICE_HOURS: i64 = 87;
const TPU_NOTICE_HOURS: i64 = 6;
const GPU_HORIZON_DAYS: i64 = 60;
const TPU_HORIZON_DAYS: i64 = 120;

/// Each limit that `needs` breaks, as a sentence that says what would do.
pub fn breaches(needs: &Needs, now: Timestamp) -> Vec<String> {
    let too_long = (needs.days.filter(|days| *days > CALENDAR_MAX_DAYS)).map(|days| {
        format!(
            "Calendar mode lasts 1 to {CALENDAR_MAX_DAYS} days, not {}.",
            text::number(days.into())
        )
    });
    too_long
        .into_iter()
        .chain(size_and_start_breaches(needs, now))
        .collect()
}

pub fn size_and_start_breaches(needs: &Needs, now: Timestamp) -> Vec<String> {
    let Some(machine) = needs
        .machine
        .filter(|machine| ConsumptionOption::Calendar.is_offered_for(*machine))
    else {
        return Vec::new();
    };
    let size = needs.size.and_then(|size| size_breach(machine, size));
    let start = needs
        .start
        .and_then(|start| start_breach(machine, start, now));
    size.into_iter().chain(start).collect()
}

fn size_breach(machine: Machine, size: u32) -> Option<String> {
    let asked = text::number(size.into());
    if machine.kind() == Kind::Gpu {
        return (size > MAX_GPU_VMS).then(|| {
            format!(
                "Calendar mode takes up to {MAX_GPU_VMS} GPU VMs in a request, not {asked}. Separate requests may \
                 land in different clusters."
            )
        });
    }
    let remedy = match TPU_CHIP_COUNTS.into_iter().find(|count| *count >= size) {
        Some(count) if count == size => return None,
        Some(count) => format!("The next size up is {}.", text::number(count.into())),
        None => "Separate requests may land in different clusters.".to_owned(),
    };
    let counts = text::or_list(TPU_CHIP_COUNTS.map(|count| text::number(count.into())));
    Some(format!(
        "Calendar mode takes exactly {counts} chips in a request, not {asked}. {remedy}"
    ))
}

fn start_breach(machine: Machine, start: Date, now: Timestamp) -> Option<String> {
    let earliest = earliest_start(machine, now);
    if start < day_of(earliest) {
        let (hours, earliest) = (notice_hours(machine), text::date_time(earliest));
        return Some(format!(
            "Calendar mode needs {hours} hours' notice, so the earliest start is {earliest}."
        ));
    }
    let latest = latest_start(machine, now);
    let (hardware, days) = horizon(machine);
    (start > day_of(latest)).then(|| {
        format!(
            "Calendar mode shows {hardware} {days} days ahead, so the latest start is {}.",
            text::date(latest)
        )
    })
}

/// The kind of hardware, and how many days ahead it can be booked.
fn horizon(machine: Machine) -> (&'static str, i64) {
    if machine.kind() == Kind::Tpu {
        ("TPUs", TPU_HORIZON_DAYS)
    } else {
        ("GPUs", GPU_HORIZON_DAYS)
    }
}

fn notice_hours(machine: Machine) -> i64 {
    if machine.kind() == Kind::Tpu {
        TPU_NOTICE_HOURS
    } else {
        GPU_NOTICE_HOURS
    }
}

pub(super) fn earliest_start(machine: Machine, now: Timestamp) -> Timestamp {
    hours_after(now, notice_hours(machine))
}

pub(super) fn latest_start(machine: Machine, now: Timestamp) -> Timestamp {
    hours_after(now, 24 * horizon(machine).1)
}

pub(super) fn hours_after(time: Timestamp, hours: i64) -> Timestamp {
    time.checked_add(SignedDuration::from_hours(hours))
        .unwrap_or(Timestamp::MAX)
}
