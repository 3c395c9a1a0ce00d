//! A reservation's scheduled maintenance, as waves to start early.

mod exports;
mod wave;

use domain::{
    Keyword, links,
    loans::unit_of,
    names::ReservationRef,
    paging::PageNumber,
    query::Query,
    reservation::{Progress, Reservation},
    text,
    topology::{Area, commands::start_maintenance},
    waves::{CAP, MaintenancePlan, Member, WAVE_PARAMETER},
};
use jiff::Timestamp;
use leptos::prelude::*;
use portal::maintenance::MaintenanceView;

use crate::{
    context::{self, ServerError, signed_in},
    islands::LiveRegions,
    page::{Page, Route},
    ui::{
        CommandBlock, Empty, ExternalLink, Glyph, Live, Notice, Pager, Panel, ReservationFrame, Tab, TextInput,
        UnreadNotice,
    },
};

const WAVES_ON_A_PAGE: usize = 20;
const IN_PROGRESS_SHOWN: usize = 20;

pub fn routes() -> Vec<Route> {
    let load = || async { load_maintenance(context::reservation()?, context::query()).await };
    let page = Page::new(links::MAINTENANCE, load, draw).csv("waves", exports::sub_blocks);
    vec![page.mistaken_if(|view| view.mistake.is_some()).route()]
}

#[server(endpoint = "maintenance")]
async fn load_maintenance(
    reservation: ReservationRef,
    #[server(default)] query: Query,
) -> Result<MaintenanceView, ServerError> {
    PageNumber::<WAVES_ON_A_PAGE>::from_query(&query)?;
    Ok(signed_in()?.maintenance().plan(&reservation, &query).await?)
}

fn draw(view: MaintenanceView) -> impl IntoView {
    if view.mistake.is_some() {
        context::set_status(400);
    }
    let (reservation, lead) = (&view.reservation, lead(&view));
    let gap = view.gap.clone().map(|problem| {
        view! { <UnreadNotice title="Some sub-blocks could not be read, and are not in the plan" problem strong=true /> }
    });
    let body = match &view.plan {
        Some(plan) if plan.waves.is_empty() => without_waves(&view, plan),
        Some(plan) => with_waves(&view, plan),
        None => {
            let form = cap_form(&view);
            view! { <Panel title="Waves">{form}</Panel> }.into_any()
        }
    };
    let started = view.plan.as_ref().map(|plan| in_progress(&reservation.reference, &plan.in_progress));
    view! {
        <ReservationFrame reservation=view.reservation tab=Tab::Maintenance freshness=view.freshness>
            <Live name="plan"><p class="lead">{lead}</p>{gap}</Live>
            {body}
            <Live name="in-progress">{started}</Live>
        </ReservationFrame>
    }
}

fn lead(MaintenanceView { reservation, plan, gap, freshness, .. }: &MaintenanceView) -> String {
    let Some(plan) = plan else {
        return "Fix the limit to see the plan.".to_owned();
    };
    let is_tracked = context::query().get(WAVE_PARAMETER).is_some();
    plan.summary(is_tracked, freshness.shown_at).unwrap_or_else(|| match (reservation.maintenance.progress(), gap) {
        (Some(Progress::Ongoing), _) => "Maintenance is in progress.".to_owned(),
        (Some(Progress::Pending), _) => scheduled(reservation, freshness.shown_at),
        (None, Some(_)) => "No maintenance is scheduled in the parts that could be read.".to_owned(),
        (None, None) => "No maintenance is scheduled.".to_owned(),
    })
}

fn scheduled(reservation: &Reservation, now: Timestamp) -> String {
    match reservation.maintenance.window.as_ref().and_then(|window| window.starts_at) {
        Some(at) => format!("Maintenance is scheduled from {} ({}).", text::date_time(at), text::relative(at, now)),
        None => "Maintenance is scheduled, with no date yet.".to_owned(),
    }
}

fn without_waves(MaintenanceView { reservation, gap, .. }: &MaintenanceView, plan: &MaintenancePlan) -> AnyView {
    if gap.is_some() || !plan.in_progress.is_empty() {
        return ().into_any();
    }
    let (title, advice) = match reservation.maintenance.progress() {
        None => ("Nothing to plan", "When Google schedules maintenance, this page plans it as waves. "),
        Some(_) => ("No waves", "Google lists no sub-blocks with this maintenance, so it cannot be split. "),
    };
    let window = reservation.maintenance.window.as_ref();
    let is_scheduled = reservation.maintenance.progress() == Some(Progress::Pending);
    let start = is_scheduled.then(|| match window.and_then(|window| window.can_start_early) {
        Some(true) => view! {
            <p>"This command starts all of it now, and interrupts every VM on the reservation."</p>
            <CommandBlock command=start_maintenance(&reservation.reference, Area::Reservation).to_string() />
        }
        .into_any(),
        Some(false) => view! { <p>"Google does not allow an early start."</p> }.into_any(),
        None => view! { <p>"Google does not say that it allows an early start."</p> }.into_any(),
    });
    view! {
        <Panel title="Waves">
            <Empty title>{advice}<a href=links::CALENDAR>"Open the calendar"</a></Empty>
            {start.map(|start| view! { <div class="panel-foot stack">{start}</div> })}
        </Panel>
    }
    .into_any()
}

fn with_waves(view: &MaintenanceView, plan: &MaintenancePlan) -> AnyView {
    let query = context::query();
    let page = PageNumber::<WAVES_ON_A_PAGE>::from_query(&query.paged()).unwrap_or(PageNumber::FIRST);
    let waves: Vec<_> = page.of(Vec::from_iter(&plan.waves)).into_iter().map(|it| wave::wave(view, plan, it)).collect();
    let (page, rows) = (page.number_within(plan.waves.len()), plan.waves.len());
    let has_commands = plan.waves.iter().any(|wave| wave.command.is_some());
    let is_held = !has_commands && plan.waves.iter().any(|wave| wave.why_no_command().is_some());
    let held = is_held.then(|| {
        let title = if plan.members().any(|each| each.can_start_early == Some(false)) {
            "This maintenance cannot be started early"
        } else {
            "Google does not say that this maintenance can be started early"
        };
        view! {
            <Notice glyph=Glyph::Lock title strong=true>
                <p>"There are no commands. The waves show who is affected, and have a notice for each team."</p>
            </Notice>
        }
    });
    let assumed = plan.is_assumed.then(|| {
        view! { <Notice title="Google does not say which sub-blocks are affected, so the plan includes all of them" /> }
    });
    let advice = has_commands.then(|| {
        view! {
            <p class="panel-foot muted">
                "Berth runs no commands. Before each wave, save checkpoints and delete multi-host GKE node pools. \
                 Wait for a wave to finish before you start the next. "
                <ExternalLink href=links::google_docs("/tpu/docs/all-capacity-maintenance-events") label="Google's guide" />
            </p>
        }
    });
    let (form, tracking) = (cap_form(view), tracking(plan, &query));
    view! {
        {held}
        {assumed}
        <Panel title="Waves" id="table" note=text::number(rows as u64)>
            {form}
            {tracking}
            <ol class="waves">{waves}</ol>
            <Pager page page_size=WAVES_ON_A_PAGE rows />
            {advice}
        </Panel>
    }
    .into_any()
}

fn cap_form(MaintenanceView { reservation, mistake, .. }: &MaintenanceView) -> AnyView {
    let unit = unit_of(reservation.hardware.kind()).label();
    let hint = format!("In {unit}s. Optional: a larger wave is split.");
    let (mistakes, action) = (Vec::from_iter(mistake.clone()), context::path());
    view! {
        <form class="wave-cap" action=action>
            <TextInput field=CAP hint mistakes />
            <button>"Plan waves"</button>
        </form>
    }
    .into_any()
}

/// The page refreshes from the link that keeps its waves, which would otherwise vanish as they start.
fn tracking(plan: &MaintenancePlan, query: &Query) -> AnyView {
    let Some(saved) = plan.saved_as.clone() else {
        let why = "These waves do not fit in a link. To keep them, download the CSV before you start.";
        return view! { <div class="wave-bar"><p class="muted">{why}</p></div> }.into_any();
    };
    let link = saved.with_some(CAP.name, plan.cap).with_some("page", query.get("page")).on(&context::path());
    let (label, words) = match query.get(WAVE_PARAMETER) {
        Some(_) => ("Update progress", "(this link keeps the waves as they were planned)"),
        None => ("Track progress", "(keep that page open: its link fixes these waves while you start them)"),
    };
    view! {
        <div class="wave-bar" data-here=link.clone()>
            <p><a href=link.clone()>{label}</a>" "<span class="muted">{words}</span></p>
            <LiveRegions />
        </div>
    }
    .into_any()
}

fn in_progress(reservation: &ReservationRef, members: &[Member]) -> Option<AnyView> {
    let rows = wave::sub_block_table(reservation, "Already in progress".to_owned(), members, IN_PROGRESS_SHOWN);
    let note = text::count_of(members.len(), "sub-block");
    (!members.is_empty()).then(|| view! { <Panel title="Already in progress" note>{rows}</Panel> }.into_any())
}
