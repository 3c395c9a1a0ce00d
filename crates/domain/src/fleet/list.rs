//! Filtering, sorting and paging, as a URL asks for them.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{
    calendar::FutureReservation,
    keywords,
    names::{ProjectRef, ReservationRef, Zone},
    paging::{Order, PageNumber},
    problem::Problem,
    query::Query,
    reservation::{Hardware, Health, Kind, Reservation},
    sharing::ShareType,
};

pub const PAGE_SIZE: usize = 50;

keywords! {
    #[derive(Default)]
    pub enum SortKey {
        /// Within each kind, since chips and GPUs cannot be compared.
        #[default]
        Size = ("size", "Size"),
        Name = ("name", "Reservation"),
        Project = ("project", "Owner project"),
        Zone = ("zone", "Zone"),
        Kind = ("kind", "Hardware"),
        Use = ("use", "In use"),
        Health = ("health", "Health"),
        Sharing = ("sharing", "Sharing"),
        Ends = ("ends", "Ends"),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReservationFilter {
    pub text: Option<String>,
    pub project: Option<ProjectRef>,
    pub zone: Option<Zone>,
    pub kind: Option<Kind>,
    pub health: Option<Health>,
    pub sharing: Option<ShareType>,
}

impl ReservationFilter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn admits(&self, reservation: &Reservation) -> bool {
        let place = &reservation.reference;
        let description = reservation.description.as_deref().unwrap_or_default();
        allows(&self.project, &place.project)
            && allows(&self.zone, &place.zone)
            && allows(&self.kind, &reservation.hardware.kind())
            && allows(&self.health, &reservation.health)
            && allows(&self.sharing, &reservation.sharing.share_type)
            && self.text.as_ref().is_none_or(|text| {
                mentions_every_word(place, &reservation.hardware, description, text)
            })
    }

    /// A future reservation has no health or sharing yet, so a filter on those leaves it out.
    pub fn admits_future(&self, future: &FutureReservation) -> bool {
        let place = future.target();
        allows(&self.project, &place.project)
            && allows(&self.zone, &place.zone)
            && allows(&self.kind, &future.hardware.kind())
            && (self.health, self.sharing) == (None, None)
            && (self.text.as_ref())
                .is_none_or(|text| mentions_every_word(&place, &future.hardware, "", text))
    }
}

fn allows<T: PartialEq>(wanted: &Option<T>, actual: &T) -> bool {
    wanted.as_ref().is_none_or(|wanted| wanted == actual)
}

fn mentions_every_word(
    place: &ReservationRef,
    hardware: &Hardware,
    description: &str,
    words: &str,
) -> bool {
    let hardware = hardware.label();
    let said = format!(
        "{} {} {} {hardware} {description}",
        place.name, place.project, place.zone
    );
    let said = said.to_lowercase();
    words
        .to_lowercase()
        .split_whitespace()
        .all(|word| said.contains(word))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListOptions {
    pub filter: ReservationFilter,
    pub sort: SortKey,
    pub order: Order,
    pub page: PageNumber<PAGE_SIZE>,
}

impl ListOptions {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let (sort, order) = match (query.keyword("sort")?, query.keyword("order")?) {
            (None | Some(SortKey::Size), None) => (SortKey::Size, Order::Descending),
            // An order alone is by name, as in links from when that was the default.
            (sort, order) => (sort.unwrap_or(SortKey::Name), order.unwrap_or_default()),
        };
        Ok(Self {
            filter: ReservationFilter {
                text: query.words("q")?.map(str::to_owned),
                project: query.parsed("project", "a project ID")?,
                zone: query.parsed("zone", "a zone")?,
                kind: query.keyword("kind")?,
                health: query.keyword("health")?,
                sharing: query.keyword("sharing")?,
            },
            sort,
            order,
            page: PageNumber::from_query(query)?,
        })
    }

    /// Sorts `matching`, and keeps the page that was asked for.
    pub fn arrange<'a>(&self, mut matching: Vec<&'a Reservation>) -> Vec<&'a Reservation> {
        matching.sort_by(|a, b| {
            let by_name = || a.reference.name.cmp(&b.reference.name);
            self.compare(a, b)
                .then_with(by_name)
                .then_with(|| a.reference.cmp(&b.reference))
        });
        self.page.of(matching)
    }

    fn compare(&self, a: &Reservation, b: &Reservation) -> Ordering {
        let order = self.order;
        let (here, there) = (&a.reference, &b.reference);
        let percent = |of: &Reservation| of.capacity?.percent_used();
        let reach = |of: &Reservation| Some((of.sharing.share_type, of.sharing.consumers.len()));
        let size = |of: &Reservation| Some(of.accelerators()?.reserved);
        match self.sort {
            SortKey::Size => {
                (a.hardware.kind().cmp(&b.hardware.kind())).then(order.compare(size(a), size(b)))
            }
            SortKey::Name => order.compare(Some(&here.name), Some(&there.name)),
            SortKey::Project => order.compare(Some(&here.project), Some(&there.project)),
            SortKey::Zone => order.compare(Some(&here.zone), Some(&there.zone)),
            SortKey::Kind => order.compare(Some(a.hardware.label()), Some(b.hardware.label())),
            SortKey::Use => order.compare(percent(a), percent(b)),
            SortKey::Health => order.compare(Some(a.health), Some(b.health)),
            SortKey::Sharing => order.compare(reach(a), reach(b)),
            SortKey::Ends => order.compare(a.ends_at, b.ends_at),
        }
    }
}
