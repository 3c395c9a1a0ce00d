//! The heading and tabs that the pages of one reservation share.

use domain::{
    links,
    names::{ReservationRef, ResourceName},
    query::Query,
    reservation::{Health, Kind, Reservation},
    sharing::ShareType,
};
use leptos::prelude::*;
use portal::Freshness;

use super::{Crumb, Document, Footer, Heading, HealthBadge, Live, StaleNotice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Overview,
    Topology,
    Maintenance,
    Sharing,
    Usage,
    Fit,
    Launch,
    Events,
    History,
}

impl Tab {
    const ALL: [Self; 9] = [
        Self::Overview,
        Self::Topology,
        Self::Maintenance,
        Self::Sharing,
        Self::Usage,
        Self::Fit,
        Self::Launch,
        Self::Events,
        Self::History,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Sharing => "Sharing",
            Self::Topology => "Topology",
            Self::Maintenance => "Maintenance",
            Self::Usage => "Usage",
            Self::Fit => "Fit",
            Self::Launch => "Launch",
            Self::Events => "Events",
            Self::History => "History",
        }
    }

    fn link(self, reservation: &ReservationRef) -> String {
        match self {
            Self::Overview => links::overview(reservation),
            Self::Sharing => links::sharing(reservation),
            Self::Topology => links::topology(reservation),
            Self::Maintenance => links::maintenance(reservation),
            Self::Usage => links::usage(reservation),
            Self::Fit => links::fit(reservation),
            Self::Launch => links::launch(reservation),
            Self::Events => links::reservation_events(reservation),
            Self::History => links::history(reservation),
        }
    }
}

/// What tells reservations of one name apart.
pub fn whereabouts(reservation: &ReservationRef) -> String {
    format!("{} · {}", reservation.project, reservation.zone)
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

/// The levels down to a reservation's map, or to a block or sub-block of it.
pub fn crumbs_into(
    reservation: &ReservationRef,
    block: Option<&ResourceName>,
    sub_block: Option<&ResourceName>,
) -> Vec<Crumb> {
    let mut crumbs = crumbs_to(reservation);
    crumbs.push(Crumb::new(&reservation.name, links::topology(reservation)));
    if let Some(block) = block {
        crumbs.push(Crumb::new(format!("Block {}", block.short()), links::block(reservation, block)));
        crumbs.extend(
            sub_block.map(|name| {
                Crumb::new(format!("Sub-block {}", name.short()), links::sub_block(reservation, block, name))
            }),
        );
    }
    crumbs
}

/// The block or sub-block that a page is about.
pub struct FramedPart {
    pub block: ResourceName,
    pub sub_block: Option<ResourceName>,
    pub health: Health,
}

#[component]
pub fn ReservationFrame(
    reservation: Reservation,
    tab: Tab,
    /// What the browser's tab says, if not the name of `tab`.
    #[prop(optional)]
    title: Option<&'static str>,
    #[prop(optional)] part: Option<FramedPart>,
    freshness: Freshness,
    children: Children,
) -> impl IntoView {
    let preview = preview_badge(&reservation, tab == Tab::Sharing);
    let Reservation { reference, hardware, health, .. } = reservation;
    let tabs = Tab::ALL.map(|each| {
        view! { <a href=each.link(&reference) aria-current=(each == tab).then_some("page")>{each.label()}</a> }
    });
    let page_name = title.unwrap_or(tab.label());
    let (heading, crumbs) = match &part {
        None => (reference.name.to_string(), crumbs_to(&reference)),
        Some(FramedPart { block, sub_block: None, .. }) => {
            (format!("Block {}", block.short()), crumbs_into(&reference, None, None))
        }
        Some(FramedPart { block, sub_block: Some(name), .. }) => {
            (format!("Sub-block {}", name.short()), crumbs_into(&reference, Some(block), None))
        }
    };
    let title = format!("{} · {}", if part.is_some() { &heading } else { page_name }, reference.name);
    let (health, stale) = (part.map_or(health, |part| part.health), freshness.clone());
    view! {
        <Document title>
            <Heading title=heading crumbs>
                <span class="tag">{hardware.label()}</span>
                <Live name="health"><HealthBadge health /></Live>
                {preview}
            </Heading>
            <nav class="tabs" aria-label="Reservation">{tabs}</nav>
            <Live name="stale"><StaleNotice freshness=stale /></Live>
            {children()}
            <Footer freshness />
        </Document>
    }
}

/// Google asks that its Preview features be marked: the topology of TPUs, and sharing them.
pub fn preview_badge(reservation: &Reservation, is_about_sharing: bool) -> Option<AnyView> {
    let is_shared = reservation.sharing.share_type != ShareType::Local || reservation.sharing.vertex_ai;
    let is_preview =
        reservation.hardware.kind() == Kind::Tpu && (reservation.has_blocks() || is_shared || is_about_sharing);
    let title = "TPU topology and TPU sharing are Google Preview features, under the Pre-GA Offerings Terms";
    let terms = links::google_docs("/terms/service-terms#1");
    is_preview.then(|| view! { <a class="tag" href=terms rel="noreferrer" title=title>"Preview"</a> }.into_any())
}

/// A reservation's name, as a link to `href`, above where it is.
pub fn reservation_link(reservation: &ReservationRef, href: String) -> AnyView {
    let (name, place) = (reservation.name.to_string(), whereabouts(reservation));
    view! { <a class="name" href=href>{name}</a><span class="hint">{place}</span> }.into_any()
}
