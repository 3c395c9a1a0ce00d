//! Sizes as people type them.

use domain::{
    fit::{FitMistake, Job, Question},
    query::Query,
    reservation::{
        Hardware,
        TpuVersion::{self, Tpu7x, V4, V5e, V5p, V6e},
    },
};
use proptest::prelude::*;

use crate::seeded;

fn tpu(version: TpuVersion) -> Hardware {
    Hardware::Tpu {
        version: Some(version),
        accelerator: None,
    }
}

fn job(hardware: &Hardware, name: &str, typed: &str) -> Result<Job, FitMistake> {
    Question::job_in(&Query::default().with(name, typed), hardware).map(Option::unwrap)
}

fn slice(version: TpuVersion, typed: &str) -> Result<Job, FitMistake> {
    job(&tpu(version), "shape", typed)
}

fn suggestions(mistake: &FitMistake) -> Vec<String> {
    mistake
        .suggestions
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn every_spelling_of_one_slice_means_the_same() {
    let spellings = [
        "4x4x8",
        "4X4X8",
        "4×4×8",
        "4 x 4 x 8",
        "4*4*8",
        "4,4,8",
        "(4, 4, 8)",
        "`4x4x8`",
        "“4x4x8”",
        "\u{feff}4\u{a0}x\u{a0}4\u{a0}x\u{a0}8\r\n",
        "tpu7x-256",
        "TPU7x-256",
        "tpu7x_256",
        "tpu7x–256",
        "v7x-256",
        "TPU v7x 256",
        "ironwood-256",
        "tpu7x-4x4x8",
        "tpu7x 128 chips",
        "128",
        "128 chips",
        "128chips",
        "2 cubes",
    ];
    for typed in spellings {
        assert_eq!(
            slice(Tpu7x, typed).map(|job| job.to_string()),
            Ok("one 4x4x8 slice".to_owned()),
            "{typed}"
        );
    }
}

#[test]
fn thousands_may_be_grouped_but_a_point_is_not_guessed_at() {
    for typed in ["1024", "1,024", "1 024", "1\u{202f}024 chips"] {
        assert_eq!(slice(Tpu7x, typed).unwrap().to_string(), "one 8x8x16 slice");
    }
    for typed in [
        "1.024", "1e3", "-64", "+64", "64 64", "4x4x", "4x4x4x4", "lots",
    ] {
        assert!(
            slice(Tpu7x, typed)
                .unwrap_err()
                .message
                .starts_with(&format!("“{typed}” is not a shape")),
            "{typed}"
        );
    }
}

#[test]
fn shapes_come_to_whole_cubes() {
    for (typed, cubes) in [("4x4x4", 1), ("4x4x64", 16), ("16x24x24", 144)] {
        assert_eq!(slice(Tpu7x, typed).unwrap().total(), cubes * 64);
    }
}

#[test]
fn slice_names_count_tensor_cores() {
    for (version, typed, chips) in [
        (Tpu7x, "tpu7x-128", 64),
        (V5p, "v5p-128", 64),
        (V6e, "v6e-128", 128),
        (V4, "v4-32", 16),
    ] {
        assert_eq!(slice(version, typed).unwrap().total(), chips);
    }
}

#[test]
fn sides_out_of_order_suggest_the_right_order() {
    assert_eq!(suggestions(&slice(Tpu7x, "4x8x4").unwrap_err()), ["4x4x8"]);
    assert_eq!(suggestions(&slice(Tpu7x, "1x2x2").unwrap_err()), ["2x2x1"]);
    assert_eq!(suggestions(&slice(V6e, "16x8").unwrap_err()), ["8x16"]);
}

#[test]
fn a_size_that_cannot_be_formed_is_refused_with_its_rule() {
    let refusals = [
        (Tpu7x, "4x4x6", "multiple of 4"),
        (Tpu7x, "24x24x24", "at most 144 sub-blocks"),
        (V5p, "16x24x24", "at most 96 sub-blocks"),
        (Tpu7x, "0x4x4", "at least 1"),
        (Tpu7x, "2x2x3", "below 64 chips"),
        (Tpu7x, "8x8", "3 sides"),
        (V4, "8x8", "3 sides"),
        (V4, "4x4x6", "multiple of 4"),
        (V4, "v4-16384", "No TPU v4 slice has 8,192 chips"),
        (V5e, "2x8", "8x16 and 16x16"),
        (V5e, "v5litepod-512", "No TPU v5e slice has 512 chips"),
        (V6e, "2 cubes", "Cubes are for TPU7x, v5p and v4"),
        (Tpu7x, "1x72", "NVLink domain of A4X"),
        (V6e, "16x32", "8x16 and 16x16"),
        (Tpu7x, "tpu7x-7", "TensorCores"),
        (Tpu7x, "v6e-128", "name of a TPU v6e slice"),
        (Tpu7x, "16 VMs", "TPUs come in slices"),
        (Tpu7x, "1000000x1000000x1000000", "at most 144 sub-blocks"),
        (Tpu7x, "4294967296x4294967296x4", "far larger"),
        (Tpu7x, "99999999999999999999999999", "far larger"),
    ];
    for (version, typed, rule) in refusals {
        let message = slice(version, typed).unwrap_err().message;
        assert!(message.contains(rule), "{typed}: {message}");
    }
    assert_eq!(
        suggestions(&slice(Tpu7x, "100").unwrap_err()),
        ["4x4x4", "4x4x8"]
    );
}

#[test]
fn gpus_round_up_to_whole_vms() {
    let a4 = Hardware::of_machine("a4-highgpu-8g", None, None);
    for (typed, vms) in [
        ("16", 16),
        ("16 VMs", 16),
        ("2 nodes", 2),
        ("64 GPUs", 8),
        ("65 gpus", 9),
    ] {
        assert_eq!(job(&a4, "vms", typed).unwrap().total(), vms);
    }
    assert!(
        job(&a4, "shape", "4x4x4")
            .unwrap_err()
            .message
            .contains("number of VMs")
    );
}

#[test]
fn parameters_that_contradict_each_other_are_refused() {
    for query in [
        "shape=64&vms=2",
        "shape=64&shape=128",
        "shape=64&within=block",
        "vms=2&slices=2",
        "shape=64&slices=0",
        "vms=2&within=rack",
    ] {
        assert!(
            Question::from_query(&Query::parse(query)).is_err(),
            "{query}"
        );
    }
}

#[test]
fn every_slice_that_is_offered_is_accepted_by_shape_and_by_chips() {
    for version in [Tpu7x, V4, V5e, V5p, V6e] {
        for offered in version.slices() {
            let expected = Job::Slices {
                slice: offered.clone(),
                slices: 1,
            };
            assert_eq!(slice(version, &offered.spelling()).unwrap(), expected);
            assert_eq!(
                slice(version, &offered.chips.to_string()).unwrap(),
                expected
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn any_text_is_refused_or_reads_back_from_its_own_link(
        typed in prop_oneof![
            any::<String>(),
            "(tpu7x-|v6e-|v4 |tpu)?[0-9]{1,22}([x×, ][0-9]{0,22}){0,3}( chips| cubes| GPUs| VMs)?",
            "(tpu7x-|v6e-|v4 )?(1|2|4|8|16|64)(x(2|4|8|16)){0,2}( cubes| GPUs)?",
        ],
        slices in "[0-9]{0,3}|[0-9]{20}",
        name in prop::sample::select(vec!["shape", "vms"]),
    ) {
        let query = Query::default().with(name, typed).with("slices", slices);
        for hardware in [tpu(Tpu7x), tpu(V6e), tpu(V4), Hardware::of_machine("a4-highgpu-8g", None, None), Hardware::Unknown] {
            match Question::job_in(&query, &hardware) {
                Ok(Some(job)) if job.total() <= 1_000_000 => {
                    prop_assert_eq!(Question::job_in(&job.to_query(), &hardware), Ok(Some(job)));
                }
                Ok(_) => {}
                Err(mistake) => prop_assert!(mistake.message.ends_with('.') && mistake.message.chars().count() < 200),
            }
        }
    }
}
