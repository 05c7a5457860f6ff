-- Deadline arithmetic leaves the database: `classes::sittings` does it. The views here only join.

DROP VIEW terms;

ALTER TABLE passes RENAME TO one_time_codes;

-- Each member's sitting of each published assignment, whether or not it has a row in `sittings` yet.
CREATE VIEW member_sittings AS
SELECT assignments.id AS assignment_id, members.id AS member_id, members.user_id, members.class_id, members.removed,
    classes.name AS class_name, classes.time_zone,
    title, opens_at, due_at, most_tries, minutes, withholds_feedback, counted, partial_credit,
    started_at, handed_in_at, extended_to, coalesce(extra_minutes, 0) AS extra_minutes
FROM members
JOIN assignments ON assignments.class_id = members.class_id
JOIN classes ON classes.id = members.class_id
LEFT JOIN sittings ON sittings.member_id = members.id AND sittings.assignment_id = assignments.id
WHERE published;

-- Each member's work on each question of their class, whether or not it has a row in `work` yet.
CREATE VIEW member_work AS
SELECT members.id AS member_id, questions.assignment_id, questions.id AS question_id,
    position, exercise_id, revision_id, concept, difficulty, points, dropped,
    variant_id, coalesce(tries, 0) AS tries, first_score, best_score, last_score, points_given,
    last_attempt, last_submission, coalesce(revealed, 0) AS revealed, saved
FROM members
JOIN assignments ON assignments.class_id = members.class_id
JOIN questions ON questions.assignment_id = assignments.id
LEFT JOIN work ON work.member_id = members.id AND work.question_id = questions.id;

-- A draft's kind of question is now always named. Any other value used to mean `order`.
UPDATE drafts SET fields = json_set(fields, '$.kind', 'order')
WHERE subject = 'exercise'
    AND coalesce(fields ->> 'kind', '') NOT IN ('order', 'type', 'race', 'select', 'queues', 'timing', 'fix');
