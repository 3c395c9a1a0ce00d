//! A cluster's partitions, each with its own needs, in one query: `training.machine=a4&…`.

use serde::{Deserialize, Serialize};

use super::{
    ChooserRequest, Machine, Needs,
    parameters::{OF_ANY_PAGE, Parameters},
};
use crate::{
    forms::Mistake,
    links,
    names::{ResourceName, text_name},
    problem::Problem,
    query::Query,
    reservation::Kind,
    text,
};

pub const MAX_PARTITIONS: usize = 20;
const MAX_NAME_LENGTH: usize = 30;
pub(super) const NAME_RULE: &str = "a name of up to 30 lowercase letters, digits and hyphens";

text_name!(
    /// Safe as it stands in a parameter's name and in Markdown.
    PartitionName,
    is_partition_name,
    "a partition's name"
);

fn is_partition_name(text: &str) -> bool {
    text.len() <= MAX_NAME_LENGTH && text.parse::<ResourceName>().is_ok()
}

impl PartitionName {
    pub(super) fn usual_for(machine: Option<Machine>) -> Self {
        let is_cpu = machine.is_some_and(|machine| machine.kind() == Kind::Other);
        Self(if is_cpu { "login" } else { "training" }.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterPlan {
    pub(super) partitions: Vec<(PartitionName, Needs)>,
}

impl ClusterPlan {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let mut names: Vec<PartitionName> = Vec::new();
        let is_own = |key: &&str| !OF_ANY_PAGE.contains(key) && *key != ChooserRequest::CARRIED;
        for key in query.pairs().map(|(key, _)| key).filter(is_own) {
            let name = partition_of(key)?;
            if !names.contains(&name) {
                names.push(name);
            }
            if names.len() > MAX_PARTITIONS {
                return Err(Problem::invalid(format!(
                    "A plan holds up to {MAX_PARTITIONS} partitions. Remove some."
                )));
            }
        }
        let partitions = names
            .into_iter()
            .map(|name| needs_of(&name, query).map(|needs| (name, needs)));
        Ok(Self {
            partitions: partitions.collect::<Result<_, _>>()?,
        })
    }

    pub fn to_query(&self) -> Query {
        let mut query = Query::default();
        for (name, needs) in &self.partitions {
            for (key, value) in needs.to_query().pairs() {
                query = query.with(&format!("{name}.{key}"), value);
            }
        }
        query
    }

    pub fn link(&self) -> String {
        self.to_query().on(links::PLAN)
    }

    /// The chooser's query for working on one partition of this plan.
    pub fn chooser_query(&self, partition: &PartitionName, needs: &Needs) -> Query {
        let plan = (!self.partitions.is_empty()).then(|| self.to_query());
        let query = needs.to_query().with("partition", partition);
        query.with_some("plan", plan)
    }

    pub fn has(&self, partition: &PartitionName) -> bool {
        self.partitions.iter().any(|(name, _)| name == partition)
    }

    /// A name to suggest for a further partition.
    pub fn unused_name(&self) -> PartitionName {
        let usual = ["training", "inference", "login"].map(str::to_owned);
        let numbered = (1..=MAX_PARTITIONS + 1).map(|number| format!("partition-{number}"));
        (usual.into_iter().chain(numbered))
            .map(|name| PartitionName(name.into()))
            .find(|name| !self.has(name))
            .unwrap_or_else(|| PartitionName::usual_for(None))
    }

    /// Replaces `partition` where it stands, or adds it at the end.
    #[must_use]
    pub fn with(mut self, partition: PartitionName, needs: Needs) -> Self {
        match self
            .partitions
            .iter_mut()
            .find(|(name, _)| *name == partition)
        {
            Some((_, old)) => *old = needs,
            None => self.partitions.push((partition, needs)),
        }
        self
    }

    #[must_use]
    pub(super) fn renamed(mut self, old: &PartitionName, new: &PartitionName) -> Self {
        if let Some((name, _)) = self.partitions.iter_mut().find(|(name, _)| name == old) {
            name.clone_from(new);
        }
        self
    }

    #[must_use]
    pub fn without(mut self, partition: &PartitionName) -> Self {
        self.partitions.retain(|(name, _)| name != partition);
        self
    }
}

fn partition_of(key: &str) -> Result<PartitionName, Problem> {
    (key.split_once('.').and_then(|(name, _)| name.parse().ok())).ok_or_else(|| {
        Problem::invalid(format!(
            "“{}” is not a parameter here. Write a partition, a dot and one of the chooser's parameters, such as \
             training.machine. A partition has {NAME_RULE}.",
            text::excerpt(key, 60)
        ))
    })
}

fn needs_of(partition: &PartitionName, plan: &Query) -> Result<Needs, Problem> {
    let prefix = format!("{partition}.");
    let query: Query = plan
        .pairs()
        .filter_map(|(key, value)| Some((key.strip_prefix(&prefix)?, value)))
        .collect();
    let mut parameters = Parameters::of(&query);
    let needs = Needs::read(&mut parameters);
    Mistake::refuse(&parameters.finish()).map_err(|problem| {
        Problem::invalid(format!(
            "In the partition “{partition}”: {}",
            problem.advice
        ))
    })?;
    Ok(needs)
}
