-- Times are Unix seconds.

-- A guest is a user with no login.
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    login TEXT,
    -- SQLite folds only ASCII, so the case-blind form is made in Rust.
    login_key TEXT UNIQUE,
    password_hash TEXT,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- Browser sessions and API tokens. Only hashes are kept, so a copy of the file signs nobody in.
CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_user ON sessions (user_id);

-- `bundled` is the fingerprint of what the bundled course last put here. While it equals the
-- content's own, nobody has edited the item and an upgrade may replace it.
CREATE TABLE lessons (
    id TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    bundled TEXT,
    archived INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The fingerprint of the bundled course that was last installed.
CREATE TABLE bundle (fingerprint TEXT NOT NULL) STRICT;

-- `position` counts within a lesson.
CREATE TABLE exercises (
    id TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    bundled TEXT,
    archived INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    exercise_id TEXT NOT NULL REFERENCES exercises,
    content TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX revisions_by_exercise ON revisions (exercise_id);

CREATE VIEW current_revisions AS
SELECT revisions.*, position, bundled, archived
FROM exercises
JOIN revisions ON revisions.id = (SELECT max(id) FROM revisions WHERE exercise_id = exercises.id);

-- What the engine derived for a revision. It can be deleted at any time.
CREATE TABLE answer_keys (
    revision_id INTEGER NOT NULL REFERENCES revisions,
    engine_version INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (revision_id, engine_version)
) STRICT;

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    exercise_id TEXT NOT NULL REFERENCES exercises,
    revision_id INTEGER NOT NULL REFERENCES revisions,
    engine_version INTEGER NOT NULL,
    lang TEXT NOT NULL,
    correct INTEGER NOT NULL,
    score REAL NOT NULL,
    -- Made from a form's one-time value and its answer, so that a form sent twice counts once.
    submission BLOB UNIQUE,
    created_at INTEGER NOT NULL DEFAULT (unixepoch()),
    -- As it was given.
    response TEXT NOT NULL,
    -- Rule ids, so that it follows the reader's language.
    feedback TEXT NOT NULL
) STRICT;
CREATE INDEX attempts_by_user ON attempts (user_id);
CREATE INDEX attempts_for_progress ON attempts (user_id, exercise_id, correct, score);

-- Only the owner may change, when a guest signs in.
CREATE TRIGGER attempts_are_immutable
BEFORE UPDATE OF id, exercise_id, revision_id, engine_version, lang, correct, score, created_at, response, feedback
ON attempts
BEGIN
    SELECT RAISE(ABORT, 'an attempt cannot be changed');
END;

CREATE TABLE playground_programs (
    -- From a hash of the program.
    id TEXT PRIMARY KEY,
    program TEXT NOT NULL,
    -- A program that nobody shared is deleted a day after its last run.
    shared INTEGER NOT NULL DEFAULT 0,
    run_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX playground_programs_by_age ON playground_programs (shared, run_at);
