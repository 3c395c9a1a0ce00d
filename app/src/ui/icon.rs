use leptos::prelude::*;

/// The drawings, each on a 16-unit grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Berth,
    Check,
    Clock,
    Cross,
    Dashed,
    External,
    Info,
    Lock,
    Minus,
    Moon,
    Plus,
    Question,
    Search,
    Warning,
    Wrench,
}

const RING: &str = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";

impl Glyph {
    /// The class that colours a badge or notice. Colour follows shape, and so never stands alone.
    pub(super) fn tone(self, needs_attention: bool) -> &'static str {
        match self {
            Self::Check => "good",
            Self::Cross => "fault",
            Self::Warning => "caution",
            _ if needs_attention => "caution",
            _ => "plain",
        }
    }

    fn path(self) -> String {
        match self {
            Self::Berth => "M2 2v12h12V2M5.5 7.5h5v3h-5z".to_owned(),
            Self::Check => format!("{RING}M5.3 8.2l1.9 1.9l3.5-3.9"),
            Self::Clock => format!("{RING}M8 4.6V8l2.2 1.5"),
            Self::Cross => "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2".to_owned(),
            Self::Dashed => "M6.4 2a6.2 6.2 0 0 1 3.2 0M9.6 14a6.2 6.2 0 0 1-3.2 0M2 9.6a6.2 6.2 0 0 1 0-3.2M14 6.4a6.2 6.2 0 0 1 0 3.2M3.6 3.6h0M12.4 3.6h0M3.6 12.4h0M12.4 12.4h0".to_owned(),
            Self::External => "M5 11l6-6M6 5h5v5".to_owned(),
            Self::Info => format!("{RING}M8 7.5V11M8 5.1v.1"),
            Self::Lock => "M3.5 7h9v7h-9zM5.5 7V4.7a2.5 2.5 0 0 1 5 0V7".to_owned(),
            Self::Minus => "M3.5 8h9".to_owned(),
            Self::Moon => "M13.6 9.6A5.9 5.9 0 1 1 6.4 2.4a5 5 0 0 0 7.2 7.2z".to_owned(),
            Self::Plus => "M3.5 8h9M8 3.5v9".to_owned(),
            Self::Question => format!("{RING}M6.2 6.4a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.1M8 11.2v.1"),
            Self::Search => "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5zM10.5 10.5L14 14".to_owned(),
            Self::Wrench => "M13.9 4.4a3.6 3.6 0 0 1-4.7 4.3l-4.9 4.9a1.35 1.35 0 0 1-1.9-1.9l4.9-4.9a3.6 3.6 0 0 1 4.3-4.7L9.6 4.2l.4 1.8l1.8.4z".to_owned(),
            Self::Warning => "M8 2l6.5 11.5h-13zM8 6.6v3M8 11.5v.1".to_owned(),
        }
    }
}

/// Decoration only: the word beside it carries the meaning.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=glyph.path() />
        </svg>
    }
}
