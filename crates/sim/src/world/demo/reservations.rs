//! The demo's reservations: one of each kind that a portal has to cope with.

use jiff::Timestamp;

use super::{
    GPU_PLATFORM, LEGACY_ADS, ML_INFRA_DEV, RESEARCH_SANDBOX, Size, TEAM_EVALS, TEAM_LLM,
    TEAM_RANKING, TEAM_SPEECH, TEAM_STEALTH, TEAM_TRANSLATE, TEAM_VISION, ironwood,
};
use crate::{
    Block, Commitment, FutureReservation,
    Hardware::{A4, A4x, N2, Tpu7x, V3, V4, V5p, V6e},
    Reservation, SubBlock,
    clock::{days, hours, shifted},
};

pub(super) fn all(size: Size, now: Timestamp) -> Vec<Reservation> {
    let mut all = Vec::from(production(now));
    all.extend(development(now));
    all.extend(gpus(now));
    all.extend(restricted(now));
    if size == Size::Large {
        all.push(fleet(now));
    }
    all
}

pub(super) fn commitments(now: Timestamp) -> Vec<Commitment> {
    let three_years = |name, days_left| Commitment {
        three_years: true,
        ..Commitment::new("ml-infra-prod", "us-central1", name, day(now, days_left))
    };
    vec![
        three_years("ironwood-three-year", 955),
        three_years("ironwood-fleet-three-year", 1035),
        Commitment::new("gpu-platform", "europe-west4", "a4-one-year", day(now, 61)),
    ]
}

pub(super) fn requested(now: Timestamp) -> Vec<FutureReservation> {
    let wanted = Reservation {
        dense: true,
        created: day(now, -9),
        starts: Some(day(now, 80)),
        ends: Some(day(now, 445)),
        ..Reservation::new("gpu-platform", "us-central1-b", "a4-expansion", A4)
            .with_size(32)
            .shared_with([TEAM_VISION])
    };
    vec![FutureReservation {
        wanted,
        status: "APPROVED".into(),
    }]
}

/// The spare hours keep "in 12 days" true for a while after the world is made.
fn day(now: Timestamp, offset: i64) -> Timestamp {
    shifted(now, days(offset) + hours(2))
}

fn production(now: Timestamp) -> [Reservation; 3] {
    let pod = || SubBlock::new(V6e);
    let pods = [
        pod().running(TEAM_RANKING, 0..32, "ranking-serve-0001"),
        pod().running(TEAM_TRANSLATE, 0..24, "translate-serve-0002"),
        pod()
            .running(TEAM_RANKING, 0..8, "ranking-serve-0003")
            .running(TEAM_TRANSLATE, 8..16, "translate-serve-0003"),
        pod(),
    ];
    [
        Reservation {
            description: "Main training pool for the foundation model teams.".into(),
            vertex_allowed: true,
            vertex_jobs: 1,
            commitment: Some("ironwood-three-year".into()),
            created: day(now, -140),
            ends: Some(day(now, 955)),
            ..Reservation::new("ml-infra-prod", "us-central1-c", "ironwood-train", Tpu7x)
                .with_blocks(ironwood::train(now))
                .shared_with([TEAM_LLM, TEAM_VISION, TEAM_SPEECH, TEAM_EVALS, TEAM_STEALTH])
        },
        Reservation {
            description: "Online serving for ranking and translation.".into(),
            specifically_targeted: false,
            created: day(now, -210),
            ends: Some(day(now, 155)),
            ..Reservation::new("ml-infra-prod", "us-east5-b", "trillium-serve", V6e)
                .with_blocks([Block::new(pods)])
                .shared_with([TEAM_RANKING, TEAM_TRANSLATE])
        },
        Reservation {
            description: "Booked for this quarter's fine-tuning runs.".into(),
            calendar: true,
            created: day(now, -55),
            starts: Some(day(now, -48)),
            ends: Some(day(now, 12)),
            ..Reservation::new("ml-infra-prod", "us-east5-a", "v5p-finetune", V5p)
                .with_size(256)
                .shared_with([TEAM_LLM, TEAM_STEALTH])
                .running(TEAM_LLM, 48, "llm-finetune")
        },
    ]
}

fn development(now: Timestamp) -> [Reservation; 4] {
    let cubes = [
        SubBlock::new(Tpu7x).running(ML_INFRA_DEV, 0..2, "infra-dev-0001"),
        SubBlock::new(Tpu7x),
    ];
    [
        Reservation {
            description: "Two cubes for kernel and compiler work.".into(),
            created: day(now, -75),
            ends: Some(day(now, 290)),
            ..Reservation::new("ml-infra-dev", "us-central1-c", "ironwood-dev", Tpu7x)
                .with_blocks([Block::new(cubes)])
        },
        Reservation {
            description: "Older capacity for regression tests and small experiments.".into(),
            created: day(now, -620),
            ..Reservation::new("ml-infra-dev", "us-central2-b", "v4-pool", V4)
                .with_size(128)
                .shared_with([TEAM_EVALS, LEGACY_ADS])
                .running(ML_INFRA_DEV, 16, "infra-regression")
        },
        Reservation {
            description: "Kept until the last v3 pipelines have moved.".into(),
            created: day(now, -1100),
            ..Reservation::new("ml-infra-dev", "europe-west4-a", "v3-legacy", V3)
                .with_size(32)
                .running(ML_INFRA_DEV, 4, "infra-legacy")
        },
        Reservation {
            description: "Next year's development pod, approved and not yet delivered.".into(),
            dense: true,
            created: day(now, -6),
            starts: Some(day(now, 20)),
            ends: Some(day(now, 385)),
            ..Reservation::new("ml-infra-dev", "us-east5-b", "trillium-next", V6e).with_size(256)
        },
    ]
}

fn gpus(now: Timestamp) -> [Reservation; 3] {
    let domains = (1..=6).map(|number| {
        let domain = SubBlock::new(A4x);
        match number {
            1..=4 => domain.running(TEAM_LLM, 0..18, &format!("llm-pretrain-{number:04}")),
            5 => domain.with_degraded_infra(),
            _ => domain,
        }
    });
    [
        Reservation {
            description: "GB200 NVL72 racks for multimodal pretraining.".into(),
            created: day(now, -95),
            ends: Some(day(now, 270)),
            ..Reservation::new("gpu-platform", "us-central1-b", "a4x-pretrain", A4x)
                .with_blocks([Block::new(domains)])
                .shared_with([TEAM_LLM])
        },
        Reservation {
            description: "B200 inference for European traffic.".into(),
            dense: true,
            commitment: Some("a4-one-year".into()),
            created: day(now, -160),
            ends: Some(day(now, 205)),
            ..Reservation::new("gpu-platform", "europe-west4-b", "a4-inference", A4)
                .with_size(16)
                .shared_with([TEAM_RANKING])
                .running(TEAM_RANKING, 3, "ranking-inference")
        },
        Reservation {
            description: "Login and controller nodes of the Slurm cluster.".into(),
            specifically_targeted: false,
            created: day(now, -400),
            ..Reservation::new("gpu-platform", "us-central1-b", "login-nodes", N2)
                .with_size(8)
                .running(GPU_PLATFORM, 6, "slurm-login")
        },
    ]
}

fn restricted(now: Timestamp) -> [Reservation; 2] {
    [
        Reservation {
            description: "A small slice for research prototypes.".into(),
            created: day(now, -30),
            ..Reservation::new("research-sandbox", "us-east5-b", "trillium-lab", V6e)
                .with_size(64)
                .running(RESEARCH_SANDBOX, 8, "lab-prototype")
        },
        Reservation {
            description: "Overnight risk simulations.".into(),
            created: day(now, -260),
            ..Reservation::new("finance-quant", "us-central1-b", "risk-models", A4).with_size(4)
        },
    ]
}

fn fleet(now: Timestamp) -> Reservation {
    Reservation {
        description: "Eight full pods for frontier training.".into(),
        commitment: Some("ironwood-fleet-three-year".into()),
        created: day(now, -60),
        ends: Some(day(now, 1035)),
        ..Reservation::new("ml-infra-prod", "us-central1-c", "ironwood-fleet", Tpu7x)
            .with_blocks(ironwood::fleet())
            .shared_with([TEAM_LLM, TEAM_VISION, TEAM_SPEECH, TEAM_RANKING])
    }
}
