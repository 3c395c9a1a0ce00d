//! Launch settings, from the facts alone.

use domain::{
    Keyword,
    fit::Question,
    launch::{Choices, LaunchFacts, Place, Settings, Tool, settings},
    names::ReservationRef,
    query::Query,
    reservation::{Hardware, TpuVersion},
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

    machine_type: "tpu7x-standard-4t"
    zones: ["us-central1-c"]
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
        (automatic, &["compute", "gke"]),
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
fn stored_facts_read_back() {
    let stored = r#"{
        "reservation": {"project": "infra-prod", "zone": "us-central1-c", "name": "pool"},
        "hardware": {"kind": "tpu", "version": "tpu7x", "accelerator": null},
        "specifically_targeted": true, "reservation_bound": true, "all_capacity": true
    }"#;

    assert_eq!(
        serde_json::from_str::<LaunchFacts>(stored).unwrap(),
        pool(tpu(TpuVersion::Tpu7x))
    );
}
