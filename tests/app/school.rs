//! A site with an admin, an instructor and a class, all set up through the pages.

use crate::server::{Browser, PASSWORD, Reply, Server};

pub const CLASS: &str = "/teach/classes/1";
pub const RACE: &str =
    "setTimeout(() => console.log('a'), 0);\nsetImmediate(() => console.log('b'));";
/// It prints a, b, c, d and e.
pub const CHAIN: &str = "setTimeout(() => console.log('e'));\nqueueMicrotask(() => console.log('d'));\n\
                         process.nextTick(() => console.log('c'));\nconsole.log('a');\nconsole.log('b');";
pub const RIGHT: &str = "class=\"verdict right\"";
pub const WRONG: &str = "class=\"verdict wrong\"";

pub type Fields<'a> = &'a [(&'a str, &'a str)];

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
    let version = author
        .open(draft)
        .value_after("name=\"version\" value=\"")
        .to_owned();
    author.submit(draft, &[fields, &[("version", &version)]].concat())
}

/// Returns the exercise's id.
pub fn publish(author: &mut Browser, source: &str, fields: Fields) -> String {
    let draft = draft(author, source);
    last_part(
        &send_draft(
            author,
            &draft,
            &[fields, &[("source", source), ("publish", "true")]].concat(),
        )
        .expect(200),
    )
}

impl School {
    pub fn open() -> Self {
        let server = Server::start();
        let mut admin = server.admin();
        let mut owner = invite(&server, &mut admin, "owner");
        owner
            .submit(
                "/teach/classes",
                &[("name", "КН-21"), ("time_zone", "Europe/Kyiv")],
            )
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
        let (link, mut learner) = (
            shared_path(&self.owner.open(CLASS)),
            self.server.browser("uk"),
        );
        learner
            .submit(
                &link,
                &[("name", name), ("login", login), ("password", PASSWORD)],
            )
            .expect(200);
        learner
    }

    /// Stores an assignment that is open now, unless the fields say otherwise.
    pub fn set(&mut self, id: &str, fields: Fields) -> Reply {
        let defaults = [
            ("title", "Тест"),
            ("opens_at", "2020-01-01T00:00"),
            ("due_at", "2090-01-01T00:00"),
            ("publish", "true"),
        ];
        let defaults = defaults
            .into_iter()
            .filter(|(name, _)| fields.iter().all(|(given, _)| given != name));
        self.owner.submit(
            &format!("{CLASS}/assignments/{id}/edit"),
            &defaults.chain(fields.iter().copied()).collect::<Vec<_>>(),
        )
    }

    pub fn assign(&mut self, fields: Fields) -> Set {
        let id = last_part(&self.set("0", fields).expect(200));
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

    /// As if its due time had come.
    pub fn end(&self, set: &Set) {
        self.server.sql(&format!(
            "UPDATE assignments SET due_at = unixepoch() - 60 WHERE id = {}",
            set.id
        ));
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
