//! Finds VMs by name, in the projects and zones where the person's reservations can be used.

use std::collections::BTreeSet;

use domain::{
    fleet::Gap,
    names::{InstanceRef, ProjectRef, ResourceName},
    problem::{Problem, ProblemKind, Result},
    search, text,
};

use super::{Hit, Searcher};
use crate::tasks::fan_out;

/// Each pair of a project and a zone takes a call.
const MAX_VM_CALLS: usize = 64;

const NAME_ITS_PLACE: &str = "For a VM, search for PROJECT/ZONE/NAME, or paste its link.";

impl Searcher<'_> {
    pub(super) async fn find_vms(
        &mut self,
        wanted: Vec<(Option<ProjectRef>, ResourceName)>,
    ) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let (reader, fleet) = (self.reader, self.fleet().await?);
        let mut candidates = Vec::new();
        for (project, name) in &wanted {
            candidates.extend(search::places_for_vm(project.as_ref(), name, &fleet));
        }
        let all = candidates.len();
        candidates.truncate(MAX_VM_CALLS);

        let read = |vm: InstanceRef| async move { (reader.instance(&vm).await, vm.project) };
        let (before, mut refused) = (self.view.hits.len(), BTreeSet::new());
        for (read, project) in fan_out(candidates, read).await {
            match read {
                Err(problem) if problem.kind == ProblemKind::NotFound => {}
                Err(problem) if problem.is_refusal() => refused.extend([project]),
                Err(problem) => self.note(Gap { project, problem }),
                read => {
                    let vm = self.absorb(&project, read);
                    self.view.hits.extend(vm.map(|vm| Hit::vm(&vm.reference)));
                }
            }
        }

        if all > MAX_VM_CALLS {
            let what = format!("VMs were looked for in only {MAX_VM_CALLS} of {all} places");
            self.skip(what, NAME_ITS_PLACE);
        }
        if self.view.hits.len() > before {
            return Ok(());
        }
        if !refused.is_empty() {
            let names = reader.names_in_time(BTreeSet::new()).await;
            let projects: BTreeSet<_> =
                refused.iter().map(|each| names.get(each).label()).collect();
            let what = format!(
                "The VMs of {} were not searched",
                text::short_list(projects)
            );
            self.view.skipped.push(Problem::new(
                ProblemKind::Forbidden,
                what,
                "This requires compute.instances.get on each project. To see where a team runs, search for its project.",
            ));
        }
        if wanted.iter().any(|(project, _)| project.is_some()) {
            let what = "Only the zones of reservations that you can read were searched";
            self.skip(what.to_owned(), NAME_ITS_PLACE);
        }
        Ok(())
    }
}
