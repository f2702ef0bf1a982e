-- A commit that has only been named as a parent has known = 0.
CREATE TABLE commits (
  n       INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  parent  INTEGER REFERENCES commits,
  known   INTEGER NOT NULL DEFAULT 0,
  subject TEXT NOT NULL DEFAULT '',
  author  TEXT NOT NULL DEFAULT '',
  time    INTEGER NOT NULL DEFAULT 0,
  deleted TEXT
);
CREATE INDEX commits_by_parent ON commits (parent);

CREATE TABLE branches (
  name TEXT PRIMARY KEY,
  tip  INTEGER NOT NULL REFERENCES commits
);

CREATE TABLE runs (
  run         INTEGER PRIMARY KEY REFERENCES commits,
  state       TEXT NOT NULL,
  problem     TEXT NOT NULL DEFAULT '',
  base        INTEGER REFERENCES commits,
  verdict     TEXT NOT NULL DEFAULT '',
  summary     TEXT NOT NULL DEFAULT '',
  results     INTEGER NOT NULL DEFAULT 0,
  failures    INTEGER NOT NULL DEFAULT 0,
  recorded    INTEGER NOT NULL,
  duration    INTEGER NOT NULL DEFAULT 0,
  inputs      INTEGER NOT NULL DEFAULT 0,
  cpu_seconds REAL NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_inputs ON runs (inputs) WHERE inputs != 0;

CREATE TABLE logs (
  run  INTEGER PRIMARY KEY REFERENCES runs,
  text TEXT NOT NULL
);

-- A shard waits here until the others of its count and configs arrive. Then its data is dropped.
CREATE TABLE shards (
  run     INTEGER NOT NULL REFERENCES runs,
  count   INTEGER NOT NULL,
  configs TEXT NOT NULL,
  part    INTEGER NOT NULL,
  data    BLOB,
  PRIMARY KEY (run, count, configs, part)
);

CREATE TABLE configs (
  id        INTEGER PRIMARY KEY,
  toolchain TEXT NOT NULL,
  target    TEXT NOT NULL,
  variant   TEXT NOT NULL,
  UNIQUE (toolchain, target, variant)
);

-- Slots and positions count from 0 within a config, and are never reused.
CREATE TABLE shaders (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  name      TEXT NOT NULL,
  stage     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot)
) WITHOUT ROWID;

CREATE TABLE metrics (
  config_id   INTEGER NOT NULL REFERENCES configs,
  position    INTEGER NOT NULL,
  name        TEXT NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (config_id, position)
) WITHOUT ROWID;

CREATE TABLE reasons (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);

-- A frame is all the results of one config, which any number of runs may share. Its data holds the
-- cells that differ from the config's frame before it, or all of them if it is its own keyframe.
CREATE TABLE frames (
  id                INTEGER PRIMARY KEY,
  config_id         INTEGER NOT NULL REFERENCES configs,
  keyframe          INTEGER NOT NULL,
  chain_bytes       INTEGER NOT NULL,
  digest            INTEGER NOT NULL,
  results           INTEGER NOT NULL,
  failures          INTEGER NOT NULL,
  toolchain_version TEXT NOT NULL,
  model             TEXT NOT NULL,
  metrics           TEXT NOT NULL,
  data              BLOB NOT NULL
);
CREATE INDEX frames_by_config ON frames (config_id);
CREATE INDEX frames_by_digest ON frames (digest);

-- The same cells by shader, for its history and for SQL: a row for each frame in which it changed.
-- cells is [status + 1, generated, reason id, source, workload, code and detail hashes, figures by position...].
CREATE TABLE changes (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL,
  cells     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot, frame_id)
) WITHOUT ROWID;

-- Noisy figures change every time, so each frame has them all, as JSON arrays of 128 slots.
CREATE TABLE timings (
  frame_id INTEGER NOT NULL REFERENCES frames,
  position INTEGER NOT NULL,
  page     INTEGER NOT NULL,
  figures  TEXT NOT NULL,
  samples  TEXT NOT NULL,
  PRIMARY KEY (frame_id, position, page)
);

-- Code, profiles and sources, compressed with Zstandard.
CREATE TABLE blobs (
  hash INTEGER PRIMARY KEY,
  data BLOB NOT NULL
);

-- A step ties a run to its frame, and sums up the change from the nearest ancestor with that config.
CREATE TABLE steps (
  run          INTEGER NOT NULL REFERENCES runs,
  config_id    INTEGER NOT NULL REFERENCES configs,
  frame_id     INTEGER NOT NULL REFERENCES frames,
  base         INTEGER REFERENCES commits,
  verdict      TEXT NOT NULL DEFAULT '',
  new_model    INTEGER NOT NULL DEFAULT 0,
  new_workload INTEGER NOT NULL DEFAULT 0,
  tally        TEXT NOT NULL DEFAULT '{}',
  totals       BLOB NOT NULL DEFAULT x'',
  findings     TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (run, config_id)
);

CREATE TABLE renames (
  config_id INTEGER NOT NULL,
  old_slot  INTEGER NOT NULL,
  new_slot  INTEGER NOT NULL,
  PRIMARY KEY (config_id, old_slot, new_slot)
) WITHOUT ROWID;

-- What must hold for a run's regression to be over: the shader counts again and,
-- if there is a position, sign * its figure <= bound.
CREATE TABLE watches (
  run       INTEGER NOT NULL,
  config_id INTEGER NOT NULL,
  n         INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  position  INTEGER,
  sign      INTEGER NOT NULL,
  bound     REAL NOT NULL,
  PRIMARY KEY (run, config_id, n)
) WITHOUT ROWID;

CREATE TABLE alerts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  run          INTEGER NOT NULL UNIQUE REFERENCES runs,
  acknowledged INTEGER NOT NULL DEFAULT 0,
  recovered_by INTEGER REFERENCES commits,
  notified     INTEGER NOT NULL DEFAULT 0,
  opened       INTEGER NOT NULL,
  updated      INTEGER NOT NULL,
  note         TEXT NOT NULL DEFAULT ''
);

CREATE VIEW frame_results AS
SELECT f.id AS frame_id, s.config_id, s.slot, s.name, s.stage, c.cells
FROM frames f
JOIN shaders s ON s.config_id = f.config_id
CROSS JOIN changes c ON c.config_id = s.config_id AND c.slot = s.slot AND c.frame_id = (
  SELECT max(frame_id) FROM changes WHERE config_id = s.config_id AND slot = s.slot AND frame_id <= f.id)
WHERE json_extract(c.cells, '$[0]') > 0;

CREATE VIEW frame_figures AS
SELECT r.*, m.position, m.name AS metric, coalesce(
  json_extract(r.cells, '$[' || (7 + m.position) || ']'),
  (SELECT json_extract(t.figures, '$[' || (r.slot % 128) || ']') FROM timings t
   WHERE t.frame_id = r.frame_id AND t.position = m.position AND t.page = r.slot / 128)) AS value
FROM frame_results r
CROSS JOIN metrics m ON m.config_id = r.config_id;

-- The two views below are for users, and keep their columns from one version to the next.
CREATE VIEW results AS
SELECT k.id AS commit_id, g.toolchain, g.target, g.variant, r.name AS shader, r.stage,
  json_extract('[null,"ok","static","unsupported","failed","wrong"]', '$[' || json_extract(r.cells, '$[0]') || ']') AS status,
  coalesce((SELECT text FROM reasons WHERE id = json_extract(r.cells, '$[2]')), '') AS reason,
  nullif(json_extract(r.cells, '$[3]'), '') AS source_hash,
  nullif(json_extract(r.cells, '$[4]'), '') AS workload_hash,
  nullif(json_extract(r.cells, '$[5]'), '') AS code_hash
FROM steps p
JOIN commits k ON k.n = p.run
JOIN configs g ON g.id = p.config_id
JOIN frame_results r ON r.frame_id = p.frame_id AND r.config_id = p.config_id;

CREATE VIEW figures AS
SELECT k.id AS commit_id, g.toolchain, g.target, g.variant, r.name AS shader, r.stage,
  json_extract('[null,"ok","static","unsupported","failed","wrong"]', '$[' || json_extract(r.cells, '$[0]') || ']') AS status,
  r.metric, r.value
FROM steps p
JOIN commits k ON k.n = p.run
JOIN configs g ON g.id = p.config_id
JOIN frame_figures r ON r.frame_id = p.frame_id AND r.config_id = p.config_id
WHERE r.value IS NOT NULL;
