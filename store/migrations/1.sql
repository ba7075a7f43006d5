-- Times are Unix milliseconds, and 0 for never.

-- Facts.
CREATE TABLE turns (
  id         INTEGER PRIMARY KEY,
  revision   INTEGER NOT NULL,
  agent      TEXT NOT NULL,
  session    TEXT NOT NULL,
  project    TEXT NOT NULL,
  time       INTEGER NOT NULL,
  flags      INTEGER NOT NULL,
  prompt_id  TEXT NOT NULL,
  call_count INTEGER NOT NULL,
  prompt     TEXT NOT NULL,
  calls      TEXT NOT NULL
);
CREATE INDEX turns_by_session ON turns (session, time, flags, call_count);
CREATE INDEX turns_by_revision ON turns (revision);

-- Hashed record, call and prompt ids. They outlive a forgotten turn, so that it stays forgotten.
CREATE TABLE seen (key INTEGER PRIMARY KEY, turn INTEGER NOT NULL, day INTEGER NOT NULL);

-- Spans of time that are not recorded, in one project (hashed) or, with 0, in all.
CREATE TABLE gaps (project INTEGER NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL);

-- How far each session log (hashed path) has been read.
CREATE TABLE cursors (
  file INTEGER PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  position INTEGER NOT NULL, checksum INTEGER NOT NULL, state TEXT NOT NULL
);

CREATE TABLE skill_uses (
  name TEXT NOT NULL, turn INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (name, turn)
) WITHOUT ROWID;

CREATE TABLE offers (session TEXT PRIMARY KEY, pattern TEXT NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE notes (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

-- A pattern's id and the columns from verdict on are facts; the rest is the matcher's latest summary.
CREATE TABLE patterns (
  id            TEXT NOT NULL UNIQUE,
  group_key     INTEGER UNIQUE,
  kind          TEXT NOT NULL,
  project       TEXT NOT NULL,
  name          TEXT NOT NULL,
  count         INTEGER NOT NULL,
  sessions      INTEGER NOT NULL,
  calls         INTEGER NOT NULL,
  ready         INTEGER NOT NULL,
  last_run      INTEGER NOT NULL,
  command       TEXT NOT NULL,
  within_key    INTEGER NOT NULL,
  covered       INTEGER NOT NULL,
  manual        INTEGER,
  verdict       TEXT NOT NULL,
  decided       INTEGER NOT NULL,
  saved_as      TEXT NOT NULL,
  snoozed_until INTEGER NOT NULL,
  shown         INTEGER NOT NULL,
  answer_by     INTEGER NOT NULL,
  prompt        TEXT NOT NULL,
  sentence      TEXT NOT NULL,
  evidence      BLOB NOT NULL
);
CREATE INDEX patterns_to_offer ON patterns (project, last_run)
  WHERE ready AND NOT covered AND verdict = '' AND command = '' AND within_key = 0;
CREATE INDEX patterns_to_list ON patterns (project, last_run, kind, ready, verdict, shown, snoozed_until);
CREATE INDEX patterns_with_answer ON patterns (kind) WHERE verdict != '' OR shown > 0 OR snoozed_until > 0;

-- Derived: the matcher's records, rebuilt from the turns whenever it changes.
CREATE TABLE matcher_index (key INTEGER PRIMARY KEY, value BLOB NOT NULL);
