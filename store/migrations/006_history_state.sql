-- Checksums of packed data. checksum() is registered by the program, and zstd frames have their own.
ALTER TABLE snapshots ADD COLUMN versions TEXT NOT NULL DEFAULT '{}';
ALTER TABLE snapshots ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result_changes ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE timings ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run_configs ADD COLUMN totals_checksum INTEGER NOT NULL DEFAULT 0;
UPDATE snapshots SET versions = json_object('toolchainVersion', toolchain_version, 'model', timing_model);
UPDATE snapshots SET checksum = checksum(versions, metrics, data);
UPDATE result_changes SET checksum = checksum(cells);
UPDATE timings SET checksum = checksum(metric_values, samples);

-- Both are JSON, as deleted_files is.
ALTER TABLE commits ADD COLUMN renamed_files TEXT;
ALTER TABLE commits ADD COLUMN accept_globs TEXT;

ALTER TABLE runs ADD COLUMN setup_hash INTEGER NOT NULL DEFAULT 0;
CREATE TABLE setups (
  hash        INTEGER PRIMARY KEY,
  description TEXT NOT NULL
);

-- A run's results under another setup than its own. snapshots is a JSON object of snapshot ids by config id,
-- which is empty if the commit broke under that setup.
CREATE TABLE alternate_results (
  run_key    INTEGER NOT NULL REFERENCES runs,
  setup_hash INTEGER NOT NULL,
  snapshots  TEXT NOT NULL,
  PRIMARY KEY (run_key, setup_hash)
);

-- The latest attempt to measure a commit again, if it gave no results and the earlier ones were kept.
CREATE TABLE failed_attempts (
  run_key       INTEGER PRIMARY KEY REFERENCES runs,
  error_message TEXT NOT NULL,
  attempted_at  INTEGER NOT NULL,
  log           TEXT NOT NULL
);

-- depth is the number of known first-parent ancestors. is_abandoned is set once a branch has left the commit.
ALTER TABLE commits ADD COLUMN depth INTEGER;
ALTER TABLE commits ADD COLUMN is_abandoned INTEGER NOT NULL DEFAULT 0;
WITH RECURSIVE tree (node, node_depth) AS (
  SELECT commit_key, 0 FROM commits WHERE parent_key IS NULL
  UNION ALL SELECT commit_key, node_depth + 1 FROM tree JOIN commits ON parent_key = node)
UPDATE commits SET depth = node_depth FROM tree WHERE commit_key = node;
UPDATE commits SET is_abandoned = 1 WHERE commit_key IN (SELECT run_key FROM alerts WHERE is_withdrawn);

-- An imported commit that a branch left for an unconnected one. The branch returns to it if the commits between arrive.
CREATE TABLE detached_tips (
  name    TEXT NOT NULL,
  tip_key INTEGER NOT NULL REFERENCES commits,
  PRIMARY KEY (name, tip_key)
) WITHOUT ROWID;

-- since_key starts the range of a drift, or has the last good result of a shader that came back worse.
-- It is set only if the comparison with base_key alone shows no regression. history_summary names such findings.
ALTER TABLE run_configs DROP COLUMN event_counts;
ALTER TABLE run_configs ADD COLUMN since_key INTEGER;
ALTER TABLE run_configs ADD COLUMN history_summary TEXT NOT NULL DEFAULT '';
ALTER TABLE run_configs ADD COLUMN is_accepted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX regressions_by_config ON run_configs (config_id, run_key) WHERE verdict = 'regressed';
CREATE INDEX run_configs_by_config ON run_configs (config_id);

-- A comparison's alert.Step, with hashes of the findings and of the levels that followed from it.
CREATE TABLE history_steps (
  run_key       INTEGER NOT NULL,
  config_id     INTEGER NOT NULL,
  findings_hash INTEGER NOT NULL,
  levels_hash   INTEGER NOT NULL,
  checksum      INTEGER NOT NULL,
  data          BLOB NOT NULL,
  PRIMARY KEY (run_key, config_id)
);

-- A cache of alert.Levels after a run. Any row may be missing, and is then replayed from history_steps.
CREATE TABLE history_levels (
  run_key   INTEGER NOT NULL,
  config_id INTEGER NOT NULL,
  checksum  INTEGER NOT NULL,
  data      BLOB NOT NULL,
  PRIMARY KEY (run_key, config_id)
);

-- The descendants that meet a run's recovery conditions for one config: at least the oldest on each path.
CREATE TABLE recoveries (
  run_key          INTEGER NOT NULL,
  config_id        INTEGER NOT NULL,
  recovered_by_key INTEGER NOT NULL,
  PRIMARY KEY (run_key, config_id, recovered_by_key)
) WITHOUT ROWID;

-- A cache: the shader failed one of the run's recovery conditions at snapshot_id, and has not changed since.
DROP TABLE unmet_conditions;
CREATE TABLE unmet_conditions (
  config_id   INTEGER NOT NULL,
  run_key     INTEGER NOT NULL,
  slot        INTEGER NOT NULL,
  snapshot_id INTEGER NOT NULL,
  PRIMARY KEY (config_id, run_key)
) WITHOUT ROWID;

-- is_accepted is set while accept trailers cover all of the alert's regressions.
ALTER TABLE alerts ADD COLUMN is_accepted INTEGER NOT NULL DEFAULT 0;

-- The acknowledgement of an alert whose commit no longer regresses. It applies again if new results reopen the alert.
CREATE TABLE retained_notes (
  run_key         INTEGER PRIMARY KEY REFERENCES runs,
  is_acknowledged INTEGER NOT NULL,
  note            TEXT NOT NULL
);

-- is_pruned is set once the run's code and log may have been removed, so that no other commit reuses its results.
ALTER TABLE runs ADD COLUMN is_pruned INTEGER NOT NULL DEFAULT 0;

-- The files that each shader has ever included, for search.
CREATE TABLE included_files (
  id   INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE shader_includes (
  file_id   INTEGER NOT NULL,
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  PRIMARY KEY (file_id, config_id, slot)
) WITHOUT ROWID;
