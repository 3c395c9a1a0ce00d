//! The cluster plan, which needs no sign-in.

use crate::harness::TestApp;

const PLAN: &str = "/choose/plan?training.high_assurance=yes&training.machine=tpu7x&training.size=256&training.days=365\
    &login.high_assurance=no&login.fault_tolerant=yes&login.machine=c4a&spare.machine=a4";

#[tokio::test]
async fn a_plan_is_built_and_edited_through_the_flowchart() {
    let visitor = TestApp::start().await.anonymous();
    let choice = visitor
        .get("/choose?high_assurance=yes&machine=a4x&days=400")
        .await;
    let plan = visitor.click(&choice, "Start a cluster plan").await;

    let choice = visitor
        .submit(&plan.form("Add a partition").fill("partition", "batch"))
        .await;
    let choice = visitor
        .submit(
            &choice
                .form("Yes")
                .fill("machine", "v6e")
                .fill("days", "100"),
        )
        .await;
    let plan = visitor.click(&choice, "Add batch to the plan").await;
    assert_eq!(plan.column("Partitions", "Machine"), ["A4X", "TPU v6e"]);

    let choice = visitor.click(&plan, "Edit").await;
    let choice = visitor
        .submit(&choice.form("Update").fill("size", "18"))
        .await;
    let plan = visitor.click(&choice, "Update training in the plan").await;
    assert_eq!(
        plan.column("Partitions", "Amount"),
        ["18 VMs, 400 days", "100 days"]
    );

    let plan = visitor.click(&plan, "Remove").await;
    assert_eq!(plan.column("Partitions", "Partition"), ["batch"]);
}

#[tokio::test]
async fn a_bad_name_can_be_mended_without_losing_the_plan() {
    let visitor = TestApp::start().await.anonymous();
    let form = visitor.get(PLAN).await.form("Add a partition");
    let page = visitor.submit(&form.fill("partition", "=Big | one")).await;
    page.assert_status(400)
        .assert_says("“partition” must be a name");

    let page = visitor
        .submit(&page.form("Update").fill("partition", "big"))
        .await;
    let plan = visitor.click(&page, "Cluster plan").await;
    assert_eq!(
        plan.column("Partitions", "Partition"),
        ["training", "login", "spare"]
    );
}

#[tokio::test]
async fn a_plan_exports_as_a_markdown_table_with_next_steps() {
    let visitor = TestApp::start().await.anonymous();
    let export = visitor.get(&visitor.get(PLAN).await.link("Markdown")).await;

    assert_eq!(
        export.header("content-type"),
        Some("text/markdown; charset=utf-8")
    );
    for line in [
        "| training | TPU7x | 256 chips, 365 days | Capacity blocks | Reservation-bound | Google raises it for you | The whole reserved period | Up to 53% off |",
        "| login | C4A | Not given | On-demand | Standard | Standard quota | Pay as you go | Standard prices |",
        "| spare | A4 | Not given | Not decided | – | – | – | – |",
        "## Next steps for training",
        "1. Ask your account team, or Google's sales team, for access to TPU7x.",
        "Spot is not offered for C4A. Use On-demand, its only option.",
    ] {
        assert!(
            export.body.lines().any(|it| it == line),
            "no “{line}” in\n{}",
            export.body
        );
    }
}

#[tokio::test]
async fn a_plan_exports_as_csv_with_next_steps() {
    let rows = TestApp::start().await.anonymous().csv(PLAN).await;
    let cells = |row: usize| {
        ["partition", "flowchart_option", "supported", "option"]
            .map(|name| rows[row][name].as_str())
    };

    assert_eq!(
        cells(0),
        ["training", "capacity-blocks", "true", "capacity-blocks"]
    );
    assert_eq!(cells(1), ["login", "spot", "false", "on-demand"]);
    assert_eq!(cells(2), ["spare", "", "", ""]);
    assert!(
        rows[0]["next_steps"]
            .contains("https://docs.cloud.google.com/cluster-director/docs/reserve-capacity")
    );
}

#[tokio::test]
async fn the_example_has_three_partitions_and_no_warnings() {
    let visitor = TestApp::start().await.anonymous();
    let plan = visitor
        .click(&visitor.get("/choose/plan").await, "open an example")
        .await;
    assert_eq!(
        plan.column("Partitions", "Option"),
        ["Capacity blocks", "Calendar mode", "On-demand"]
    );
    plan.assert_omits("warnings");
}

#[tokio::test]
async fn a_plan_holds_twenty_partitions() {
    let visitor = TestApp::start().await.anonymous();
    let plan_of = |count| {
        format!(
            "/choose/plan?{}",
            (0..count)
                .map(|n| format!("p{n}.machine=a4&"))
                .collect::<String>()
        )
    };

    assert!(
        !visitor
            .get(&plan_of(20))
            .await
            .assert_status(200)
            .has_button("Add a partition")
    );
    visitor
        .get(&plan_of(21))
        .await
        .assert_status(400)
        .assert_says("up to 20 partitions");
}
