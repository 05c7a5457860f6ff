-- A sitting becomes a state machine in Rust. The tables only store its state, and `work.version`
-- guards against two writes from one reading.

DROP VIEW member_sittings;
DROP VIEW member_work;
DROP TRIGGER a_try_is_taken_once;
DROP TRIGGER a_try_is_scored;
DROP TRIGGER a_regraded_try_is_scored;
DROP INDEX work_to_submit;

ALTER TABLE assignments ADD COLUMN published_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD COLUMN paused_at INTEGER;
ALTER TABLE assignments ADD COLUMN results_at INTEGER NOT NULL DEFAULT 0;
-- Results that are already out stay out. Others wait for the last extension.
UPDATE assignments SET results_at = iif(due_at <= unixepoch(), due_at, max(due_at, (
    SELECT coalesce(max(extended_to), 0) FROM sittings WHERE assignment_id = assignments.id
)));

ALTER TABLE sittings RENAME COLUMN extra_minutes TO extra_seconds;
UPDATE sittings SET extra_seconds = 60 * extra_seconds;
CREATE INDEX sittings_by_assignment ON sittings (assignment_id);
CREATE INDEX sittings_extended ON sittings (extended_to) WHERE extended_to IS NOT NULL;

-- When the server was last known to be running. It has one row from the first start on.
CREATE TABLE uptime (id INTEGER PRIMARY KEY CHECK (id = 1), alive_at INTEGER NOT NULL) STRICT;

-- `classes::work::Record` describes the columns.
ALTER TABLE work RENAME TO scored_work;
CREATE TABLE work (
    member_id INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    variant_id TEXT,
    version INTEGER NOT NULL DEFAULT 0,
    -- Names the write that made this version, so that a batch can tell which of its rows were stored.
    last_write TEXT,
    last_attempt INTEGER,
    last_submission TEXT,
    last_try_at INTEGER,
    awaits_marking INTEGER NOT NULL DEFAULT 0,
    has_few_choices INTEGER NOT NULL DEFAULT 0,
    revealed INTEGER NOT NULL DEFAULT 0,
    allowed_again_after INTEGER,
    points_given REAL,
    edits INTEGER NOT NULL DEFAULT 0,
    edited_in TEXT,
    tries TEXT NOT NULL DEFAULT '[]',
    saved TEXT,
    last_complete TEXT,
    PRIMARY KEY (member_id, question_id)
) STRICT, WITHOUT ROWID;

CREATE TEMP TABLE old_tries (
    member_id INTEGER, question_id INTEGER, count INTEGER, last_at INTEGER, tries TEXT,
    PRIMARY KEY (member_id, question_id)
) WITHOUT ROWID;
INSERT INTO old_tries
SELECT member_id, question_id, count(*), max(created_at),
    json_group_array(json_object('score', score) ORDER BY try_number)
FROM attempts WHERE question_id IS NOT NULL GROUP BY member_id, question_id;

-- A deleted account's attempts are gone, so its tries are rebuilt from the three scores that were kept.
INSERT INTO work (
    member_id, question_id, variant_id, last_attempt, last_submission, last_try_at,
    awaits_marking, revealed, points_given, tries, saved
)
SELECT member_id, question_id, variant_id, last_attempt, last_submission, last_at,
    saved IS NOT NULL, revealed, points_given,
    CASE
        WHEN old.tries = 0 THEN '[]'
        WHEN old.tries = count THEN old_tries.tries
        WHEN old.tries = 1 THEN json_array(json_object('score', first_score))
        WHEN old.tries = 2 THEN json_array(json_object('score', first_score), json_object('score', last_score))
        ELSE json_array(
            json_object('score', first_score), json_object('score', best_score), json_object('score', last_score)
        )
    END,
    -- A draft that is shorter than the last try was not going to count, so it must not replace it.
    json_set(saved, '$.is_complete', json(iif(
        EXISTS (SELECT 1 FROM json_each(saved, '$.response.choices') WHERE value = '')
            OR coalesce(json_array_length(saved, '$.response.lines'), 0)
                < (SELECT json_array_length(response, '$.lines') FROM attempts WHERE id = last_attempt),
        'false', 'true'
    )))
FROM scored_work AS old LEFT JOIN old_tries USING (member_id, question_id);
DROP TABLE old_tries;
DROP TABLE scored_work;

CREATE INDEX work_by_question ON work (question_id);
CREATE INDEX work_to_mark ON work (question_id) WHERE awaits_marking;

CREATE TRIGGER a_try_has_its_attempt AFTER INSERT ON attempts WHEN new.question_id IS NOT NULL
BEGIN
    UPDATE work SET last_attempt = new.id WHERE member_id = new.member_id AND question_id = new.question_id;
END;

-- Work holds a copy of each try's score, since it outlives the account and its attempts.
CREATE TRIGGER a_try_has_its_new_score AFTER UPDATE OF score ON attempts WHEN new.question_id IS NOT NULL
BEGIN
    UPDATE work SET version = version + 1,
        tries = json_replace(tries, '$[' || (new.try_number - 1) || '].score', new.score)
    WHERE member_id = new.member_id AND question_id = new.question_id;
END;

-- Each member's sitting of each published assignment, whether or not it has a row in `sittings` yet.
CREATE VIEW member_sittings AS
SELECT assignments.id AS assignment_id, members.id AS member_id, members.user_id, members.class_id, members.removed,
    classes.name AS class_name, classes.time_zone,
    title, opens_at, due_at, most_tries, minutes, withholds_feedback, counted, partial_credit,
    published_at, paused_at, results_at,
    started_at, handed_in_at, extended_to, coalesce(extra_seconds, 0) AS extra_seconds
FROM members
JOIN assignments ON assignments.class_id = members.class_id
JOIN classes ON classes.id = members.class_id
LEFT JOIN sittings ON sittings.member_id = members.id AND sittings.assignment_id = assignments.id
WHERE published;

-- Each member's work on each question of their class, whether or not it has a row in `work` yet.
CREATE VIEW member_work AS
SELECT members.id AS member_id, questions.assignment_id, questions.id AS question_id,
    position, exercise_id, revision_id, concept, difficulty, variant_kind, points, dropped,
    variant_id, coalesce(version, 0) AS version, last_attempt, last_submission, last_try_at,
    coalesce(awaits_marking, 0) AS awaits_marking, coalesce(has_few_choices, 0) AS has_few_choices,
    coalesce(revealed, 0) AS revealed, allowed_again_after, points_given,
    coalesce(edits, 0) AS edits, edited_in, coalesce(tries, '[]') AS tries, saved, last_complete
FROM members
JOIN assignments ON assignments.class_id = members.class_id
JOIN questions ON questions.assignment_id = assignments.id
LEFT JOIN work ON work.member_id = members.id AND work.question_id = questions.id;
