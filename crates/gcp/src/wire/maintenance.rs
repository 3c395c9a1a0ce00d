use domain::reservation::{Maintenance, MaintenanceWindow, Progress};
use serde::Deserialize;

use super::{Count, Text};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MaintenanceInfo {
    scheduling_type: Text,
    maintenance_pending_count: Count,
    maintenance_ongoing_count: Count,
    instance_maintenance_pending_count: Count,
    instance_maintenance_ongoing_count: Count,
    subblock_infra_maintenance_pending_count: Count,
    subblock_infra_maintenance_ongoing_count: Count,
    upcoming_group_maintenance: Option<Upcoming>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Upcoming {
    r#type: Text,
    maintenance_status: Text,
    can_reschedule: Option<bool>,
    window_start_time: Text,
    window_end_time: Text,
    maintenance_reasons: Vec<String>,
}

impl From<MaintenanceInfo> for Maintenance {
    fn from(info: MaintenanceInfo) -> Self {
        let window = info.upcoming_group_maintenance.map(MaintenanceWindow::from);
        Self {
            scheduling_type: info.scheduling_type.0,
            pending_hosts: info.maintenance_pending_count.0,
            ongoing_hosts: info.maintenance_ongoing_count.0,
            pending_vms: info.instance_maintenance_pending_count.0,
            ongoing_vms: info.instance_maintenance_ongoing_count.0,
            pending_infra: info.subblock_infra_maintenance_pending_count.0,
            ongoing_infra: info.subblock_infra_maintenance_ongoing_count.0,
            window: window.filter(|window| *window != MaintenanceWindow::default()),
        }
    }
}

impl From<Upcoming> for MaintenanceWindow {
    fn from(upcoming: Upcoming) -> Self {
        Self {
            progress: match upcoming.maintenance_status.get() {
                Some("PENDING") => Some(Progress::Pending),
                Some("ONGOING") => Some(Progress::Ongoing),
                _ => None,
            },
            kind: upcoming.r#type.0,
            starts_at: upcoming.window_start_time.time(),
            ends_at: upcoming.window_end_time.time(),
            can_start_early: upcoming.can_reschedule,
            reasons: upcoming.maintenance_reasons,
        }
    }
}
