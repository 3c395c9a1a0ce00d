//! The sharing as Terraform, for teams whose next apply would otherwise undo a change.

use domain::{sharing::Proposal, terraform};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::ui::CommandBlock;

pub fn current(sharing: &SharingView) -> Option<AnyView> {
    terraform::current(&sharing.reservation.sharing, &sharing.list.consumers)
        .map(|blocks| panel(blocks, "as it is now"))
}

pub fn proposed(proposal: &Proposal) -> Option<AnyView> {
    terraform::proposed(proposal).map(|blocks| panel(blocks, "after this change"))
}

fn panel(blocks: String, when: &str) -> AnyView {
    view! {
        <details class="panel terraform">
            <summary>{format!("Terraform for the sharing {when}")}</summary>
            <div class="panel-body panel-part halves">
                <div class="stack">
                    <p>
                        "If Terraform manages this reservation, put this in its "
                        <code>"google_compute_reservation"</code>
                        ", or a later apply may undo what is changed here."
                    </p>
                    <p>
                        <strong>"Read the plan before you apply it."</strong>
                        " The provider may answer a new "
                        <code>"share_type"</code> " or " <code>"service_share_type"</code>
                        " by replacing the reservation, which gives up its capacity. To leave sharing to Berth \
                         instead, list "
                        <code>"share_settings"</code>" and "<code>"reservation_sharing_policy"</code>
                        " in "<code>"ignore_changes"</code>"."
                    </p>
                </div>
                <CommandBlock command=blocks />
            </div>
        </details>
    }
    .into_any()
}
