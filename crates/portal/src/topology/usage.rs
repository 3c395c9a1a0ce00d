//! Who uses a reservation: from its blocks, and else from each project's own VMs.

use domain::{projects::Project, topology::Usage};

use super::Survey;
use crate::{Caller, fan_out};

impl Caller {
    /// Asks a project for its VMs only if the blocks leave it in doubt and it `matters`.
    pub(crate) async fn usage(
        &self,
        survey: &mut Survey,
        matters: impl Fn(&Project) -> bool,
    ) -> Usage {
        let Survey {
            reservation,
            topology,
            names,
            freshness,
        } = survey;
        let reference = &reservation.reference;
        let (owner, consumers) = (names.get(&reference.project), names.consumers(reservation));
        let usage = Usage::from_blocks(reservation, topology, owner, consumers);

        let in_doubt: Vec<_> = usage
            .in_doubt()
            .filter(|each| matters(each))
            .cloned()
            .collect();
        let list = |project: Project| async move {
            (
                self.instances_on(reference, &project.label()).await,
                project,
            )
        };
        let mut lists = Vec::new();
        for (listed, project) in fan_out(in_doubt, list).await {
            lists.extend(
                freshness
                    .absorb(listed, &mut None)
                    .map(|vms| (project, vms)),
            );
        }
        let lists = lists.iter().map(|(project, vms)| (project, vms.as_slice()));
        usage.with_instances(reservation, lists)
    }
}
