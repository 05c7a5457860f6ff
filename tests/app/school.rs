//! A site with an admin, an instructor and a class, all set up through the pages.

use jiff::SignedDuration;
use loopquiz::clock::{self, DAY, Time};

use crate::server::{Browser, Fields, PASSWORD, Reply, Server};

pub const CLASS: &str = "/teach/classes/1";
pub const RACE: &str =
    "setTimeout(() => console.log('a'), 0);\nsetImmediate(() => console.log('b'));";
/// It prints a, b, c, d and e.
pub const CHAIN: &str = "setTimeout(() => console.log('e'));\nqueueMicrotask(() => console.log('d'));\n\
                         process.nextTick(() => console.log('c'));\nconsole.log('a');\nconsole.log('b');";
pub const RIGHT: &str = "class=\"verdict right\"";
pub const WRONG: &str = "class=\"verdict wrong\"";
/// The button that puts public exercises in an exam.
pub const ASKS_ABOUT_PUBLIC: &str = "Усе одно додати";

const ZONE: &str = "Europe/Kyiv";

pub struct School {
    pub server: Server,
    pub admin: Browser,
    pub owner: Browser,
}

pub struct Set {
    pub id: String,
    /// The learner's address of each question.
    pub questions: Vec<String>,
}

impl Set {
    pub fn for_learner(&self) -> String {
        format!("/assignments/{}", self.id)
    }

    pub fn for_owner(&self, rest: &str) -> String {
        format!("{CLASS}/assignments/{}{rest}", self.id)
    }

    pub fn question_id(&self, index: usize) -> &str {
        self.questions[index].rsplit('/').next().unwrap()
    }
}

/// The path of the link that a page offers to pass on.
pub fn shared_path(page: &Reply) -> String {
    format!(
        "/{}",
        page.value_after("readonly value=\"")
            .splitn(4, '/')
            .last()
            .unwrap()
    )
}

pub fn last_part(page: &Reply) -> String {
    page.path
        .split('?')
        .next()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap()
        .to_owned()
}

/// Each letter is a line.
pub fn answer(browser: &mut Browser, path: &str, letters: &str, more: Fields) -> Reply {
    let lines = letters
        .split("")
        .filter(|letter| !letter.is_empty())
        .map(|letter| ("line", letter));
    browser.submit(path, &lines.chain(more.iter().copied()).collect::<Vec<_>>())
}

fn invite(server: &Server, admin: &mut Browser, login: &str) -> Browser {
    let link =
        shared_path(&admin.submit("/admin/users", &[("login", login), ("role", "instructor")]));
    let mut instructor = server.browser("uk");
    instructor
        .submit(&link, &[("password", PASSWORD)])
        .expect(200);
    instructor
}

/// The address of a new draft.
pub fn draft(author: &mut Browser, source: &str) -> String {
    author
        .upload("/teach/exercises", &[("source", "", source.as_bytes())])
        .expect(200)
        .path
}

/// Sends a draft's form as its page now has it, with these fields.
pub fn send_draft(author: &mut Browser, draft: &str, fields: Fields) -> Reply {
    let form = author.open(draft).form("#editor");
    let mut all = fields.to_vec();
    for name in ["version", "public"] {
        if fields.iter().all(|(given, _)| *given != name) {
            all.extend(form.values(name).into_iter().map(|value| (name, value)));
        }
    }
    author.submit(draft, &all)
}

/// Returns the exercise's id. It goes in the public course, unless the fields say `private`.
pub fn publish(author: &mut Browser, source: &str, fields: Fields) -> String {
    let draft = draft(author, source);
    let mut all = [fields, &[("source", source), ("action", "publish")]].concat();
    if !fields.contains(&("private", "true")) {
        all.push(("public", "true"));
    }
    last_part(&send_draft(author, &draft, &all).expect(200))
}

impl School {
    pub fn open() -> Self {
        let server = Server::start();
        let mut admin = server.admin();
        let mut owner = invite(&server, &mut admin, "owner");
        owner
            .submit("/teach/classes", &[("name", "КН-21"), ("time_zone", ZONE)])
            .expect(200);
        Self {
            server,
            admin,
            owner,
        }
    }

    pub fn instructor(&mut self, login: &str) -> Browser {
        invite(&self.server, &mut self.admin, login)
    }

    /// Signs up through the class's link.
    pub fn learner(&mut self, name: &str, login: &str) -> Browser {
        let link = shared_path(&self.owner.open(CLASS));
        let mut learner = self.server.browser("uk");
        learner
            .submit(
                &link,
                &[("name", name), ("login", login), ("password", PASSWORD)],
            )
            .expect(200);
        learner
    }

    /// A time as the class's forms take it.
    pub fn field_time(&self, time: Time) -> String {
        time.for_field(&clock::zone(ZONE))
    }

    /// Fills in and publishes an assignment that is open for a day, unless the fields say otherwise.
    /// If asked whether an exam should have public exercises, it says yes.
    fn plan(&mut self, path: &str, fields: Fields) -> Reply {
        let due_at = self.field_time(self.server.now() + DAY);
        let mut all = vec![
            ("title", "Тест"),
            ("opens_at", "2020-01-01T00:00"),
            ("due_at", &due_at),
            ("action", "publish"),
        ];
        all.retain(|(name, _)| fields.iter().all(|(given, _)| given != name));
        all.extend(fields);
        let reply = if path.ends_with("/new") {
            self.owner.submit(path, &all)
        } else {
            self.owner.edit(path, &all)
        };
        if reply.text.contains(ASKS_ABOUT_PUBLIC) {
            self.owner.confirm(&reply)
        } else {
            reply
        }
    }

    pub fn create(&mut self, fields: Fields) -> Reply {
        self.plan(&format!("{CLASS}/assignments/new"), fields)
    }

    pub fn change(&mut self, set: &Set, fields: Fields) -> Reply {
        self.plan(&set.for_owner("/edit"), fields)
    }

    pub fn assign(&mut self, fields: Fields) -> Set {
        let id = last_part(&self.create(fields).expect(200));
        let questions = self
            .owner
            .open(&format!("{CLASS}/assignments/{id}/edit"))
            .all_after("name=\"question\" value=\"");
        Set {
            questions: questions
                .iter()
                .map(|question| format!("/assignments/{id}/questions/{question}"))
                .collect(),
            id,
        }
    }

    /// Moves the server's clock to a minute after its due time.
    pub fn end(&self, set: &Set) {
        let query = format!("SELECT due_at FROM assignments WHERE id = {}", set.id);
        let due_at = Time::from_seconds(self.server.sql(&query)[0].parse().unwrap());
        self.server
            .wait(due_at + clock::minutes(1) - self.server.now());
    }

    /// Kills the server, and starts it again when this much time has passed.
    pub fn lose_power_for(&mut self, duration: SignedDuration) {
        // It notes every few seconds that it runs, and has to catch up with a clock that jumped.
        let now = self.server.now().seconds();
        let lags = format!(
            "SELECT id FROM assignments, (
                 SELECT max(alive_at, (SELECT coalesce(max(created_at), 0) FROM attempts)) AS alive_at FROM uptime
             ) WHERE minutes IS NOT NULL AND alive_at < {now}
                 AND (due_at > alive_at OR EXISTS (SELECT 1 FROM sittings WHERE extended_to > alive_at))"
        );
        crate::eventually(|| self.server.sql(&lags).is_empty());
        self.server.stop();
        self.server.wait(duration);
        self.crash_and_restart();
    }

    pub fn crash_and_restart(&mut self) {
        self.server.crash_and_restart();
        self.admin.url = self.server.url.clone();
        self.owner.url = self.server.url.clone();
    }

    /// Each row of an assignment's CSV file, without the header and the logins.
    pub fn marks(&mut self, set: &Set) -> Vec<String> {
        let file = self
            .owner
            .open(&format!("{CLASS}/gradebook.csv?assignment={}", set.id))
            .expect(200)
            .text;
        let row = |line: &str| {
            line.split(';')
                .enumerate()
                .filter(|(column, _)| *column != 1)
                .map(|(_, cell)| cell)
                .collect::<Vec<_>>()
                .join(";")
        };
        file.lines().skip(1).map(row).collect()
    }
}
