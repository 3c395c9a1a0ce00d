//! Reading VMs, and where hosts are.

use domain::{
    names::{InstanceRef, ProjectRef, ReservationRef, ResourceName, last_segment},
    problem::Result,
    topology::{Instance, Location, PlacedVm},
};
use http::Method;
use serde::Deserialize;

use crate::{
    topology::hosts_in,
    transport::{Call, Client},
    wire::{Text, topology::PhysicalTopology},
};

const CONSUMED_RESERVATION: &str = "resourceStatus.reservationConsumptionInfo.consumedReservation";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireInstance {
    name: Text,
    self_link: Text,
    status: Text,
    machine_type: Text,
    resource_status: ResourceStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ResourceStatus {
    physical_host_topology: PhysicalTopology,
    reservation_consumption_info: Consumption,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Consumption {
    #[serde(rename = "consumedReservation")]
    reservation: Text,
    #[serde(rename = "consumedReservationBlock")]
    block: Text,
    #[serde(rename = "consumedReservationSubBlock")]
    sub_block: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LocatedHost {
    status: HostStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HostStatus {
    physical_topology: PhysicalTopology,
    running_instances: Vec<String>,
}

impl Client {
    /// The hashes of every host in `block`, idle ones too.
    pub async fn host_locations(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Result<Vec<Location>> {
        let hosts = self.located_hosts(reservation, block).await?;
        let locate = |host: LocatedHost| host.status.physical_topology.into();
        Ok(hosts.into_iter().map(locate).collect())
    }

    /// The VMs on the hosts of `block`. Unlike the block's full view, this gives their names.
    pub async fn named_vms(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Result<Vec<PlacedVm>> {
        let mut vms = Vec::new();
        for LocatedHost { status } in self.located_hosts(reservation, block).await? {
            let place = Location::from(status.physical_topology);
            vms.extend(status.running_instances.iter().filter_map(|link| {
                Some(PlacedVm {
                    instance: InstanceRef::from_link(link)?,
                    sub_block: place.sub_block.clone()?,
                    host: place.host.clone(),
                })
            }));
        }
        Ok(vms)
    }

    async fn located_hosts(
        &self,
        reservation: &ReservationRef,
        block: &ResourceName,
    ) -> Result<Vec<LocatedHost>> {
        let call = hosts_in(reservation, block.as_str()).about(format!("the hosts of {block}"));
        self.list(&call).await
    }

    pub async fn instance(&self, reference: &InstanceRef) -> Result<Instance> {
        let call = Call::compute(Method::GET, reference)
            .about(format!("VM {}", reference.name))
            .needing("compute.instances.get", &reference.project);
        let instance: WireInstance = self.read(&call).await?;
        instance
            .into_domain(reference)
            .ok_or_else(|| call.garbled())
    }

    /// The VMs of `project` that consume `reservation` now.
    pub async fn instances_on(
        &self,
        reservation: &ReservationRef,
        project: &ProjectRef,
    ) -> Result<Vec<Instance>> {
        let zone = &reservation.zone;
        let call = Call::compute(
            Method::GET,
            format!("projects/{project}/zones/{zone}/instances"),
        )
        .about(format!("the VMs of {project}"))
        .needing("compute.instances.list", project)
        .query(
            "filter",
            format!("{CONSUMED_RESERVATION} eq \".*/{reservation}\""),
        );
        let listed = |vm: WireInstance| {
            let name = vm.name.parse()?;
            vm.into_domain(&InstanceRef {
                project: project.clone(),
                zone: zone.clone(),
                name,
            })
        };
        let vms: Option<Vec<_>> = self.list(&call).await?.into_iter().map(listed).collect();
        let mut vms = vms.ok_or_else(|| call.garbled())?;
        // Google documents the filter in two forms, so its work is checked.
        vms.retain(|vm| vm.reservation.as_ref() == Some(reservation));
        Ok(vms)
    }
}

impl WireInstance {
    /// `asked` is how it was found, which may be by project number or numeric ID.
    fn into_domain(self, asked: &InstanceRef) -> Option<Instance> {
        let linked = self.self_link.get().and_then(InstanceRef::from_link);
        let project = match (&asked.project, linked) {
            (ProjectRef::Number(_), Some(linked)) => linked.project,
            (project, _) => project.clone(),
        };
        let consumed = self.resource_status.reservation_consumption_info;
        let name_in = |link: &Text| last_segment(link.get()?).parse().ok();
        Some(Instance {
            reference: InstanceRef {
                project,
                zone: asked.zone.clone(),
                name: self.name.parse()?,
            },
            status: self.status.0,
            machine_type: self
                .machine_type
                .get()
                .map(|link| last_segment(link).to_owned()),
            location: self.resource_status.physical_host_topology.into(),
            reservation: consumed
                .reservation
                .get()
                .and_then(ReservationRef::from_link),
            block: name_in(&consumed.block),
            sub_block: name_in(&consumed.sub_block),
        })
    }
}
