//! The real binary on a free port, with a data folder of its own.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tempfile::{NamedTempFile, TempDir};
use ureq::{Agent, Body, http::Response};

pub const BINARY: &str = env!("CARGO_BIN_EXE_loopquiz");
/// Tests read the log of every request; benchmarks run as an operator would.
const LOG_LEVEL: &str = if cfg!(debug_assertions) {
    "warn,loopquiz=debug"
} else {
    "warn,loopquiz=info"
};
pub const PASSWORD: &str = "correct horse";

pub struct Server {
    pub url: String,
    pub process: Child,
    pub data: TempDir,
    pub agent: Agent,
    /// What it printed at the start.
    pub banner: String,
    flags: &'static [&'static str],
    log: NamedTempFile,
    _output: BufReader<ChildStdout>,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
    /// Where the redirects led.
    pub path: String,
}

impl Reply {
    pub fn new(response: Result<Response<Body>, ureq::Error>) -> Self {
        let (parts, mut body) = response.unwrap().into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Self {
            status: parts.status.as_u16(),
            headers: parts.headers,
            text,
            bytes,
            path: String::new(),
        }
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(
            self.status,
            status,
            "{}: {}",
            self.path,
            self.text.split("<main").last().unwrap()
        );
        self
    }

    #[track_caller]
    pub fn showing(self, text: &str) -> Self {
        assert!(
            self.text.contains(text),
            "no `{text}` at {}: {}",
            self.path,
            self.text.split("<main").last().unwrap()
        );
        self
    }

    #[track_caller]
    pub fn without(self, text: &str) -> Self {
        assert!(
            !self.text.contains(text),
            "`{text}` at {}: {}",
            self.path,
            self.text.split("<main").last().unwrap()
        );
        self
    }

    /// Each text that follows `before`, up to the next quote or tag.
    pub fn all_after(&self, before: &str) -> Vec<String> {
        self.text
            .split(before)
            .skip(1)
            .map(|rest| rest.split(['"', '<']).next().unwrap().to_owned())
            .collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    /// The text that first follows `before`, up to the next quote.
    pub fn value_after(&self, before: &str) -> &str {
        self.text
            .split_once(before)
            .and_then(|(_, rest)| rest.split('"').next())
            .unwrap_or_else(|| panic!("no {before} in {}", self.text))
    }
}

fn launch(data: &Path, flags: &[&str], log: &File) -> (Child, String, BufReader<ChildStdout>) {
    let mut command = Command::new(BINARY);
    command
        .args(["--listen", "127.0.0.1:0", "--data"])
        .arg(data)
        .args(flags)
        .env("RUST_LOG", LOG_LEVEL);
    let mut process = command
        .stdout(Stdio::piped())
        .stderr(log.try_clone().unwrap())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(process.stdout.take().unwrap());
    let banner = (&mut output)
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n");
    (process, banner, output)
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

pub async fn connect(data: &Path) -> SqliteConnection {
    SqliteConnection::connect(&format!("sqlite://{}/loopquiz.sqlite3", data.display()))
        .await
        .unwrap()
}

/// Runs SQL beside the server, and returns the first column of each row.
pub fn sql(data: &Path, statements: &str) -> Vec<String> {
    block_on(async {
        let mut connection = connect(data).await;
        let rows = sqlx::raw_sql(AssertSqlSafe(statements))
            .fetch_all(&mut connection)
            .await
            .unwrap();
        connection.close().await.unwrap();
        rows.iter()
            .map(|row| {
                sqlx::Row::try_get_unchecked::<Option<String>, _>(row, 0)
                    .unwrap()
                    .unwrap_or_default()
            })
            .collect()
    })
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
        Self::start_on(tempfile::tempdir().unwrap(), &[])
    }

    pub fn start_on(data: TempDir, flags: &'static [&'static str]) -> Self {
        let log = NamedTempFile::new().unwrap();
        let (process, banner, _output) = launch(data.path(), flags, log.as_file());
        assert!(
            !banner.is_empty(),
            "{}",
            std::fs::read_to_string(log.path()).unwrap()
        );
        let agent = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .build()
            .into();
        Self {
            url: address_in(&banner),
            process,
            data,
            agent,
            banner,
            flags,
            log,
            _output,
        }
    }

    /// Kills the process outright, and starts another on the same data.
    pub fn crash_and_restart(&mut self) {
        self.stop();
        (self.process, self.banner, self._output) =
            launch(self.data.path(), self.flags, self.log.as_file());
        self.url = address_in(&self.banner);
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn engine_jobs(&self) -> usize {
        self.log().matches("a job goes to a worker").count()
    }

    pub fn sql(&self, statements: &str) -> Vec<String> {
        sql(self.data.path(), statements)
    }

    /// Follows the set-up link.
    pub fn admin(&self) -> Browser {
        let (mut admin, code) = (
            self.browser("uk"),
            self.banner.split_once("/pass/").expect("a set-up link").1,
        );
        admin
            .submit(
                &format!("/pass/{code}"),
                &[("login", "admin"), ("password", PASSWORD)],
            )
            .expect(200);
        admin
    }

    pub fn stop(&mut self) {
        self.process
            .kill()
            .and_then(|()| self.process.wait())
            .unwrap();
    }

    pub fn get(&self, path: &str, token: &str) -> Reply {
        Reply::new(
            self.agent
                .get(format!("{}{path}", self.url))
                .header("Authorization", format!("Bearer {token}"))
                .call(),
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
        self.post(
            "/accounts",
            "",
            json!({ "login": login, "password": PASSWORD }),
        )
        .json()["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn browser(&self, languages: &'static str) -> Browser {
        Browser {
            agent: self.agent.clone(),
            url: self.url.clone(),
            languages,
            cookies: Default::default(),
            headers: Vec::new(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
        if std::thread::panicking() {
            eprintln!(
                "{}",
                self.log()
                    .lines()
                    .filter(|line| !line.contains(" DEBUG ") && !line.contains(" INFO "))
                    .collect::<Vec<_>>()
                    .join("\n")
            );
        }
    }
}

/// A browser with JavaScript off.
#[derive(Clone)]
pub struct Browser {
    agent: Agent,
    pub url: String,
    languages: &'static str,
    pub cookies: std::collections::BTreeMap<String, String>,
    pub headers: Vec<(&'static str, String)>,
}

impl Browser {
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
        let cookies = self
            .cookies
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join("; ");
        let path = path.split('#').next().unwrap();
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Accept-Language", self.languages)
            .header("Content-Type", content_type)
            .header("Cookie", cookies);
        let request = self.headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, value)
        });
        let reply = Reply::new(self.agent.run(request.body(body).unwrap()));
        for cookie in reply.headers.get_all("Set-Cookie") {
            let (name, value) = cookie
                .to_str()
                .unwrap()
                .split(';')
                .next()
                .unwrap()
                .split_once('=')
                .unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        Reply {
            path: path.to_owned(),
            ..reply
        }
    }

    fn follow(&mut self, reply: Reply) -> Reply {
        if reply.status == 303 {
            self.open(reply.header("Location"))
        } else {
            reply
        }
    }

    /// Posts if there is a form, and follows redirects.
    pub fn send(&mut self, path: &str, form: Option<&[(&str, &str)]>) -> Reply {
        let body = serde_html_form::to_string(form.unwrap_or_default()).unwrap();
        let reply = self.request(
            if form.is_some() { "POST" } else { "GET" },
            path,
            FORM,
            body.into(),
        );
        self.follow(reply)
    }

    /// Sends a form with files. A part is a field's name, a file's name or nothing, and the content.
    pub fn upload(&mut self, path: &str, parts: &[(&str, &str, &[u8])]) -> Reply {
        let body = multipart(&[parts, &[("csrf", "", self.csrf().as_bytes())]].concat());
        let reply = self.request("POST", path, MULTIPART, body);
        self.follow(reply)
    }

    pub fn open(&mut self, path: &str) -> Reply {
        self.send(path, None)
    }

    pub fn csrf(&mut self) -> String {
        self.open("/sign-in")
            .value_after("name=\"csrf\" value=\"")
            .to_owned()
    }

    /// Sends a form of the site with its CSRF token.
    pub fn submit(&mut self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let csrf = self.csrf();
        self.send(path, Some(&[fields, &[("csrf", &csrf)]].concat()))
    }
}

pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data; boundary=cut-here";

pub fn multipart(parts: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let part = |(name, file, content): &(&str, &str, &[u8])| {
        let file = if file.is_empty() {
            String::new()
        } else {
            format!("; filename=\"{file}\"")
        };
        [
            format!("--cut-here\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n")
                .as_bytes(),
            content,
            b"\r\n",
        ]
        .concat()
    };
    parts
        .iter()
        .flat_map(part)
        .chain(*b"--cut-here--\r\n")
        .collect()
}
