/// A closed set of values, each with the word that stands for it in URLs, exports and rows.
pub trait Keyword: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    /// The word for programs. It is public interface and never changes.
    fn keyword(self) -> &'static str;

    /// The words for people.
    fn label(self) -> &'static str;

    fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|value| value.keyword().eq_ignore_ascii_case(word))
    }
}

/// Declares an enum that implements [`Keyword`] and serializes as its keywords.
#[macro_export]
macro_rules! keywords {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = ($keyword:literal, $label:literal),)+
        }
    ) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize,
        )]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $keyword)] $variant,)+
        }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),+ }
            }

            fn label(self) -> &'static str {
                match self { $(Self::$variant => $label),+ }
            }
        }
    };
}
