//! What the server answered, and assertions about it.

use scraper::{Html, Selector};
use serde_json::Value;
use ureq::{
    Body,
    http::{HeaderMap, Response},
};

use super::Form;

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
    /// Where the redirects led.
    pub path: String,
}

impl Reply {
    pub fn new(response: Result<Response<Body>, ureq::Error>) -> Self {
        let (parts, mut body) = response.unwrap().into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        Self {
            status: parts.status.as_u16(),
            headers: parts.headers,
            text: String::from_utf8_lossy(&bytes).into_owned(),
            bytes,
            path: String::new(),
        }
    }

    /// For the message of a failed assertion.
    pub fn summary(&self) -> String {
        let main = self.text.split("<main").last().unwrap();
        let words: Vec<&str> = main.split_whitespace().collect();
        format!("{}: {}", self.path, words.join(" "))
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.summary());
        self
    }

    #[track_caller]
    pub fn showing(self, text: &str) -> Self {
        assert!(
            self.text.contains(text),
            "no `{text}` at {}",
            self.summary()
        );
        self
    }

    #[track_caller]
    pub fn without(self, text: &str) -> Self {
        assert!(!self.text.contains(text), "`{text}` at {}", self.summary());
        self
    }

    /// The text of each element that a CSS selector matches, with single spaces between its words.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let document = Html::parse_document(&self.text);
        let selector = Selector::parse(selector).unwrap();
        let texts = document
            .select(&selector)
            .map(|element| element.text().collect::<String>());
        texts
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect()
    }

    /// The `value` of each element that a CSS selector matches.
    pub fn values(&self, selector: &str) -> Vec<String> {
        let document = Html::parse_document(&self.text);
        let selector = Selector::parse(selector).unwrap();
        document
            .select(&selector)
            .filter_map(|element| Some(element.attr("value")?.to_owned()))
            .collect()
    }

    /// The form that holds the first element that a CSS selector matches, as a browser would send
    /// it. If that element is a button, it is the one pressed.
    #[track_caller]
    pub fn form(&self, selector: &str) -> Form {
        let form = Form::around(&Html::parse_document(&self.text), selector);
        form.unwrap_or_else(|| panic!("no form with `{selector}` at {}", self.summary()))
    }

    /// The page without its masked CSRF tokens, which differ each time that it is drawn.
    pub fn stable_text(&self) -> String {
        self.all_after("name=\"csrf\" value=\"")
            .iter()
            .fold(self.text.clone(), |text, token| text.replace(token, ""))
    }

    /// Each text that follows `before`, up to the next quote or tag.
    pub fn all_after(&self, before: &str) -> Vec<String> {
        self.text
            .split(before)
            .skip(1)
            .map(|rest| rest.split(['"', '<']).next().unwrap().to_owned())
            .collect()
    }

    /// The text that first follows `before`, up to the next quote.
    #[track_caller]
    pub fn value_after(&self, before: &str) -> &str {
        let Some((_, rest)) = self.text.split_once(before) else {
            panic!("no `{before}` at {}", self.summary());
        };
        rest.split('"').next().unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }
}
