-- Roles, authoring, classes, assignments and derived progress.

CREATE TABLE site (
    settings TEXT NOT NULL,
    -- Raised with every change to the course, so that a running server notices an import.
    course_version INTEGER NOT NULL
) STRICT;
INSERT INTO site VALUES ('{}', 0);

CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    join_code TEXT NOT NULL UNIQUE,
    joinable INTEGER NOT NULL DEFAULT 1
) STRICT;

ALTER TABLE users ADD COLUMN role TEXT NOT NULL DEFAULT 'learner';
ALTER TABLE users ADD COLUMN disabled INTEGER NOT NULL DEFAULT 0;
-- The class through which the account was made. Its instructors may reset the password.
ALTER TABLE users ADD COLUMN made_in INTEGER REFERENCES classes ON DELETE SET NULL;

ALTER TABLE sessions ADD COLUMN for_api INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN started_at INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET started_at = unixepoch();

-- One-time codes that set a password. The one with no user makes the first admin.
CREATE TABLE passes (
    code_hash TEXT PRIMARY KEY,
    user_id INTEGER UNIQUE REFERENCES users ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;

-- An item with no owner is the admins'.
ALTER TABLE lessons ADD COLUMN owner_id INTEGER REFERENCES users ON DELETE SET NULL;
ALTER TABLE exercises ADD COLUMN owner_id INTEGER REFERENCES users ON DELETE SET NULL;
-- A practice problem. It is kept for its attempts, and is no part of the course.
ALTER TABLE exercises ADD COLUMN generated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX exercises_of_the_course ON exercises (position) WHERE generated = 0;
CREATE INDEX exercises_by_owner ON exercises (owner_id) WHERE owner_id IS NOT NULL;

DROP VIEW current_revisions;
CREATE VIEW current_revisions AS
SELECT revisions.*, position, bundled, archived, owner_id
FROM exercises INDEXED BY exercises_of_the_course
CROSS JOIN revisions ON revisions.id = (SELECT max(id) FROM revisions WHERE exercise_id = exercises.id)
WHERE generated = 0;

-- Keys now also say which misconceptions a right answer rules out.
DELETE FROM answer_keys;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    -- 'exercise' or 'lesson'.
    subject TEXT NOT NULL,
    -- The item that publishing replaces, and its fingerprint when the draft was begun.
    item_id TEXT,
    base TEXT,
    -- Counts saves, so that one window cannot overwrite another unawares.
    version INTEGER NOT NULL DEFAULT 0,
    -- The editor's fields, as they were typed.
    fields TEXT NOT NULL,
    saved_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX drafts_by_author ON drafts (author_id);

CREATE TABLE instructors (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    PRIMARY KEY (user_id, class_id)
) STRICT, WITHOUT ROWID;

-- A member outlives their account, and so do their marks.
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    user_id INTEGER REFERENCES users ON DELETE SET NULL,
    name TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (user_id, class_id)
) STRICT;
CREATE INDEX members_by_class ON members (class_id);

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
    title TEXT NOT NULL,
    published INTEGER NOT NULL,
    opens_at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    most_tries INTEGER,
    minutes INTEGER,
    withholds_feedback INTEGER NOT NULL,
    -- 'best', 'first' or 'last'.
    counted TEXT NOT NULL,
    partial_credit INTEGER NOT NULL
) STRICT;
CREATE INDEX assignments_by_class ON assignments (class_id);

-- Either an exercise, or a concept and a difficulty from which each learner gets a variant.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    position INTEGER NOT NULL,
    exercise_id TEXT,
    -- Fixed when the assignment is published. Only a regrade moves it.
    revision_id INTEGER,
    concept TEXT,
    difficulty INTEGER,
    points REAL NOT NULL,
    dropped INTEGER NOT NULL DEFAULT 0,
    UNIQUE (assignment_id, exercise_id)
) STRICT;
CREATE INDEX questions_in_order ON questions (assignment_id, position);

CREATE TABLE sittings (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    assignment_id INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    started_at INTEGER,
    handed_in_at INTEGER,
    extended_to INTEGER,
    extra_minutes INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member_id, assignment_id)
) STRICT, WITHOUT ROWID;

-- The times that hold for one member in one published assignment. An answer that was on its way
-- has five seconds to arrive, and nothing is disclosed until those have passed.
CREATE VIEW terms AS
SELECT *, min(ends_at + 5, coalesce(handed_in_at, ends_at + 5)) AS closes_at,
    iif(withholds_feedback, due_at + 5, 0) AS released_at
FROM (
    SELECT *, min(due_at, coalesce(started_at + 60 * minutes, due_at)) AS ends_at
    FROM (
        SELECT assignments.id AS assignment_id, members.id AS member_id, user_id, removed, class_id, title, opens_at,
            max(due_at, coalesce(extended_to, 0)) AS due_at, minutes + coalesce(extra_minutes, 0) AS minutes,
            started_at, handed_in_at, most_tries, withholds_feedback, counted, partial_credit
        FROM members JOIN assignments USING (class_id)
        LEFT JOIN sittings ON sittings.member_id = members.id AND sittings.assignment_id = assignments.id
        WHERE published
    )
);

-- One member's work on one question. The triggers below keep its scores in step with the attempts.
CREATE TABLE work (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    variant_id TEXT,
    tries INTEGER NOT NULL DEFAULT 0,
    first_score REAL,
    best_score REAL,
    last_score REAL,
    last_attempt INTEGER,
    last_submission TEXT,
    revealed INTEGER NOT NULL DEFAULT 0,
    points_given REAL,
    -- An answer that has been saved and not yet submitted.
    saved TEXT,
    PRIMARY KEY (member_id, question_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX work_by_question ON work (question_id);
CREATE INDEX work_to_submit ON work (question_id) WHERE saved IS NOT NULL;

-- Each index costs every answer a page on disk, so there are only two.
ALTER TABLE attempts RENAME TO first_attempts;
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    exercise_id TEXT NOT NULL,
    revision_id INTEGER NOT NULL REFERENCES revisions,
    engine_version INTEGER NOT NULL,
    lang TEXT NOT NULL,
    kind TEXT NOT NULL,
    concept TEXT NOT NULL,
    correct INTEGER NOT NULL,
    score REAL NOT NULL,
    -- The revision that the verdict comes from, after a regrade.
    regraded_by INTEGER,
    -- Set in an assignment.
    member_id INTEGER,
    question_id INTEGER,
    try_number INTEGER,
    -- Made from a form's one-time value and its answer, so that a form sent twice counts once.
    submission TEXT,
    created_at INTEGER NOT NULL DEFAULT (unixepoch()),
    -- As it was given.
    response TEXT NOT NULL,
    -- Rule ids, so that it follows the reader's language.
    feedback TEXT NOT NULL
) STRICT;
INSERT INTO attempts (id, user_id, exercise_id, revision_id, engine_version, lang, kind, concept, correct, score,
    submission, created_at, response, feedback)
SELECT old.id, user_id, old.exercise_id, revision_id, engine_version, lang, content ->> '$.kind.kind',
    content ->> 'lesson', correct, score, nullif(lower(hex(submission)), ''), old.created_at, response, feedback
FROM first_attempts AS old JOIN revisions ON revisions.id = revision_id;
DROP TABLE first_attempts;
CREATE UNIQUE INDEX attempts_by_user ON attempts (user_id, exercise_id, submission);
CREATE INDEX attempts_by_revision ON attempts (revision_id);

-- The owner changes when a guest signs in, and the verdict in a regrade.
CREATE TRIGGER attempts_are_immutable
BEFORE UPDATE OF id, exercise_id, revision_id, engine_version, lang, kind, concept, member_id, question_id, try_number,
    created_at, response
ON attempts
BEGIN
    SELECT RAISE(ABORT, 'an attempt cannot be changed');
END;

-- Two answers sent at once cannot both take the last try.
CREATE TRIGGER a_try_is_taken_once BEFORE INSERT ON attempts
WHEN EXISTS (
    SELECT 1 FROM work
    WHERE member_id = new.member_id AND question_id = new.question_id AND (tries >= new.try_number OR revealed)
)
BEGIN
    SELECT RAISE(ABORT, 'this try has been taken');
END;

CREATE TRIGGER a_try_is_scored AFTER INSERT ON attempts WHEN new.question_id IS NOT NULL
BEGIN
    INSERT INTO work (member_id, question_id, tries, first_score, best_score, last_score, last_attempt, last_submission)
    VALUES (new.member_id, new.question_id, new.try_number, new.score, new.score, new.score, new.id, new.submission)
    ON CONFLICT DO UPDATE SET tries = new.try_number, first_score = coalesce(first_score, new.score),
        best_score = max(coalesce(best_score, 0), new.score), last_score = new.score, last_attempt = new.id,
        last_submission = new.submission, saved = NULL;
END;

CREATE TRIGGER a_regraded_try_is_scored AFTER UPDATE OF score ON attempts WHEN new.question_id IS NOT NULL
BEGIN
    UPDATE work SET first_score = iif(new.try_number = 1, new.score, first_score),
        last_score = iif(new.try_number = tries, new.score, last_score),
        best_score = (
            SELECT max(score) FROM attempts
            WHERE user_id = new.user_id AND exercise_id = new.exercise_id AND question_id = new.question_id
        )
    WHERE member_id = new.member_id AND question_id = new.question_id;
END;

-- Where a learner stood after one of their attempts. It only saves time, and can be deleted.
CREATE TABLE progress (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    -- Raised when earlier attempts change, so that a state derived before that is not stored after it.
    epoch INTEGER NOT NULL,
    state TEXT
) STRICT;

CREATE TRIGGER progress_is_outdated AFTER UPDATE ON attempts
BEGIN
    INSERT INTO progress VALUES (new.user_id, 1, NULL) ON CONFLICT DO UPDATE SET epoch = epoch + 1, state = NULL;
END;

CREATE TABLE quizzes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    problems TEXT NOT NULL,
    timed INTEGER NOT NULL,
    -- Only later attempts are answers to it.
    after_attempt INTEGER NOT NULL,
    ends_at INTEGER NOT NULL
) STRICT;
CREATE INDEX quizzes_by_user ON quizzes (user_id);

CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    host_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    revision_id INTEGER NOT NULL,
    -- 'asking', 'tally' or 'answer'.
    stage TEXT NOT NULL DEFAULT 'asking',
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

CREATE TABLE votes (
    room_code TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    voter TEXT NOT NULL,
    response TEXT NOT NULL,
    correct INTEGER NOT NULL,
    PRIMARY KEY (room_code, voter)
) STRICT, WITHOUT ROWID;
