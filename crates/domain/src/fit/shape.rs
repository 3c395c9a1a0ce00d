//! The shapes that each TPU version can be cut into.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Keyword, reservation::TpuVersion, text};

pub(crate) const CUBE_CHIPS: u64 = 64;
const CUBE_SIDE: u64 = 4;
const BELOW_A_CUBE: [[u64; 3]; 4] = [[2, 2, 1], [2, 2, 2], [2, 2, 4], [2, 4, 4]];
const POD_SHAPES: [[u64; 2]; 8] = [
    [1, 1],
    [2, 2],
    [2, 4],
    [4, 4],
    [4, 8],
    [8, 8],
    [8, 16],
    [16, 16],
];

/// The sides of a slice in chips, such as `4x4x8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shape(pub(super) Vec<u64>);

impl Shape {
    pub fn chips(&self) -> u64 {
        self.0.iter().copied().fold(1, u64::saturating_mul)
    }

    fn sorted(&self) -> Self {
        let mut sides = self.0.clone();
        sides.sort_unstable();
        Self(sides)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::joined(&self.0, "x"))
    }
}

/// A size that the hardware can form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    pub chips: u64,
    /// Such as `4x4x8`. `None` on a version whose shapes Berth does not know.
    pub shape: Option<String>,
}

impl Slice {
    pub(super) fn of(shape: &Shape) -> Self {
        Self {
            chips: shape.chips(),
            shape: Some(shape.to_string()),
        }
    }

    /// What to type to ask for it.
    pub fn spelling(&self) -> String {
        self.shape.clone().unwrap_or_else(|| self.chips.to_string())
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Some(shape) => f.write_str(shape),
            None => write!(f, "{}-chip", text::number(self.chips)),
        }
    }
}

/// Why a size cannot be formed, and the nearest that can.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unformable {
    pub rule: String,
    pub nearest: Vec<Slice>,
}

/// How the chips of one TPU version are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fabric {
    /// Cubes of 4x4x4, up to `most` of them in a slice.
    Cubes { most: u64 },
    /// One flat pod of 16x16.
    Pod,
}

impl TpuVersion {
    fn fabric(self) -> Option<Fabric> {
        match self {
            Self::Tpu7x => Some(Fabric::Cubes { most: 144 }),
            Self::V5p => Some(Fabric::Cubes { most: 96 }),
            Self::V4 => Some(Fabric::Cubes { most: 64 }),
            Self::V5e | Self::V6e => Some(Fabric::Pod),
            Self::V3 => None,
        }
    }

    pub(crate) fn has_known_shapes(self) -> bool {
        self.fabric().is_some()
    }

    pub fn has_cubes(self) -> bool {
        matches!(self.fabric(), Some(Fabric::Cubes { .. }))
    }

    /// Slice names such as `v5p-128` count TensorCores.
    pub(super) fn cores_per_chip(self) -> u64 {
        match self {
            Self::V5e | Self::V6e => 1,
            Self::V3 | Self::V4 | Self::V5p | Self::Tpu7x => 2,
        }
    }

    pub(crate) fn chips_per_host(self) -> u64 {
        if self == Self::V6e { 8 } else { 4 }
    }

    /// The chips in a sub-block, on the versions that have All Capacity mode.
    pub(crate) fn sub_block_chips(self) -> Option<u64> {
        match self {
            Self::Tpu7x => Some(CUBE_CHIPS),
            Self::V6e => Some(256),
            _ => None,
        }
    }

    /// One slice of each size, smallest first. Empty where Berth does not know the shapes.
    pub fn slices(self) -> Vec<Slice> {
        let shapes: Vec<_> = match self.fabric() {
            Some(Fabric::Cubes { most }) => {
                let small = BELOW_A_CUBE.iter().map(|sides| Shape(sides.into()));
                small.chain((1..=most).map(most_compact)).collect()
            }
            Some(Fabric::Pod) => POD_SHAPES.iter().map(|sides| Shape(sides.into())).collect(),
            None => Vec::new(),
        };
        shapes.iter().map(Slice::of).collect()
    }

    pub(super) fn slice_of_chips(self, chips: u64) -> Result<Slice, Unformable> {
        if !self.has_known_shapes() {
            return Ok(Slice { chips, shape: None });
        }
        let exact = self.slices().into_iter().find(|slice| slice.chips == chips);
        exact.ok_or_else(|| Unformable {
            rule: format!(
                "No {} slice has {}.",
                self.label(),
                text::count(chips, "chip")
            ),
            nearest: self.slices_around(chips),
        })
    }

    pub(super) fn slice_of_shape(self, shape: &Shape) -> Result<Slice, Unformable> {
        let Some(rule) = self.broken_rule(shape) else {
            return Ok(Slice::of(shape));
        };
        let sorted = shape.sorted();
        Err(match self.broken_rule(&sorted) {
            None => Unformable {
                rule: format!("Write the sides of {shape} from shortest to longest."),
                nearest: vec![Slice::of(&sorted)],
            },
            Some(_) => Unformable {
                rule: format!("{shape} is not a {} shape: {rule}.", self.label()),
                nearest: self.slices_around(shape.chips()),
            },
        })
    }

    fn broken_rule(self, shape: &Shape) -> Option<String> {
        let is_listed = self.slices().contains(&Slice::of(shape));
        let Some(fabric) = self.fabric() else {
            return (shape.0.len() != 2).then(|| "it needs 2 sides".to_owned());
        };
        match fabric {
            _ if is_listed => None,
            Fabric::Pod => Some(format!("those are {}", text::and_list(self.slices()))),
            Fabric::Cubes { .. } if shape.0.len() != 3 => Some("it needs 3 sides".to_owned()),
            Fabric::Cubes { .. } if shape.chips() < CUBE_CHIPS => {
                let small = self.slices().into_iter().take(BELOW_A_CUBE.len());
                Some(format!(
                    "below 64 chips, the shapes are {}",
                    text::and_list(small)
                ))
            }
            Fabric::Cubes { most } if shape.chips() > most * CUBE_CHIPS => Some(format!(
                "a slice has at most {most} sub-blocks of 64 chips, which is {}",
                text::count(most * CUBE_CHIPS, "chip")
            )),
            Fabric::Cubes { .. } if shape.0.iter().any(|side| side % CUBE_SIDE != 0) => {
                Some("from 64 chips up, every side is a multiple of 4".to_owned())
            }
            Fabric::Cubes { .. } => {
                (!shape.0.is_sorted()).then(|| "its sides are out of order".to_owned())
            }
        }
    }

    /// The slice of `chips`, or else the next smaller and the next larger.
    fn slices_around(self, chips: u64) -> Vec<Slice> {
        let slices = self.slices();
        let below = slices.iter().rfind(|slice| slice.chips <= chips);
        let above = slices.iter().find(|slice| slice.chips >= chips);
        let mut nearest: Vec<_> = below.into_iter().chain(above).cloned().collect();
        nearest.dedup();
        nearest
    }
}

/// The arrangement of `cubes` with the shortest sides, and so the shortest paths.
fn most_compact(cubes: u64) -> Shape {
    let pairs = (1..=cubes.isqrt()).flat_map(|a| (a..=(cubes / a).isqrt()).map(move |b| (a, b)));
    let sides = pairs
        .filter(|(a, b)| cubes.is_multiple_of(a * b))
        .map(|(a, b)| [a, b, cubes / (a * b)])
        .min_by_key(|sides| sides.iter().sum::<u64>())
        .unwrap_or([1, 1, cubes]);
    Shape(sides.map(|side| side * CUBE_SIDE).into())
}
