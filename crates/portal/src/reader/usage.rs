//! Who uses a reservation: from its blocks, and else from each project's own VMs.

use std::sync::Arc;

use domain::{
    names::ReservationRef,
    projects::Project,
    reservation::Reservation,
    topology::{Instance, Topology, Usage},
};

use super::{Names, Reader, Survey};
use crate::{Freshness, tasks::fan_out};

impl Reader {
    /// Asks a project for its VMs only if the blocks leave it in doubt and it `matters`, or if it
    /// may account for use that could otherwise belong to one that matters.
    pub async fn usage(&self, survey: &mut Survey, matters: impl Fn(&Project) -> bool) -> Usage {
        let (reservation, names) = (&survey.reservation, &survey.names);
        let reference = &reservation.reference;
        let (owner, consumers) = (names.get(&reference.project), names.consumers(reservation));
        let mut usage = Usage::from_blocks(reservation, &survey.topology, owner, consumers);

        let (first, others): (Vec<_>, Vec<_>) =
            usage.in_doubt().cloned().partition(|each| matters(each));
        for projects in [first, others] {
            let lists = self
                .vms_of(projects, reference, &mut survey.freshness)
                .await;
            let lists = lists.iter().map(|(project, vms)| (project, vms.as_slice()));
            usage = usage.with_instances(reservation, lists);
            let mut projects = usage.projects.iter();
            let seems_idle = projects.any(|each| each.lists_no_vms && matters(&each.project));
            if !seems_idle || usage.is_all_attributed() {
                break;
            }
        }
        usage
    }

    /// Who uses a reservation from a list. If it cannot be read by itself, their use is unknown.
    pub async fn usage_of_listed(
        &self,
        reservation: &Reservation,
        names: &Names,
        matters: impl Fn(&Project) -> bool,
    ) -> (Usage, Freshness) {
        match self.survey(&reservation.reference).await {
            Ok(mut survey) => (self.usage(&mut survey, matters).await, survey.freshness),
            Err(problem) => {
                let unread = Topology {
                    blocks: Vec::new(),
                    gap: Some(problem),
                };
                let owner = names.get(&reservation.reference.project);
                let consumers = names.consumers(reservation);
                let usage = Usage::from_blocks(reservation, &unread, owner, consumers);
                (usage, Freshness::of_nothing(self.now()))
            }
        }
    }

    /// The VMs on `reservation` of those `projects` whose VMs can be read.
    async fn vms_of(
        &self,
        projects: Vec<Project>,
        reservation: &ReservationRef,
        freshness: &mut Freshness,
    ) -> Vec<(Project, Arc<Vec<Instance>>)> {
        let list = |project: Project| async move {
            (
                self.instances_on(reservation, &project.label()).await,
                project,
            )
        };
        let lists = fan_out(projects, list).await.into_iter();
        lists
            .filter_map(|(listed, project)| Some((project, freshness.absorb(listed, &mut None)?)))
            .collect()
    }
}
