//! One partition of a plan, while it is being added or edited.

use serde::{Deserialize, Serialize};

use super::{
    ClusterPlan, MAX_PARTITIONS, Needs, PartitionName, parameters::Parameters, plan::NAME_RULE,
};
use crate::query::Query;

/// The cluster plan that the chooser's answers are for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub plan: ClusterPlan,
    /// The name to save under.
    pub partition: PartitionName,
    /// The partition that is being edited, by its name in `plan`. `None` for a new one.
    #[serde(default)]
    pub replaces: Option<PartitionName>,
}

impl Draft {
    /// Blank for a new partition. Without this parameter, a name that the plan has is edited.
    pub const REPLACES: &str = "replaces";

    /// A draft of a further partition.
    pub fn adding_to(plan: ClusterPlan) -> Self {
        Self {
            partition: plan.unused_name(),
            replaces: None,
            plan,
        }
    }

    /// A name that cannot be used is a mistake, and the draft stands under one that can.
    pub(super) fn read(parameters: &mut Parameters, query: &Query) -> Option<Self> {
        let typed: Option<PartitionName> = parameters.parsed("partition", NAME_RULE);
        let encoded: Option<String> = parameters.parsed("plan", "a plan");
        let replaces: Option<PartitionName> = parameters.parsed(Self::REPLACES, NAME_RULE);
        let names_replaced = query.lines(Self::REPLACES).is_some();
        if query.get("partition").is_none() {
            if encoded.is_none() && !names_replaced {
                return None;
            }
            parameters.reject(
                "partition",
                format!("“partition” is needed with “plan”. Give {NAME_RULE}."),
            );
        }
        let plan = ClusterPlan::from_query(&Query::parse(&encoded.unwrap_or_default()))
            .map_err(|problem| {
                parameters.reject("plan", format!("“plan” cannot be read. {}", problem.advice))
            })
            .ok()?;

        let replaces = if names_replaced {
            replaces
        } else {
            typed.clone()
        };
        let replaces = replaces.filter(|name| plan.has(name));
        let is_taken = |name: &PartitionName| plan.has(name) && replaces.as_ref() != Some(name);
        if let Some(name) = typed.as_ref().filter(|name| is_taken(name)) {
            parameters.reject(
                "partition",
                format!("The plan already has a partition named “{name}”. Choose another name."),
            );
        }
        let partition = (typed.filter(|name| !is_taken(name)))
            .or_else(|| replaces.clone())
            .unwrap_or_else(|| plan.unused_name());
        Some(Self {
            plan,
            partition,
            replaces,
        })
    }

    /// Refuses to save a partition that the plan has no room for.
    pub(super) fn check_room(&self, parameters: &mut Parameters) {
        if self.replaces.is_none() && self.plan.partitions.len() >= MAX_PARTITIONS {
            parameters.reject(
                "plan",
                format!("A plan holds up to {MAX_PARTITIONS} partitions. Remove one first."),
            );
        }
    }

    /// The chooser's query for `needs`, within this draft.
    pub fn query_for(&self, needs: &Needs) -> Query {
        let renamed = self.replaces.as_ref().filter(|old| **old != self.partition);
        let query = self.plan.chooser_query(&self.partition, needs);
        query.with_some(Self::REPLACES, renamed)
    }

    /// The plan with `needs` in place of the edited partition, or else at its end.
    pub(super) fn saved(self, needs: Needs) -> ClusterPlan {
        let plan = match &self.replaces {
            Some(old) => self.plan.renamed(old, &self.partition),
            None => self.plan,
        };
        plan.with(self.partition, needs)
    }
}
