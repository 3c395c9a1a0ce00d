//! A form, which can be filled in only where the page has a control.

use scraper::ElementRef;
use url::form_urlencoded::Serializer;

use super::page::within;

#[derive(Clone, Debug)]
pub struct Form {
    pub action: String,
    pub is_post: bool,
    /// The address of the page that it is on.
    pub(super) page: String,
    controls: Vec<Control>,
}

#[derive(Clone, Debug)]
struct Control {
    name: String,
    value: String,
    kind: String,
    is_sent: bool,
}

impl Control {
    fn of(element: ElementRef) -> Option<Self> {
        let kind = element.attr("type").unwrap_or("text");
        let value = match element.value().name() {
            "textarea" => element.text().collect(),
            "select" => {
                let options = [
                    within(element, "option[selected]"),
                    within(element, "option"),
                ];
                options.concat().first()?.attr("value")?.to_owned()
            }
            _ => element.attr("value").unwrap_or_default().to_owned(),
        };
        let is_unticked = matches!(kind, "checkbox" | "radio") && element.attr("checked").is_none();
        Some(Self {
            name: element.attr("name")?.to_owned(),
            value,
            kind: kind.to_owned(),
            is_sent: !is_unticked,
        })
    }
}

impl Form {
    pub(super) fn of(button: ElementRef, page: &str) -> Self {
        let ancestors = || button.ancestors().filter_map(ElementRef::wrap);
        let form = ancestors()
            .find(|element| element.value().name() == "form")
            .unwrap();
        let controls = within(form, ":is(input, textarea, select):not([disabled])");
        Self {
            action: button
                .attr("formaction")
                .or(form.attr("action"))
                .unwrap_or(page)
                .to_owned(),
            is_post: button.attr("formmethod").or(form.attr("method")) == Some("post"),
            page: page.to_owned(),
            controls: controls
                .into_iter()
                .chain([button])
                .filter_map(Control::of)
                .collect(),
        }
    }

    /// Types into a field, or chooses from a menu. A test can tamper with a hidden field too.
    #[track_caller]
    pub fn fill(mut self, name: &str, value: &str) -> Self {
        match self
            .controls
            .iter_mut()
            .rfind(|control| control.name == name)
        {
            Some(control) => control.value = value.to_owned(),
            None => panic!("the form has no field {name}"),
        }
        self
    }

    /// Ticks the box or radio button that has this value.
    #[track_caller]
    pub fn tick(mut self, name: &str, value: &str) -> Self {
        for control in self
            .controls
            .iter_mut()
            .filter(|control| control.name == name)
        {
            control.is_sent =
                control.value == value || (control.is_sent && control.kind != "radio");
        }
        assert!(
            self.values(name).contains(&value),
            "the form has no {name} box for {value}"
        );
        self
    }

    /// What it would send under `name`.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let named = self.sent().filter(|(sent, _)| *sent == name);
        named.map(|(_, value)| value).collect()
    }

    pub fn encoded(&self) -> String {
        Serializer::new(String::new())
            .extend_pairs(self.sent())
            .finish()
    }

    fn sent(&self) -> impl Iterator<Item = (&str, &str)> {
        let sent = self.controls.iter().filter(|control| control.is_sent);
        sent.map(|control| (control.name.as_str(), control.value.as_str()))
    }
}
