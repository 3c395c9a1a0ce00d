//! What is read from a pasted error or command. The errors follow public reports, with other names.

use domain::{
    diagnose::{self, Attempt, MAX_TEXT_BYTES},
    query::Query,
    signin::ReturnPath,
};
use proptest::prelude::*;

use crate::seeded;

/// The parameters of the link, as `name=value` in their order.
fn read(text: &str) -> String {
    let query = diagnose::understood(&Query::default().with("text", text)).unwrap();
    assert_eq!(Attempt::from_query(&query).1, [], "{text}");
    let pairs: Vec<_> = query
        .pairs()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    pairs.join(" ")
}

const COMMAND: &str = "$ gcloud compute instances create probe --image-project=ubuntu-os-cloud \\
  --project team-a --zone='us-east5-b' --machine-type=n1-standard-8 \\
  --accelerator=type=nvidia-tesla-t4,count=2 --local-ssd=interface=NVME --local-ssd=interface=NVME \\
  --min-cpu-platform='Intel Cascade Lake' --metadata=token=hunter2 \\
  --reservation-affinity=specific --reservation=projects/infra/reservations/pool/reservationBlocks/pool-block-0002";

const SAMPLES: [(&str, &str); 15] = [
    (
        COMMAND,
        "reservation=projects/infra/reservations/pool/reservationBlocks/pool-block-0002 project=team-a zone=us-east5-b \
         machine_type=n1-standard-8 gpus=nvidia-tesla-t4:2 cpu_platform=intel cascade lake tool=compute \
         provisioning=standard local_ssds=2",
    ),
    (
        "ERROR: (gcloud.compute.instances.create) Could not fetch resource:\n - The resource \
         'projects/team-a/zones/us-east5-b/reservations/gpu-pool' was not found",
        "reservation=projects/team-a/reservations/gpu-pool zone=us-east5-b tool=compute error=not-found",
    ),
    (
        r#"Got code 'invalid' in europe-west4-a: 'Invalid value for field \'resource.reservationAffinity\': \'{  "consumeReservationType": "SPECIFIC_ALLOCATION",  "key": "compute.googleapis.com/reservation-name...\'. Specified reservations [projects/infra/reservations/auto-pool] can not be targeted as specificReservationRequired is not set'"#,
        "reservation=projects/infra/reservations/auto-pool zone=europe-west4-a error=not-targetable",
    ),
    (
        "ERROR: (gcloud.compute.instances.create) Could not fetch resource:\n---\ncode: ZONE_RESOURCE_POOL_EXHAUSTED\n\
         metadatas:\n  vmType: a3-highgpu-8g\nmessage: The zone 'projects/team-a/zones/us-west1-a' does\n  not have enough \
         resources available to fulfill the request.",
        "project=team-a zone=us-west1-a machine_type=a3-highgpu-8g tool=compute error=stockout",
    ),
    (
        "ERROR: (gcloud.container.node-pools.create) ResponseError: code=429, message=Reservation does not have enough \
         resources for the request: specific reservation \"b200\" is insufficient for node pool \"train\" at zone \
         \"us-east4-b\": required 12 and short of 4 VM count of machine type a4-highgpu-8g.",
        "reservation=b200 zone=us-east4-b machine_type=a4-highgpu-8g vms=12 tool=gke error=no-room",
    ),
    (
        "gcloud container node-pools create pool --cluster c --location=us-central1 --node-locations us-central1-c \
         --machine-type tpu7x-standard-4t --num-nodes=32 --tpu-topology=4x4x8 --spot --reservation big --project=team-a",
        "reservation=big project=team-a zone=us-central1-c machine_type=tpu7x-standard-4t provisioning=spot shape=4x4x8 \
         vms=32 tool=gke",
    ),
    (
        "python xpk.py cluster create --cluster $NAME --device-type h100-mega-80gb-8\\\n --num-nodes 2\\\n \
         --default-pool-cpu-machine-type=e2-standard-8 --project=$PROJECT --reservation $RESERVATION --zone $ZONE",
        "machine_type=a3-megagpu-8g vms=2 tool=xpk",
    ),
    (
        "xpk cluster create --tpu-type=v6e-256 --num-slices=2 --reservation=projects/infra/reservations/a,b --zone=us-east5-b",
        "reservation=projects/infra/reservations/a zone=us-east5-b machine_type=ct6e-standard-4t shape=v6e-256 slices=2 tool=xpk",
    ),
    (
        "[XPK] Working on team-a and us-east5-b\n[XPK] Task: `Describe reservation` is implemented by `gcloud beta compute \
         reservations describe pods --project=infra --zone=us-east5-b`\nERROR: Required 'compute.reservations.get' permission",
        "reservation=projects/infra/reservations/pods project=team-a zone=us-east5-b tool=xpk error=no-permission",
    ),
    (
        "ERROR: Fatal exception\nTraceback (most recent call last):\n  File \"/slurm/scripts/resume.py\", line 129\n\
         AssertionError: reservation 'h200-pool' not found in 'team-a'.",
        "reservation=h200-pool project=team-a tool=toolkit error=not-found",
    ),
    (
        "vars:\n  project_id: team-a\nsettings:\n  machine_type: \"a3-ultragpu-8g\"\n  zones: [\"us-east4-b\"]\n  \
         static_node_count: 4\n  reservation_affinity:\n    specific_reservations:\n    - name: \"h200-pool\"\n      project: infra",
        "reservation=projects/infra/reservations/h200-pool project=team-a zone=us-east4-b machine_type=a3-ultragpu-8g vms=4 \
         tool=toolkit",
    ),
    (
        "\x1b[31m│\x1b[0m Error: error creating NodePool: googleapi: Error 404: Google Compute\n│ Engine: reservation \
         \"hpc/reservationBlocks/hpc-block-0003\"\n│ not found for node pool \"solver\" at zone \"us-west1-a\".",
        "reservation=hpc/reservationBlocks/hpc-block-0003 zone=us-west1-a tool=terraform error=not-found",
    ),
    (
        "resource \"google_compute_instance\" \"vm\" {\n  project = \"team-a\"\n  zone = \"us-east4-b\"\n  machine_type = \
         \"a4-highgpu-8g\"\n  scheduling { provisioning_model = \"RESERVATION_BOUND\" }\n  specific_reservation {\n    key = \
         \"compute.googleapis.com/reservation-name\"\n    values = [\"projects/infra/reservations/b200\"]",
        "reservation=projects/infra/reservations/b200 project=team-a zone=us-east4-b machine_type=a4-highgpu-8g \
         provisioning=reservation-bound tool=terraform",
    ),
    (
        "key = \"compute.googleapis.com/reservation-name\" values = [var.reservation_name] --reservation=projects/$OWNER/reservations/x",
        "unclear=1",
    ),
    (
        "Error 403: Quota 'GPUS_PER_GPU_FAMILY' exceeded. Limit: 0.0 in region us-east4.",
        "error=no-quota",
    ),
];

#[test]
fn each_tool_s_text_gives_its_facts() {
    for (text, facts) in SAMPLES {
        assert_eq!(read(text), facts, "{text}");
    }
}

#[test]
fn text_reads_the_same_from_windows_a_search_box_or_a_chat() {
    for (text, facts) in SAMPLES {
        let smart = text.replace("--", "—").replace('\'', "’");
        for pasted in [
            text.replace('\n', "\r\n"),
            text.replace('\n', " "),
            format!("```\n{smart}\n```"),
        ] {
            assert_eq!(read(&pasted), facts, "{pasted}");
        }
    }
}

#[test]
fn a_parameter_overrides_the_text_and_no_other_is_kept() {
    let sent = Query::default()
        .with("text", COMMAND)
        .with("project", "team-b")
        .with("note", "hunter2");
    let link = diagnose::understood(&sent).unwrap();
    assert_eq!(link.get("project"), Some("team-b"));
    assert!(!link.to_string().contains("hunter2"), "{link}");
}

#[test]
fn the_limit_is_sixteen_kilobytes() {
    let of_length = |bytes| diagnose::understood(&Query::default().with("text", "x".repeat(bytes)));
    assert!(of_length(MAX_TEXT_BYTES).is_ok());
    assert!(
        of_length(MAX_TEXT_BYTES + 1)
            .unwrap_err()
            .advice
            .contains("16 kB")
    );
}

#[test]
fn search_keeps_names_links_and_descriptions_and_passes_on_launches() {
    let goes_on = |typed| {
        diagnose::without_pasted_text("/search", &Query::default().with("q", typed)).is_some()
    };
    for typed in [
        "error-budget-0001",
        "Block 0002",
        "projects/infra/zones/us-east5-b/reservations/pool",
        "reservationAffinity:\n  consumeReservationType: SPECIFIC_RESERVATION\nphysicalHost: 9a0e671424e45fd4",
        "Created [https://www.googleapis.com/compute/v1/projects/team-a/zones/us-east5-b/instances/probe].",
    ] {
        assert!(!goes_on(typed), "{typed}");
    }
    for (text, facts) in SAMPLES {
        assert!(goes_on(text), "{facts}");
    }
}

#[test]
fn a_return_path_holds_no_pasted_text() {
    for (page, name) in [("/diagnose", "text"), ("/search", "q")] {
        let path = ReturnPath::new(&Query::default().with(name, COMMAND).on(page));
        assert!(
            path.as_str().starts_with("/diagnose?reservation="),
            "{path:?}"
        );
        assert!(!path.as_str().contains("hunter2"), "{path:?}");
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn a_secret_beside_the_facts_never_reaches_the_link(
        sample in 0..SAMPLES.len(),
        at in any::<prop::sample::Index>(),
        label in prop::sample::select(vec!["--metadata=token=", "password: ", "Bearer ", "export KEY=", "\"private_key\": \""]),
        secret in "[a-z0-9]{24}",
    ) {
        let mut lines: Vec<_> = SAMPLES[sample].0.lines().map(str::to_owned).collect();
        lines.insert(at.index(lines.len() + 1), format!("{label}{secret}"));
        prop_assert!(!read(&lines.join("\n")).contains(&secret));
    }

    #[test]
    fn any_text_gives_only_valid_parameters(sample in 0..SAMPLES.len(), at in any::<prop::sample::Index>(), noise in seeded::awkward_text()) {
        let mut letters: Vec<_> = SAMPLES[sample].0.chars().map(String::from).collect();
        letters.insert(at.index(letters.len()), noise);
        let link = diagnose::understood(&Query::default().with("text", letters.concat())).unwrap();
        prop_assert_eq!(Attempt::from_query(&link).1, []);
    }
}
