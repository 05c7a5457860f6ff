//! The real binary on a free port, with a data folder of its own.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::{Agent, Body, http::Response};

pub const BINARY: &str = env!("CARGO_BIN_EXE_loopquiz");

pub struct Server {
    pub url: String,
    pub process: Child,
    pub data: TempDir,
    pub agent: Agent,
    /// What it printed at the start.
    pub banner: String,
    _output: BufReader<ChildStdout>,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Reply {
    pub fn new(response: Result<Response<Body>, ureq::Error>) -> Self {
        let (parts, mut body) = response.unwrap().into_parts();
        Self { status: parts.status.as_u16(), headers: parts.headers, text: body.read_to_string().unwrap() }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The text that first follows `before`, up to the next quote.
    pub fn value_after(&self, before: &str) -> &str {
        self.text
            .split_once(before)
            .and_then(|(_, rest)| rest.split('"').next())
            .unwrap_or_else(|| panic!("no {before} in {}", self.text))
    }
}

fn launch(data: &Path) -> (Child, String, BufReader<ChildStdout>) {
    let mut process = Command::new(BINARY)
        .args(["--listen", "127.0.0.1:0", "--data"])
        .arg(data)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(process.stdout.take().unwrap());
    let banner = (&mut output).lines().take(3).map(Result::unwrap).collect::<Vec<_>>().join("\n");
    (process, banner, output)
}

fn address_in(banner: &str) -> String {
    banner
        .split_whitespace()
        .find(|word| word.starts_with("http://"))
        .expect("the server prints its address")
        .to_owned()
}

impl Server {
    pub fn start() -> Self {
        let data = tempfile::tempdir().unwrap();
        let (process, banner, _output) = launch(data.path());
        let agent = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().into();
        Self { url: address_in(&banner), process, data, agent, banner, _output }
    }

    /// Kills the process outright, and starts another on the same data.
    pub fn crash_and_restart(&mut self) {
        self.stop();
        (self.process, self.banner, self._output) = launch(self.data.path());
        self.url = address_in(&self.banner);
    }

    fn stop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }

    pub fn get(&self, path: &str, token: &str) -> Reply {
        Reply::new(
            self.agent.get(format!("{}{path}", self.url)).header("Authorization", format!("Bearer {token}")).call(),
        )
    }

    pub fn post(&self, path: &str, token: &str, body: Value) -> Reply {
        Reply::new(
            self.agent
                .post(format!("{}/api/v1{path}", self.url))
                .header("Authorization", format!("Bearer {token}"))
                .send_json(body),
        )
    }

    pub fn account(&self, login: &str) -> String {
        self.post("/accounts", "", json!({ "login": login, "password": "correct horse" })).json()["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn browser(&self, languages: &'static str) -> Browser {
        Browser { agent: self.agent.clone(), url: self.url.clone(), languages, cookies: Default::default() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A browser with JavaScript off.
pub struct Browser {
    agent: Agent,
    pub url: String,
    languages: &'static str,
    pub cookies: std::collections::BTreeMap<String, String>,
}

impl Browser {
    /// Posts if there is a form, and follows redirects.
    pub fn send(&mut self, path: &str, form: Option<&[(&str, &str)]>) -> Reply {
        let request = ureq::http::Request::builder()
            .method(if form.is_some() { "POST" } else { "GET" })
            .uri(format!("{}{}", self.url, path.split('#').next().unwrap()))
            .header("Accept-Language", self.languages)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header(
                "Cookie",
                self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; "),
            );
        let reply = Reply::new(
            self.agent.run(request.body(serde_html_form::to_string(form.unwrap_or_default()).unwrap()).unwrap()),
        );
        for cookie in reply.headers.get_all("Set-Cookie") {
            let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        if reply.status == 303 { self.open(reply.header("Location")) } else { reply }
    }

    pub fn open(&mut self, path: &str) -> Reply {
        self.send(path, None)
    }

    pub fn csrf(&mut self) -> String {
        self.open("/sign-in").value_after("name=\"csrf\" value=\"").to_owned()
    }

    /// Sends a form of the site with its CSRF token.
    pub fn submit(&mut self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let csrf = self.csrf();
        self.send(path, Some(&[fields, &[("csrf", &csrf)]].concat()))
    }
}
