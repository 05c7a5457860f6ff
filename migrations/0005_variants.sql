-- Personal variants are made ahead of time. A row here is no work and no claim: `work.variant_id` is
-- set only when a member opens the question.
CREATE TABLE variants (
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    -- The member that it was made for. In a large class, later members are dealt it too.
    holder_id INTEGER NOT NULL,
    class_id INTEGER NOT NULL,
    exercise_id TEXT NOT NULL REFERENCES exercises,
    PRIMARY KEY (question_id, holder_id),
    -- So no member can be dealt one problem at two questions.
    UNIQUE (exercise_id, class_id)
) STRICT, WITHOUT ROWID;

INSERT OR IGNORE INTO variants (question_id, holder_id, class_id, exercise_id)
SELECT question_id, member_id, class_id, variant_id
FROM work JOIN members ON members.id = member_id JOIN exercises ON exercises.id = variant_id;

-- How many of the class's first members have their variant and its key stored.
ALTER TABLE questions ADD COLUMN variants_ready INTEGER NOT NULL DEFAULT 0;

-- The kind of question that a personal variant asks.
ALTER TABLE questions ADD COLUMN variant_kind TEXT NOT NULL DEFAULT 'order';
