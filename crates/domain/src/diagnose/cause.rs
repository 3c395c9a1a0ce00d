use super::Step;
use crate::keywords;

keywords! {
    pub enum Cause {
        NotFound = ("not-found", "Reservation not found"),
        MissingOwner = ("missing-owner", "Path does not name the owner project"),
        WrongPath = ("wrong-path", "Path is not valid"),
        NotTargetable = ("not-targetable", "Reservation cannot be named"),
        NotShared = ("not-shared", "Not shared with the project"),
        WrongZone = ("wrong-zone", "Wrong zone"),
        WrongMachine = ("wrong-machine", "Machine does not match"),
        WrongProvisioning = ("wrong-provisioning", "Wrong provisioning model"),
        NotStarted = ("not-started", "Reservation has not started"),
        Ended = ("ended", "Reservation has ended"),
        NoRoom = ("no-room", "Not enough free capacity"),
        WrongScheduling = ("wrong-scheduling", "Wrong maintenance or termination setting"),
        NoQuota = ("no-quota", "Quota exceeded"),
        NoPermission = ("no-permission", "Permission denied"),
        Stockout = ("stockout", "Zone has no on-demand capacity"),
    }
}

impl Cause {
    pub(super) fn step(self) -> Step {
        match self {
            Self::NotFound => Step::Exists,
            Self::MissingOwner | Self::WrongPath | Self::NotTargetable => Step::Path,
            Self::NotShared => Step::Shared,
            Self::WrongZone => Step::Zone,
            Self::WrongMachine => Step::Machine,
            Self::WrongProvisioning => Step::Provisioning,
            Self::NotStarted => Step::Started,
            Self::Ended => Step::NotEnded,
            Self::NoRoom => Step::Room,
            Self::WrongScheduling | Self::NoQuota | Self::NoPermission | Self::Stockout => {
                Step::Other
            }
        }
    }

    pub(super) fn as_reported(self) -> String {
        let words = match self {
            Self::NotFound => "Google did not find the reservation",
            Self::MissingOwner | Self::WrongPath => "the reservation path is not valid",
            Self::NotTargetable => "the reservation is consumed automatically, and cannot be named",
            Self::NotShared => "the reservation is not shared with the project",
            Self::WrongZone => "the reservation is in another zone",
            Self::WrongMachine => "the machine does not match the reservation",
            Self::WrongProvisioning => "the provisioning model is wrong",
            Self::NotStarted => "the reservation has not started",
            Self::Ended => "the reservation has ended",
            Self::NoRoom => "the reservation does not have enough free capacity",
            Self::WrongScheduling => "the maintenance policy or the termination action is wrong",
            Self::NoQuota => "the project does not have enough quota",
            Self::NoPermission => "a permission is missing",
            Self::Stockout => "the zone has no on-demand capacity for this machine",
        };
        format!("The error says that {words}.")
    }
}
