//! JSON and YAML, which takes in the stacked `PROJECT_ID: team-a` form of a narrow terminal.

use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value};

use super::{Headings, Line, Pasted, Record, heading_key, is_comment};

/// Deeper than any list that a tool prints, and far from the end of the stack.
const MAX_DEPTH: usize = 32;

/// `None` when the text does not look like a document. A flat list is left to be read as text.
pub(super) fn read(text: &str, headings: &Headings) -> Option<Result<Pasted, String>> {
    let lines: Vec<_> = text.lines().filter(|line| !is_comment(line)).collect();
    let packed: String = lines
        .iter()
        .flat_map(|line| line.split_whitespace())
        .collect();
    let is_nested = ["{", "[{", "[["]
        .iter()
        .any(|start| packed.starts_with(start));
    if !is_nested && !lines.iter().any(|line| has_key(line)) {
        return None;
    }
    let json: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect();
    Some(json.or_else(|_| yaml(text)).and_then(|documents| {
        let mut reader = Reader {
            headings,
            pasted: Pasted::default(),
        };
        documents.iter().try_for_each(|each| reader.take(each))?;
        Ok(reader.pasted)
    }))
}

/// Whether `line` begins as `key: value` or `- key:` does.
pub(super) fn has_key(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '-', '{', '[']);
    line.split_once(':').is_some_and(|(key, value)| {
        let is_of_key = |letter: char| letter.is_alphanumeric() || " _-.\"'".contains(letter);
        !key.is_empty()
            && key.chars().all(is_of_key)
            && (value.is_empty() || value.starts_with([' ', '\t']))
    })
}

/// Builds values from the parser's events, so that every scalar stays the text that was typed, and
/// a key that comes again starts the next record.
fn yaml(text: &str) -> Result<Vec<Value>, String> {
    let mistake = |line: usize, cause: &str| {
        format!(
            "Line {line} cannot be read as JSON or YAML: {cause}. Fix it, or paste one ID on each line."
        )
    };
    let mut documents = Vec::new();
    // Each open collection, with the key that waits for its value.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| mistake(error.marker().line(), error.info()))?;
        let line = span.start.line();
        let value = match event {
            _ if open.len() > MAX_DEPTH => return Err(mistake(line, "it is nested too deeply")),
            Event::Alias(_) => return Err(mistake(line, "it refers to another line")),
            Event::SequenceStart(..) => {
                open.push((Value::Array(Vec::new()), None));
                continue;
            }
            Event::MappingStart(..) => {
                open.push((Value::Object(Map::new()), None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop().unwrap_or_default().0,
            Event::Scalar(text, ..) if matches!(&*text, "~" | "null") => Value::Null,
            Event::Scalar(text, ..) => Value::String(text.into_owned()),
            _ => continue,
        };
        let is_outermost = open.len() == 1;
        match open.last_mut() {
            Some((Value::Array(items), _)) => items.push(value),
            Some((Value::Object(fields), waiting)) => match waiting.take() {
                None => *waiting = Some(scalar(&value).unwrap_or_default()),
                Some(key) => {
                    if fields.contains_key(&key) {
                        if !is_outermost {
                            return Err(mistake(line, &format!("“{key}” is given twice")));
                        }
                        documents.push(Value::Object(std::mem::take(fields)));
                    }
                    fields.insert(key, value);
                }
            },
            _ => documents.push(value),
        }
    }
    Ok(documents)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.trim().to_owned()),
        other => Some(other.to_string()),
    }
}

struct Reader<'a> {
    headings: &'a Headings,
    pasted: Pasted,
}

impl Reader<'_> {
    fn place(&self) -> String {
        format!(
            "Item {}",
            self.pasted.lines.len() + self.pasted.records.len() + 1
        )
    }

    fn take(&mut self, value: &Value) -> Result<(), String> {
        match value {
            Value::Array(items) if items.iter().any(Value::is_array) => Err(
                "This is a list of lists, so its columns are not known. Paste one list.".to_owned(),
            ),
            Value::Array(items) => items.iter().try_for_each(|item| self.take(item)),
            Value::Object(fields) => self.take_object(fields),
            other => {
                let (place, text) = (self.place(), scalar(other).unwrap_or_default());
                self.pasted.lines.push(Line { place, text });
                Ok(())
            }
        }
    }

    /// An object is either a record, or a wrapper such as `{"projects": […]}`.
    fn take_object(&mut self, fields: &Map<String, Value>) -> Result<(), String> {
        let headings = self.headings;
        let keyed = || fields.iter().filter(|(key, _)| headings.is_key(key));
        let (own, lists): (Vec<_>, Vec<_>) =
            keyed().partition(|(_, value)| scalar(value).is_some());
        let is_all_objects = fields.values().all(Value::is_object);
        match (own.first(), lists.first(), fields.iter().next()) {
            (Some((one, _)), Some((other, _)), _) => Err(format!(
                "{} has both “{one}” and “{other}”. Paste only the one that you mean.",
                self.place()
            )),
            (None, Some(_), _) => lists.iter().try_for_each(|(_, list)| self.take(list)),
            // Such as `projects: team-a, team-b`.
            (Some((key, value)), None, _)
                if fields.len() == 1 && self.pasted.records.is_empty() =>
            {
                self.pasted.heading.get_or_insert_with(|| (*key).clone());
                self.take(value)
            }
            (None, None, Some((key, value)))
                if is_all_objects
                    || (fields.len() == 1 && value.is_array() && !is_of_names(key)) =>
            {
                fields.values().try_for_each(|inner| self.take(inner))
            }
            _ => {
                let field =
                    |(key, value): (&String, &Value)| Some((heading_key(key), scalar(value)?));
                let (place, fields) = (self.place(), fields.iter().filter_map(field).collect());
                self.pasted.records.push(Record { place, fields });
                Ok(())
            }
        }
    }
}

/// Whether a list under `key` has display names, as under `projectNames`.
fn is_of_names(key: &str) -> bool {
    heading_key(key).contains("name")
}
