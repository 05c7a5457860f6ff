//! A form taken from a page, to be filled in and sent.

use scraper::{ElementRef, Html, Selector};

use super::{FORM, MULTIPART, multipart};

#[derive(Clone)]
pub struct Form {
    pub target: String,
    pub fields: Vec<(String, String)>,
    is_multipart: bool,
    /// Each is a field's name, a file's name and the content.
    files: Vec<(String, String, Vec<u8>)>,
}

fn select<'a>(element: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    element
        .select(&Selector::parse(selector).unwrap())
        .collect()
}

/// What a control sends, if anything.
fn value_of(control: ElementRef) -> Option<String> {
    let value = control.attr("value").map(str::to_owned);
    match (control.value().name(), control.attr("type")) {
        ("textarea", _) => Some(control.text().collect::<String>().replace('\n', "\r\n")),
        ("select", _) => {
            let options = [select(control, "[selected]"), select(control, "option")].concat();
            value_of(*options.first()?)
        }
        ("option", _) => value.or_else(|| Some(control.text().collect())),
        (_, Some("checkbox" | "radio")) => control.attr("checked").and(value),
        (_, Some("file")) => None,
        _ => Some(value.unwrap_or_default()),
    }
}

fn is_inert(control: ElementRef) -> bool {
    // A template's content is not part of the page.
    let is_in_template = control.ancestors().any(|node| node.value().is_fragment());
    is_in_template || control.attr("disabled").is_some()
}

impl Form {
    pub(super) fn around(page: &Html, selector: &str) -> Option<Self> {
        let found = *select(page.root_element(), selector).first()?;
        let form = match found.attr("form") {
            Some(id) => *select(page.root_element(), &format!("#{id}")).first()?,
            None => std::iter::once(found)
                .chain(found.ancestors().filter_map(ElementRef::wrap))
                .find(|element| element.value().name() == "form")?,
        };
        let mut controls = select(form, "input, textarea, select");
        if found.value().name() == "button" {
            controls.push(found);
        }
        let fields = controls
            .into_iter()
            .filter(|control| !is_inert(*control))
            .filter_map(|control| Some((control.attr("name")?.to_owned(), value_of(control)?)));
        Some(Self {
            target: form.attr("action")?.to_owned(),
            fields: fields.collect(),
            is_multipart: form.attr("enctype").is_some(),
            files: Vec::new(),
        })
    }

    /// Puts a value in place of all that a field has.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.fields.retain(|(other, _)| other != name);
        self.and(name, value)
    }

    /// Adds a value to those that a field has.
    pub fn and(mut self, name: &str, value: &str) -> Self {
        self.fields.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn with_file(mut self, field: &str, name: &str, content: &[u8]) -> Self {
        self.files.push((field.into(), name.into(), content.into()));
        self
    }

    pub fn values(&self, name: &str) -> Vec<&str> {
        let fields = self.fields.iter().filter(|(other, _)| other == name);
        fields.map(|(_, value)| value.as_str()).collect()
    }

    /// Its content type and its body.
    pub(super) fn encode(&self) -> (&'static str, Vec<u8>) {
        if !self.is_multipart {
            let body = serde_html_form::to_string(&self.fields).unwrap();
            return (FORM, body.into());
        }
        let mut parts = Vec::new();
        for (name, value) in &self.fields {
            parts.push((name.as_str(), "", value.as_bytes()));
        }
        for (field, name, content) in &self.files {
            parts.push((field, name, content));
        }
        (MULTIPART, multipart(&parts))
    }
}
