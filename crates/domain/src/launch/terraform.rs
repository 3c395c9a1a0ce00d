//! The arguments of Terraform's Google provider that decide whether a VM uses a reservation.

use super::{Choices, LaunchFacts, Snippet, Target};

const NAME_KEY: &str = "compute.googleapis.com/reservation-name";

const BOUND: &str = r#"
scheduling {
  provisioning_model          = "RESERVATION_BOUND"
  instance_termination_action = "DELETE"
  on_host_maintenance         = "TERMINATE"
}"#;

const STOPPING: &str = r#"
scheduling {
  on_host_maintenance = "TERMINATE"
}"#;

/// For an instance, and for a node pool. `path` names the reservation.
pub fn terraform(facts: &LaunchFacts, choices: &Choices, path: &str) -> Vec<Snippet> {
    let tpu = Target {
        facts,
        choices,
        number: None,
    }
    .tpu()
    .ok();
    let machine = facts
        .hardware
        .machine_type()
        .map(|name| name.0)
        .or(tpu.map(|tpu| tpu.machine_type));
    // A parsed name holds nothing that HCL would need escaped.
    let machine = machine.and_then(|name| name.parse::<crate::names::ResourceName>().ok());
    let machine = machine
        .map(|name| format!("machine_type = \"{name}\"\n"))
        .unwrap_or_default();
    let zone = &facts.reservation.zone;
    let scheduling = match (facts.binds_vms(), facts.stops_for_maintenance()) {
        (true, _) => BOUND,
        (false, true) => STOPPING,
        (false, false) => "",
    };
    let instance = format!(
        r#"zone         = "{zone}"
{machine}reservation_affinity {{
  type = "SPECIFIC_RESERVATION"
  specific_reservation {{
    key    = "{NAME_KEY}"
    values = ["{path}"]
  }}
}}{scheduling}"#
    );
    let node_pool = format!(
        r#"{machine}reservation_affinity {{
  consume_reservation_type = "SPECIFIC_RESERVATION"
  key                      = "{NAME_KEY}"
  values                   = ["{path}"]
}}"#
    );
    vec![
        Snippet::new("In a google_compute_instance", instance),
        Snippet::new(
            format!("Or in the node_config of a google_container_node_pool in {zone}"),
            node_pool,
        ),
    ]
}
