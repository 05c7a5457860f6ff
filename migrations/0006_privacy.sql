-- Known browsers, progress as instructors see it, and exercises that start private.

-- The browsers that an account has signed in on. A later sign-in has a higher id.
CREATE TABLE known_browsers (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    -- A hash of the browser's cookie with the account, so no two rows show that they are one computer.
    proof BLOB NOT NULL,
    UNIQUE (user_id, proof)
) STRICT;

-- Like `progress`, but from the open course and only some of the learner's classes. It can be deleted.
CREATE TABLE scoped_progress (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    -- The learner's member ids in those classes, as a sorted JSON array.
    members TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (user_id, members)
) STRICT;

CREATE TRIGGER scoped_progress_is_outdated AFTER UPDATE ON attempts
BEGIN
    DELETE FROM scoped_progress WHERE user_id = new.user_id;
END;

-- The editor's box now says `public`, so that one left alone keeps an exercise private.
UPDATE drafts
SET fields = json_set(json_remove(fields, '$.private'), '$.public', json(iif(fields ->> 'private', 'false', 'true')))
WHERE subject = 'exercise';
