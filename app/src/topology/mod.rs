//! Health and topology: the map, a block, a sub-block, a VM, and who uses what.

mod block;
mod cells;
mod controls;
mod degraded;
mod hosts;
mod instance;
mod maintenance;
mod map;
mod page;
mod sub_block;
mod table;
mod usage;

pub use block::BlockPage;
use domain::reservation::{Kind, Reservation};
pub use instance::InstancePage;
use leptos::prelude::*;
pub use map::Map;
pub use page::TopologyPage;
pub use sub_block::SubBlockPage;
pub use usage::{ProjectAmount, UsagePanel};

use crate::ui::PreviewNotice;

pub fn preview_notice(reservation: &Reservation) -> impl IntoView + use<> {
    (reservation.hardware.kind() == Kind::Tpu && reservation.has_blocks())
        .then(|| view! { <PreviewNotice feature="The topology and health of All Capacity mode" /> })
}
