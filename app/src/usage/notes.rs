//! Where the figures come from, and what they lack.

use domain::{
    Keyword,
    fleet::Gap,
    links,
    problem::ProblemCode,
    text,
    usage::{Figures, Source, percent_in_words},
};
use leptos::prelude::*;
use portal::usage::{Caveats, UsageReport};

use crate::{
    context,
    ui::{Glyph, Notice},
};

pub fn sources(figures: &Figures, of_what: &str, report: &UsageReport) -> AnyView {
    let shares = Source::ALL
        .iter()
        .zip([figures.watcher_percent, figures.monitoring_percent])
        .filter(|(_, percent)| *percent > 0.0);
    let shares: Vec<_> = shares.collect();
    let by = match shares[..] {
        [] => String::new(),
        [(only, _)] => format!(", all by {}", only.label()),
        _ => format!(
            ": {}",
            text::and_list(shares.iter().map(|(source, percent)| format!(
                "{} by {}",
                percent_in_words(*percent),
                source.label()
            )))
        ),
    };
    let sentences = [
        Some(format!("{} {of_what} was observed{by}.", percent_in_words(figures.observed_percent))),
        (figures.observed_percent < 100.0).then(|| "The rest counts as neither used nor idle.".to_owned()),
        report
            .caveats
            .is_daily
            .then(|| "Monitoring gave daily means, in which a gap of a few hours is not visible.".to_owned()),
        Some(&report.caveats.rate_sources)
            .filter(|notes| !notes.is_empty())
            .map(|notes| format!("Source of the rates: {}.", text::short_list(notes))),
        (!report.has_watcher).then(|| {
            "For use by project and the causes of idle capacity, run Berth with --watch-credentials.".to_owned()
        }),
    ];
    view! { <p class="description">{text::joined(sentences.into_iter().flatten(), " ")}</p> }.into_any()
}

pub fn caveats(Caveats { without_monitoring, unit_unconfirmed, without_blocks, .. }: &Caveats) -> AnyView {
    let monitoring = without_monitoring.first().map(|Gap { problem, .. }| {
        let title = format!(
            "Cloud Monitoring's history of {} is left out",
            text::short_list(without_monitoring.iter().map(|gap| &gap.project))
        );
        let has_sign_in = use_context::<context::Site>().is_some_and(|site| site.has_sign_in);
        let advice = match problem.code {
            ProblemCode::MissingScope if has_sign_in => view! {
                "Your sign-in does not cover Cloud Monitoring. "
                <a href=links::login(&context::here())>"Sign in again"</a>", and select that permission."
            }
            .into_any(),
            _ => problem.to_string().into_any(),
        };
        view! { <Notice glyph=Glyph::Dashed title><p>{advice}</p></Notice> }
    });
    let unit = (!unit_unconfirmed.is_empty()).then(|| {
        let title = format!("Cloud Monitoring's history of {} is left out", text::short_list(unit_unconfirmed.iter().map(|each| &each.name)));
        view! {
            <Notice glyph=Glyph::Dashed title>
                <p>
                    "Its latest figure matches the reservation neither in VMs nor in chips or GPUs, so its unit is unknown. \
                     After a resize, try again in an hour."
                </p>
            </Notice>
        }
    });
    let blocks = (!without_blocks.is_empty()).then(|| {
        let title = format!("Projects and causes of idle capacity in {} are left out", text::short_list(without_blocks));
        view! {
            <Notice glyph=Glyph::Lock title>
                <p>"They require compute.reservationBlocks.list on the owner project, and Google did not confirm that you have it."</p>
            </Notice>
        }
    });
    (monitoring, unit, blocks).into_any()
}
