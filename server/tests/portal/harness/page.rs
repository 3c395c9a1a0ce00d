//! An answer from Berth, read as a person or a program would read it.

use std::{cell::OnceCell, collections::BTreeMap};

use axum::http::{HeaderMap, response::Parts};
use scraper::{ElementRef, Html, Selector};
use serde_json::Value;

use super::form::Form;

/// A row's cells, by column heading.
pub type Row = BTreeMap<String, String>;

pub struct Page {
    /// The path and query that were asked for.
    pub address: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
    html: OnceCell<Html>,
}

impl Page {
    pub(super) fn new(address: String, head: Parts, body: String) -> Self {
        Self {
            address,
            status: head.status.as_u16(),
            headers: head.headers,
            body,
            html: OnceCell::new(),
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// Where it redirects to.
    #[track_caller]
    pub fn location(&self) -> &str {
        self.assert_status(303).header("location").unwrap()
    }

    /// All of its words, with white space collapsed.
    pub fn text(&self) -> String {
        self.texts("body").concat()
    }

    /// The elements that match a CSS selector.
    pub fn select(&self, selector: &str) -> Vec<ElementRef<'_>> {
        let html = self.html.get_or_init(|| Html::parse_document(&self.body));
        within(html.root_element(), selector)
    }

    /// The words of each element that matches a CSS selector.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.select(selector).into_iter().map(text_of).collect()
    }

    /// The address, without its fragment, of the link whose text is `label`.
    #[track_caller]
    pub fn link(&self, label: &str) -> String {
        let link = self.find("a", label, |link| text_of(link) == label);
        let address = link.attr("href").unwrap();
        address.split('#').next().unwrap().to_owned()
    }

    /// The rows of the table whose `aria-label` is `label`.
    #[track_caller]
    pub fn table(&self, label: &str) -> Vec<Row> {
        let table = self.find("table", label, |table| {
            table.attr("aria-label") == Some(label)
        });
        let cells = |parent, selector| within(parent, selector).into_iter().map(text_of);
        let headings: Vec<_> = cells(table, "thead th").collect();
        let row = |row| headings.iter().cloned().zip(cells(row, "th, td")).collect();
        within(table, "tbody tr").into_iter().map(row).collect()
    }

    /// One column of [`Self::table`].
    #[track_caller]
    pub fn column(&self, label: &str, heading: &str) -> Vec<String> {
        let rows = self.table(label);
        rows.iter().map(|row| row[heading].clone()).collect()
    }

    /// The value beside the `dt` whose text is `label`.
    #[track_caller]
    pub fn fact(&self, label: &str) -> String {
        let term = self.find("dt", label, |term| text_of(term) == label);
        text_of(term.next_siblings().find_map(ElementRef::wrap).unwrap())
    }

    /// The form whose button begins with `label`, filled in as the page has it.
    #[track_caller]
    pub fn form(&self, label: &str) -> Form {
        let button = self.find("form button", label, |button| {
            text_of(button).starts_with(label)
        });
        Form::of(button, &self.address)
    }

    pub fn has_button(&self, label: &str) -> bool {
        let buttons = self.texts("button");
        buttons.iter().any(|text| text.starts_with(label))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(
            self.header("content-type"),
            Some("application/json"),
            "{self}"
        );
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn csv(&self) -> Vec<Row> {
        let mut reader = csv::Reader::from_reader(self.body.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn assert_status(&self, status: u16) -> &Self {
        assert!(self.status == status, "expected {status}, but {self}");
        self
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) -> &Self {
        assert!(
            self.text().contains(words),
            "expected “{words}”, but {self}"
        );
        self
    }

    #[track_caller]
    pub fn assert_omits(&self, words: &str) -> &Self {
        assert!(
            !self.text().contains(words),
            "expected no “{words}”, but {self}"
        );
        self
    }

    #[track_caller]
    fn find(
        &self,
        selector: &str,
        label: &str,
        is_it: impl Fn(ElementRef) -> bool,
    ) -> ElementRef<'_> {
        match self
            .select(selector)
            .into_iter()
            .find(|element| is_it(*element))
        {
            Some(element) => element,
            None => panic!("expected the {selector} “{label}”, but {self}"),
        }
    }
}

impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let location = self.header("location").unwrap_or_default();
        write!(
            f,
            "{} answered {} {location}\n{}",
            self.address,
            self.status,
            self.text()
        )
    }
}

pub(super) fn within<'a>(parent: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    parent.select(&Selector::parse(selector).unwrap()).collect()
}

/// Elements that are usually laid out apart are kept apart by a space.
pub(super) fn text_of(element: ElementRef) -> String {
    fn gather(element: ElementRef, text: &mut String) {
        let gap = match element.value().name() {
            "script" => return,
            "a" | "b" | "code" | "em" | "samp" | "strong" | "time" => "",
            _ => " ",
        };
        text.push_str(gap);
        for child in element.children() {
            match ElementRef::wrap(child) {
                Some(child) => gather(child, text),
                None => text.push_str(child.value().as_text().map_or("", |words| words)),
            }
        }
        text.push_str(gap);
    }
    let mut text = String::new();
    gather(element, &mut text);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
