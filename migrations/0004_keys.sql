-- An answer key is no longer a cache. A revision has one, and is marked from it for good.

CREATE TABLE kept_keys (
    revision_id INTEGER PRIMARY KEY REFERENCES revisions ON DELETE CASCADE,
    -- The engine that derived it, or that last checked it.
    engine_version INTEGER NOT NULL,
    -- What that check found: 'unchecked', 'holds', 'mended', 'differs' or 'refused'.
    standing TEXT NOT NULL DEFAULT 'unchecked',
    content TEXT NOT NULL,
    -- The orders that a `select` offers. Where this is null, they still follow from `content`.
    options TEXT
) STRICT;
INSERT INTO kept_keys (revision_id, engine_version, content)
SELECT revision_id, max(engine_version), content FROM answer_keys GROUP BY revision_id;
DROP TABLE answer_keys;
ALTER TABLE kept_keys RENAME TO answer_keys;
CREATE INDEX answer_keys_in_doubt ON answer_keys (revision_id) WHERE standing IN ('mended', 'differs', 'refused');

-- A `select` that may have been shown before its options were stored. They are drawn as they were then.
ALTER TABLE revisions ADD COLUMN has_first_options INTEGER NOT NULL DEFAULT 0;
UPDATE revisions SET has_first_options = 1 WHERE content ->> '$.kind.kind' = 'select';

-- A variant's revision with a newer key, which is not asked until its instructor regrades.
ALTER TABLE revisions ADD COLUMN awaits_regrade INTEGER NOT NULL DEFAULT 0;

-- It holds only the attempts that wait for an explanation, so it stays small.
CREATE INDEX attempts_to_explain ON attempts (id) WHERE feedback ->> 'unexplained' IS NOT NULL;

-- An explanation that names no misconception changes nothing in progress.
DROP TRIGGER progress_is_outdated;
CREATE TRIGGER progress_is_outdated AFTER UPDATE ON attempts
WHEN (new.user_id, new.correct, new.score, json_extract(new.feedback, '$.misconceptions', '$.refuted'))
    IS NOT (old.user_id, old.correct, old.score, json_extract(old.feedback, '$.misconceptions', '$.refuted'))
BEGIN
    INSERT INTO progress VALUES (new.user_id, 1, NULL) ON CONFLICT DO UPDATE SET epoch = epoch + 1, state = NULL;
END;
