//! Lists of projects, however they were pasted.

use domain::{projects::ProjectList, text};
use proptest::prelude::*;

use crate::seeded;

fn read(typed: &str) -> String {
    text::comma_separated(ProjectList::parse(typed).unwrap().projects)
}

fn mistakes(typed: &str) -> Vec<String> {
    ProjectList::parse(typed).unwrap_err()
}

#[test]
fn all_of_these_are_the_same_two_projects() {
    for typed in [
        "team-a,team-b",
        "team-a, team-b,",
        "team-a; team-b",
        "team-a\nteam-b\n",
        "\r\nteam-a\r\n\r\nteam-b\r\n",
        "team-a\tteam-b",
        "Team-A TEAM-B",
        r#"["team-a", "team-b"]"#,
        "['team-a','team-b']",
        "[“team-a”, ‘team-b’]",
        "- team-a\n- team-b",
        "projects/team-a projects/team-b",
        "team-a team-b team-a TEAM-B",
        "\u{feff}team-a\u{a0}team-b",
        "PROJECT_ID\nteam-a\nteam-b",
        "\u{feff}Project ID\r\nteam-a\r\nteam-b",
        "team-a  team-b",
        "team-a, team-b.",
        "team-a, team-b\nteam-a, team-b",
        "team-a team-b\nteam-b team-a",
        "projects: team-a, team-b",
        "Projects:\nteam-a\nteam-b",
        "Project ID team-a team-b",
        r#"projects = ["team-a", "team-b"]"#,
        "# Who may use it\n---\n- team-a # until June\n# - team-c\n- 'team-b'\n...",
        "shared_with:\n  - team-a\n  - team-b",
        "```yaml\n- team-a\n- team-b\n```",
        "```plaintext\nteam-a\nteam-b\n```",
        "```team-a\nteam-b```",
        "1. team-a\n2. team-b",
        "1) `team-a`\n2) **team-b**",
        "1. team-a 2. team-b",
        "1\tteam-a\n2\tteam-b",
        "> • team-a\n> • team-b",
        "// consumers\n[\n  \"team-a\",\n  \"team-b\",\n]",
        r#"{"projects": ["team-a", "team-b"], "nextPageToken": "abcdefgh"}"#,
        "Quarterly report\n\"\"\nproject_id,\nteam-a,\nteam-b,",
        "| PROJECT_ID |\n|---|\n| team-a |\n| team-b |",
        "$ gcloud projects list --format='value(projectId)'\nteam-a\nteam-b",
        "https://cloudresourcemanager.googleapis.com/v1/projects/team-a\nteam-b",
    ] {
        assert_eq!(read(typed), "team-a,team-b", "{typed:?}");
    }
}

#[test]
fn numbers_and_domain_scoped_ids_mix_with_ids() {
    assert_eq!(
        read("projects/222 team-b 333 example.com:team-a"),
        "222,team-b,333,example.com:team-a"
    );
}

#[test]
fn a_heading_is_reported_and_is_one_only_at_the_start() {
    let list = ProjectList::parse("Project ID\nteam-a").unwrap();
    assert_eq!(list.heading.as_deref(), Some("Project ID"));
    assert_eq!(mistakes("team-a\nPROJECT_ID").len(), 1);
}

#[test]
fn anything_else_is_named_as_it_was_typed_with_the_cause() {
    for (entry, cause) in [
        ("2.22E+11", "a spreadsheet rounded"),
        ("Ada@example.com", "an email address"),
        ("and", "6 to 30 characters"),
        ("0222", "not a project number"),
        ("99999999999999999999999", "not a project number"),
        ("team-a-", "inner hyphens"),
        ("team–a", "not a project"),
        ("tеam-a", "not a project"),
        ("folders/222", "not a project"),
    ] {
        let found = mistakes(&format!("team-b, {entry}"));
        assert_eq!(found.len(), 1);
        assert!(
            found[0].starts_with(&format!("“{entry}” ")) && found[0].contains(cause),
            "{found:?}"
        );
    }
}

#[test]
fn mistakes_beyond_twenty_are_counted() {
    let found = mistakes(&"no! ".repeat(25));
    assert_eq!(found.len(), 21);
    assert_eq!(found[20], "The list has 5 more mistakes after these.");
}

#[test]
fn the_limits_are_a_thousand_entries_and_sixteen_kilobytes() {
    assert_eq!(read(&"222 ".repeat(1_000)), "222");
    assert!(mistakes(&"222 ".repeat(1_001))[0].contains("1,001 entries"));
    assert_eq!(read(&" ".repeat(16_000)), "");
    assert!(mistakes(&" ".repeat(16_001))[0].contains("16 kB"));
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn no_project_is_lost_to_its_quotes_or_separators(
        entries in prop::collection::vec(("team-[a-z0-9]{1,9}|[1-9][0-9]{0,12}", "[\"'“]?", "[,; \t\r\n\u{a0}]{1,3}"), 0..12),
    ) {
        let typed: String = entries.iter().map(|(name, quote, gap)| format!("{quote}{name}{quote}{gap}")).collect();
        let mut expected = Vec::new();
        for (name, ..) in &entries {
            if !expected.contains(&name) {
                expected.push(name);
            }
        }
        // Chance can line the entries up in columns, and such text is never read as a list.
        let is_one_line = !typed.trim().contains(['\n', '\r']);
        let has_columns = typed.contains('\t') || typed.replace('\u{a0}', " ").contains("  ");
        if is_one_line && !has_columns {
            prop_assert_eq!(read(&typed), text::comma_separated(&expected));
        }
        let one_a_line = typed.replace([',', ';', ' ', '\t', '\u{a0}'], "\n");
        prop_assert_eq!(read(&one_a_line), text::comma_separated(&expected));
    }

    #[test]
    fn any_text_is_either_explained_or_read_as_a_list_that_reads_the_same_again(typed in seeded::awkward_text()) {
        match ProjectList::parse(&typed) {
            Ok(list) => {
                let again = ProjectList::parse(&text::comma_separated(&list.projects));
                prop_assert_eq!(again.map(|list| list.projects), Ok(list.projects));
            }
            Err(mistakes) => prop_assert!(!mistakes.is_empty()),
        }
    }
}
