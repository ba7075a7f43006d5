
-- The project of each root directory in turns.project, and the identity of its repository (see project.Entry).
CREATE TABLE project_roots (
  root TEXT NOT NULL UNIQUE, project TEXT NOT NULL,
  created INTEGER NOT NULL, inode INTEGER NOT NULL, origin INTEGER NOT NULL, upstream INTEGER NOT NULL,
  present INTEGER NOT NULL, verified INTEGER NOT NULL, pending INTEGER NOT NULL
);
INSERT INTO project_roots SELECT DISTINCT project, project, 0, 0, 0, 0, 1, 1, 1 FROM turns WHERE project != '';

-- Flag 65536 marks what remains of a turn that the user erased; it never expires.
UPDATE turns SET flags = flags | 65536 WHERE flags & 8 AND project = '';
CREATE INDEX turns_erased ON turns (id) WHERE flags & 65536;
CREATE INDEX turns_by_time ON turns (time) WHERE NOT flags & 65536;

-- Derived from the exclude setting: the stored projects that are hidden.
CREATE TABLE excluded_projects (project TEXT PRIMARY KEY) WITHOUT ROWID;

-- Earlier formats hold generated prompts and text that is now redacted. The note requests
-- one pass over the stored turns (see app.App.Sync); nothing is suggested until it ends.
INSERT OR REPLACE INTO notes SELECT column1, column2 FROM (VALUES ('sanitize pending', 1), ('matcher version', 'outdated'))
  WHERE EXISTS (SELECT 1 FROM turns) OR EXISTS (SELECT 1 FROM patterns);
-- The log readers' states have new fields, and reading the logs again adds the cause of each failed call.
DELETE FROM cursors;

-- Caches which recorded calls can make a pattern manual-only through a project script (see store.Pattern.ScriptCalls).
ALTER TABLE patterns ADD COLUMN script_calls BLOB;

-- Decisions about a pattern's runs and description (see store.Constraint). flags repeats those that every listing reads.
CREATE TABLE constraints (pattern TEXT NOT NULL UNIQUE, flags INTEGER NOT NULL, value TEXT NOT NULL);
-- Derived: the matcher's clusters that contain the examples of each constrained pattern.
CREATE TABLE constraint_clusters (key INTEGER NOT NULL, pattern TEXT NOT NULL, PRIMARY KEY (key, pattern)) WITHOUT ROWID;

-- A pattern that the user restored has a time in decided and no verdict (see store.SuggestionState.IsRestored).
DROP INDEX patterns_to_list;
CREATE INDEX patterns_to_list ON patterns (project, last_run, kind, ready, verdict, decided, shown, snoozed_until);
DROP INDEX patterns_with_answer;
CREATE INDEX patterns_with_answer ON patterns (kind) WHERE verdict != '' OR decided > 0 OR shown > 0 OR snoozed_until > 0;

-- Lists the roots in use without a scan of the turns (see store.Store.ListReferencedRoots).
CREATE INDEX turns_by_project ON turns (project);
