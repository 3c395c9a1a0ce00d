//! Sizes as people type them: `4x4x8`, `4 × 4 × 8`, `tpu7x-256`, `1,024 chips`, `72 GPUs`.

use super::shape::Shape;
use crate::{
    reservation::{TpuVersion, Unit},
    text,
};

/// Far beyond any reservation, and small enough that no arithmetic on it overflows.
const LARGEST_NUMBER: u64 = 1_000_000;
const QUOTED_LENGTH: usize = 40;
pub(super) const EXPECTED_VMS: &str =
    "a whole number of VMs (16) or of GPUs (128 GPUs), or an NVLink domain (1x72)";

const VERSIONS: [(&str, TpuVersion); 10] = [
    ("v7x", TpuVersion::Tpu7x),
    ("7x", TpuVersion::Tpu7x),
    ("ironwood", TpuVersion::Tpu7x),
    ("v6e", TpuVersion::V6e),
    ("trillium", TpuVersion::V6e),
    ("v5p", TpuVersion::V5p),
    ("v5e", TpuVersion::V5e),
    ("v5litepod", TpuVersion::V5e),
    ("v4", TpuVersion::V4),
    ("v3", TpuVersion::V3),
];

const UNITS: [(&str, Unit); 5] = [
    ("chip", Unit::Chip),
    ("gpu", Unit::Gpu),
    ("vm", Unit::Vm),
    ("node", Unit::Vm),
    ("instance", Unit::Vm),
];

/// Google's name for the topology of an A4X sub-block.
const NVLINK_DOMAIN: [u64; 2] = [1, 72];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Amount {
    Shape(Shape),
    Count(u64, Unit),
    Cubes(u64),
    NvLinkDomain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Size {
    /// The version that a slice name begins with.
    pub version: Option<TpuVersion>,
    pub amount: Amount,
}

/// Why text is not a number.
enum Flaw {
    Unreadable,
    Zero,
    TooLarge,
}

impl Size {
    /// A number that stands alone counts `bare_unit`.
    pub fn parse(typed: &str, bare_unit: Unit) -> Result<Self, String> {
        let expected = match bare_unit {
            Unit::Chip => "a shape (4x4x8), a slice name (tpu7x-256) or a number of chips",
            Unit::Gpu | Unit::Vm => EXPECTED_VMS,
        };
        let cleaned = clean(typed);
        let (version, rest) = split_version(&cleaned);
        let amount = match (amount(rest, bare_unit), version) {
            (Err(flaw), _) => return Err(flaw.explain(typed, expected)),
            (Ok(Amount::Count(cores, _)), Some(version))
                if !rest.ends_with(char::is_alphabetic) =>
            {
                if !cores.is_multiple_of(version.cores_per_chip()) {
                    return Err(format!(
                        "{} counts TensorCores, two to a chip, so its number is even.",
                        quoted(typed)
                    ));
                }
                Amount::Count(cores / version.cores_per_chip(), Unit::Chip)
            }
            (Ok(Amount::Shape(shape)), None) if shape.0 == NVLINK_DOMAIN => Amount::NvLinkDomain,
            (Ok(amount), _) => amount,
        };
        Ok(Self { version, amount })
    }
}

/// A count of slices.
pub(super) fn whole_number(typed: &str) -> Result<u64, String> {
    number(&clean(typed)).map_err(|flaw| flaw.explain(typed, "a whole number"))
}

impl Flaw {
    fn explain(&self, typed: &str, expected: &str) -> String {
        let typed = quoted(typed);
        match self {
            Self::Unreadable => format!("{typed} is not {expected}."),
            Self::Zero => format!("{typed} is empty: every number must be at least 1."),
            Self::TooLarge => format!("{typed} is far larger than any reservation."),
        }
    }
}

pub(super) fn quoted(typed: &str) -> String {
    format!("“{}”", text::excerpt(typed.trim(), QUOTED_LENGTH))
}

/// Undoes what chat, documents and code put around and inside a size.
fn clean(typed: &str) -> String {
    let is_wrapping =
        |letter: char| letter.is_whitespace() || "\u{feff}\u{200b}\"'`“”‘’()[]".contains(letter);
    let plain = |letter: char| match letter {
        '×' | '✕' | '*' => 'x',
        '_' | '‐' | '‑' | '–' | '—' => '-',
        _ if letter.is_whitespace() => ' ',
        _ => letter.to_ascii_lowercase(),
    };
    typed.trim_matches(is_wrapping).chars().map(plain).collect()
}

fn split_version(cleaned: &str) -> (Option<TpuVersion>, &str) {
    let separators = ['-', ' '];
    let unprefixed = cleaned
        .strip_prefix("tpu")
        .unwrap_or(cleaned)
        .trim_start_matches(separators);
    let named = VERSIONS.iter().find_map(|(name, version)| {
        let rest = unprefixed.strip_prefix(name)?.strip_prefix(separators)?;
        Some((Some(*version), rest.trim_start()))
    });
    named.unwrap_or((None, cleaned))
}

fn amount(cleaned: &str, bare_unit: Unit) -> Result<Amount, Flaw> {
    let singular = cleaned.strip_suffix('s').unwrap_or(cleaned);
    if let Some(count) = singular.strip_suffix("cube") {
        return Ok(Amount::Cubes(number(count)?));
    }
    for (word, unit) in UNITS {
        if let Some(count) = singular.strip_suffix(word) {
            return Ok(Amount::Count(number(count)?, unit));
        }
    }
    // `1,024` is a number and `4,4,8` is a shape.
    let separator = if cleaned.contains('x') || is_grouped(cleaned) {
        'x'
    } else {
        ','
    };
    let sides: Vec<_> = cleaned.split(separator).collect();
    match sides.len() {
        1 => Ok(Amount::Count(number(cleaned)?, bare_unit)),
        2 | 3 => Ok(Amount::Shape(Shape(
            sides.into_iter().map(number).collect::<Result<_, _>>()?,
        ))),
        _ => Err(Flaw::Unreadable),
    }
}

/// Whether commas or spaces part `digits` into thousands.
fn is_grouped(digits: &str) -> bool {
    digits
        .split([',', ' '])
        .skip(1)
        .all(|group| group.len() == 3)
}

fn number(digits: &str) -> Result<u64, Flaw> {
    let digits = digits.trim();
    let joined = digits.replace([',', ' '], "");
    let is_digits = digits.starts_with(|first: char| first.is_ascii_digit())
        && joined.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits || !is_grouped(digits) {
        return Err(Flaw::Unreadable);
    }
    match joined.parse() {
        Ok(0) => Err(Flaw::Zero),
        Ok(number @ ..=LARGEST_NUMBER) => Ok(number),
        _ => Err(Flaw::TooLarge),
    }
}
