//! Google's flowchart and its table of options, as [`Source::ClusterDirector`] gives them.
//!
//! [`Source::ClusterDirector`]: super::Source::ClusterDirector

use super::{
    Machine::{self, A3Mega, A3Ultra, A4, A4x, A4xMax, C4a, N2, Tpu7x, V5p, V6e},
    sources::Page,
};
use crate::keywords;

pub(super) const CALENDAR_MAX_DAYS: u32 = 90;
pub(super) const FLEX_START_MAX_DAYS: u32 = 7;

keywords! {
    /// In the order in which they are asked.
    pub enum ChooserQuestion {
        HighAssurance = ("high_assurance", "Need high assurance of GPUs or TPUs?"),
        Over90Days = ("over_90_days", "Need them for more than 90 days?"),
        Reserved = ("reserved", "Want the capacity reserved?"),
        FaultTolerant = ("fault_tolerant", "Is the workload fault-tolerant?"),
        Within7Days = ("within_7_days", "Will it finish within 7 days?"),
    }
}

keywords! {
    pub enum ChooserAnswer {
        Yes = ("yes", "Yes"),
        No = ("no", "No"),
    }
}

keywords! {
    pub enum ConsumptionOption {
        CapacityBlocks = ("capacity-blocks", "Capacity blocks"),
        Calendar = ("calendar", "Calendar mode"),
        FlexStart = ("flex-start", "Flex-start"),
        Spot = ("spot", "Spot"),
        OnDemand = ("on-demand", "On-demand"),
    }
}

/// Where an answer leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Ask(ChooserQuestion),
    Choose(ConsumptionOption),
}

impl ChooserQuestion {
    pub const FIRST: Self = Self::HighAssurance;

    pub fn next(self, answer: ChooserAnswer) -> Next {
        self.branch(answer).0
    }

    /// What an answer says of the reader, as a clause that follows "you".
    pub(super) fn meaning(self, answer: ChooserAnswer) -> &'static str {
        self.branch(answer).1
    }

    #[rustfmt::skip]
    fn branch(self, answer: ChooserAnswer) -> (Next, &'static str) {
        use {ChooserAnswer::{No, Yes}, ConsumptionOption::*, Next::{Ask, Choose}, ChooserQuestion::*};
        match (self, answer) {
            (HighAssurance, Yes) => (Ask(Over90Days),        "need high assurance"),
            (HighAssurance, No)  => (Ask(FaultTolerant),     "can do without high assurance"),
            (Over90Days, Yes)    => (Choose(CapacityBlocks), "need more than 90 days"),
            (Over90Days, No)     => (Ask(Reserved),          "need 90 days at most"),
            (Reserved, Yes)      => (Choose(Calendar),       "want the capacity reserved"),
            (Reserved, No)       => (Ask(FaultTolerant),     "want no reservation"),
            (FaultTolerant, Yes) => (Choose(Spot),           "can recover from interruptions"),
            (FaultTolerant, No)  => (Ask(Within7Days),       "cannot be interrupted"),
            (Within7Days, Yes)   => (Choose(FlexStart),      "will finish within 7 days"),
            (Within7Days, No)    => (Choose(OnDemand),       "will run for more than 7 days"),
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::HighAssurance => "Yes if a shortage would stop the work.",
            Self::Over90Days => "Long terms go through an account team.",
            Self::Reserved => "Held for you, and billed even when idle.",
            Self::FaultTolerant => "Yes if it can lose a VM and resume.",
            Self::Within7Days => "Counted from when the VMs start.",
        }
    }
}

/// The facts of one option.
pub struct Profile {
    /// Google's name for it in full.
    pub name: &'static str,
    pub tagline: &'static str,
    pub(super) machines: &'static [Machine],
    pub(super) max_days: Option<u32>,
    /// A reservation has very high assurance and is billed for its whole period. The others are
    /// best-effort and pay-as-you-go.
    pub(super) is_reservation: bool,
    pub(super) is_preemptible: bool,
    /// In percent.
    pub(super) discount_ceiling: Option<u8>,
    pub(super) pricing: &'static [Page],
    pub(super) quota: &'static str,
    pub(super) allocation: &'static str,
    pub(super) dense_for: &'static [Machine],
    pub(super) provisioning_model: &'static str,
    pub(super) ideal_workloads: &'static [&'static str],
    pub(super) at_the_end: &'static str,
    /// What comes before creating the cluster.
    pub(super) preparation: &'static [(&'static str, Page)],
}

impl ConsumptionOption {
    pub fn profile(self) -> &'static Profile {
        match self {
            Self::CapacityBlocks => &CAPACITY_BLOCKS,
            Self::Calendar => &CALENDAR,
            Self::FlexStart => &FLEX_START,
            Self::Spot => &SPOT,
            Self::OnDemand => &ON_DEMAND,
        }
    }

    pub fn is_offered_for(self, machine: Machine) -> bool {
        self.profile().machines.contains(&machine)
    }
}

const TPU_PRICING: Page = Page("TPU pricing", "https://cloud.google.com/tpu/pricing");
const DWS_PRICING: Page = Page(
    "DWS pricing",
    "https://cloud.google.com/products/dws/pricing",
);
pub(super) const RESERVE_CAPACITY: Page = Page(
    "Reserve capacity",
    "/cluster-director/docs/reserve-capacity",
);

const CAPACITY_BLOCKS: Profile = Profile {
    name: "Future reservation for capacity blocks",
    tagline: "Reserved for any term",
    machines: &[A4xMax, A4x, A4, A3Ultra, A3Mega, Tpu7x, V6e, V5p],
    max_days: None,
    is_reservation: true,
    is_preemptible: false,
    discount_ceiling: Some(53),
    pricing: &[
        Page(
            "GPU pricing",
            "/compute/vm-instance-pricing#accelerator-optimized",
        ),
        TPU_PRICING,
    ],
    quota: "Google increases it for you",
    allocation: "Dense, but best-effort for TPU v5p",
    dense_for: &[A4xMax, A4x, A4, A3Ultra, A3Mega, Tpu7x, V6e],
    provisioning_model: "Reservation-bound",
    ideal_workloads: &[
        "Pre-training foundation models",
        "Multi-host inference for foundation models",
    ],
    at_the_end: "The reservation is deleted, along with every VM that uses it and any empty Hyperdisk pool that \
                 came with it. Back up your data first.",
    preparation: &[
        (
            "Tell your account team which machines and Hyperdisk pools you need. Google drafts a request.",
            RESERVE_CAPACITY,
        ),
        (
            "Check the draft and submit it, compute and storage as one bundle. Approval takes a few minutes.",
            Page(
                "How reservations are billed",
                "/compute/docs/instances/reservations-overview#reservation-billing",
            ),
        ),
    ],
};

const CALENDAR: Profile = Profile {
    name: "Future reservation in calendar mode",
    tagline: "Reserved up to 90 days",
    machines: &[A4, A3Ultra, A3Mega, Tpu7x, V6e, V5p],
    max_days: Some(CALENDAR_MAX_DAYS),
    is_reservation: true,
    is_preemptible: false,
    discount_ceiling: Some(53),
    pricing: &[DWS_PRICING],
    quota: "None is charged",
    allocation: "Dense for GPUs, best-effort for TPUs",
    dense_for: &[A4, A3Ultra, A3Mega],
    provisioning_model: "Reservation-bound",
    ideal_workloads: &["Pre-training", "Fine-tuning", "Simulations", "Inference"],
    at_the_end: "The reservation is deleted, and Cluster Director deletes its VMs whatever their termination \
                 action says. Back up your data first.",
    preparation: &[
        (
            "Look up when and where the capacity is free. A request that matches is more likely to be approved.",
            Page(
                "View availability",
                "/compute/docs/instances/create-future-reservations-calendar-mode#view-availability",
            ),
        ),
        (
            "Request those dates. Approval takes up to two minutes.",
            Page(
                "Create a request",
                "/compute/docs/instances/create-future-reservations-calendar-mode#request",
            ),
        ),
    ],
};

const FLEX_START: Profile = Profile {
    name: "Flex-start",
    tagline: "Queued, up to 7 days",
    machines: &[A4, A3Ultra, A3Mega, Tpu7x, V6e, V5p],
    max_days: Some(FLEX_START_MAX_DAYS),
    is_reservation: false,
    is_preemptible: false,
    discount_ceiling: Some(53),
    pricing: &[DWS_PRICING],
    quota: "Preemptible quota",
    allocation: "Best-effort",
    dense_for: &[],
    provisioning_model: "Flex-start",
    ideal_workloads: &[
        "Pre-training small models",
        "Fine-tuning",
        "Simulations",
        "Batch inference",
    ],
    at_the_end: "The VMs are deleted when their run duration ends, and Cluster Director requests new ones for \
                 the same duration. If none come within 8 hours, Slurm marks the nodes down, and the request \
                 stays open until it is met or you cancel it.",
    preparation: &[CHECK_PREEMPTIBLE_QUOTA],
};

const CHECK_PREEMPTIBLE_QUOTA: (&str, Page) = (
    "Check that the project has enough preemptible quota.",
    Page(
        "Preemptible quota",
        "/compute/resource-usage#preemptible-quotas",
    ),
);

const SPOT: Profile = Profile {
    name: "Spot",
    tagline: "Cheapest, preemptible",
    machines: &[A4, A3Ultra, A3Mega, Tpu7x, V6e, V5p, N2],
    max_days: None,
    is_reservation: false,
    is_preemptible: true,
    discount_ceiling: Some(91),
    pricing: &[Page(
        "Spot pricing",
        "https://cloud.google.com/spot-vms/pricing",
    )],
    quota: "Preemptible quota",
    allocation: "Best-effort",
    dense_for: &[],
    provisioning_model: "Spot",
    ideal_workloads: &[
        "Batch processing",
        "HPC",
        "CI/CD",
        "Data analytics",
        "Media encoding",
        "Online inference",
    ],
    at_the_end: "Google may preempt the VMs at any moment. Until then, GPU and N2 VMs run until you stop or \
                 delete them, and TPU VMs until you delete them.",
    preparation: &[
        (
            "For GPUs and N2, find a zone that has Spot capacity.",
            Page(
                "View availability",
                "/compute/docs/instances/view-vm-availability",
            ),
        ),
        (
            "For the same machines, compare each zone's preemption rate and price.",
            Page(
                "View preemption rates",
                "/compute/docs/instances/view-spot-preemption-price",
            ),
        ),
        CHECK_PREEMPTIBLE_QUOTA,
    ],
};

const ON_DEMAND: Profile = Profile {
    name: "On-demand",
    tagline: "Standard price, no term",
    machines: &[Tpu7x, V6e, V5p, N2, C4a],
    max_days: None,
    is_reservation: false,
    is_preemptible: false,
    discount_ceiling: None,
    pricing: &[
        Page("VM pricing", "/compute/vm-instance-pricing"),
        TPU_PRICING,
    ],
    quota: "Standard quota",
    allocation: "Best-effort",
    dense_for: &[],
    provisioning_model: "Standard",
    ideal_workloads: &[
        "TPU training and inference",
        "Login nodes",
        "CPU-bound work",
        "General-purpose HPC",
    ],
    at_the_end: "There is no set end. C4A and N2 VMs run until you stop or delete them, and TPU VMs until you \
                 delete them.",
    preparation: &[(
        "Check that the project has enough standard quota.",
        Page("Quotas", "/compute/resource-usage"),
    )],
};
