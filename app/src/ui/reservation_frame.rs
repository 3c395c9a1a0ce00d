//! The heading and tabs that the pages of one reservation share.

use domain::{links, names::ReservationRef, query::Query, reservation::Reservation};
use leptos::prelude::*;
use portal::Freshness;

use super::{Crumb, Document, Exports, Footer, Heading, HealthBadge, StaleNotice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Overview,
    Sharing,
}

impl Tab {
    const ALL: [Self; 2] = [Self::Overview, Self::Sharing];

    fn label(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Sharing => "Sharing",
        }
    }

    fn link(self, reservation: &ReservationRef) -> String {
        match self {
            Self::Overview => links::overview(reservation),
            Self::Sharing => links::sharing(reservation),
        }
    }
}

/// The levels above a reservation.
pub fn crumbs_to(reservation: &ReservationRef) -> Vec<Crumb> {
    let ReservationRef { project, zone, .. } = reservation;
    let in_zone = Query::default().with("project", project).with("zone", zone);
    vec![
        Crumb::new("Reservations", links::HOME),
        Crumb::new(project, links::reservations_of(project)),
        Crumb::new(zone, in_zone.on(links::HOME)),
    ]
}

#[component]
pub fn ReservationFrame(
    reservation: Reservation,
    tab: Tab,
    /// What the browser's tab says, if not the name of `tab`.
    #[prop(optional)]
    title: Option<&'static str>,
    freshness: Freshness,
    exports: Exports,
    children: Children,
) -> impl IntoView {
    let Reservation { reference, hardware, health, .. } = reservation;
    let tabs = Tab::ALL.map(|each| {
        view! { <a href=each.link(&reference) aria-current=(each == tab).then_some("page")>{each.label()}</a> }
    });
    view! {
        <Document title=format!("{} · {}", title.unwrap_or(tab.label()), reference.name)>
            <Heading title=reference.name.to_string() crumbs=crumbs_to(&reference)>
                <span class="tag">{hardware.label()}</span>
                <HealthBadge health />
            </Heading>
            <nav class="tabs" aria-label="Reservation">{tabs}</nav>
            <StaleNotice freshness=freshness.clone() />
            {children()}
            <Footer freshness exports />
        </Document>
    }
}
