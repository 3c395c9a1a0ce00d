//! Whether a job fits in one reservation.

use domain::{
    Keyword,
    fit::{Answer, FitRequest, Headroom, Remedy, Verdict},
    links,
    names::ReservationRef,
    query::Query,
    reservation::{Hardware, Kind, Reservation, TpuVersion},
    text,
};
use leptos::prelude::*;
use portal::fit::FitView;

use super::{
    exports,
    places::{launch_link, places},
    verdict::{HeadroomStats, VerdictCard},
};
use crate::{
    context::{self, ServerError, signed_in},
    export::{Format, Formats},
    page::{Page, Route},
    ui::{
        AskForm, Glyph, HiddenFields, Notice, ReservationFrame, SizeFields, SliceLinks, Tab, UnreadNotice, WithinField,
        with_project,
    },
};

#[server(endpoint = "fit")]
async fn load_fit(reservation: ReservationRef, #[server(default)] query: Query) -> Result<FitView, ServerError> {
    Ok(signed_in()?.fit().within(&reservation, &FitRequest::from_query(&query)).await?)
}

pub fn route() -> Route {
    let load = || async { load_fit(context::reservation()?, context::query()).await };
    Page::new(links::RESERVATION_FIT, load, draw)
        .csv("fit", exports::sub_blocks)
        .mistaken_if(|view| view.mistake.is_some())
        .route()
}

fn draw(fit: FitView) -> impl IntoView {
    let form = form(&fit);
    let FitView { answer, headroom, gaps, reservation, topology, freshness, .. } = fit;
    let has_table = answer.as_ref().is_some_and(|answer| !answer.spots.is_empty() || answer.remedy.is_some());
    if !has_table {
        provide_context(Formats([Format::Json].into()));
    }
    let places = places(&reservation, &topology, answer.as_ref());
    let opening = match answer {
        Some(answer) => (form, verdict(&reservation, answer)).into_any(),
        None => {
            let lead = reservation.why_ended(freshness.shown_at).unwrap_or_else(|| lead(&reservation, &headroom));
            view! { <p class="lead">{lead}</p>{form} }.into_any()
        }
    };
    let gap = |problem| {
        view! {
            <UnreadNotice title="Some of its sub-blocks could not be read" problem />
        }
    };
    view! {
        <ReservationFrame reservation=reservation.clone() tab=Tab::Fit freshness>
            {opening}
            {gaps.into_iter().map(gap).collect_view()}
            <HeadroomStats reservation headroom />
            {places}
        </ReservationFrame>
    }
}

fn lead(reservation: &Reservation, headroom: &Headroom) -> String {
    let unit = if reservation.hardware.kind() == Kind::Tpu { "chip" } else { "VM" };
    let free =
        headroom.free.map(|free| format!("{} {} free", text::count(free, unit), if free == 1 { "is" } else { "are" }));
    match (free, &headroom.largest, &headroom.largest_possible) {
        _ if reservation.is_empty() => "It holds no capacity yet, so nothing fits.".to_owned(),
        (Some(free), Some(largest), _) => format!("{free}, and the most that fits now is {largest}."),
        (None, Some(largest), _) => format!("The most that fits now is {largest}."),
        (Some(free), None, Some(possible)) => format!("{free}. Based on counts only, {possible} may fit."),
        (Some(free), None, None) => format!("{free}."),
        (None, None, _) => "Google does not report how much of it is free.".to_owned(),
    }
}

fn form(FitView { reservation, mistake, answer, .. }: &FitView) -> AnyView {
    let (kind, mistaken) = (reservation.hardware.kind(), mistake.as_ref().map(|mistake| mistake.field));
    let within = (kind != Kind::Tpu && reservation.has_blocks()).then(|| view! { <WithinField /> });
    let example = example(&reservation.hardware);
    let reserved = reservation.capacity.map_or(0, |capacity| capacity.reserved);
    let mut slices = reservation.hardware.tpu_version().map(|version| version.slices()).unwrap_or_default();
    slices.retain(|slice| {
        answer.is_none() && mistake.is_none() && slice.chips.is_power_of_two() && slice.chips <= reserved
    });
    view! {
        <AskForm label="Will it fit?" button="Check the fit" mistake=mistake.clone()>
            <SizeFields kind example mistaken />
            {within}
            <HiddenFields query=context::query() names=&["project"] />
        </AskForm>
        <SliceLinks label="Common shapes" slices />
    }
    .into_any()
}

fn example(hardware: &Hardware) -> String {
    match (hardware.kind(), hardware.tpu_version()) {
        (_, Some(version @ (TpuVersion::V5e | TpuVersion::V6e))) => format!("8x16, {}-128 or 128", version.keyword()),
        (_, Some(version @ (TpuVersion::Tpu7x | TpuVersion::V5p | TpuVersion::V4))) => {
            format!("4x4x8, {}-256 or 128", version.keyword())
        }
        (Kind::Tpu, _) => "4x4 or 16".to_owned(),
        _ if hardware.has_nvlink_domains() => "16, 64 GPUs or 1x72".to_owned(),
        (Kind::Gpu, _) => "16, or 64 GPUs".to_owned(),
        (Kind::Other, _) => "4".to_owned(),
    }
}

fn verdict(reservation: &Reservation, answer: Answer) -> AnyView {
    let headline = answer.headline();
    let Answer { job, verdict, reason, spots, remedy, warnings } = answer;
    let action = match verdict {
        Verdict::Fits | Verdict::MayFit => Some(("Launch settings", launch_link(reservation, &job, &spots))),
        Verdict::Unknown | Verdict::No => Some(("Look elsewhere", with_project(job.to_query()).on(links::FIT))),
    };
    let remedy = remedy.as_ref().map(Remedy::summary);
    let warning = |warning: String| view! { <Notice glyph=Glyph::Clock title=warning /> };
    view! {
        <VerdictCard verdict headline action>
            <p>{reason}</p>
            {remedy.map(|remedy| view! { <p><strong>{remedy}</strong></p> })}
        </VerdictCard>
        {warnings.into_iter().map(warning).collect_view()}
    }
    .into_any()
}
