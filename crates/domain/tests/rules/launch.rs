//! Launch settings, from the facts alone.

use domain::{
    Keyword,
    fit::Question,
    launch::{Choices, LaunchFacts, Place, Settings, Tool, settings},
    names::ReservationRef,
    query::Query,
    reservation::{Hardware, LocalSsd, TpuVersion, VmProperties},
};

fn tpu(version: TpuVersion) -> Hardware {
    Hardware::Tpu {
        version: Some(version),
        accelerator: None,
    }
}

fn pool(hardware: Hardware) -> LaunchFacts {
    LaunchFacts {
        reservation: ReservationRef::parse("infra-prod", "us-central1-c", "pool").unwrap(),
        hardware,
        specifically_targeted: true,
        reservation_bound: true,
        all_capacity: true,
        vm_properties: Some(VmProperties::default()),
        placement_policy: None,
    }
}

/// An ordinary reservation of whole VMs.
fn machines(
    machine_type: &str,
    gpus: Option<(&str, u64)>,
    properties: VmProperties,
) -> LaunchFacts {
    let (model, count) = gpus.unzip();
    LaunchFacts {
        reservation_bound: false,
        all_capacity: false,
        vm_properties: Some(properties),
        ..pool(Hardware::of_machine(
            machine_type,
            model.map(str::to_owned),
            count,
        ))
    }
}

fn local_ssds(count: usize, interface: &str, size_gb: u64) -> VmProperties {
    let disk = LocalSsd {
        interface: interface.to_owned(),
        size_gb: Some(size_gb),
    };
    VmProperties {
        local_ssds: vec![disk; count],
        ..VmProperties::default()
    }
}

fn launch(facts: &LaunchFacts, project: &str, query: &str) -> Settings {
    let query = Query::parse(query);
    let choices = Choices {
        place: Place::from_query(&query).unwrap(),
        job: Question::job_in(&query, &facts.hardware).unwrap(),
        ..Choices::for_project(project.parse().unwrap())
    };
    settings(facts, &choices)
}

fn text(settings: &Settings, tool: Tool) -> String {
    let recipe = settings
        .recipes
        .iter()
        .find(|recipe| recipe.tool == tool)
        .unwrap();
    let texts: Vec<_> = recipe
        .snippets
        .iter()
        .map(|snippet| snippet.text.as_str())
        .collect();
    texts.join("\n\n")
}

fn offered(settings: &Settings) -> Vec<&str> {
    settings
        .recipes
        .iter()
        .map(|recipe| recipe.tool.keyword())
        .collect()
}

#[test]
fn the_path_names_the_owner_for_a_consumer_and_never_a_zone() {
    let facts = pool(tpu(TpuVersion::Tpu7x));
    let path = |project, query| launch(&facts, project, query).path.unwrap();

    assert_eq!(path("team-a", ""), "projects/infra-prod/reservations/pool");
    assert_eq!(
        path("team-a", "block=b"),
        "projects/infra-prod/reservations/pool/reservationBlocks/b"
    );
    assert_eq!(
        path("infra-prod", "block=b&sub_block=s"),
        "pool/reservationBlocks/b/reservationSubBlocks/s"
    );
}

#[test]
fn a_slice_of_two_cubes_has_settings_for_every_tool() {
    let settings = launch(
        &pool(tpu(TpuVersion::Tpu7x)),
        "team-a",
        "shape=4x4x8&block=b",
    );

    let texts: Vec<_> = Tool::ALL
        .iter()
        .map(|tool| text(&settings, *tool))
        .collect();
    insta::assert_snapshot!(texts.join("\n\n"), @r#"
    gcloud compute instance-templates create my-template \
      --project=team-a \
      --machine-type=tpu7x-standard-4t \
      --reservation-affinity=specific \
      --reservation=projects/infra-prod/reservations/pool/reservationBlocks/b \
      --provisioning-model=reservation-bound \
      --instance-termination-action=DELETE \
      --maintenance-policy=TERMINATE \
      --image-project=ubuntu-os-accelerator-images \
      --image-family=ubuntu-accel-2404-amd64-tpu-tpu7x &&
    gcloud compute resource-policies create workload-policy my-policy \
      --project=team-a \
      --region=us-central1 \
      --type=HIGH_THROUGHPUT \
      --accelerator-topology=4x4x8 &&
    gcloud compute instance-groups managed create my-group \
      --project=team-a \
      --zone=us-central1-c \
      --template=my-template \
      --size=32 \
      --workload-policy=projects/team-a/regions/us-central1/resourcePolicies/my-policy \
      --target-size-policy-mode=bulk \
      --default-action-on-vm-failure=do-nothing

    gcloud compute resource-policies create workload-policy my-policy \
      --project=team-a \
      --region=us-central1 \
      --type=HIGH_THROUGHPUT \
      --accelerator-topology=4x4x8 &&
    gcloud container node-pools create my-pool \
      --project=team-a \
      --cluster=my-cluster \
      --location=us-central1 \
      --node-locations=us-central1-c \
      --machine-type=tpu7x-standard-4t \
      --num-nodes=32 \
      --reservation-affinity=specific \
      --reservation=projects/infra-prod/reservations/pool/reservationBlocks/b \
      --placement-policy=my-policy

    xpk cluster create \
      --cluster=my-cluster \
      --project=team-a \
      --zone=us-central1-c \
      --reservation=projects/infra-prod/reservations/pool/reservationBlocks/b \
      --tpu-type=tpu7x-4x4x8 \
      --num-slices=1

    xpk cluster create \
      --cluster=my-cluster \
      --project=team-a \
      --zone=us-central1-c \
      --reservation=projects/infra-prod/reservations/pool/reservationBlocks/b \
      --tpu-type=tpu7x-4x4x4 \
      --super-slicing \
      --num-cubes=2

    gcloud compute resource-policies create workload-policy my-policy \
      --project=team-a \
      --region=us-central1 \
      --type=HIGH_THROUGHPUT \
      --accelerator-topology=4x4x8

    machine_type: "tpu7x-standard-4t"
    zones: ["us-central1-c"]
    num_slices: 1
    static_node_count: 32
    placement_policy:
      type: COMPACT
      name: "my-policy"
      tpu_topology: "4x4x8"
    reservation_affinity:
      consume_reservation_type: SPECIFIC_RESERVATION
      specific_reservations:
      - name: "pool/reservationBlocks/b"
        project: "infra-prod"
    "#);
}

#[test]
fn a_v6e_pool_takes_a_topology_in_place_of_a_policy() {
    let facts = LaunchFacts {
        all_capacity: false,
        ..pool(tpu(TpuVersion::V6e))
    };

    let gke = text(&launch(&facts, "team-a", "shape=16x16"), Tool::Gke);

    assert!(
        gke.contains("--num-nodes=64")
            && gke.contains("--tpu-topology=16x16")
            && !gke.contains("policy"),
        "{gke}"
    );
}

#[test]
fn only_the_tools_that_support_the_machine_are_offered() {
    let automatic = LaunchFacts {
        specifically_targeted: false,
        ..pool(tpu(TpuVersion::Tpu7x))
    };
    let cases: [(_, &[&str]); 5] = [
        (pool(tpu(TpuVersion::V6e)), &["compute"]),
        (
            pool(Hardware::of_machine("a4x-highgpu-4g", None, None)),
            &["compute", "toolkit"],
        ),
        (automatic, &[]),
        (pool(tpu(TpuVersion::V4)), &[]),
        (pool(Hardware::Unknown), &[]),
    ];
    for (facts, tools) in cases {
        let settings = launch(&facts, "team-a", "");
        assert_eq!(offered(&settings), tools);
        assert_eq!(settings.omitted.len(), 4 - tools.len());
    }
}

#[test]
fn a_machine_type_from_google_stays_one_value_in_a_shell_and_in_yaml() {
    let machine_type = "n2 $(reboot) 'a' \"b\" #c: d";
    let settings = launch(
        &pool(Hardware::Vm {
            machine_type: machine_type.to_owned(),
        }),
        "team-a",
        "",
    );

    let words = shlex::split(&text(&settings, Tool::Compute)).unwrap();
    assert!(
        words.contains(&format!("--machine-type={machine_type}")),
        "{words:?}"
    );
    assert!(
        text(&settings, Tool::Toolkit)
            .starts_with(r#"machine_type: "n2 $(reboot) 'a' \"b\" #c: d""#)
    );
}

#[test]
fn facts_saved_without_vm_properties_read_back_and_say_that_they_may_be_incomplete() {
    let stored = r#"{
        "reservation": {"project": "infra-prod", "zone": "us-central1-c", "name": "pool"},
        "hardware": {"kind": "tpu", "version": "v5p", "accelerator": null},
        "specifically_targeted": true, "reservation_bound": false, "all_capacity": false
    }"#;

    let settings = launch(&serde_json::from_str(stored).unwrap(), "team-a", "");

    assert!(text(&settings, Tool::Compute).contains("--provisioning-model=reservation-bound"));
    assert!(
        settings
            .warning
            .unwrap()
            .contains("saved without the reservation's Local SSDs")
    );
    assert_eq!(
        launch(&pool(tpu(TpuVersion::V5p)), "team-a", "").warning,
        None
    );
}

#[test]
fn every_property_that_must_match_is_in_every_tools_settings() {
    let facts = LaunchFacts {
        placement_policy: Some("close".to_owned()),
        ..machines(
            "n1-standard-8",
            Some(("nvidia-tesla-t4", 1)),
            local_ssds(2, "NVME", 375),
        )
    };

    let settings = launch(&facts, "infra-prod", "");

    let texts = [Tool::Compute, Tool::Toolkit].map(|tool| text(&settings, tool));
    insta::assert_snapshot!(texts.join("\n\n"), @r#"
    gcloud compute instances create my-vm \
      --project=infra-prod \
      --zone=us-central1-c \
      --machine-type=n1-standard-8 \
      --accelerator=type=nvidia-tesla-t4,count=1 \
      --local-ssd=interface=NVME \
      --local-ssd=interface=NVME \
      --resource-policies=close \
      --reservation-affinity=specific \
      --reservation=pool \
      --maintenance-policy=TERMINATE

    machine_type: "n1-standard-8"
    zone: "us-central1-c"
    reservation_name: "pool"
    guest_accelerator:
    - type: "nvidia-tesla-t4"
      count: 1
    additional_disks:
    - {device_name: local-ssd-0, disk_type: local-ssd, disk_size_gb: 375, auto_delete: true, boot: false}
    - {device_name: local-ssd-1, disk_type: local-ssd, disk_size_gb: 375, auto_delete: true, boot: false}
    enable_placement: false # Slurm applies the reservation's policy, "close"

    machine_type: "n1-standard-8"
    zones: ["us-central1-c"]
    guest_accelerator:
    - type: "nvidia-tesla-t4"
      count: 1
    local_ssd_count_nvme_block: 2
    placement_policy:
      type: COMPACT
      name: "close"
    reservation_affinity:
      consume_reservation_type: SPECIFIC_RESERVATION
      specific_reservations:
      - name: "pool"
        project: "infra-prod"
    "#);
}

#[test]
fn a_tool_that_cannot_match_a_property_is_not_offered() {
    let scsi = launch(
        &machines("n2-standard-2", None, local_ssds(2, "SCSI", 375)),
        "team-a",
        "vms=3",
    );
    assert_eq!(
        text(&scsi, Tool::Compute)
            .matches("--local-ssd=interface=SCSI")
            .count(),
        2
    );
    assert_eq!(offered(&scsi), ["compute"]);
    assert!(scsi.omitted[2].reason.contains("SCSI Local SSDs"));

    let platform = VmProperties {
        min_cpu_platform: Some("Intel Ice Lake".to_owned()),
        ..VmProperties::default()
    };
    let settings = launch(&machines("n2-standard-2", None, platform), "team-a", "");
    assert!(text(&settings, Tool::Compute).contains("--min-cpu-platform='Intel Ice Lake'"));
    let toolkit = text(&settings, Tool::Toolkit);
    assert!(
        toolkit.ends_with(r#"min_cpu_platform: "Intel Ice Lake""#),
        "{toolkit}"
    );
}

#[test]
fn a_machine_type_implies_its_gpus_and_local_ssds() {
    let implied = [
        ("g2-standard-8", "nvidia-l4", 1),
        ("g2-standard-32", "nvidia-l4", 1),
        ("g2-standard-24", "nvidia-l4", 2),
        ("g2-custom-48-196608", "nvidia-l4", 4),
        ("g4-standard-384", "nvidia-rtx-pro-6000", 8),
        ("a2-megagpu-16g", "nvidia-tesla-a100", 16),
        ("a3-megagpu-8g", "nvidia-h100-mega-80gb", 8),
    ];
    for (machine_type, model, gpus_per_vm) in implied {
        let expected = Hardware::Gpu {
            machine_type: machine_type.to_owned(),
            accelerator: Some(model.to_owned()),
            gpus_per_vm,
        };
        assert_eq!(Hardware::of_machine(machine_type, None, None), expected);
    }

    // Each with two Local SSDs in Google's reply.
    let flags = [
        ("a2-ultragpu-2g", Some(("nvidia-a100-80gb", 2)), [0, 0, 1]),
        ("a2-highgpu-2g", Some(("nvidia-tesla-a100", 2)), [0, 2, 1]),
        ("g2-standard-24", None, [0, 2, 1]),
        ("g2-standard-24", Some(("nvidia-l4-vws", 2)), [1, 2, 1]),
        ("c3-standard-8-lssd", None, [0, 0, 0]),
    ];
    for (machine_type, gpus, expected) in flags {
        let settings = launch(
            &machines(machine_type, gpus, local_ssds(2, "NVME", 375)),
            "team-a",
            "",
        );
        let command = text(&settings, Tool::Compute);
        let counts =
            ["--accelerator", "--local-ssd", "TERMINATE"].map(|flag| command.matches(flag).count());
        assert_eq!(counts, expected, "{command}");
    }
}

#[test]
fn tools_that_read_the_reservation_tell_a_consumer_which_permission_they_need() {
    let facts = pool(tpu(TpuVersion::Tpu7x));
    let noted = |project| {
        let recipes = launch(&facts, project, "").recipes.into_iter();
        let needs_it = |note: &String| {
            note.contains("compute.reservations.get on the owner project, infra-prod")
        };
        recipes
            .filter(|recipe| recipe.notes.iter().any(needs_it))
            .map(|recipe| recipe.tool)
            .collect::<Vec<_>>()
    };

    assert_eq!(noted("team-a"), [Tool::Xpk, Tool::Toolkit]);
    assert_eq!(noted("infra-prod"), []);
}

#[test]
fn cluster_toolkit_gets_the_shape_of_any_slice() {
    for (version, query, shape) in [
        (TpuVersion::V6e, "shape=32", "4x8"),
        (TpuVersion::V5p, "", "2x2x1"),
    ] {
        let facts = LaunchFacts {
            all_capacity: false,
            ..pool(tpu(version))
        };
        let toolkit = text(&launch(&facts, "team-a", query), Tool::Toolkit);
        assert!(
            toolkit.contains(&format!("  type: COMPACT\n  tpu_topology: \"{shape}\"")),
            "{toolkit}"
        );
    }
}

#[test]
fn slices_in_several_blocks_get_settings_of_their_own_and_one_xpk_cluster() {
    let settings = launch(
        &pool(tpu(TpuVersion::Tpu7x)),
        "infra-prod",
        "shape=4x4x4&slices=3&block=b-1:2,b-2",
    );

    let compute = &settings.recipes[0];
    for (number, snippet) in (1..).zip(&compute.snippets) {
        assert!(
            snippet
                .text
                .contains(&format!("--reservation=pool/reservationBlocks/b-{number} "))
        );
        assert!(
            snippet
                .text
                .contains(&format!("managed create my-group-{number} "))
        );
    }
    assert_eq!(compute.snippets.len(), 2);
    assert!(compute.notes[0].contains("Create 2 of them in block 1"));
    let xpk = text(&settings, Tool::Xpk);
    assert!(
        xpk.contains("=pool/reservationBlocks/b-1,pool/reservationBlocks/b-2 ")
            && xpk.ends_with("--num-slices=3")
    );
}
