//! The sharing as Terraform, for teams whose next apply would otherwise undo a change.

use domain::{reservation::Reservation, sharing::Proposal, terraform};
use leptos::prelude::*;
use portal::sharing::SharingView;

use crate::ui::CommandBlock;

pub fn current(sharing @ SharingView { reservation, .. }: &SharingView) -> Option<AnyView> {
    let blocks = terraform::current(&reservation.sharing, &sharing.projects())?;
    terraform::can_describe(&reservation.hardware).then(|| panel(vec![blocks], "as it is now"))
}

pub fn proposed(reservation: &Reservation, proposal: &Proposal) -> Option<AnyView> {
    let applies = terraform::proposed(proposal);
    (terraform::can_describe(&reservation.hardware) && !applies.is_empty()).then(|| panel(applies, "after this change"))
}

fn panel(applies: Vec<String>, when: &str) -> AnyView {
    let count = applies.len();
    let order = (count > 1).then(|| {
        view! {
            <p>
                <strong>"Add and remove projects in separate applies, in this order."</strong>
                " Google refuses a request that does both."
            </p>
        }
    });
    let apply = |(index, command): (usize, String)| {
        let heading = (count > 1).then(|| view! { <p class="eyebrow">{format!("Apply {} of {count}", index + 1)}</p> });
        view! { {heading}<CommandBlock command /> }
    };
    let applies: Vec<_> = applies.into_iter().enumerate().map(apply).collect();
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
                    {order}
                </div>
                <div class="stack">{applies}</div>
            </div>
        </details>
    }
    .into_any()
}
