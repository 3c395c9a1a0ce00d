//! The words that Berth's pages use, each with one meaning.

use domain::links;
use leptos::prelude::*;

use crate::{
    page::Route,
    ui::{Document, Fact, Facts, Heading, Panel},
};

type Terms = &'static [(&'static str, &'static str)];

const HARDWARE: Terms = &[
    ("Reservation", "Capacity that Google holds for a project in one zone. It is billed whether or not it is used."),
    ("Block", "A part of a reservation whose machines are close together on the network."),
    ("Sub-block", "A part of a block. On TPU7x it has 64 chips in 16 hosts, and Google also calls it a cube."),
    ("Host", "One physical machine. It usually runs one VM."),
    ("Chip, GPU", "The units in which Berth counts TPU and GPU capacity. Other reservations are counted in VMs."),
    ("Slice", "TPU chips that are connected to run one job. Its shape, such as 4x4x8, multiplies to its chips."),
    ("Consumed automatically", "Any matching VM uses the reservation. A launch cannot name it, or one of its blocks."),
    ("Preview", "A Google feature that is not generally available yet, and has limited support."),
    ("Commitment", "A contract for one or three years. When a GPU commitment ends, Google deletes its reservations."),
];

const STATES: Terms = &[
    ("Degraded", "Google reports a hardware fault in it."),
    ("Idle", "Reserved, and not used by any VM."),
    ("Stranded", "Idle and healthy, but in a sub-block that is partly used, so a large job cannot use it."),
    ("Spare", "A sub-block that is healthy, idle and not in maintenance."),
    ("Wave", "Sub-blocks whose maintenance you start together."),
    ("Unattributed", "In use, but Berth cannot tell by which project."),
    ("Unobserved", "Time for which Berth has no data. It is never counted as healthy or idle."),
];

const SHARING: Terms = &[
    ("Owner project", "The project that holds a reservation. An owner is a person who can update that reservation."),
    ("Consumer project", "A project that a reservation is shared with."),
    ("Loan", "A consumer's access, with an amount, a last day or both. Google does not enforce either."),
    ("Standing access", "Access with no amount and no last day."),
    ("Catalog", "The reservations that owners have listed, so that other teams can request access."),
    ("Review", "The page that shows a sharing change and its checks before anything is sent to Google."),
    ("Snapshot", "A frozen copy of a reservation's pages, for people who have no role in the owner project."),
    ("Watcher", "An optional read-only identity that records events and usage, and sends alerts."),
];

pub fn route() -> Route {
    Route::fixed(links::GLOSSARY, draw)
}

fn draw() -> AnyView {
    let group = |(title, terms): (&'static str, Terms)| {
        let facts = terms.iter().map(|(label, meaning)| view! { <Fact label=*label>{*meaning}</Fact> });
        view! { <Panel title><Facts>{facts.collect_view()}</Facts></Panel> }
    };
    view! {
        <Document title="Glossary">
            <Heading title="Glossary" />
            {[("Capacity", HARDWARE), ("Health and use", STATES), ("Sharing", SHARING)].map(group)}
        </Document>
    }
    .into_any()
}
