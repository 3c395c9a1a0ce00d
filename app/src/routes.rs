//! Which page answers which URL.

use domain::problem::Problem;
use leptos::prelude::*;
use leptos_router::{
    SsrMode::Async,
    components::{FlatRoutes, Route, Router},
    path,
};

use crate::{
    access::{AccessPage, OffboardingOutcomePage, OffboardingPage, ProjectPage},
    catalog::{AskPage, CatalogPage, ListingPage},
    changes::ChangePage,
    chooser::{ChooserPage, ComparePage, PlanPage},
    fit::{AnywherePage, FitPage},
    fleet::FleetPage,
    history::{AllHistoryPage, HistoryPage},
    launch::LaunchPage,
    overview::OverviewPage,
    requests::{RequestPage, RequestsPage},
    search::SearchPage,
    sharing::{ReviewPage, SharingPage},
    signed_out::SignedOutPage,
    snapshots::{MakeSnapshotPage, SnapshotPage, SnapshotsPage},
    topology::{BlockPage, InstancePage, SubBlockPage, TopologyPage},
    ui::ProblemPage,
};

/// Every route is `Async`, so that its status is true and its content needs no script.
#[component]
pub fn App() -> impl IntoView {
    view! {
        <Router>
            <FlatRoutes fallback=|| view! { <ProblemPage problem=Problem::no_such_page() /> }>
                // All reservations
                <Route path=path!("/") view=FleetPage ssr=Async />
                <Route path=path!("/search") view=SearchPage ssr=Async />
                <Route path=path!("/fit") view=AnywherePage ssr=Async />
                <Route path=path!("/access") view=AccessPage ssr=Async />
                <Route path=path!("/history") view=AllHistoryPage ssr=Async />
                <Route path=path!("/changes/:id") view=ChangePage ssr=Async />

                // One project
                <Route path=path!("/projects/:project") view=ProjectPage ssr=Async />
                <Route path=path!("/projects/:project/offboarding") view=OffboardingPage ssr=Async />
                <Route path=path!("/projects/:project/offboarding/outcome") view=OffboardingOutcomePage ssr=Async />
                <Route path=path!("/projects/:project/zones/:zone/instances/:instance") view=InstancePage ssr=Async />

                // One reservation
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name")
                    view=OverviewPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/topology")
                    view=TopologyPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/reservationBlocks/:block")
                    view=BlockPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/reservationBlocks/:block/reservationSubBlocks/:sub_block")
                    view=SubBlockPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/sharing")
                    view=SharingPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/sharing/review")
                    view=ReviewPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/fit")
                    view=FitPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/launch")
                    view=LaunchPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/history")
                    view=HistoryPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/listing")
                    view=ListingPage
                    ssr=Async
                />
                <Route
                    path=path!("/projects/:project/zones/:zone/reservations/:name/snapshot")
                    view=MakeSnapshotPage
                    ssr=Async
                />

                // Self-service
                <Route path=path!("/catalog") view=CatalogPage ssr=Async />
                <Route path=path!("/catalog/:id") view=AskPage ssr=Async />
                <Route path=path!("/requests") view=RequestsPage ssr=Async />
                <Route path=path!("/requests/:id") view=RequestPage ssr=Async />
                <Route path=path!("/snapshots") view=SnapshotsPage ssr=Async />
                <Route path=path!("/snapshots/:id") view=SnapshotPage ssr=Async />

                // Open without sign-in
                <Route path=path!("/choose") view=ChooserPage ssr=Async />
                <Route path=path!("/choose/compare") view=ComparePage ssr=Async />
                <Route path=path!("/choose/plan") view=PlanPage ssr=Async />
                <Route path=path!("/auth/signed-out") view=SignedOutPage ssr=Async />
            </FlatRoutes>
        </Router>
    }
}
