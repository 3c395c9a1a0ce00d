//! IAM permissions, and the bundles in which they are usually granted.

/// Read a project's name, number and ancestry.
pub const PROJECTS_GET: &str = "resourcemanager.projects.get";
/// Name a project in `X-Goog-User-Project`.
pub const SERVICES_USE: &str = "serviceusage.services.use";
/// Read an organization policy.
pub const POLICY_GET: &str = "orgpolicy.policy.get";
/// Set an organization policy.
pub const POLICY_SET: &str = "orgpolicy.policy.set";
/// Read a reservation.
pub const RESERVATIONS_GET: &str = "compute.reservations.get";
/// List reservations.
pub const RESERVATIONS_LIST: &str = "compute.reservations.list";
/// Change a reservation's sharing.
pub const RESERVATIONS_UPDATE: &str = "compute.reservations.update";
/// List future reservations.
pub const FUTURE_RESERVATIONS_LIST: &str = "compute.futureReservations.list";
/// List commitments.
pub const COMMITMENTS_LIST: &str = "compute.commitments.list";
/// Start a reservation's maintenance.
pub const RESERVATIONS_MAINTAIN: &str = "compute.reservations.performMaintenance";
/// Start a block's maintenance.
pub const BLOCKS_MAINTAIN: &str = "compute.reservationBlocks.performMaintenance";
/// Start a sub-block's maintenance.
pub const SUB_BLOCKS_MAINTAIN: &str = "compute.reservationSubBlocks.performMaintenance";
/// Read a block.
pub const BLOCKS_GET: &str = "compute.reservationBlocks.get";
/// List blocks.
pub const BLOCKS_LIST: &str = "compute.reservationBlocks.list";
/// Read a sub-block.
pub const SUB_BLOCKS_GET: &str = "compute.reservationSubBlocks.get";
/// List sub-blocks.
pub const SUB_BLOCKS_LIST: &str = "compute.reservationSubBlocks.list";
/// List hosts.
pub const HOSTS_LIST: &str = "compute.hosts.list";
/// Read a VM.
pub const INSTANCES_GET: &str = "compute.instances.get";
/// List VMs.
pub const INSTANCES_LIST: &str = "compute.instances.list";
/// Create a VM.
pub const INSTANCES_CREATE: &str = "compute.instances.create";
/// Read a project's Compute settings.
pub const COMPUTE_PROJECTS_GET: &str = "compute.projects.get";
/// Read a zone.
pub const ZONES_GET: &str = "compute.zones.get";
/// Read or wait for an operation.
pub const OPERATIONS_GET: &str = "compute.zoneOperations.get";
/// List a zone's operations.
pub const OPERATIONS_LIST: &str = "compute.zoneOperations.list";
/// Ask for calendar-mode advice.
pub const CALENDAR_ADVICE: &str = "compute.advice.calendarMode";

/// Read Cloud Monitoring.
pub const TIME_SERIES_LIST: &str = "monitoring.timeSeries.list";

/// See a project, and charge quota to it.
pub const READ_PROJECT: &[&str] = &[PROJECTS_GET, SERVICES_USE];
/// See reservations, but not inside them.
pub const READ_RESERVATIONS: &[&str] = &[
    RESERVATIONS_GET,
    RESERVATIONS_LIST,
    FUTURE_RESERVATIONS_LIST,
    COMMITMENTS_LIST,
];
/// See blocks, sub-blocks and hosts.
pub const READ_TOPOLOGY: &[&str] = &[
    BLOCKS_GET,
    BLOCKS_LIST,
    SUB_BLOCKS_GET,
    SUB_BLOCKS_LIST,
    HOSTS_LIST,
];
/// See VMs.
pub const READ_INSTANCES: &[&str] = &[INSTANCES_GET, INSTANCES_LIST];
/// Create VMs, and follow the operation.
pub const CREATE_INSTANCES: &[&str] = &[
    INSTANCES_CREATE,
    OPERATIONS_GET,
    COMPUTE_PROJECTS_GET,
    ZONES_GET,
];
/// Change sharing, check the policy first, follow the operation, plan more capacity, and start
/// maintenance.
pub const MANAGE_RESERVATIONS: &[&str] = &[
    RESERVATIONS_UPDATE,
    OPERATIONS_GET,
    POLICY_GET,
    CALENDAR_ADVICE,
    RESERVATIONS_MAINTAIN,
    BLOCKS_MAINTAIN,
    SUB_BLOCKS_MAINTAIN,
];
