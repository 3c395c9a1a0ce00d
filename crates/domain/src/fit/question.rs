//! What a link asks for, and what that comes to on one kind of hardware.

use serde::{Deserialize, Serialize};

use super::{
    FitRequest, Job, Within,
    shape::{CUBE_CHIPS, Slice, Unformable},
    size::{self, Amount, Size},
};
use crate::{
    Keyword, keywords,
    names::ProjectRef,
    query::Query,
    reservation::{Hardware, Kind, TpuVersion, Unit},
};

const NVLINK_DOMAIN_VMS: u64 = 18;

keywords! {
    /// The parameters of the fit and launch pages, which are also their forms' fields.
    pub enum FitField {
        Shape = ("shape", "Shape, slice name or chips"),
        Slices = ("slices", "Slices"),
        Vms = ("vms", "VMs"),
        Within = ("within", "Within"),
        Project = ("project", "Project"),
        Block = ("block", "Block"),
        SubBlock = ("sub_block", "Sub-block"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FitMistake {
    pub field: FitField,
    pub message: String,
    /// Slices to ask for instead.
    pub suggestions: Vec<Slice>,
}

impl FitField {
    pub fn mistake(self, message: impl Into<String>) -> FitMistake {
        FitMistake {
            field: self,
            message: message.into(),
            suggestions: Vec::new(),
        }
    }

    /// Its value in `query`, as `parse` reads it.
    pub fn read<T, E: ToString>(
        self,
        query: &Query,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, FitMistake> {
        let typed = query
            .single(self.keyword())
            .map_err(|problem| self.mistake(problem.advice))?;
        typed
            .map(parse)
            .transpose()
            .map_err(|error| self.mistake(error.to_string()))
    }

    /// The project that `query` names, by ID or number.
    pub fn project_in(query: &Query) -> Result<Option<ProjectRef>, FitMistake> {
        Self::Project.read(query, |typed| {
            let lower_case = typed.to_lowercase();
            let name = lower_case.strip_prefix("projects/").unwrap_or(&lower_case);
            name.parse()
                .map_err(|_| format!("{} is not a project ID or number.", size::quoted(typed)))
        })
    }
}

impl From<Unformable> for FitMistake {
    fn from(Unformable { rule, nearest }: Unformable) -> Self {
        Self {
            suggestions: nearest,
            ..FitField::Shape.mistake(rule)
        }
    }
}

/// A size that has been read, and not yet held against any hardware.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Where the size was typed.
    field: FitField,
    size: Size,
    slices: u64,
    within: Option<Within>,
}

impl Question {
    /// `None` when the query gives no size.
    pub fn from_query(query: &Query) -> Result<Option<Self>, FitMistake> {
        let shape = FitField::Shape.read(query, |typed| Size::parse(typed, Unit::Chip))?;
        let vms = FitField::Vms.read(query, |typed| Size::parse(typed, Unit::Vm))?;
        let slices = FitField::Slices
            .read(query, size::whole_number)?
            .unwrap_or(1);
        let within = query
            .keyword(FitField::Within.keyword())
            .map_err(|problem| FitField::Within.mistake(problem.advice))?;
        let (field, size) = match (shape, vms) {
            (None, None) => return Ok(None),
            (Some(size), None) => (FitField::Shape, size),
            (None, Some(size)) => (FitField::Vms, size),
            (Some(_), Some(_)) => {
                return Err(
                    FitField::Vms.mistake("Give “shape” for TPUs or “vms” for GPUs, not both.")
                );
            }
        };
        let question = Self {
            field,
            size,
            slices,
            within,
        };
        match question.is_about_tpus() {
            true if within.is_some() => Err(FitField::Within
                .mistake("“within” is for VMs: a slice's shape says how close its chips are.")),
            false if slices > 1 => {
                Err(FitField::Slices.mistake("“slices” is for TPUs. Ask for all the VMs at once."))
            }
            _ => Ok(Some(question)),
        }
    }

    /// What `query` asks of `hardware`, if anything.
    pub fn job_in(query: &Query, hardware: &Hardware) -> Result<Option<Job>, FitMistake> {
        FitRequest::from_query(query).job_on(hardware)
    }

    /// Whether `query` is about TPUs or GPUs: by its size, or else by the form that it came from.
    pub fn kind_in(query: &Query) -> Kind {
        let is_about_tpus = match Self::from_query(query) {
            Ok(Some(question)) if question.check_against_any_hardware().is_ok() => {
                question.is_about_tpus()
            }
            Ok(Some(question)) => question.field == FitField::Shape,
            _ => query.lines(FitField::Vms.keyword()).is_none(),
        };
        if is_about_tpus { Kind::Tpu } else { Kind::Gpu }
    }

    /// What a size comes to in `unit`, whether or not it forms one slice.
    pub fn amount_in(typed: &str, unit: Unit, hardware: Option<&Hardware>) -> Result<u64, String> {
        let expected = format!("a number of {}s", unit.label());
        let size =
            Size::parse(typed, unit).map_err(|why| why.replace(size::EXPECTED_VMS, &expected))?;
        if let (Some(named), Some(hardware)) = (size.version, hardware)
            && Some(named) != hardware.tpu_version()
        {
            let (named, held) = (named.label(), hardware.label());
            return Err(format!(
                "That is the name of a {named} slice, and this reservation holds {held}."
            ));
        }
        let per_vm = hardware.and_then(Hardware::accelerators_per_vm);
        match (&size.amount, unit, per_vm) {
            (Amount::Count(count, counted), ..) if *counted == unit => Ok(*count),
            (Amount::Count(vms, Unit::Vm), _, Some(per_vm)) => Ok(vms.saturating_mul(per_vm)),
            (Amount::NvLinkDomain, Unit::Gpu, Some(per_vm)) => {
                Ok(NVLINK_DOMAIN_VMS.saturating_mul(per_vm))
            }
            (Amount::Shape(shape), Unit::Chip, _) => Ok(Slice::of(shape).chips),
            (Amount::Cubes(cubes), Unit::Chip, _) => Ok(cubes * CUBE_CHIPS),
            _ => Err(format!(
                "This reservation is counted in {}s. Give {expected}.",
                unit.label()
            )),
        }
    }

    fn is_about_tpus(&self) -> bool {
        matches!(
            self.size.amount,
            Amount::Shape(_) | Amount::Cubes(_) | Amount::Count(_, Unit::Chip)
        )
    }

    /// Whether `hardware` is of a kind that a page about `kind` checks. A number of VMs, unlike
    /// one of GPUs, can be asked of machines without GPUs.
    pub fn concerns(question: Option<&Self>, kind: Kind, hardware: &Hardware) -> bool {
        let counts_vms =
            question.is_none_or(|asked| matches!(asked.size.amount, Amount::Count(_, Unit::Vm)));
        match hardware {
            Hardware::Vm { .. } => kind == Kind::Gpu && counts_vms,
            _ => hardware.kind() == kind,
        }
    }

    /// Refuses a slice that no TPU version can form, by the rule of the likeliest version.
    pub fn check_against_any_hardware(&self) -> Result<(), FitMistake> {
        let likeliest = match &self.size.amount {
            Amount::Shape(shape) if shape.0.len() == 2 => Some(TpuVersion::V6e),
            Amount::Shape(_) => Some(TpuVersion::Tpu7x),
            Amount::Count(..) | Amount::Cubes(_) | Amount::NvLinkDomain => None,
        };
        let Some(version) = self.size.version.or(likeliest) else {
            return Ok(());
        };
        self.slice(Some(version)).map(drop).map_err(|mistake| {
            match (self.field, &self.size.amount) {
                (FitField::Vms, Amount::Shape(shape)) => {
                    FitField::Vms.mistake(format!("“{shape}” is not {}.", size::EXPECTED_VMS))
                }
                _ => mistake,
            }
        })
    }

    pub fn on(&self, hardware: &Hardware) -> Result<Job, FitMistake> {
        let holds = |advice: &str| {
            self.field.mistake(format!(
                "This reservation holds {}. {advice}",
                hardware.label()
            ))
        };
        let vms = |vms| {
            Ok(Job::Vms {
                vms,
                within: self.within,
            })
        };
        match (hardware, &self.size.amount) {
            (Hardware::Unknown, _) => Err(self
                .field
                .mistake("Berth does not know what this reservation holds.")),
            (_, Amount::NvLinkDomain) if hardware.has_nvlink_domains() => Ok(Job::Vms {
                vms: NVLINK_DOMAIN_VMS,
                within: Some(Within::SubBlock),
            }),
            (_, Amount::NvLinkDomain) => Err(holds("1x72 is an NVLink domain of A4X.")),
            (Hardware::Tpu { version, .. }, _) => match self.size.version {
                Some(named) if Some(named) != *version => Err(holds(&format!(
                    "That is the name of a {} slice.",
                    named.label()
                ))),
                _ => Ok(Job::Slices {
                    slice: self.slice(*version)?,
                    slices: self.slices,
                }),
            },
            (_, Amount::Count(count, Unit::Vm)) => vms(*count),
            (Hardware::Gpu { gpus_per_vm, .. }, Amount::Count(gpus, Unit::Gpu)) => {
                vms(gpus.div_ceil(*gpus_per_vm.max(&1)))
            }
            _ => Err(holds("Ask for a number of VMs.")),
        }
    }

    fn slice(&self, version: Option<TpuVersion>) -> Result<Slice, FitMistake> {
        match (&self.size.amount, version) {
            (Amount::Shape(shape), Some(version)) => Ok(version.slice_of_shape(shape)?),
            (Amount::Count(chips, Unit::Chip), Some(version)) => {
                Ok(version.slice_of_chips(*chips)?)
            }
            (Amount::Cubes(cubes), Some(version)) if version.has_cubes() => {
                Ok(version.slice_of_chips(cubes * CUBE_CHIPS)?)
            }
            (Amount::Cubes(_), _) => Err(self
                .field
                .mistake("Cubes are for TPU7x, v5p and v4. Ask for a shape or a number of chips.")),
            (Amount::Shape(shape), None) => Ok(Slice::of(shape)),
            (Amount::Count(chips, Unit::Chip), None) => Ok(Slice {
                chips: *chips,
                shape: None,
            }),
            (Amount::Count(..) | Amount::NvLinkDomain, _) => Err(self
                .field
                .mistake("TPUs come in slices. Ask for a shape or a number of chips.")),
        }
    }
}
