//! The cluster plan, which needs no sign-in.

use crate::harness::{Browser, Page, TestApp};

const PLAN: &str = "/choose/plan?training.high_assurance=yes&training.machine=tpu7x&training.size=256&training.days=365\
    &login.high_assurance=no&login.fault_tolerant=yes&login.machine=c4a&spare.machine=a4";

#[tokio::test]
async fn a_plan_is_built_and_edited_through_the_flowchart() {
    let visitor = TestApp::start().await.anonymous();
    let choice = visitor
        .get("/choose?high_assurance=yes&machine=a4x&days=400")
        .await;
    let plan = visitor.submit(&choice.form("Start a cluster plan")).await;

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
    let plan = visitor.submit(&choice.form("Add batch to the plan")).await;
    assert_eq!(plan.column("Partitions", "Machine"), ["A4X", "TPU v6e"]);

    let choice = visitor.click(&plan, "Edit").await;
    let choice = visitor
        .submit(&choice.form("Update").fill("size", "18"))
        .await;
    let plan = visitor
        .submit(&choice.form("Update training in the plan"))
        .await;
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
        "| training | TPU7x | 256 chips, 365 days | Capacity blocks | Reservation-bound | Google increases it for you | The whole reserved period | Up to 53% off |",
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

const SAVE: &str = "Update training in the plan";

async fn edit_training(visitor: &Browser) -> Page {
    visitor.click(&visitor.get(PLAN).await, "Edit").await
}

fn names(plan: &Page) -> Vec<String> {
    plan.column("Partitions", "Partition")
}

#[tokio::test]
async fn saving_takes_what_was_just_typed() {
    let visitor = TestApp::start().await.anonymous();
    let form = edit_training(&visitor).await.form(SAVE);

    let plan = visitor
        .submit(&form.clone().fill("machine", "a4").fill("size", "16"))
        .await;
    let row = &plan.table("Partitions")[0];
    assert_eq!(
        [&row["Machine"], &row["Amount"]],
        ["A4", "16 VMs, 365 days"]
    );

    let refused = visitor.submit(&form.fill("size", "lots")).await;
    assert_eq!(
        refused.assert_status(400).form(SAVE).values("size"),
        ["lots"]
    );
}

#[tokio::test]
async fn every_answer_on_the_flowchart_is_a_button_of_the_form() {
    let page = edit_training(&TestApp::start().await.anonymous()).await;

    assert!(page.select(".flowchart a").is_empty());
    assert_eq!(
        page.select("form .flowchart.wide button[name=answer]")
            .len(),
        10
    );
    assert_eq!(page.select("main form").len(), 1);
}

#[tokio::test]
async fn the_plan_and_the_answers_survive_a_visit_to_the_other_tabs() {
    let visitor = TestApp::start().await.anonymous();
    let form = edit_training(&visitor)
        .await
        .form("Update")
        .fill("size", "64");
    let compare = visitor.click(&visitor.submit(&form).await, "Compare").await;
    let compare = visitor
        .submit(&compare.form("Filter").fill("machine", "n2"))
        .await;
    let compare = visitor.click(&compare, "Clear").await;
    let plan = visitor.click(&compare, "Cluster plan").await;
    assert_eq!(names(&plan), ["training", "login", "spare"]);

    for page in [compare, plan] {
        let choice = visitor.click(&page, "Choose").await;
        let plan = visitor.submit(&choice.form(SAVE)).await;
        assert_eq!(
            plan.column("Partitions", "Amount"),
            ["64 chips, 365 days", "Not given", "Not given"]
        );
    }
}

#[tokio::test]
async fn the_plan_survives_leaving_its_own_page() {
    let visitor = TestApp::start().await.anonymous();
    for tab in ["Compare", "Choose"] {
        let away = visitor.click(&visitor.get(PLAN).await, tab).await;

        let plan = visitor.click(&away, "Cluster plan").await;

        assert_eq!(names(&plan), ["training", "login", "spare"]);
    }
}

#[tokio::test]
async fn a_mistyped_name_loses_the_plan_by_no_way_out() {
    let visitor = TestApp::start().await.anonymous();
    for typed in ["Big One", ""] {
        let form = edit_training(&visitor).await.form(SAVE);

        let page = visitor.submit(&form.fill("partition", typed)).await;

        assert_eq!(
            page.assert_status(400).form(SAVE).values("partition"),
            [typed]
        );
        let plan = visitor.click(&page, "Cluster plan").await;
        assert_eq!(names(&plan), ["training", "login", "spare"]);
        let plan = visitor
            .submit(&page.form(SAVE).fill("partition", "big-one"))
            .await;
        assert_eq!(names(&plan), ["big-one", "login", "spare"]);
    }
}

#[tokio::test]
async fn an_alternative_is_kept_by_update_and_in_the_plan() {
    let visitor = TestApp::start().await.anonymous();
    let page = visitor
        .get("/choose?high_assurance=no&fault_tolerant=no&within_7_days=no&machine=a4")
        .await;
    let page = visitor
        .submit(&page.form("Take Spot").fill("size", "4"))
        .await;

    let page = visitor.submit(&page.form("Update")).await;

    let plan = visitor.submit(&page.form("Start a cluster plan")).await;
    let row = &plan.table("Partitions")[0];
    assert_eq!([&row["Option"], &row["Amount"]], ["Spot", "4 VMs"]);
}

#[tokio::test]
async fn a_partition_is_renamed_where_it_stands() {
    let visitor = TestApp::start().await.anonymous();
    let form = edit_training(&visitor).await.form("Update");
    let renamed = visitor.submit(&form.fill("partition", "pretraining")).await;

    let plan = visitor
        .submit(&renamed.form("Update pretraining in the plan"))
        .await;

    assert_eq!(names(&plan), ["pretraining", "login", "spare"]);
}

#[tokio::test]
async fn a_name_that_is_in_use_is_refused() {
    let visitor = TestApp::start().await.anonymous();
    let adding = visitor.get(PLAN).await.form("Add a partition");
    for form in [adding, edit_training(&visitor).await.form(SAVE)] {
        let page = visitor.submit(&form.fill("partition", "login")).await;
        let again = visitor.submit(&page.form("Yes")).await;

        for page in [page, again] {
            page.assert_status(400)
                .assert_says("already has a partition named “login”");
        }
    }
}

#[tokio::test]
async fn a_full_plan_takes_no_further_partition() {
    let visitor = TestApp::start().await.anonymous();
    let full: String = (0..20).map(|n| format!("p{n}.machine=a4&")).collect();
    let choice = visitor
        .click(
            &visitor.get(&format!("/choose/plan?{full}")).await,
            "Choose",
        )
        .await;
    let choice = visitor
        .submit(&choice.form("Yes").fill("days", "100"))
        .await;

    let refused = visitor
        .submit(&choice.form("Add training to the plan"))
        .await;

    refused.assert_status(400).assert_says("Remove one first.");
}
