//! A proposed change as a link carries it.

use super::MAX_CONSUMERS;
use crate::{
    Keyword, forms, keywords, names::ProjectRef, projects::ProjectList, query::Query, text,
};

/// Enough to remove every consumer, and add as many.
const MAX_PROJECTS: usize = 2 * MAX_CONSUMERS;

keywords! {
    /// The review's parameters, which are also the names of the forms' fields.
    pub enum SharingField {
        Add = ("add", "Projects to add"),
        Remove = ("remove", "Projects to remove"),
        Replace = ("replace", "New list of projects"),
        Share = ("share", "Share type"),
        Vertex = ("vertex", "Vertex AI"),
    }
}

keywords! {
    pub enum VertexChoice {
        Allow = ("allow", "Allow Vertex AI"),
        Disallow = ("disallow", "Disallow Vertex AI"),
    }
}

keywords! {
    pub enum ShareChoice {
        Local = ("local", "Not shared"),
    }
}

pub type SharingMistake = forms::Mistake<SharingField>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharingRequest {
    pub add: Vec<ProjectRef>,
    pub remove: Vec<ProjectRef>,
    /// Empty when the list is not being replaced: an empty list cannot be asked for.
    pub replace: Vec<ProjectRef>,
    pub make_local: bool,
    pub vertex: Option<VertexChoice>,
    /// Column headings that were pasted along with a list.
    pub headings: Vec<String>,
}

impl SharingRequest {
    pub fn from_query(query: &Query) -> Result<Self, Vec<SharingMistake>> {
        let mut reader = Reader {
            query,
            mistakes: Vec::new(),
            headings: Vec::new(),
        };
        let request = Self {
            add: reader.list(SharingField::Add),
            remove: reader.list(SharingField::Remove),
            replace: reader.list(SharingField::Replace),
            make_local: reader.choice::<ShareChoice>(SharingField::Share).is_some(),
            vertex: reader.choice(SharingField::Vertex),
            headings: reader.headings,
        };
        if !reader.mistakes.is_empty() {
            return Err(reader.mistakes);
        }
        match request
            .excess()
            .or_else(|| request.contradiction())
            .or_else(|| request.emptiness(query))
        {
            Some(mistake) => Err(vec![mistake]),
            None => Ok(request),
        }
    }

    /// The shortest query that asks for the same change.
    pub fn to_query(&self) -> Query {
        let values = [
            (SharingField::Add, text::comma_separated(&self.add)),
            (SharingField::Remove, text::comma_separated(&self.remove)),
            (SharingField::Replace, text::comma_separated(&self.replace)),
            (
                SharingField::Share,
                if self.make_local { "local" } else { "" }.to_owned(),
            ),
            (
                SharingField::Vertex,
                self.vertex.map_or("", Keyword::keyword).to_owned(),
            ),
        ];
        (values.into_iter().filter(|(_, value)| !value.is_empty()))
            .fold(Query::default(), |query, (field, value)| {
                query.with(field.keyword(), value)
            })
    }

    /// Every project that it names.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectRef> {
        self.add.iter().chain(&self.remove).chain(&self.replace)
    }

    /// Each project costs a call to Resource Manager, whose quota is small and shared.
    fn excess(&self) -> Option<SharingMistake> {
        let lists = [
            (SharingField::Add, &self.add),
            (SharingField::Remove, &self.remove),
            (SharingField::Replace, &self.replace),
        ];
        let (longest, _) = lists.into_iter().max_by_key(|(_, list)| list.len())?;
        let count = self.projects().count();
        (count > MAX_PROJECTS).then(|| {
        let projects = text::count_of(count, "project");
        SharingMistake::new(longest, format!("This names {projects}, and one review takes at most {MAX_PROJECTS}. A reservation can be shared with {MAX_CONSUMERS}."))
    })
    }

    fn contradiction(&self) -> Option<SharingMistake> {
        let edits_list = !self.add.is_empty() || !self.remove.is_empty();
        if !self.replace.is_empty() && edits_list {
            return Some(SharingMistake::new(
                SharingField::Replace,
                "“replace” gives the whole list, so it cannot be combined with “add” or “remove”.",
            ));
        }
        let names_consumers = !self.add.is_empty() || !self.replace.is_empty();
        (self.make_local && names_consumers).then(|| {
            SharingMistake::new(
                SharingField::Share,
                "“share=local” ends all sharing, so it cannot be combined with “add” or “replace”.",
            )
        })
    }

    fn emptiness(&self, query: &Query) -> Option<SharingMistake> {
        if self.projects().next().is_some() || self.make_local || self.vertex.is_some() {
            return None;
        }
        let sent = |field: SharingField| query.lines(field.keyword()).is_some();
        Some(if sent(SharingField::Replace) {
            SharingMistake::new(
                SharingField::Replace,
                "The new list is empty. To remove all projects, use “Stop sharing”.",
            )
        } else if sent(SharingField::Add) {
            SharingMistake::new(SharingField::Add, "Enter at least one project to add.")
        } else if sent(SharingField::Remove) {
            SharingMistake::new(
                SharingField::Remove,
                "Select at least one project to remove.",
            )
        } else {
            SharingMistake::new(
                SharingField::Add,
                "This link proposes no change: it has no “add”, “remove”, “replace”, “share” or “vertex”.",
            )
        })
    }
}

/// Reads fields one by one, so that every mistake is reported at once.
struct Reader<'a> {
    query: &'a Query,
    mistakes: Vec<SharingMistake>,
    headings: Vec<String>,
}

impl Reader<'_> {
    fn list(&mut self, field: SharingField) -> Vec<ProjectRef> {
        let list =
            ProjectList::parse_all(self.query.all(field.keyword())).unwrap_or_else(|messages| {
                self.mistakes.extend(
                    messages
                        .into_iter()
                        .map(|message| SharingMistake::new(field, message)),
                );
                ProjectList::default()
            });
        self.headings.extend(list.heading);
        list.projects
    }

    fn choice<K: Keyword>(&mut self, field: SharingField) -> Option<K> {
        self.query
            .keyword(field.keyword())
            .unwrap_or_else(|problem| {
                self.mistakes
                    .push(SharingMistake::new(field, problem.advice));
                None
            })
    }
}
