//! What is known of a launch, as a link carries it.

use std::{num::NonZeroU16, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Cause, ReservationPath};
use crate::{
    Keyword,
    fit::{FitField, FitMistake, Job, Question},
    forms::Mistake,
    keywords,
    names::{ProjectRef, ResourceName, Zone, text_name},
    query::Query,
    reservation::{Hardware, Kind, MachineType},
};

keywords! {
    /// The parameters of a link, which are also the fields of the form that corrects it.
    pub enum Parameter {
        Reservation = ("reservation", "Reservation path"),
        Project = ("project", "Project of the VMs"),
        Zone = ("zone", "Zone"),
        MachineType = ("machine_type", "Machine type"),
        Provisioning = ("provisioning", "Provisioning model"),
        Shape = ("shape", "TPU shape"),
        Slices = ("slices", "Slices"),
        Vms = ("vms", "VMs"),
        Gpus = ("gpus", "Attached GPUs"),
        LocalSsds = ("local_ssds", "Local SSDs"),
        CpuPlatform = ("cpu_platform", "Minimum CPU platform"),
        Tool = ("tool", "Tool"),
        Error = ("error", "Error reported"),
    }
}

keywords! {
    /// The tool that a launch was tried with.
    pub enum Source {
        Compute = ("compute", "gcloud Compute"),
        Gke = ("gke", "GKE"),
        Xpk = ("xpk", "xpk"),
        Toolkit = ("toolkit", "Cluster Toolkit"),
        Terraform = ("terraform", "Terraform"),
    }
}

keywords! {
    pub enum Provisioning {
        Standard = ("standard", "Standard"),
        ReservationBound = ("reservation-bound", "Reservation-bound"),
        Spot = ("spot", "Spot"),
        FlexStart = ("flex-start", "Flex-start"),
    }
}

/// The values of `gpus` and `cpu_platform` for a launch that is known not to set them.
pub(super) const NO_GPUS: &str = "none";
pub(super) const ANY_PLATFORM: &str = "automatic";

text_name!(
    /// `MODEL:COUNT`, or [`NO_GPUS`].
    AttachedGpus,
    is_gpu_count,
    "a model and a count"
);

fn is_gpu_count(text: &str) -> bool {
    let is_valid = |(model, count): (&str, &str)| {
        model.parse::<ResourceName>().is_ok() && count.parse::<NonZeroU16>().is_ok()
    };
    text == NO_GPUS || text.split_once(':').is_some_and(is_valid)
}

text_name!(
    /// Such as `Intel Skylake`, or [`ANY_PLATFORM`].
    CpuPlatform,
    is_platform,
    "a CPU platform"
);

fn is_platform(text: &str) -> bool {
    text.len() <= 40
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphabetic() || letter == ' ')
}

/// Each part is `None` where the text did not give it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub reservation: Option<ReservationPath>,
    pub project: Option<ProjectRef>,
    pub zone: Option<Zone>,
    pub machine_type: Option<ResourceName>,
    pub provisioning: Option<Provisioning>,
    pub shape: Option<String>,
    pub slices: Option<NonZeroU16>,
    pub vms: Option<NonZeroU16>,
    pub gpus: Option<AttachedGpus>,
    pub local_ssds: Option<u16>,
    pub cpu_platform: Option<CpuPlatform>,
    pub tool: Option<Source>,
    /// What the error's own words say.
    pub error: Option<Cause>,
}

impl Attempt {
    /// The attempt, and what is wrong with each parameter that it had to leave out.
    pub fn from_query(query: &Query) -> (Self, Vec<Mistake<Parameter>>) {
        const COUNT: &str = "a whole number from 1 up";
        let mut form = Form {
            query,
            mistakes: Vec::new(),
        };
        let attempt = Self {
            reservation: form.parsed(
                Parameter::Reservation,
                "NAME or projects/OWNER/reservations/NAME",
            ),
            project: form.parsed(Parameter::Project, "a project ID or number"),
            zone: form.parsed(Parameter::Zone, "a zone, such as us-central1-c"),
            machine_type: form.parsed(
                Parameter::MachineType,
                "a machine type, such as a3-highgpu-8g",
            ),
            provisioning: form.keyword(Parameter::Provisioning),
            shape: form.shape(),
            slices: form.parsed(Parameter::Slices, COUNT),
            vms: form.parsed(Parameter::Vms, COUNT),
            gpus: form.parsed(
                Parameter::Gpus,
                "none, or a model and a count, such as nvidia-tesla-t4:2",
            ),
            local_ssds: form.parsed(Parameter::LocalSsds, "a whole number"),
            cpu_platform: form.parsed(
                Parameter::CpuPlatform,
                "automatic, or a name such as Intel Skylake",
            ),
            tool: form.keyword(Parameter::Tool),
            error: form.keyword(Parameter::Error),
        };
        (attempt, form.mistakes)
    }

    /// What the launch comes to on `hardware`; `None` when the text gives no size.
    pub fn job_on(&self, hardware: &Hardware) -> Result<Option<Job>, FitMistake> {
        let ask = |query: Query| Question::job_in(&query, hardware);
        let slices = |shape: &str, slices| {
            ask(Query::default()
                .with("shape", shape)
                .with_some("slices", slices))
        };
        match (hardware.kind(), &self.shape, self.vms) {
            (Kind::Tpu, Some(shape), _) => slices(shape, self.slices),
            (Kind::Tpu, None, Some(vms)) => {
                let machine = self
                    .machine_type
                    .as_ref()
                    .map(|name| MachineType(name.as_str()));
                let per_vm = machine
                    .and_then(MachineType::chips)
                    .or(hardware.accelerators_per_vm())
                    .unwrap_or(1);
                // A number of VMs that forms no slice is a pool of slices with one VM each.
                slices(
                    &per_vm.saturating_mul(vms.get().into()).to_string(),
                    self.slices,
                )
                .or_else(|_| slices(&per_vm.to_string(), Some(vms)))
            }
            (Kind::Gpu | Kind::Other, _, Some(vms)) => ask(Query::default().with("vms", vms)),
            _ => Ok(None),
        }
    }

    /// Whether there is nothing to check. A project or a tool alone only fills in the form.
    pub fn is_blank(&self) -> bool {
        *self
            == Self {
                project: self.project.clone(),
                tool: self.tool,
                ..Self::default()
            }
    }
}

struct Form<'a> {
    query: &'a Query,
    mistakes: Vec<Mistake<Parameter>>,
}

impl Form<'_> {
    fn parsed<T: FromStr>(&mut self, field: Parameter, expected: &str) -> Option<T> {
        self.keep(
            field,
            self.query
                .parsed(field.keyword(), expected)
                .map_err(|problem| problem.advice),
        )
    }

    fn keyword<K: Keyword>(&mut self, field: Parameter) -> Option<K> {
        self.keep(
            field,
            self.query
                .keyword(field.keyword())
                .map_err(|problem| problem.advice),
        )
    }

    fn shape(&mut self) -> Option<String> {
        let typed = self.query.get(Parameter::Shape.keyword())?;
        let read = Question::from_query(&Query::default().with(FitField::Shape.keyword(), typed));
        self.keep(
            Parameter::Shape,
            read.map(|_| Some(typed.to_owned()))
                .map_err(|mistake| mistake.message),
        )
    }

    fn keep<T>(&mut self, field: Parameter, read: Result<Option<T>, String>) -> Option<T> {
        read.map_err(|message| self.mistakes.push(Mistake::new(field, message)))
            .ok()?
    }
}
