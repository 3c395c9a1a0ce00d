//! All that there is to know about one option, narrowed to what applies.

use serde::{Deserialize, Serialize};

use super::{
    ComparisonColumn,
    ConsumptionOption::{self, Calendar, CapacityBlocks, FlexStart, OnDemand, Spot},
    Machine::{self, A3Mega, A3Ultra, A4, C4a, N2, Tpu7x, V5p, V6e},
    Needs, Note,
    Source::{self, CloudTpu, ClusterDirector, ComputeEngine},
    sources::Page,
    table::RESERVE_CAPACITY,
};
use crate::Keyword;

const COMMITMENT_DAYS: u32 = 365;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guidance {
    #[serde(flatten)]
    pub facts: ComparisonColumn,
    pub ideal_workloads: Vec<String>,
    pub at_the_end: String,
    pub steps: Vec<Note>,
    pub fine_print: Vec<Note>,
}

impl Guidance {
    pub(super) fn new(option: ConsumptionOption, needs: &Needs) -> Self {
        let profile = option.profile();
        Self {
            facts: ComparisonColumn::new(option, needs.machine),
            ideal_workloads: profile
                .ideal_workloads
                .iter()
                .map(ToString::to_string)
                .collect(),
            at_the_end: profile.at_the_end.to_owned(),
            steps: steps(option, needs),
            fine_print: FINE_PRINT
                .iter()
                .filter(|clause| clause.applies(option, needs))
                .map(Clause::note)
                .collect(),
        }
    }
}

fn steps(option: ConsumptionOption, needs: &Needs) -> Vec<Note> {
    let profile = option.profile();
    let mut steps = Vec::new();
    if needs.machine == Some(Tpu7x) && option != OnDemand {
        steps.push(
            ClusterDirector
                .says("Ask your account team, or Google's sales team, for access to TPU7x."),
        );
    }
    if option == CapacityBlocks && needs.days.is_some_and(|days| days >= COMMITMENT_DAYS) {
        let step =
            "Budget for a resource-based commitment, which a term this long must have attached.";
        steps.push(ClusterDirector.says(step).see(COMMITMENTS));
    }
    steps.extend(
        profile
            .preparation
            .iter()
            .map(|(step, page)| ClusterDirector.says(*step).see(*page)),
    );
    let create = if profile.is_reservation {
        "Once the period starts, create the cluster on the reservation, from a template or from scratch.".to_owned()
    } else {
        format!(
            "Create the cluster with {} VMs, from a template or from scratch.",
            option.label()
        )
    };
    let page = Page(
        "Create a cluster",
        "/cluster-director/docs/create/cluster-from-template",
    );
    steps.push(ClusterDirector.says(create).see(page));
    steps
}

/// One piece of fine print, and when it is shown.
struct Clause {
    options: &'static [ConsumptionOption],
    machines: &'static [Machine],
    /// It does not apply to a duration below this.
    from_days: u32,
    source: Source,
    text: &'static str,
    page: Option<Page>,
}

impl Clause {
    /// What has not been said rules nothing out.
    fn applies(&self, option: ConsumptionOption, needs: &Needs) -> bool {
        self.options.contains(&option)
            && needs
                .machine
                .is_none_or(|machine| self.machines.contains(&machine))
            && needs.days.is_none_or(|days| days >= self.from_days)
    }

    fn note(&self) -> Note {
        Note {
            link: self.page.map(Page::link),
            ..self.source.says(self.text)
        }
    }
}

const TPUS: &[Machine] = &[Tpu7x, V6e, V5p];
const COMMITMENTS: Page = Page(
    "Commitments",
    "/compute/docs/instances/reservations-with-commitments",
);
const ALWAYS: Clause = Clause {
    options: ConsumptionOption::ALL,
    machines: Machine::ALL,
    from_days: 0,
    source: ClusterDirector,
    text: "",
    page: None,
};

const FINE_PRINT: &[Clause] = &[
    Clause {
        options: &[CapacityBlocks, Calendar, FlexStart, Spot],
        machines: &[Tpu7x],
        text: "TPU7x needs access from your account team for every option except On-demand.",
        ..ALWAYS
    },
    Clause {
        machines: TPUS,
        text: "Cluster Director's support for TPUs is in Preview.",
        page: Some(Page(
            "Launch stages",
            "https://cloud.google.com/products#product-launch-stages",
        )),
        ..ALWAYS
    },
    Clause {
        options: &[OnDemand],
        machines: &[C4a],
        text: "C4A is for login nodes only.",
        ..ALWAYS
    },
    Clause {
        options: &[CapacityBlocks],
        from_days: COMMITMENT_DAYS,
        text: "A year or more needs a resource-based commitment, and earns a discount on Hyperdisk pools too.",
        page: Some(COMMITMENTS),
        ..ALWAYS
    },
    Clause {
        options: &[CapacityBlocks],
        machines: &[V5p],
        text: "TPU v5p is allocated on a best-effort basis, so its hosts may not be close together.",
        ..ALWAYS
    },
    Clause {
        options: &[CapacityBlocks],
        text: "Only A4X, and TPU7x and TPU v6e in All Capacity mode, can place VMs on a chosen block or sub-block.",
        page: Some(Page("All Capacity mode", "/tpu/docs/all-capacity-overview")),
        ..ALWAYS
    },
    Clause {
        options: &[CapacityBlocks],
        machines: &[Tpu7x, V6e],
        source: CloudTpu,
        text: "All Capacity mode requires a reservation of a year or more.",
        ..ALWAYS
    },
    Clause {
        options: &[CapacityBlocks],
        text: "Hyperdisk pools can be reserved with the machines. Google puts them beside GPU, TPU7x and TPU v6e nodes.",
        page: Some(RESERVE_CAPACITY),
        ..ALWAYS
    },
    Clause {
        options: &[Calendar],
        machines: TPUS,
        text: "TPUs, v5p among them, are placed close together on a best-effort basis only.",
        ..ALWAYS
    },
    Clause {
        options: &[Calendar],
        source: ComputeEngine,
        text: "A request cannot be edited. You can cancel it more than 30 days before the start, or within 24 \
               hours of approval if the start is at least 4 days away. Google's older documentation allows no \
               cancelling, so check first.",
        ..ALWAYS
    },
    Clause {
        options: &[Calendar],
        source: ComputeEngine,
        text: "Outside Cluster Director, VMs may be stopped at the end instead of deleted, and A3 High, A3 Edge and \
               H4D can be booked too.",
        ..ALWAYS
    },
    Clause {
        options: &[FlexStart],
        text: "The VMs start when capacity is available, not on a date that you choose.",
        ..ALWAYS
    },
    Clause {
        options: &[FlexStart],
        text: "To cancel a waiting request, change the compute resource or the nodeset's size, or delete the cluster.",
        ..ALWAYS
    },
    Clause {
        options: &[FlexStart, Spot, OnDemand],
        machines: TPUS,
        text: "The VMs of a TPU slice come together, on a 2D or 3D interconnect, if a slice is free.",
        ..ALWAYS
    },
    Clause {
        options: &[Spot],
        machines: &[A4, A3Ultra, A3Mega, N2],
        text: "In a managed compute cluster, preempted GPU and N2 VMs can only be stopped, not deleted.",
        page: Some(Page(
            "Preemption",
            "/compute/docs/instances/spot#preemption",
        )),
        ..ALWAYS
    },
    Clause {
        options: &[OnDemand],
        machines: &[N2, C4a],
        text: "N2 and C4A VMs are placed close together only as availability allows.",
        ..ALWAYS
    },
];
