//! The map's facts as rows: filtered, sorted and paged as a URL asks.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{Block, MapOptions, SubBlock, Topology};
use crate::{
    keywords,
    paging::{Order, PageNumber},
    problem::Problem,
    query::Query,
};

pub const TABLE_PAGE_SIZE: usize = 24;

keywords! {
    #[derive(Default)]
    pub enum SubBlockColumn {
        #[default]
        Name = ("name", "Sub-block"),
        Health = ("health", "Health"),
        Use = ("use", "In use"),
        DegradedHosts = ("degraded_hosts", "Degraded hosts"),
        Maintenance = ("maintenance", "Maintenance"),
        Projects = ("projects", "Projects"),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableOptions {
    pub sort: SubBlockColumn,
    pub order: Order,
    pub page: PageNumber<TABLE_PAGE_SIZE>,
}

impl TableOptions {
    pub fn from_query(query: &Query) -> Result<Self, Problem> {
        Ok(Self {
            sort: query.keyword("sort")?.unwrap_or_default(),
            order: query.keyword("order")?.unwrap_or_default(),
            page: PageNumber::from_query(query)?,
        })
    }

    /// Every row, on all pages. A lens that picks sub-blocks out keeps only those.
    pub fn rows<'a>(
        &self,
        topology: &'a Topology,
        map: &MapOptions,
    ) -> Vec<(&'a Block, &'a SubBlock)> {
        let mut rows: Vec<_> = topology
            .sub_blocks()
            .filter(|(_, each)| map.admits(each) && map.lens.picks(each) != Some(false))
            .collect();
        rows.sort_by(|a, b| self.compare(*a, *b));
        rows
    }

    fn compare(&self, here: (&Block, &SubBlock), there: (&Block, &SubBlock)) -> Ordering {
        let (order, a, b) = (self.order, here.1, there.1);
        let first_tenant = |of: &SubBlock| Some(of.tenants.seen.first()?.project.label());
        match self.sort {
            SubBlockColumn::Name => order.compare(
                Some((&here.0.name, &a.name)),
                Some((&there.0.name, &b.name)),
            ),
            SubBlockColumn::Health => order.compare(Some(a.health), Some(b.health)),
            SubBlockColumn::Use => order.compare(a.counts.percent_used(), b.counts.percent_used()),
            SubBlockColumn::DegradedHosts => order.compare(a.degraded_hosts, b.degraded_hosts),
            SubBlockColumn::Maintenance => {
                order.compare(a.maintenance.progress(), b.maintenance.progress())
            }
            SubBlockColumn::Projects => order.compare(first_tenant(a), first_tenant(b)),
        }
    }
}
