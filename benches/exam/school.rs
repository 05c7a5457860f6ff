//! A server whose database is already full. Real attempts made through the API are copied to fill it.

use loopquiz::{
    accounts::sessions::Token,
    course::{Exercise, Kind, files},
    engine::{Checker, Order, Rule},
    i18n::Lang,
    ids::{ExerciseId, UserId},
};
use serde_json::json;

use crate::server::{Browser, Server};

pub const EXAM_QUESTIONS: usize = 30;
/// Each is the id of a class and of its assignment: 100 exercises done by 300 learners and by 3,000, and everyone's exam.
pub const SMALL_BOOK: usize = 1;
pub const LARGE_BOOK: usize = 2;
pub const EXAM: usize = 3;
/// Everyone's other exam, with a time limit, personal variants and feedback after the deadline.
pub const TIMED_EXAM: usize = 4;

#[derive(Clone, Copy)]
pub struct Size {
    pub learners: usize,
    /// The larger of the two with a gradebook.
    pub class: usize,
    pub attempts: usize,
    /// Of the first learner, nine in ten of them on fresh problems.
    pub own_attempts: usize,
}

impl Size {
    pub const LARGE: Self = Self {
        learners: 20_000,
        class: 3_000,
        attempts: 1_000_000,
        own_attempts: 10_000,
    };
    pub const SMALL: Self = Self {
        learners: 30,
        class: 30,
        attempts: 5_000,
        own_attempts: 100,
    };
}

/// A browser's session, which is an account's or else a guest's.
#[derive(Clone)]
pub struct Person {
    pub token: Token,
    account: Option<UserId>,
}

pub struct Question {
    pub exercise: ExerciseId,
    pub source: String,
    pub orders: Vec<Order>,
}

pub struct School {
    pub server: Server,
    pub admin: Browser,
    pub learners: Vec<Person>,
    pub exam: Vec<Question>,
}

impl Person {
    pub fn new(account: Option<UserId>) -> Self {
        Self {
            token: Token::random(),
            account,
        }
    }

    /// The CSRF token of a page that has just been opened.
    pub fn fresh_csrf(&self) -> String {
        loopquiz::web::form_token(&self.token, self.account)
    }
}

fn ordering_questions() -> Vec<Question> {
    let exercises = files::read(&files::bundled())
        .course
        .exercises
        .into_iter()
        .filter(|exercise| matches!(exercise.kind, Kind::Order { .. }));
    let question = |exercise: Exercise| {
        let program = exercise.sample.in_language(Lang::Uk);
        Question {
            exercise: exercise.id,
            orders: Checker::new(&program)
                .unwrap()
                .orders(Rule::default())
                .unwrap()
                .orders,
            source: program.source,
        }
    };
    exercises.map(question).collect()
}

impl School {
    pub fn build(
        Size {
            learners,
            class,
            attempts,
            own_attempts,
        }: Size,
    ) -> Self {
        let mut server = Server::start();
        let questions = ordering_questions();
        let admin = server.admin();
        let token = server.account("model");
        for Question {
            exercise, orders, ..
        } in &questions
        {
            let right = &orders[0].output;
            let mut wrong = orders[0].output.clone();
            wrong.rotate_left(1);
            for lines in [right, right, &wrong] {
                server
                    .post(
                        &format!("/exercises/{exercise}/attempts"),
                        &token,
                        json!({ "lines": lines }),
                    )
                    .expect(200);
            }
        }
        server.stop();
        let people: Vec<Person> = (11..)
            .take(learners)
            .map(|id| Person::new(Some(UserId::from(id))))
            .collect();
        let hashes = json!(
            people
                .iter()
                .map(|person| hex::encode(person.token.hash()))
                .collect::<Vec<_>>()
        );
        let exam: Vec<Question> = questions
            .into_iter()
            .step_by(2)
            .take(EXAM_QUESTIONS)
            .collect();
        let exam_ids = json!(
            exam.iter()
                .map(|question| &question.exercise)
                .collect::<Vec<_>>()
        );
        // Attempts that only pretend to be at fresh problems must stay out of the timed regrade.
        let regraded = &exam[9].exercise;
        server.sql(&format!(
            "PRAGMA cache_size = -400000; BEGIN;
             CREATE TEMP TABLE models (n INTEGER PRIMARY KEY, revision_id, exercise_id, concept, correct, score, response, feedback);
             INSERT INTO models SELECT id - 1, revision_id, exercise_id, concept, correct, score, response, feedback
                 FROM attempts;
             CREATE TEMP TABLE numbers AS WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1
                 FROM up WHERE n < {attempts}) SELECT n FROM up;
             INSERT INTO users (id, login, login_key, password_hash)
                 SELECT n + 10, 'learner' || n, 'learner' || n, (SELECT password_hash FROM users WHERE id = 1)
                 FROM numbers WHERE n <= {learners};
             INSERT INTO sessions SELECT unhex(value), key + 11, unixepoch('now', '+60 days'), 0, unixepoch()
                 FROM json_each('{hashes}');
             INSERT INTO classes SELECT n, 'Клас ' || n, 'Europe/Kyiv', 'CLASS23' || (n + 1), 1
                 FROM numbers WHERE n <= 3;
             INSERT INTO instructors SELECT 1, id FROM classes;
             INSERT INTO members (class_id, user_id, name)
                 SELECT classes.id, users.id, 'Студент ' || hex(randomblob(6)) FROM classes CROSS JOIN users
                 WHERE users.id - 10 BETWEEN 1 AND CASE classes.id WHEN 1 THEN {class} / 10 WHEN 2 THEN {class}
                 ELSE {learners} END;
             INSERT INTO assignments (id, class_id, title, published, opens_at, due_at, most_tries, minutes,
                     withholds_feedback, counted, partial_credit)
                 SELECT n, min(n, 3), 'Завдання ' || n, 1, iif(n = 4, unixepoch('now', '+1 day'), 0),
                 unixepoch('now', iif(n < 3, '-1 day', '+2 days')), NULL, iif(n = 4, 45, NULL), n = 4, 'best', 1
                 FROM numbers WHERE n <= 4;
             INSERT INTO questions (assignment_id, position, exercise_id, points) SELECT {EXAM}, key, value, 1
                 FROM json_each('{exam_ids}');
             INSERT INTO questions (assignment_id, position, concept, difficulty, points)
                 SELECT {TIMED_EXAM}, n, 'phases', 2, 1 FROM numbers WHERE n <= 10;
             INSERT INTO questions (assignment_id, position, exercise_id, points)
                 SELECT n, 0, id, 1 FROM numbers, (SELECT id FROM exercises LIMIT 100) WHERE n < 3 ORDER BY n;
             UPDATE questions SET revision_id = (SELECT max(id)
                 FROM revisions WHERE exercise_id = questions.exercise_id);
             INSERT INTO attempts (user_id, exercise_id, revision_id, engine_version, lang, kind, concept, correct, score,
                     member_id, question_id, try_number, submission, response, feedback)
                 SELECT user_id, models.exercise_id, models.revision_id, 1, 'uk', 'order', models.concept, correct, score,
                     members.id, questions.id, 1, hex(randomblob(10)), response, feedback
                 FROM questions CROSS JOIN members ON class_id = assignment_id
                 CROSS JOIN models ON n = (members.id + 7 * questions.id) % (SELECT count(*) FROM models)
                 WHERE assignment_id < 3;
             INSERT INTO work (member_id, question_id, last_attempt, tries)
                 SELECT member_id, question_id, id, json_array(json_object('score', score))
                 FROM attempts WHERE question_id IS NOT NULL;
             UPDATE assignments SET results_at = due_at;
             INSERT INTO attempts (user_id, exercise_id, revision_id, engine_version, lang, kind, concept, correct, score,
                     submission, created_at, response, feedback)
                 SELECT 11 + iif(numbers.n <= {own_attempts}, 0, numbers.n % {learners}),
                     iif(numbers.n <= {own_attempts} AND numbers.n % 10 > 0 AND exercise_id != '{regraded}',
                         'p_' || numbers.n, exercise_id),
                 revision_id, 1, 'uk', 'order',
                     concept, correct, score, hex(randomblob(10)),
                 unixepoch() - 60 * max({own_attempts} - numbers.n, 0), response, feedback
                 FROM numbers CROSS JOIN models ON models.n = (numbers.n * 7919 + numbers.n / {learners})
                 % (SELECT count(*) FROM models)
                 WHERE numbers.n <= {attempts} - (SELECT count(*) FROM attempts);
             COMMIT; PRAGMA wal_checkpoint(TRUNCATE)"
        ));
        assert_eq!(
            server.sql("SELECT count(*) FROM attempts"),
            [attempts.to_string()]
        );
        let mut school = Self {
            server,
            admin,
            learners: people,
            exam,
        };
        school.restart();
        school
    }

    pub fn restart(&mut self) {
        self.server.crash_and_restart();
        self.admin.url = self.server.url.clone();
    }

    pub fn browser(&self, person: &Person) -> Browser {
        let mut browser = self.server.browser("uk");
        browser.cookies.insert(
            "loopquiz_session".to_owned(),
            person.token.secret().to_owned(),
        );
        browser
    }
}
