use domain::{Keyword, changes::ChangeState, fit::Verdict, reservation::Health};
use leptos::prelude::*;

use super::{Glyph, Icon};

/// A state in a shape, a word and a colour. A `strong` one needs attention.
#[component]
pub fn Badge(glyph: Glyph, #[prop(into)] label: String, #[prop(optional)] strong: bool) -> impl IntoView {
    view! { <span class=format!("badge {}", glyph.tone(strong))><Icon glyph />{label}</span> }
}

#[component]
pub fn HealthBadge(health: Health) -> impl IntoView {
    let glyph = match health {
        Health::Healthy => Glyph::Check,
        Health::Degraded => Glyph::Warning,
        Health::Unknown => Glyph::Dashed,
    };
    let label = if health == Health::Unknown { "Health unknown" } else { health.label() };
    view! { <span class=format!("badge {}", health.keyword())><Icon glyph />{label}</span> }
}

#[component]
pub fn ChangeBadge(state: ChangeState) -> impl IntoView {
    let glyph = match state {
        ChangeState::Running => Glyph::Clock,
        ChangeState::Done => Glyph::Check,
        ChangeState::Failed => Glyph::Cross,
        ChangeState::Partial => Glyph::Warning,
        ChangeState::Interrupted => Glyph::Question,
    };
    view! { <Badge glyph label=state.label() strong={state > ChangeState::Done} /> }
}

pub fn verdict_glyph(verdict: Verdict) -> Glyph {
    match verdict {
        Verdict::Fits => Glyph::Check,
        Verdict::MayFit => Glyph::Question,
        Verdict::Unknown => Glyph::Dashed,
        Verdict::No => Glyph::Cross,
    }
}
