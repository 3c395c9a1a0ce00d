//! The components that every page is made of. Their styles are in `style/`.

mod badge;
mod command;
mod coverage;
mod document;
mod facts;
mod field;
mod footer;
mod form;
mod heading;
mod icon;
mod live;
mod meter;
mod notice;
mod panel;
mod problem;
mod reservation_frame;
mod table;
mod top_bar;

pub use badge::{Badge, HealthBadge};
pub use command::CommandBlock;
pub use coverage::{CoverageNote, hedged, not_known};
pub use document::Document;
pub use facts::{Fact, Facts, NOT_REPORTED, Time};
pub use field::{ChoiceField, FieldFrame, FieldMistakes, HiddenFields, TextArea, choices, hidden_inputs};
pub use footer::{Exports, Footer, RecordFooter};
pub use form::{NotSaved, ReservationFields, TextInput, finish_form};
pub use heading::{Crumb, Heading};
pub use icon::{Glyph, Icon};
use leptos::prelude::*;
pub use live::Live;
pub use meter::{Meter, Stat};
pub use notice::{ExternalLink, GapNotices, Notice, PreviewNotice, StaleNotice, UnreadNotice};
pub use panel::{Empty, Panel, count_note};
pub use problem::{ProblemPage, ProblemText, Screen};
pub use reservation_frame::{Part, ReservationFrame, Tab, crumbs_into, crumbs_to, whereabouts};
pub use table::{ActionHeader, Pager, SortHeader, Table};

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
