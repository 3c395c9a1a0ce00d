//! People's text stays text in shells, spreadsheets and links.

use domain::{query::Query, shell::Command, spreadsheet::inert_cell};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn a_command_quotes_only_what_needs_it() {
    let command = Command::new("gcloud")
        .argument("")
        .flag("with", "222,example.com:ads")
        .flag("note", "$(id) *");
    assert_eq!(
        command.to_string(),
        "gcloud '' \\\n  --with=222,example.com:ads \\\n  --note='$(id) *'"
    );
}

#[test]
fn a_cell_that_could_be_a_formula_gains_an_apostrophe() {
    for text in ["=1", "+1", "-1", "@a", "\t=1", "\0=1", "\r=1", "\n=1"] {
        assert_eq!(inert_cell(text), format!("'{text}"));
    }
    for text in ["", "222", "a=1", "team-a"] {
        assert_eq!(inert_cell(text), text);
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn a_shell_reads_any_value_as_one_word_without_control_characters(value in seeded::awkward_text()) {
        let command = Command::new("echo").argument(&value).to_string();
        let expected = vec!["echo".to_owned(), value.replace(char::is_control, " ")];
        prop_assert_eq!(shlex::split(&command), Some(expected));
    }

    #[test]
    fn any_value_survives_a_link(name in "[a-z&=]{1,4}", value in seeded::awkward_text()) {
        let link = Query::parse("kept=1").with(&name, &value).on("/");
        prop_assert!(link.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#'));
        let read = Query::parse(&link[2..]);
        prop_assert_eq!(read.pairs().collect::<Vec<_>>(), [("kept", "1"), (name.as_str(), value.as_str())]);
    }
}
