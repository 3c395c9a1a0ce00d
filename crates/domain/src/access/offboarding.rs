use crate::launch::Access;

/// The most reservations that one click removes a project from. The outcome's link names each.
pub const MAX_REMOVALS: usize = 50;

/// Why a project that has, or may have, `access` cannot be taken off the reservation's list.
pub fn why_not_removable(access: Access) -> Option<&'static str> {
    match access {
        Access::Organization => {
            Some("It is shared with the whole organization, so no one project can be removed.")
        }
        Access::Unknown => Some(
            "Berth cannot tell whether the project may use it. Check the reservation's sharing.",
        ),
        Access::Owner | Access::Consumer | Access::Missing => None,
    }
}
