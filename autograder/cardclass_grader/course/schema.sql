-- Format 1 of cardclass.db. Columns of the type JSON hold the records of records.py.

-- How many transactions have changed the course. gradebook.db has the same number as its
-- user_version, which shows if either file has been replaced by an older copy.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);

CREATE TABLE student (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE external_id (
  student TEXT NOT NULL REFERENCES student, kind TEXT NOT NULL, value TEXT NOT NULL,
  UNIQUE (student, kind)
);

CREATE TABLE assignment_state (assignment TEXT PRIMARY KEY, state JSON NOT NULL);
CREATE TABLE download (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, details JSON NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0
);
-- Append only. A later row with the same key says more of the same attempt.
CREATE TABLE attempt (
  id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, download INTEGER REFERENCES download,
  details JSON NOT NULL
);
CREATE TABLE result (
  id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, files TEXT NOT NULL,
  checks TEXT NOT NULL, details JSON NOT NULL
);
CREATE INDEX result_by_files ON result (assignment, files);
-- Append only.
CREATE TABLE grade_history (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, details JSON NOT NULL);

-- By student: an Owner; a list of Review; and, by cell, the marks by hand with what each was given for.
CREATE TABLE owner (assignment TEXT, key TEXT, details JSON NOT NULL, UNIQUE (assignment, key));
CREATE TABLE review (assignment TEXT, key TEXT, details JSON NOT NULL, UNIQUE (assignment, key));
CREATE TABLE hand_mark (assignment TEXT, key TEXT, details JSON NOT NULL, UNIQUE (assignment, key));
-- By a row's place in a marking sheet: each value that was imported, with its sheet and file.
CREATE TABLE imported (assignment TEXT, key TEXT, details JSON NOT NULL, UNIQUE (assignment, key));
