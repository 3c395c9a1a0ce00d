//! Query parameters, as the document describes them. `domain` reads them, as it does for pages.

#![allow(dead_code, reason = "only the document is made from these")]

use utoipa::IntoParams;

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Refresh {
    /// Asks Google again, and not Berth's cache.
    #[param(pattern = "^true$")]
    refresh: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The most rows in one reply.
    #[param(minimum = 1, maximum = 500, default = 100)]
    limit: Option<u32>,
    /// The `next_cursor` of the reply before. Keep the other parameters the same.
    cursor: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Days {
    /// The first day, in UTC.
    #[param(format = Date)]
    from: Option<String>,
    /// The last day, which is included.
    #[param(format = Date)]
    to: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Owner {
    /// Only this owner project, which need not be one that Berth lists.
    #[param(example = "ml-infra-prod")]
    project: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReservationFilter {
    #[param(example = "us-central1-c")]
    zone: Option<String>,
    #[param(pattern = "^(tpu|gpu|other)$")]
    kind: Option<String>,
    #[param(pattern = "^(healthy|degraded|unknown)$")]
    health: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EventFilter {
    /// One kind of event.
    #[param(example = "degraded")]
    kind: Option<String>,
    /// A project that was affected, or that owns the reservation.
    #[param(example = "team-vision")]
    project: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ChangeFilter {
    /// Words to find in the reservation's name, the account or the reason.
    #[param(max_length = 500)]
    q: Option<String>,
    /// A project that was to gain or lose access.
    project: Option<String>,
    #[param(pattern = "^(running|done|failed|partial|interrupted)$")]
    state: Option<String>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Job {
    /// For TPUs: a shape, a slice's name or a number of chips. Give this or `vms`.
    #[param(example = "4x4x4")]
    shape: Option<String>,
    /// How many such slices.
    #[param(minimum = 1)]
    slices: Option<u32>,
    /// For GPUs: a number of VMs, or of GPUs as in `64 GPUs`.
    vms: Option<String>,
    /// How close together the VMs must be.
    #[param(pattern = "^(block|sub-block)$")]
    within: Option<String>,
}
