//! The options side by side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Citation, ConsumptionOption, Link, Machine, Source, parameters::Parameters};
use crate::{Keyword, forms::Mistake, keywords, problem::Problem, query::Query, text};

keywords! {
    pub enum Attribute {
        Machines = ("machines", "Machines"),
        Lifespan = ("lifespan", "Lifespan"),
        Assurance = ("assurance", "Capacity assurance"),
        Quota = ("quota", "Quota"),
        Pricing = ("pricing", "Pricing"),
        Billing = ("billing", "Billing"),
        Allocation = ("allocation", "Allocation"),
        ProvisioningModel = ("provisioning_model", "Provisioning model"),
    }
}

impl Attribute {
    /// Its value for `option`, narrowed to `machine` where that makes a difference.
    pub fn of(self, option: ConsumptionOption, machine: Option<Machine>) -> String {
        let profile = option.profile();
        match self {
            Self::Machines => text::joined(profile.machines.iter().map(|each| each.label()), ", "),
            Self::Lifespan => match profile.max_days {
                Some(days) => format!("Up to {days} days"),
                None if profile.is_preemptible => "Unlimited, until preempted".to_owned(),
                None => "Unlimited".to_owned(),
            },
            Self::Assurance if profile.is_reservation => "Very high".to_owned(),
            Self::Assurance => "Best-effort".to_owned(),
            Self::Quota => profile.quota.to_owned(),
            Self::Pricing => match profile.discount_ceiling {
                Some(percent) => format!("Up to {percent}% off"),
                None => "Standard prices".to_owned(),
            },
            Self::Billing if profile.is_reservation => "The whole reserved period".to_owned(),
            Self::Billing => "Pay as you go".to_owned(),
            Self::Allocation => match machine {
                Some(machine) if profile.dense_for.contains(&machine) => "Dense".to_owned(),
                Some(_) => "Best-effort".to_owned(),
                None => profile.allocation.to_owned(),
            },
            Self::ProvisioningModel => profile.provisioning_model.to_owned(),
        }
    }
}

/// One option on every attribute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComparisonColumn {
    pub option: ConsumptionOption,
    pub attributes: BTreeMap<Attribute, String>,
    /// Google's own prices. Berth states none.
    pub price_lists: Vec<Link>,
}

impl ComparisonColumn {
    pub(super) fn new(option: ConsumptionOption, machine: Option<Machine>) -> Self {
        Self {
            option,
            attributes: Attribute::ALL
                .iter()
                .map(|attribute| (*attribute, attribute.of(option, machine)))
                .collect(),
            price_lists: option
                .profile()
                .pricing
                .iter()
                .map(|page| page.link())
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub machine: Option<Machine>,
    /// Those that are offered for the machine.
    pub options: Vec<ComparisonColumn>,
    pub not_offered: Vec<ConsumptionOption>,
    pub source: Citation,
}

impl Comparison {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        let query = query.without(super::ChooserRequest::CARRIED);
        let mut parameters = Parameters::of(&query);
        let machine = parameters.keyword("machine");
        Mistake::refuse(&parameters.finish())?;
        let (offered, not_offered): (Vec<_>, Vec<_>) = (ConsumptionOption::ALL.iter().copied())
            .partition(|option| machine.is_none_or(|machine| option.is_offered_for(machine)));
        Ok(Self {
            machine,
            options: offered
                .into_iter()
                .map(|option| ComparisonColumn::new(option, machine))
                .collect(),
            not_offered,
            source: Source::ClusterDirector.citation(),
        })
    }
}
