//! Whether the job fits where its settings aim.

use domain::{
    fit::{Remedy, Verdict},
    launch::Room,
    links,
};
use leptos::prelude::*;
use portal::fit::LaunchView;

use crate::ui::{Glyph, Notice, verdict_glyph};

pub fn notices(launch: &LaunchView) -> AnyView {
    let verdict = |room: &Room| {
        let (title, verdict) = (room.headline(), room.answer.verdict);
        let (glyph, strong) = (verdict_glyph(verdict), verdict == Verdict::No);
        let words = [room.answer.reason.clone()].into_iter().chain(room.answer.remedy.as_ref().map(Remedy::summary));
        let (words, link) = (words.collect::<Vec<_>>().join(" "), fit_link(launch));
        // The reason for a fit names the best sub-blocks, which the settings may leave to Google.
        if verdict == Verdict::Fits {
            return view! { <Notice glyph title /> }.into_any();
        }
        view! { <Notice glyph title strong><p>{words} " " {link}</p></Notice> }.into_any()
    };
    let mut warnings: Vec<_> = launch.room.iter().flat_map(|room| room.answer.warnings.clone()).collect();
    warnings.sort();
    warnings.dedup();
    let warning = |title: String| view! { <Notice glyph=Glyph::Clock title /> };
    (launch.room.iter().map(verdict).collect_view(), warnings.into_iter().map(warning).collect_view()).into_any()
}

/// To the same job, anywhere in the reservation.
pub fn fit_link(LaunchView { choices, room, project, reservation, .. }: &LaunchView) -> AnyView {
    let asked = choices.as_ref().and_then(|choices| choices.job.as_ref());
    let query = asked.or(room.first().map(|room| &room.answer.job)).map(|job| job.to_query());
    let link = query.unwrap_or_default().with("project", project.label()).on(&links::fit(&reservation.reference));
    view! { <a href=link>"Find where it fits"</a> }.into_any()
}
