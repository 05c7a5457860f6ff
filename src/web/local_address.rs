//! An address on this site. Whatever it is made from, it cannot lead to another.

use std::fmt;

use actix_web::{HttpResponse, http::header};
use serde::{Serialize, Serializer};
use url::form_urlencoded;

const LONGEST_GIVEN: usize = 8 * 1024;
const PARAMETER_OVERHEAD_BYTES: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct LocalAddress {
    path: String,
    query: Vec<(String, String)>,
    fragment: Option<String>,
}

impl LocalAddress {
    /// Reads a path with any query and fragment. Anything else is the home page.
    pub fn new(text: &str) -> Self {
        // A browser takes two slashes, or a backslash, for the start of another host.
        let is_local = text.starts_with('/')
            && !text.starts_with("//")
            && text
                .bytes()
                .all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        let text = if is_local { text } else { "/" };
        let (rest, fragment) = text.split_once('#').unzip();
        let rest = rest.unwrap_or(text);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        Self {
            path: path.to_owned(),
            query: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
            fragment: fragment.map(str::to_owned),
        }
    }

    /// The same for an address that a form or a link names, which may be of any length.
    pub fn given(text: &str) -> Self {
        Self::new(if text.len() <= LONGEST_GIVEN {
            text
        } else {
            "/"
        })
    }

    /// The address of a request. Its query may hold characters that a link would have escaped.
    pub fn of_request(request: &actix_web::HttpRequest) -> Self {
        let query = form_urlencoded::parse(request.query_string().as_bytes());
        Self {
            query: query.into_owned().collect(),
            ..Self::new(request.path())
        }
    }

    /// About how many bytes it takes in memory.
    pub fn size(&self) -> usize {
        self.to_string().len() + self.query.len() * PARAMETER_OVERHEAD_BYTES
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let (_, value) = self.query.iter().find(|(other, _)| other == name)?;
        Some(value)
    }

    pub fn query_string(&self) -> String {
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.query)
            .finish()
    }

    pub fn without(mut self, name: &str) -> Self {
        self.query.retain(|(other, _)| other != name);
        self
    }

    /// The address with a parameter added or replaced.
    pub fn with(self, name: &str, value: impl ToString) -> Self {
        let mut address = self.without(name);
        address.query.push((name.to_owned(), value.to_string()));
        address
    }

    pub fn at(self, fragment: &str) -> Self {
        Self {
            fragment: Some(fragment.to_owned()),
            ..self
        }
    }

    /// A response that sends the browser here.
    pub fn redirect(&self) -> HttpResponse {
        HttpResponse::SeeOther()
            .insert_header((header::LOCATION, self.to_string()))
            .finish()
    }
}

impl From<String> for LocalAddress {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<&str> for LocalAddress {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for LocalAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.path)?;
        if !self.query.is_empty() {
            write!(formatter, "?{}", self.query_string())?;
        }
        if let Some(fragment) = &self.fragment {
            write!(formatter, "#{fragment}")?;
        }
        Ok(())
    }
}

impl Serialize for LocalAddress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
