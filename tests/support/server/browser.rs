//! A browser with JavaScript off.

use std::collections::BTreeMap;

use ureq::{Agent, http::Request};

use super::{Form, Reply};

pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data; boundary=cut-here";

pub type Fields<'a> = &'a [(&'a str, &'a str)];
/// Each is a field's name, a file's name or nothing, and the content.
type Parts<'a> = &'a [(&'a str, &'a str, &'a [u8])];

#[derive(Clone)]
pub struct Browser {
    agent: Agent,
    pub url: String,
    languages: &'static str,
    pub cookies: BTreeMap<String, String>,
    pub headers: Vec<(&'static str, String)>,
}

impl Browser {
    pub(super) fn new(agent: Agent, url: &str, languages: &'static str) -> Self {
        Self {
            agent,
            url: url.to_owned(),
            languages,
            cookies: BTreeMap::new(),
            headers: Vec::new(),
        }
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.push((header, value.to_owned()));
        self
    }

    /// One request, without following a redirect.
    pub fn request(
        &mut self,
        method: &str,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
    ) -> Reply {
        let cookies: Vec<String> = self
            .cookies
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let path = path.split('#').next().unwrap();
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Accept-Language", self.languages)
            .header("Content-Type", content_type)
            .header("Cookie", cookies.join("; "));
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let mut reply = Reply::new(self.agent.run(request.body(body).unwrap()));
        for header in reply.headers.get_all("Set-Cookie") {
            let cookie = header.to_str().unwrap().split(';').next().unwrap();
            let (name, value) = cookie.split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        reply.path = path.to_owned();
        reply
    }

    pub fn follow(&mut self, reply: Reply) -> Reply {
        if reply.status == 303 {
            self.open(reply.header("Location"))
        } else {
            reply
        }
    }

    pub fn open(&mut self, path: &str) -> Reply {
        let reply = self.request("GET", path, FORM, Vec::new());
        self.follow(reply)
    }

    /// Posts exactly these fields.
    pub fn post(&mut self, path: &str, fields: Fields) -> Reply {
        let body = serde_html_form::to_string(fields).unwrap();
        let reply = self.request("POST", path, FORM, body.into());
        self.follow(reply)
    }

    pub fn csrf(&mut self) -> String {
        let page = self.open("/sign-in");
        page.value_after("name=\"csrf\" value=\"").to_owned()
    }

    /// Posts these fields with a CSRF token from a fresh page.
    pub fn submit(&mut self, path: &str, fields: Fields) -> Reply {
        let csrf = self.csrf();
        self.post(path, &[fields, &[("csrf", &csrf)]].concat())
    }

    /// The same for a form that edits something stored, as if its page had just been opened.
    pub fn edit(&mut self, path: &str, fields: Fields) -> Reply {
        let seen = self.open(path).expect(200).values("[name=seen]").remove(0);
        self.submit(path, &[fields, &[("seen", &seen)]].concat())
    }

    /// The same for a form that asks "are you sure?", which is answered with yes.
    #[track_caller]
    pub fn submit_and_confirm(&mut self, path: &str, fields: Fields) -> Reply {
        let question = self.submit(path, fields);
        self.confirm(&question)
    }

    #[track_caller]
    pub fn confirm(&mut self, question: &Reply) -> Reply {
        self.send(&question.form("[name=confirms]"))
    }

    /// Posts a form with files, with a CSRF token from a fresh page.
    pub fn upload(&mut self, path: &str, parts: Parts) -> Reply {
        let csrf = self.csrf();
        let body = multipart(&[parts, &[("csrf", "", csrf.as_bytes())]].concat());
        let reply = self.request("POST", path, MULTIPART, body);
        self.follow(reply)
    }

    /// Sends a form of a page.
    pub fn send(&mut self, form: &Form) -> Reply {
        let reply = self.send_without_following(form);
        self.follow(reply)
    }

    pub fn send_without_following(&mut self, form: &Form) -> Reply {
        let (content_type, body) = form.encode();
        self.request("POST", &form.target, content_type, body)
    }
}

pub fn multipart(parts: Parts) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, file, content) in parts {
        let mut head = format!("--cut-here\r\nContent-Disposition: form-data; name=\"{name}\"");
        if !file.is_empty() {
            head += &format!("; filename=\"{file}\"");
        }
        body.extend([head.as_bytes(), b"\r\n\r\n", content, b"\r\n"].concat());
    }
    body.extend(b"--cut-here--\r\n");
    body
}
