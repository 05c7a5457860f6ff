//! Many takers at once. A paced request is timed from when it was due, so a slow server cannot hide behind a slow client.

use std::{cell::RefCell, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until};

use crate::{
    client::Client,
    measuring::{percentile, report},
    school::{EXAM, EXAM_QUESTIONS, Person, Question, School, TIMED_EXAM},
    server::{PASSWORD, block_on},
};

const CYCLE: Duration = Duration::from_secs(20);
/// What the server makes for a large class.
const VARIANTS_OF_A_QUESTION: usize = 200;

#[derive(Default)]
struct Times {
    taken: RefCell<Vec<f64>>,
    errors: RefCell<Vec<String>>,
}

impl Times {
    /// Returns where the reply leads.
    async fn send(
        &self,
        client: &mut Client,
        due: Instant,
        path: &str,
        form: Option<&str>,
        expected: u16,
    ) -> Option<String> {
        let reply = client
            .send(path, form)
            .await
            .map(|reply| (reply.status, reply.location));
        self.taken
            .borrow_mut()
            .push(due.elapsed().as_secs_f64() * 1e3);
        match reply {
            // A refused form is redirected too, to an address that names it.
            Ok((status, location)) if status == expected && !location.contains("form=") => {
                return Some(location);
            }
            other => self.errors.borrow_mut().push(format!("{path}: {other:?}")),
        }
        None
    }

    fn report(&self, work: &str) {
        let taken = self.taken.borrow();
        let errors = self.errors.borrow();
        let [median, worst] = [50, 100].map(|percent| percentile(taken.clone(), percent));
        let detail = format!(
            "{} requests, {} errors, median {median:.1}, worst {worst:.0}",
            taken.len(),
            errors.len()
        );
        report(
            &format!("{work} ({detail}), p99"),
            percentile(taken.clone(), 99),
            "ms",
        );
        errors
            .iter()
            .take(3)
            .for_each(|error| println!("  {error}"));
    }
}

/// A third are wrong: mostly one line out of place, and one in ten shuffled outright.
fn answer(question: &Question, random: &mut fastrand::Rng) -> Vec<(&'static str, String)> {
    let order = random.choice(&question.orders).unwrap();
    let mut lines = order.output.clone();
    let is_wrong = random.u8(..3) == 0;
    let is_shuffled = random.u8(..10) == 0;
    let is_valid = |lines: &[String]| question.orders.iter().any(|order| order.output == lines);
    for _ in 0..10 {
        if is_wrong && is_valid(&lines) {
            let line = lines.remove(random.usize(..lines.len()));
            lines.insert(random.usize(..=lines.len()), line);
            if is_shuffled {
                random.shuffle(&mut lines);
            }
        }
    }
    // Where every order of the lines is valid, one line too many is wrong.
    if is_wrong && is_valid(&lines) {
        lines.push(lines[0].clone());
    }
    lines
        .into_iter()
        .map(|line| ("line", line))
        .chain([("ending", order.exit_code.to_string())])
        .collect()
}

fn form(fields: &[(&str, String)], more: &str) -> String {
    format!("{}&{more}", serde_html_form::to_string(fields).unwrap())
}

async fn all<F: Future<Output = ()>>(takers: impl Iterator<Item = F>) {
    tokio::task::coop::unconstrained(takers.collect::<FuturesUnordered<_>>().count()).await;
}

struct Exam<'a> {
    school: &'a School,
    answers: Times,
    others: Times,
}

impl<'a> Exam<'a> {
    fn new(school: &'a School) -> Self {
        Self {
            school,
            answers: Times::default(),
            others: Times::default(),
        }
    }

    fn client(&self, person: &Person) -> Client {
        Client::new(&self.school.server.url, person.clone())
    }

    fn pick(&self, random: &mut fastrand::Rng) -> (String, Vec<(&'static str, String)>) {
        let index = random.usize(..EXAM_QUESTIONS);
        (
            format!("/assignments/{EXAM}/questions/{}", index + 1),
            answer(&self.school.exam[index], random),
        )
    }

    async fn submit(
        &self,
        client: &mut Client,
        due: Instant,
        path: &str,
        fields: &[(&str, String)],
        reads_result: bool,
    ) {
        let result = self
            .answers
            .send(
                client,
                due,
                path,
                Some(&form(fields, &format!("once={}", fastrand::u64(..)))),
                303,
            )
            .await;
        if reads_result && let Some(result) = result {
            self.others
                .send(client, Instant::now(), &result, None, 200)
                .await;
        }
    }

    /// Every 20 seconds each taker opens a question, saves half an answer, asks for the clock, submits
    /// the whole and reads the result.
    async fn take(&self, seconds: u64) {
        let start = Instant::now() + Duration::from_millis(200);
        let taker = async |(seed, person)| {
            let mut client = self.client(person).at_address(seed);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut due = start + CYCLE.mul_f64(random.f64() / 3.0);
            let mut step = random.u8(..3);
            let (mut path, mut fields) = self.pick(&mut random);
            while due < start + Duration::from_secs(seconds) {
                sleep_until(due).await;
                match step {
                    0 => {
                        (path, fields) = self.pick(&mut random);
                        self.others.send(&mut client, due, &path, None, 200).await;
                    }
                    1 => {
                        let half = form(&fields[..fields.len() / 2], "action=save");
                        self.others
                            .send(&mut client, due, &path, Some(&half), 204)
                            .await;
                        let clock = format!("/assignments/{EXAM}/clock");
                        self.others
                            .send(&mut client, Instant::now(), &clock, None, 200)
                            .await;
                    }
                    _ => self.submit(&mut client, due, &path, &fields, true).await,
                }
                // By then the server has closed the idle connection, and a browser would notice.
                tokio::time::sleep(Duration::from_secs(2)).await;
                client.hang_up();
                due += CYCLE / 3;
                step = (step + 1) % 3;
            }
        };
        all((0..).zip(&self.school.learners).map(taker)).await;
    }
}

/// The peak resident size of a process and of its children, in megabytes.
fn memory(process: u32) -> (f64, f64) {
    let statuses = std::fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| std::fs::read_to_string(entry.path().join("status")).ok());
    let statuses: Vec<String> = statuses.collect();
    let peak = |status: &String| {
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    let total = |key: &str| {
        statuses
            .iter()
            .filter(|status| status.contains(&format!("\n{key}:\t{process}\n")))
            .filter_map(peak)
            .sum::<f64>()
            / 1024.0
    };
    (total("Pid"), total("PPid"))
}

pub fn steady(school: &School) {
    let exam = Exam::new(school);
    block_on(exam.take(60));
    let work = format!("{} takers for a minute", school.learners.len());
    exam.answers.report(&format!("{work}: answers"));
    exam.others.report(&format!("{work}: pages and saves"));
    let (own, workers) = memory(school.server.process.id());
    report(
        &format!("The server's peak memory, with {workers:.0} MB of workers"),
        own + workers,
        "MB",
    );
}

pub fn peak(school: &School) {
    const CLIENTS: usize = 200;
    const SECONDS: u64 = 15;
    for (reads_result, work) in [
        (false, "Peak answers"),
        (true, "Peak answers, each with its result page"),
    ] {
        let exam = Exam::new(school);
        let start = Instant::now();
        let client = async |people: &[Person]| {
            let mut client = exam.client(&people[0]);
            let mut random = fastrand::Rng::new();
            while start.elapsed().as_secs() < SECONDS {
                client.person = random.choice(people).unwrap().clone();
                let (path, fields) = exam.pick(&mut random);
                exam.submit(&mut client, Instant::now(), &path, &fields, reads_result)
                    .await;
            }
        };
        block_on(all(school
            .learners
            .chunks(school.learners.len() / CLIENTS)
            .map(client)));
        let stored = exam.answers.taken.borrow().len() - exam.answers.errors.borrow().len();
        report(
            work,
            stored as f64 / start.elapsed().as_secs_f64(),
            "a second",
        );
        exam.answers.report("  their latency");
        assert_eq!(exam.others.errors.take(), [""; 0]);
    }
}

/// Waits until the server has made the timed exam's variants, as it would have long before an exam.
pub fn wait_for_variants(school: &School) {
    let unprepared = format!(
        "SELECT id FROM questions WHERE assignment_id = {TIMED_EXAM} AND variants_ready < {VARIANTS_OF_A_QUESTION}"
    );
    let start = Instant::now();
    while !school.server.sql(&unprepared).is_empty() {
        assert!(start.elapsed().as_secs() < 600, "the variants are not made");
        std::thread::sleep(Duration::from_millis(500));
    }
    let seconds = start.elapsed().as_secs_f64();
    report("Making the variants of ten questions", seconds, "s");
}

pub fn opening(school: &School) {
    school.server.sql(&format!(
        "UPDATE assignments SET opens_at = 0 WHERE id = {TIMED_EXAM}"
    ));
    let assets = crate::pages::assets(
        &mut school.browser(&school.learners[0]),
        &format!("/assignments/{EXAM}/questions/1"),
    );
    for (work, assignment) in [
        ("an assignment", EXAM),
        ("a timed one with personal variants", TIMED_EXAM),
    ] {
        let exam = Exam::new(school);
        let start = Instant::now();
        let taker = async |person| {
            let mut client = exam.client(person);
            let list = format!("/assignments/{assignment}");
            exam.others.send(&mut client, start, &list, None, 200).await;
            let first = exam
                .others
                .send(&mut client, start, &format!("{list}/start"), Some(""), 303)
                .await;
            for path in first.iter().chain(&assets) {
                exam.others.send(&mut client, start, path, None, 200).await;
            }
        };
        block_on(all(school.learners.iter().rev().take(1_000).map(taker)));
        let errors = exam.others.errors.borrow().len();
        report(
            &format!(
                "1,000 takers open {work}, its first question and all assets ({errors} errors)"
            ),
            start.elapsed().as_secs_f64(),
            "s",
        );
    }
}

pub fn sign_ins(school: &School) {
    let exam = Exam::new(school);
    let entries = Times::default();
    let sign_in = async |number| {
        let due = Instant::now() + Duration::from_secs(2);
        sleep_until(due).await;
        let mut client = exam.client(&Person::new(None));
        let fields = [
            ("login", format!("learner{number}")),
            ("password", PASSWORD.to_owned()),
        ];
        entries
            .send(
                &mut client,
                due,
                "/sign-in",
                Some(&form(&fields, "next=/")),
                303,
            )
            .await;
    };
    block_on(async { tokio::join!(exam.take(12), all((1..=300).map(sign_in))) });
    report(
        &format!(
            "300 sign-ins during the exam ({} errors), all done in",
            entries.errors.borrow().len()
        ),
        percentile(entries.taken.take(), 100) / 1e3,
        "s",
    );
    exam.answers.report("  answers meanwhile");
}

pub fn flood(school: &School) {
    const RUNAWAYS: [&str; 4] = [
        "while (true);",
        "const a = []; for (;;) a.push('x'.repeat(1e4) + a.length);",
        "(function f() { process.nextTick(f); })();",
        "/(a+)+b/.test('a'.repeat(60));",
    ];
    let exam = Exam::new(school);
    let end = Instant::now() + CYCLE;
    let flooder = async |number: usize| {
        let mut client = exam.client(&Person::new(None));
        while Instant::now() < end {
            let source = format!(
                "{} // {}",
                RUNAWAYS[number % RUNAWAYS.len()],
                fastrand::u64(..)
            );
            client
                .send("/playground", Some(&form(&[("source", source)], "")))
                .await
                .unwrap();
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    };
    block_on(async { tokio::join!(exam.take(CYCLE.as_secs()), all((0..50).map(flooder))) });
    exam.answers
        .report("Answers while 50 clients send runaways to the playground");
}

pub fn deadline(school: &School) {
    const SAVERS: usize = 12_000;
    let exam = Exam::new(school);
    let saver = async |people: &[Person]| {
        let mut client = exam.client(&people[0]);
        let mut random = fastrand::Rng::new();
        for person in people {
            let (path, fields) = exam.pick(&mut random);
            client.person = person.clone();
            exam.others
                .send(
                    &mut client,
                    Instant::now(),
                    &path,
                    Some(&form(&fields, "action=save")),
                    204,
                )
                .await;
        }
    };
    block_on(all(school
        .learners
        .chunks(100)
        .take(SAVERS / 100)
        .map(saver)));
    let waiting = || {
        school
            .server
            .sql("SELECT count(*) FROM work WHERE awaits_marking")
            .remove(0)
    };
    let saved = waiting();
    let start = Instant::now();
    school.server.sql(&format!(
        "UPDATE assignments SET due_at = unixepoch() - 5 WHERE id = {EXAM}"
    ));
    while waiting() != "0" && start.elapsed() < 6 * CYCLE {
        std::thread::sleep(Duration::from_millis(200));
    }
    report(
        &format!(
            "{saved} saved answers at the deadline, {} left after",
            waiting()
        ),
        start.elapsed().as_secs_f64(),
        "s",
    );
}
