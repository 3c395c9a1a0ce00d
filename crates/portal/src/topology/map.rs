//! The map of a reservation, or of one of its blocks.

use std::collections::BTreeMap;

use domain::{
    events::FaultAge,
    names::{ProjectRef, ReservationRef, ResourceName},
    problem::{Problem, ProblemKind, Result},
    projects::Project,
    reservation::Reservation,
    sharing::ShareList,
    topology::{Block, Lens, MapOptions, SubBlock, TableOptions, Topology, Usage},
};
use serde::{Deserialize, Serialize};

use super::Topologies;
use crate::{Freshness, reader::Survey, timeline::Timelines};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MapView {
    pub summary: String,
    #[serde(flatten)]
    pub topology: Topology,
    pub map: MapOptions,
    /// The project that the lens picks out, as far as the person can name it.
    pub footprint: Option<Project>,
    /// Why the project that the lens picks out may run on more than is shown.
    pub footprint_gap: Option<Problem>,
    /// How long each degraded sub-block has been so, by `block/sub-block`, where the watcher knows.
    pub faults: BTreeMap<String, FaultAge>,
    pub table: TableOptions,
    pub sharing: ShareList,
    pub reservation: Reservation,
    pub freshness: Freshness,
}

impl MapView {
    /// The rows of its table, on all pages.
    pub fn rows(&self) -> Vec<(&Block, &SubBlock)> {
        self.table.rows(&self.topology, &self.map)
    }
}

impl Topologies<'_> {
    /// The map of a reservation, or of `block` alone.
    pub async fn map(
        &self,
        reference: &ReservationRef,
        block: Option<&ResourceName>,
        map: MapOptions,
        table: TableOptions,
    ) -> Result<MapView> {
        let (survey, may_update) = tokio::join!(
            self.reader.survey_within(reference, block),
            self.reader.may_update(reference)
        );
        let Survey {
            reservation,
            topology,
            names,
            freshness,
            ..
        } = survey?;
        if let (Some(block), []) = (block, topology.blocks.as_slice()) {
            return Err(topology
                .gap
                .unwrap_or_else(|| no_such_block(reference, block)));
        }
        let faults = Timelines {
            reader: self.reader,
        }
        .fault_ages(&reservation, &topology)
        .await;
        let footprint = match &map.lens {
            Lens::Project(project) => Some(names.get(project)),
            _ => None,
        };
        // Google's total is for the whole reservation, so one block cannot be held against it.
        let has_unseen_use = || {
            let owner = names.get(&reservation.reference.project);
            let usage = Usage::from_blocks(&reservation, &topology, owner, Vec::new());
            block.is_none() && usage.unattributed > Some(0)
        };
        let footprint_gap = (footprint.as_ref())
            .filter(|project| !topology.shows_all_of(project) || has_unseen_use())
            .map(|project| may_run_elsewhere(&project.label()));
        Ok(MapView {
            faults,
            footprint,
            footprint_gap,
            summary: match &topology.gap {
                Some(_) => "The blocks could not be read.".to_owned(),
                None if topology.blocks.is_empty() => {
                    "This reservation has no topology to show.".to_owned()
                }
                None => topology.summary(),
            },
            sharing: ShareList::new(&reservation, names.consumers(&reservation), may_update),
            topology,
            map,
            table,
            reservation,
            freshness,
        })
    }
}

fn no_such_block(reservation: &ReservationRef, block: &ResourceName) -> Problem {
    Problem::new(
        ProblemKind::NotFound,
        format!("{} has no block {block}", reservation.name),
        "Check the link. The reservation's map shows all of its blocks.",
    )
}

fn may_run_elsewhere(project: &ProjectRef) -> Problem {
    Problem::new(
        ProblemKind::Upstream,
        format!("{project} may run on more than is shown"),
        "Some VMs could not be read.",
    )
}
