//! The sections of the top bar, and the pages in each.

use domain::links;

/// A page's path and name.
pub type Entry = (&'static str, &'static str);

/// One job that people come to do. It opens on its first page.
pub struct Section {
    pub label: &'static str,
    pub pages: &'static [Entry],
}

const fn section(label: &'static str, pages: &'static [Entry]) -> Section {
    Section { label, pages }
}

const CATALOG: Entry = (links::CATALOG, "Catalog");
const REQUESTS: Entry = (links::REQUESTS, "Requests");
const FIT: Entry = (links::FIT, "Fit");
const DIAGNOSE: Entry = (links::DIAGNOSE, "Diagnose a launch");
const CALENDAR: Entry = (links::CALENDAR, "Calendar");
const CHOOSE: &[Entry] = &[(links::CHOOSE, "Buy capacity")];

pub const FOR_OWNERS: &[Section] = &[
    section("Monitor", &[(links::HOME, "Reservations"), (links::EVENTS, "Events"), CALENDAR]),
    section(
        "Share",
        &[
            (links::ACCESS, "Access"),
            REQUESTS,
            (links::LOANS, "Loans"),
            (links::HISTORY, "History"),
            (links::SNAPSHOTS, "Snapshots"),
        ],
    ),
    section("Usage", &[(links::USAGE, "Usage")]),
    section("Run jobs", &[FIT, CATALOG, DIAGNOSE]),
    section("Buy", CHOOSE),
];

/// For someone who can read no reservation, to whom the other pages are empty.
pub const FOR_BORROWERS: &[Section] = &[
    section("Your capacity", &[(links::HOME, "Your capacity")]),
    section("Borrow", &[CATALOG, REQUESTS]),
    section("Run jobs", &[FIT, DIAGNOSE]),
    section("Buy", CHOOSE),
];

pub const SIGNED_OUT: &[Section] =
    &[section("Reservations", &[(links::HOME, "Reservations")]), section("Buy capacity", CHOOSE)];

impl Section {
    /// Whether `page` is this section's, or below one of its pages.
    pub fn holds(&self, page: &str) -> bool {
        let page = listed_under(page);
        self.pages
            .iter()
            .any(|(path, _)| page.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    }
}

/// The list that leads to `page`, for pages whose own path does not say.
fn listed_under(page: &str) -> &str {
    match page.split('/').nth(1) {
        Some("projects") if page.contains("/zones/") => links::HOME,
        Some("projects") => links::ACCESS,
        Some("changes") => links::HISTORY,
        _ => page,
    }
}
