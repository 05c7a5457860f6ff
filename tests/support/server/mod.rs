//! The real binary on a free port, with a data folder of its own.

mod browser;
mod form;
mod reply;
mod sql;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

use jiff::SignedDuration;
use loopquiz::clock::{self, Time};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};
use ureq::Agent;

pub use self::{
    browser::{Browser, FORM, Fields, MULTIPART, multipart},
    form::Form,
    reply::Reply,
    sql::{Dump, block_on, connect, sql},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_loopquiz");
pub const PASSWORD: &str = "correct horse";
/// Tests read the log of every request and set the clock. Benchmarks run as an operator would.
const IS_TEST: bool = cfg!(debug_assertions);

pub struct Server {
    pub url: String,
    pub process: Child,
    pub data: TempDir,
    pub agent: Agent,
    /// What it printed at the start.
    pub banner: String,
    options: Options,
    /// Held open, so that the server can go on printing.
    output: BufReader<ChildStdout>,
}

/// What stays the same across restarts.
struct Options {
    flags: &'static [&'static str],
    log: NamedTempFile,
    clock_offset: NamedTempFile,
    preloaded: Option<PathBuf>,
}

impl Options {
    fn new(flags: &'static [&'static str]) -> Self {
        Self {
            flags,
            log: NamedTempFile::new().unwrap(),
            clock_offset: NamedTempFile::new().unwrap(),
            preloaded: None,
        }
    }

    fn clock_offset(&self) -> SignedDuration {
        let seconds = fs::read_to_string(self.clock_offset.path()).unwrap();
        SignedDuration::from_secs(seconds.parse().unwrap_or(0))
    }

    fn set_clock_offset(&self, offset: SignedDuration) {
        // The file is replaced whole, so that the server never reads half of it.
        let next = NamedTempFile::new().unwrap();
        fs::write(&next, offset.as_secs().to_string()).unwrap();
        next.persist(self.clock_offset.path()).unwrap();
    }
}

fn launch(data: &Path, options: &Options) -> (Child, String, BufReader<ChildStdout>) {
    let mut command = Command::new(BINARY);
    command
        .args(["--listen", "127.0.0.1:0", "--data"])
        .arg(data)
        .args(options.flags)
        .env("RUST_LOG", "warn,loopquiz=info");
    if IS_TEST {
        command
            .env("RUST_LOG", "warn,loopquiz=debug")
            .arg("--clock-offset-file")
            .arg(options.clock_offset.path());
    }
    if let Some(library) = &options.preloaded {
        command.env("LD_PRELOAD", library);
    }
    let mut process = command
        .stdout(Stdio::piped())
        .stderr(options.log.as_file().try_clone().unwrap())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(process.stdout.take().unwrap());
    let banner: Vec<String> = (&mut output)
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .collect();
    let log = fs::read_to_string(options.log.path()).unwrap();
    assert!(!banner.is_empty(), "{log}");
    (process, banner.join("\n"), output)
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
        Self::start_with(data, Options::new(flags))
    }

    /// Starts it with its clock at this time.
    pub fn start_at(data: TempDir, time: Time) -> Self {
        let options = Options::new(&[]);
        options.set_clock_offset(time - clock::now());
        Self::start_with(data, options)
    }

    fn start_with(data: TempDir, options: Options) -> Self {
        let (process, banner, output) = launch(data.path(), &options);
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
            options,
            output,
        }
    }

    pub fn stop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Kills the process outright, and starts another on the same data.
    pub fn crash_and_restart(&mut self) {
        self.stop();
        (self.process, self.banner, self.output) = launch(self.data.path(), &self.options);
        self.url = address_in(&self.banner);
    }

    /// Preloads a shared library from the next restart on.
    #[allow(dead_code, reason = "only the benchmark does")]
    pub fn preload(&mut self, library: PathBuf) {
        self.options.preloaded = Some(library);
    }

    /// The time on the server's clock.
    pub fn now(&self) -> Time {
        clock::now() + self.options.clock_offset()
    }

    /// Moves the server's clock on.
    pub fn wait(&self, duration: SignedDuration) {
        self.options
            .set_clock_offset(self.options.clock_offset() + duration);
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.options.log.path()).unwrap()
    }

    /// How many jobs requests have given to workers.
    pub fn engine_jobs(&self) -> usize {
        let log = self.log();
        let jobs = log
            .lines()
            .filter(|line| line.contains("a job goes to a worker"));
        jobs.filter(|line| !line.contains("Background")).count()
    }

    pub fn sql(&self, statements: &str) -> Vec<String> {
        sql(self.data.path(), statements)
    }

    /// Waits until every stored attempt has its explanation.
    pub fn wait_for_explanations(&self) {
        let unexplained = "SELECT id FROM attempts WHERE feedback ->> 'unexplained' IS NOT NULL";
        let started = Instant::now();
        while !self.sql(unexplained).is_empty() {
            assert!(started.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Every stored row, except the progress and the keys that the server stores by itself.
    pub fn dump(&self) -> Dump {
        self.wait_for_explanations();
        let queries = self.sql(
            "SELECT 'SELECT ''' || tables.name || ' '' || ' || group_concat('quote(\"' || columns.name || '\")', ' || '' '' || ') \
                || ' FROM ' || tables.name
             FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
             WHERE tables.type = 'table' AND tables.name NOT IN ('progress', 'scoped_progress', 'answer_keys', 'uptime')
             GROUP BY tables.name",
        );
        Dump(self.sql(&queries.join(";")))
    }

    pub fn browser(&self, languages: &'static str) -> Browser {
        Browser::new(self.agent.clone(), &self.url, languages)
    }

    pub fn set_up_path(&self) -> String {
        let (_, code) = self.banner.split_once("/pass/").expect("a set-up link");
        format!("/pass/{code}")
    }

    /// Follows the set-up link.
    pub fn admin(&self) -> Browser {
        let mut admin = self.browser("uk");
        let fields = [("login", "admin"), ("password", PASSWORD)];
        admin.submit(&self.set_up_path(), &fields).expect(200);
        admin
    }

    pub fn get(&self, path: &str, token: &str) -> Reply {
        let request = self
            .agent
            .get(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {token}"));
        Reply::new(request.call())
    }

    /// Calls the API.
    pub fn post(&self, path: &str, token: &str, body: Value) -> Reply {
        let request = self
            .agent
            .post(format!("{}/api/v1{path}", self.url))
            .header("Authorization", format!("Bearer {token}"));
        Reply::new(request.send_json(body))
    }

    /// Makes an account, and returns an API token for it.
    pub fn account(&self, login: &str) -> String {
        self.token_from("/accounts", login, PASSWORD)
    }

    /// A new API token for an account that exists.
    pub fn token(&self, login: &str, password: &str) -> String {
        self.token_from("/tokens", login, password)
    }

    fn token_from(&self, path: &str, login: &str, password: &str) -> String {
        let reply = self.post(path, "", json!({ "login": login, "password": password }));
        reply.expect(200).json()["token"].as_str().unwrap().into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
        if std::thread::panicking() {
            for line in self.log().lines() {
                if !line.contains(" DEBUG ") && !line.contains(" INFO ") {
                    eprintln!("{line}");
                }
            }
        }
    }
}
