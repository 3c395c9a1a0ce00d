//! Names, parsed once at the edge. Whatever one of these holds is safe in a URL path.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Text that is not the kind of name it was meant to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("“{text}” is not {expected}")]
pub struct NameError {
    text: String,
    expected: &'static str,
}

impl NameError {
    pub(crate) fn new(text: &str, expected: &'static str) -> Self {
        Self {
            text: text.to_owned(),
            expected,
        }
    }
}

/// The name in `text`, or else a sentence that says why it is none.
pub(crate) fn parse_name<N: FromStr<Err = NameError>>(text: &str) -> Result<N, String> {
    text.parse().map_err(|error| format!("{error}."))
}

/// Serializes a type as the text that it displays and parses.
macro_rules! serde_as_text {
    ($name:ident) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}

/// A name shares its text with its clones, of which a large map makes thousands.
macro_rules! text_name {
    ($(#[$meta:meta])* $name:ident, $is_valid:expr, $expected:literal) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::sync::Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::names::NameError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                if $is_valid(text) {
                    Ok(Self(text.into()))
                } else {
                    Err(Self::Err::new(text, $expected))
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }

        $crate::names::serde_as_text!($name);
    };
}

pub(crate) use serde_as_text;
pub(crate) use text_name;

text_name!(
    /// Such as `team-a`, or the domain-scoped `example.com:team-a`.
    ProjectId,
    is_project_id,
    "a project ID"
);
text_name!(
    /// Such as `us-central1-c`.
    Zone,
    is_label,
    "a zone"
);
text_name!(
    /// Such as `us-central1`.
    Region,
    is_region,
    "a region"
);
text_name!(
    /// The name of a reservation, block, sub-block, VM or operation, or its numeric ID.
    ResourceName,
    is_resource_name,
    "a resource name (lowercase letters, digits and hyphens)"
);

const MAX_LABEL_LENGTH: usize = 63;

/// Google derives block and sub-block names from the reservation's, so they can outgrow a label.
const MAX_RESOURCE_NAME_LENGTH: usize = 255;

fn is_hyphenated_word(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && !text.ends_with('-')
        && text
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn is_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_LENGTH
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && is_hyphenated_word(text)
}

/// A region is spelled as a zone is, but ends in its number.
fn is_region(text: &str) -> bool {
    is_label(text) && text.ends_with(|last: char| last.is_ascii_digit())
}

fn is_resource_name(text: &str) -> bool {
    text.len() <= MAX_RESOURCE_NAME_LENGTH && is_hyphenated_word(text)
}

/// Whether `text` is a DNS name of two or more lowercase labels.
pub fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.contains('.') && text.split('.').all(is_hyphenated_word)
}

fn is_project_id(text: &str) -> bool {
    match text.split_once(':') {
        Some((domain, id)) => is_domain(domain) && is_label(id),
        None => is_label(text),
    }
}

impl ResourceName {
    /// The number that ends the name of a block or sub-block, such as `0007`; else the whole name.
    pub fn short(&self) -> &str {
        let tail = self.0.rsplit('-').next().unwrap_or_default();
        if tail.bytes().all(|byte| byte.is_ascii_digit()) {
            tail
        } else {
            &self.0
        }
    }
}

impl Zone {
    pub fn region(&self) -> &str {
        self.0
            .rsplit_once('-')
            .map_or(&self.0, |(region, _)| region)
    }
}

/// The number that Google gives a project. Serialized as a string, as Google does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectNumber(u64);

impl FromStr for ProjectNumber {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let is_plain = text.starts_with(|first| matches!(first, '1'..='9'));
        match text.parse() {
            Ok(number) if is_plain => Ok(Self(number)),
            _ => Err(NameError::new(text, "a project number")),
        }
    }
}

impl fmt::Display for ProjectNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_as_text!(ProjectNumber);

/// Either way of naming a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProjectRef {
    Number(ProjectNumber),
    Id(ProjectId),
}

impl ProjectRef {
    /// As a sentence names it: `team-a`, or `project 123`.
    pub fn in_words(&self) -> String {
        match self {
            Self::Number(number) => format!("project {number}"),
            Self::Id(id) => id.to_string(),
        }
    }
}

impl FromStr for ProjectRef {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        (text.parse().map(Self::Number))
            .or_else(|_| text.parse().map(Self::Id))
            .map_err(|_| NameError::new(text, "a project ID or number"))
    }
}

impl fmt::Display for ProjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Id(id) => id.fmt(f),
        }
    }
}

serde_as_text!(ProjectRef);

/// Where something in a zone's `collection` is. It displays as the tail of Google's `selfLink`.
macro_rules! zonal_reference {
    ($(#[$meta:meta])* $name:ident, $collection:literal) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name {
            pub project: ProjectRef,
            pub zone: Zone,
            pub name: ResourceName,
        }

        impl $name {
            pub fn parse(project: &str, zone: &str, name: &str) -> Result<Self, NameError> {
                Ok(Self {
                    project: project.parse()?,
                    zone: zone.parse()?,
                    name: name.parse()?,
                })
            }

            /// Reads the tail of one of Google's links, whatever its host.
            pub fn from_link(link: &str) -> Option<Self> {
                let part = |collection| segment_after(link, collection);
                Self::parse(part("projects")?, part("zones")?, part($collection)?).ok()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Self { project, zone, name } = self;
                write!(f, "projects/{project}/zones/{zone}/{}/{name}", $collection)
            }
        }
    };
}

zonal_reference!(
    /// Where a reservation is.
    ReservationRef,
    "reservations"
);
zonal_reference!(
    /// Where a VM is.
    InstanceRef,
    "instances"
);

/// The name that follows `collection` in a resource path, such as the zone after `zones`.
pub fn segment_after<'a>(link: &'a str, collection: &str) -> Option<&'a str> {
    // Collections and names alternate from `projects` on, and a name may spell a collection.
    let segments: Vec<_> = link.split('/').collect();
    let start = segments
        .iter()
        .position(|segment| *segment == "projects")
        .unwrap_or(0);
    segments[start..]
        .chunks_exact(2)
        .find(|pair| pair[0] == collection)
        .map(|pair| pair[1])
}

/// The last segment of a resource path.
pub fn last_segment(link: &str) -> &str {
    link.rsplit('/').next().unwrap_or(link)
}
