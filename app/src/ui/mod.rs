//! The components that every page is made of. Their styles are in `style/`.

mod badge;
mod command;
mod coverage;
mod damaged;
mod diff;
mod document;
mod events;
mod facts;
mod field;
mod filters;
mod footer;
mod form;
mod heading;
mod icon;
mod job_form;
mod launch;
mod live;
mod loans;
mod map;
mod map_cells;
mod map_colours;
mod meter;
mod notice;
mod panel;
mod problem;
mod project;
mod reservation_facts;
mod reservation_frame;
mod sections;
mod sharing_forms;
mod sharing_panel;
mod table;
mod top_bar;
mod trend;

pub use badge::{Badge, ChangeBadge, HealthBadge, verdict_glyph};
pub use command::CommandBlock;
pub use coverage::{CoverageNote, hedged, not_known, read_more};
pub use damaged::damaged_rows;
pub use diff::Diff;
pub use document::{Document, PageFrame};
pub use events::{caveat_notice, event_badge, event_summary, kind_badge, timeline_caveats, watcher_off};
pub use facts::{Fact, Facts, MAY_END_SOONER, NOT_REPORTED, Time, last_day, moment};
pub use field::{
    ChoiceField, FieldFrame, FieldMistakes, HiddenFields, LONGEST_REASON_KEPT, ReasonField, TextArea, choices,
    hidden_inputs,
};
pub use filters::{FilterField, FilterForm, filter_mistakes, usable_query};
pub use footer::{Footer, RecordFooter};
pub use form::{NotSaved, ReservationFields, TextInput, finish_form};
pub use heading::{Crumb, Heading};
pub use icon::{Glyph, Icon};
pub use job_form::{AskForm, SizeFields, SliceLinks, TextField, WithinField, size_form, smallest_job, with_project};
pub use launch::{LaunchSettings, launch_fact, snippet};
pub use live::Live;
pub use loans::{
    NOT_ENFORCED, amount_in_words, last_day_in_words, loan_badge, loan_checks, loan_table, maintenance_in_words,
    next_step, next_step_link, terms_fields,
};
pub use map::Map;
pub use meter::{Meter, Stat};
pub use notice::{ExternalLink, GapNotices, Notice, StaleNotice, UnreadNotice, listing_notice, unchecked_notice};
pub use panel::{Empty, Panel, count_note, folded_checks};
pub use problem::{ProblemPage, ProblemText, Screen};
pub use project::{ProjectAmount, project_link, share_of, tenant_link};
pub use reservation_facts::{CapacityFacts, SettingsFacts, reservation_end};
pub use reservation_frame::{
    FramedPart, ReservationFrame, Tab, crumbs_into, crumbs_to, preview_badge, reservation_link, whereabouts,
};
pub use sharing_forms::{AddForm, ReviewForm, SharingDraft};
pub use sharing_panel::SharingPanel;
pub use table::{ActionHeader, Pager, SimpleTable, SortHeader, Table};
pub use top_bar::counting_requests;
pub use trend::trend_link;
