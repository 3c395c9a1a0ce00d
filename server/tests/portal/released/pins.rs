//! Compares what Berth offers today with a file of what the release offered.
//!
//! Each line of a file is `SUBJECT | ITEM ITEM …`, and today's Berth must still have every item.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use serde_json::Value;

#[derive(Default)]
pub struct Pins(BTreeMap<String, BTreeSet<String>>);

impl Pins {
    pub fn add(&mut self, subject: &str, item: impl ToString) {
        let items = self.0.entry(subject.to_owned()).or_default();
        items.insert(item.to_string());
    }

    /// Adds the name and the type of every field of `value`, at any depth.
    pub fn add_shape(&mut self, subject: &str, value: &Value) {
        match value {
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.add_field(subject, name, value);
                }
            }
            _ => self.add_field(subject, "", value),
        }
    }

    fn add_field(&mut self, subject: &str, name: &str, value: &Value) {
        match value {
            Value::Null => self.add(subject, name),
            Value::Bool(_) => self.add(subject, format!("{name}:boolean")),
            Value::Number(_) => self.add(subject, format!("{name}:number")),
            Value::String(_) => self.add(subject, format!("{name}:string")),
            Value::Object(_) => {
                self.add(subject, format!("{name}:object"));
                self.add_shape(&format!("{subject}.{name}"), value);
            }
            Value::Array(items) => {
                self.add(subject, format!("{name}:array"));
                for item in items {
                    self.add_field(subject, &format!("{name}[]"), item);
                }
            }
        }
    }

    /// Fails if an item of `pins/NAME.txt` is gone. Today's are left in the build's `tmp` folder,
    /// from which a release copies them.
    pub fn assert_keeps(&self, name: &str) {
        let file = format!("{name}.txt");
        let today = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&file);
        fs::write(today, self.to_text()).unwrap();

        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/portal/released/pins");
        let released = fs::read_to_string(folder.join(file)).unwrap();
        assert!(!released.is_empty());
        assert_eq!(self.lacks(&released), [""; 0], "released, and now gone");
    }

    fn lacks(&self, released: &str) -> Vec<String> {
        let mut gone = Vec::new();
        for (subject, items) in released.lines().map(|line| line.split_once(" | ").unwrap()) {
            let lacking = items.split(' ').filter(|item| !self.has(subject, item));
            gone.extend(lacking.map(|item| format!("{subject} | {item}")));
        }
        gone
    }

    /// A field without a type was null, and is still there if it now has a value.
    fn has(&self, subject: &str, item: &str) -> bool {
        let mut items = self.0.get(subject).into_iter().flatten();
        items.any(|each| each == item || each.split(':').next() == Some(item))
    }

    fn to_text(&self) -> String {
        let line = |(subject, items): (&String, &BTreeSet<String>)| {
            let is_typed = |item: &str| {
                items
                    .iter()
                    .any(|each| each.starts_with(&format!("{item}:")))
            };
            let kept = items
                .iter()
                .map(String::as_str)
                .filter(|item| !is_typed(item));
            format!("{subject} | {}\n", kept.collect::<Vec<_>>().join(" "))
        };
        self.0.iter().map(line).collect()
    }
}

#[test]
fn a_removal_a_rename_and_a_new_type_are_noticed_and_an_addition_is_not() {
    let shape = |value| {
        let mut pins = Pins::default();
        pins.add_shape("/", &value);
        pins
    };
    let released = shape(serde_json::json!({"rows": [{"id": 1, "end": null, "name": "a"}]}));
    let today = shape(serde_json::json!({"rows": [{"id": "1", "end": 2, "title": "a"}], "new": 1}));
    assert_eq!(
        today.lacks(&released.to_text()),
        ["/.rows[] | id:number", "/.rows[] | name:string"]
    );
}
