//! The components that every page is made of. Their styles are in `style/`.

mod badge;
mod command;
mod coverage;
mod document;
mod facts;
mod field;
mod form;
mod freshness;
mod heading;
mod icon;
mod live;
mod meter;
mod notice;
mod panel;
mod problem;
mod record_footer;
mod reservation_frame;
mod table;
mod top_bar;

pub use badge::{Badge, HealthBadge};
pub use command::CommandBlock;
pub use coverage::CoverageNote;
pub use document::Document;
pub use facts::{Fact, Facts, NOT_REPORTED, Time};
pub use field::{ChoiceField, FieldMistakes, HiddenFields, TextArea, choices};
pub use form::{NotSaved, ReservationFields, TextInput, finish_form, was_not_saved};
pub use freshness::{Exports, Footer, StaleNotice};
pub use heading::{Crumb, Heading};
pub use icon::{Glyph, Icon};
use leptos::prelude::*;
pub use live::Live;
pub use meter::{Meter, Stat};
pub use notice::{ExternalLink, GapNotices, Notice, PreviewNotice};
pub use panel::{Empty, Panel};
pub use problem::{ProblemPage, ProblemText, Screen};
pub use record_footer::RecordFooter;
pub use reservation_frame::{Part, ReservationFrame, Tab, crumbs_into, crumbs_to};
pub use table::{Pager, SortHeader, Table};

use crate::request::Failure;

/// A page: awaits `load`, then draws its result, or the screen for its failure.
pub fn page<T: Send + 'static, V: IntoView + 'static>(
    load: impl Future<Output = Result<T, Failure>> + Send + 'static,
    draw: impl FnOnce(T) -> V + Send + 'static,
) -> AnyView {
    Suspend::new(async move {
        match top_bar::counting_requests(load).await {
            Ok(loaded) => draw(loaded).into_any(),
            Err(Failure(problem)) => view! { <ProblemPage problem /> }.into_any(),
        }
    })
    .into_any()
}
