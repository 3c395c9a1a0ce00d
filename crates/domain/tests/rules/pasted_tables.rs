//! Tables and documents, in which `lab-2024` is a project's name and must never be read as an ID.

use domain::{
    names::{InstanceRef, ProjectRef},
    projects::{Project, ProjectList, names_taken_for_ids},
    text,
    topology::vm_list,
};
use proptest::prelude::*;

use crate::seeded;

const IDS: &str = "lab-481516,team-llm";
const NUMBERS: &str = "600000000003,153872609418";
const ROWS: [[&str; 3]; 2] = [
    ["lab-481516", "lab-2024", "600000000003"],
    ["team-llm", "Language Models", "153872609418"],
];
const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

fn read(typed: &str) -> Result<String, String> {
    let list = ProjectList::parse(typed).map_err(|mistakes| mistakes.join(" "))?;
    Ok(text::comma_separated(list.projects))
}

fn table(rows: &[[&str; 3]], order: [usize; 3], separator: &str) -> String {
    let line = |row: &[&str; 3]| order.map(|column| row[column]).join(separator);
    rows.iter().map(line).collect::<Vec<_>>().join("\r\n")
}

#[test]
fn a_table_with_a_heading_is_read_by_its_ids_whatever_its_separator_and_order() {
    for heading in [
        ["PROJECT_ID", "NAME", "PROJECT_NUMBER"],
        ["ID", "Name", "Number"],
        ["Project ID", "Project name", "Project number"],
    ] {
        for order in ORDERS {
            for separator in [",", ", ", ";", "\t", " | ", "  ", "\u{a0}\u{a0}", " "] {
                let typed = table(&[heading, ROWS[0], ROWS[1]], order, separator);
                assert_eq!(read(&typed).as_deref(), Ok(IDS), "{typed}");
            }
        }
    }
}

#[test]
fn tables_and_documents_are_read_as_tools_and_spreadsheets_write_them() {
    for typed in [
        "PROJECT_ID  NAME      PROJECT_NUMBER\nlab-481516  lab-2024  600000000003\nteam-llm              153872609418",
        "NAME      PROJECT_ID  PROJECT_NUMBER\nlab-2024  lab-481516  600000000003\n          team-llm    153872609418",
        "PROJECT  NAME\nlab-481516  lab-2024\nteam-llm  Language Models",
        "┌────────────┬──────────┐\n│ PROJECT_ID │   NAME   │\n├────────────┼──────────┤\n│ lab-481516 │ lab-2024 │\n│ team-llm   │          │\n└────────────┴──────────┘",
        "| **Name** | **ID** |\n|:--|--:|\n| lab-2024 | `lab-481516` |\n| Language Models | `team-llm` |",
        "sep=;\nProjects report;;\n;;\nName;ID;Number\nlab-2024;lab-481516;6,00E+11\nModels;team-llm;1,54E+11\nTotal;;753872609421\n;;",
        "# Exported: 2026-11-06\n\"name\", \"project_id\", \"remarks\"\n\"lab-2024\", \"lab-481516\", \"checked\"\n\"Models,\nlarge\", \"team-llm\", \"checked\"",
        "#,Project ID,cost-center\n1,lab-481516,lab-2024\n2,team-llm,lab-2024",
        "ID,Project\n1,lab-481516\n2,team-llm",
        "PROJECT_ID,NAME\nlab-481516,lab-2024\nPROJECT_ID,NAME\nteam-llm,Models, large",
        "PROJECT_ID: lab-481516\nNAME: lab-2024\nPROJECT_NUMBER: 600000000003\n\nPROJECT_ID: team-llm\nNAME: \nPROJECT_NUMBER: 153872609418",
        "ada@cloudshell:~ (lab-2024)$ gcloud projects list\nNAME: lab-2024\nPROJECT_ID: lab-481516\nNAME: Models\nPROJECT_ID: team-llm",
        "---\nlabels:\n  project: lab-2024\nname: lab-2024\nparent:\n  id: '739205816442'\n  type: folder\nprojectId: lab-481516\n---\nname: Language Models\nprojectId: team-llm",
        "projects:\n- name: lab-2024 # ours\n  id: lab-481516\n- {name: Models, id: team-llm}",
        r#"[{"name": "lab-2024", "parent": {"id": "739205816442"}, "projectId": "lab-481516"}, {"name": "\ud83d\ude00", "projectId": "team-llm"}]"#,
        "```json\n[\n  {\"name\": \"lab-2024\", \"projectId\": \"lab-481516\",},\n  {\"projectId\": \"team-llm\"},\n]\n```",
        "{\"name\":\"lab-2024\",\"projectId\":\"lab-481516\"}\n{\"projectId\":\"team-llm\"}",
    ] {
        assert_eq!(read(typed).as_deref(), Ok(IDS), "{typed}");
    }
}

#[test]
fn a_table_without_ids_is_read_by_its_numbers() {
    for typed in [
        "Name,Number\nlab-2024,600000000003\nModels,153872609418",
        "Name,Number\nlab-2024,\"600,000,000,003\"\nModels,153872609418.0",
        "PROJECT_NUMBER\n600,000,000,003\n153 872 609 418",
        "Project\tProject number\nlab-2024\t600000000003\nModels\t153872609418",
        r#"[{"name": "lab-2024", "projectNumber": 600000000003}, {"projectNumber": "153872609418"}]"#,
    ] {
        assert_eq!(read(typed).as_deref(), Ok(NUMBERS), "{typed}");
    }
}

#[test]
fn a_table_without_a_heading_gives_one_project_a_row() {
    for separator in [",", ", ", ";", "\t", " | ", "  ", " - "] {
        for order in ORDERS {
            let typed = table(&ROWS, order, separator);
            assert_eq!(read(&typed).as_deref(), Ok(NUMBERS), "{typed}");
        }
        let typed = format!("lab-481516{separator}lab-2024\nteam-llm{separator}Language Models");
        assert_eq!(read(&typed).as_deref(), Ok(IDS), "{typed}");
    }
    for typed in [
        "team-llm\tLanguage Models",
        "language models\tteam-llm",
        "team-llm  Translation",
    ] {
        assert_eq!(read(typed).as_deref(), Ok("team-llm"), "{typed}");
    }
}

#[test]
fn what_could_be_misread_is_refused_with_the_place_and_the_fix() {
    let row = "may be a row of a table";
    let name = "looks like a project's name";
    for (typed, message) in [
        (
            "\nlab-481516  lab-2024  600000000003",
            "Line 2, “lab-481516  lab-2024  600000000003”, may be a row of a table",
        ),
        (
            "lab-481516\tlab-2024\nteam-llm\tllm-prod",
            "add a heading such as PROJECT_ID",
        ),
        ("lab-481516,lab-2024\nteam-llm,llm-prod", row),
        ("| lab-481516 | lab-2024 |", row),
        ("lab_481516\tlab-2024\nteam-llm\tllm-prod", row),
        ("Research lab-2024\nVision lab-2025", row),
        ("team-llm,Translation", name),
        ("team-llm language models", name),
        ("team-llm\tvision 2024", row),
        ("lab-481516 Old name\tlab-2024", row),
        ("lab-481516,lab-2024\nteam-llm,", row),
        ("Robotics\nTranslation", name),
        (
            "NAME\nlab-2024",
            "Line 1, “NAME”, has no column that identifies a row",
        ),
        ("ID,ID\nlab-481516,lab-2024", "the same heading twice"),
        (
            "Name,ID\nModels,lab-2024,team-llm",
            "Line 2, “Models,lab-2024,team-llm”, does not have the 2 columns",
        ),
        ("Name,ID\nlab-2024,", "Line 2 has no project ID or number"),
        (
            "Name\tType\tID\nTeams\tFolder\t739205816442",
            "Line 2 is not a project",
        ),
        ("- name: lab-2024", "Item 1 has no project ID or number"),
        ("names:\n- lab-2024", "Item 1 has no project ID or number"),
        (
            "keep: [lab-481516]\ndrop: [lab-2024]",
            "Item 1 has no project ID or number",
        ),
        (
            "project: lab-2024\nconsumers: [team-llm]",
            "has both “project” and “consumers”",
        ),
        (r#"[["lab-481516", "lab-2024"]]"#, "a list of lists"),
        (
            "[{\"name\": \"lab-2024\",\n\"projectId\": \"lab",
            "cannot be read as JSON or YAML",
        ),
        (&"{a: ".repeat(100), "cannot be read as JSON or YAML"),
    ] {
        let mistake = read(typed).expect_err(typed);
        assert!(mistake.contains(message), "{typed}: {mistake}");
    }
}

#[test]
fn a_row_that_is_written_as_a_list_is_told_by_the_real_name() {
    let known = |[id, name, number]: [&str; 3]| Project::Known {
        id: id.parse().unwrap(),
        name: Some(name.to_owned()),
        number: number.parse().unwrap(),
    };
    let projects = [ROWS[0], ROWS[1], ["lab-2024", "lab-2024", "600000000004"]].map(known);
    let look_up = |typed: &ProjectRef| {
        projects
            .iter()
            .find(|each| each.answers_to(typed))
            .unwrap()
            .clone()
    };
    let mistakes =
        |typed| names_taken_for_ids(&ProjectList::parse(typed).unwrap().projects, look_up);

    for typed in [
        "lab-481516,lab-2024,600000000003",
        "lab-2024\tlab-481516",
        "600000000003 lab-2024",
    ] {
        let found = mistakes(typed);
        assert!(
            found.len() == 1 && found[0].starts_with("“lab-2024” is the name of lab-481516"),
            "{found:?}"
        );
    }
    for typed in ["lab-481516,600000000004", "lab-2024,600000000004,team-llm"] {
        assert_eq!(mistakes(typed), [""; 0], "{typed}");
    }
}

#[test]
fn a_list_of_vms_may_be_a_table_or_a_document_too() {
    let beside = InstanceRef::parse("team-a", "us-east5-b", "first").unwrap();
    let zones = "https://www.googleapis.com/compute/v1/projects/team-a/zones";
    for typed in [
        "```\n1. w1 # slow\n2. us-east5-a/w2\n```".to_owned(),
        "NAME  ZONE        MACHINE_TYPE  PREEMPTIBLE  STATUS\nw1    us-east5-b  a4-highgpu                 RUNNING\nw2    us-east5-a  a4-highgpu                 RUNNING".to_owned(),
        "w1\tus-east5-b\tRUNNING\nw2\tus-east5-a\tRUNNING".to_owned(),
        "NAME: w1\nZONE: us-east5-b\n\nNAME: w2\nZONE: us-east5-a".to_owned(),
        format!(r#"[{{"name": "w1"}}, {{"name": "w2", "zone": "{zones}/us-east5-a"}}]"#),
        format!("Created [{zones}/us-east5-b/instances/w1].\ngce://team-a/us-east5-a/w2"),
    ] {
        assert_eq!(
            vm_list(&typed, &beside).map(text::comma_separated).as_deref(),
            Ok("projects/team-a/zones/us-east5-b/instances/w1,projects/team-a/zones/us-east5-a/instances/w2"),
            "{typed}"
        );
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn no_display_name_changes_what_a_table_with_a_heading_gives(
        name in "[A-Za-z][A-Za-z0-9 !'-]{2,28}[a-z0-9]",
        order in prop::sample::select(&ORDERS[..]),
        separator in "[,;\t|]|  | ",
    ) {
        let rows = [["PROJECT_ID", "NAME", "PROJECT_NUMBER"], ["lab-481516", &name, "600000000003"], ROWS[1]];
        prop_assert_eq!(read(&table(&rows, order, &separator)), Ok(IDS.to_owned()));
    }

    #[test]
    fn the_pieces_of_tables_in_any_order_are_read_or_explained(
        typed in "(ID|Name|PROJECT_ID|é|team-a|222|[ \t\n,;|:#\"{}\\[\\]-]|  |: |\n){0,24}",
    ) {
        match read(&typed) {
            Ok(list) => prop_assert_eq!(read(&list), Ok(list)),
            Err(mistake) => prop_assert!(mistake.ends_with('.')),
        }
    }
}
