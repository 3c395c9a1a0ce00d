//! Who uses a reservation: from its blocks, and else from each project's own VMs.

use std::sync::Arc;

use domain::{
    access::Column,
    names::ReservationRef,
    problem::Problem,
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
                .vms_of(
                    projects,
                    reference,
                    &mut survey.freshness,
                    &mut survey.vms_gap,
                )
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

    /// Who uses a reservation whose `topology` is at hand. Projects' VMs are listed only if `may_list`.
    pub async fn usage_on(
        &self,
        reservation: &Reservation,
        topology: &Topology,
        may_list: bool,
    ) -> Usage {
        let owner = &reservation.reference.project;
        let by_blocks = || {
            Usage::from_blocks(
                reservation,
                topology,
                Project::Unreadable(owner.clone()),
                Vec::new(),
            )
        };
        if !may_list {
            return by_blocks();
        }
        let wanted = reservation.sharing.consumers.iter().chain([owner]);
        let names = self.names_in_time(wanted.cloned().collect()).await;
        let (reservation, topology) = (reservation.clone(), topology.clone());
        let mut survey = Survey {
            reservation,
            topology,
            names,
            freshness: Freshness::of_nothing(self.now()),
            vms_gap: None,
        };
        let usage = self.refreshing().usage(&mut survey, |_| true).await;
        if survey.freshness.stale.is_none() {
            usage
        } else {
            by_blocks()
        }
    }

    /// Who uses each of `reservations`, as far as one view can read, with the age of all that.
    pub async fn usage_of_each(
        &self,
        reservations: &[&Reservation],
        names: &Names,
        matters: &(impl Fn(&Project) -> bool + Sync),
    ) -> (Vec<Column>, Freshness) {
        let lists_of_vms = |each: &Reservation| each.sharing.consumers.len() + 1;
        let read = |reader: Reader, each: &Reservation| {
            let reference = each.reference.clone();
            async move {
                let mut survey = reader.survey(&reference).await?;
                let usage = reader.usage(&mut survey, matters).await;
                let gap = survey.topology.gaps().next().cloned().or(survey.vms_gap);
                Ok((usage, survey.freshness, gap, survey.topology))
            }
        };
        let reads = self.in_steps(reservations, lists_of_vms, read).await;

        let (mut columns, mut freshness) = (Vec::new(), Freshness::of_nothing(self.now()));
        for (&reservation, read) in reservations.iter().zip(reads) {
            let (usage, use_gap, topology) = match read.unwrap_or_else(|| Err(Problem::not_read()))
            {
                Ok((usage, read, gap, topology)) => {
                    freshness = freshness.and(&read);
                    (usage, gap, topology)
                }
                Err(problem) => {
                    let owner = names.get(&reservation.reference.project);
                    let unread = Topology::unread(problem);
                    (
                        Usage::from_blocks(
                            reservation,
                            &unread,
                            owner,
                            names.consumers(reservation),
                        ),
                        unread.gap.clone(),
                        unread,
                    )
                }
            };
            let is_in_doubt = usage
                .projects
                .iter()
                .any(|each| each.is_partial && matters(&each.project));
            columns.push(Column {
                reservation: reservation.clone(),
                usage,
                use_gap: use_gap.filter(|_| is_in_doubt),
                topology,
            });
        }
        (columns, freshness)
    }

    /// The VMs on `reservation` of those `projects` whose VMs can be read.
    async fn vms_of(
        &self,
        projects: Vec<Project>,
        reservation: &ReservationRef,
        freshness: &mut Freshness,
        gap: &mut Option<Problem>,
    ) -> Vec<(Project, Arc<Vec<Instance>>)> {
        let list = |project: Project| async move {
            (
                self.instances_on(reservation, &project.label()).await,
                project,
            )
        };
        let lists = fan_out(projects, list).await.into_iter();
        lists
            .filter(|(listed, _)| listed.as_ref().err().is_none_or(Problem::is_transient))
            .filter_map(|(listed, project)| Some((project, freshness.absorb(listed, gap)?)))
            .collect()
    }
}
