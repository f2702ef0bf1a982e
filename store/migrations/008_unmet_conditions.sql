-- A cache: one of the run's recovery conditions, in the encoding of recovery_conditions, which every snapshot of the
-- config from snapshot_id onwards fails. A change of the shader that still fails it keeps the row.
DROP TABLE unmet_conditions;
CREATE TABLE unmet_conditions (
  config_id       INTEGER NOT NULL,
  run_key         INTEGER NOT NULL,
  slot            INTEGER NOT NULL,
  snapshot_id     INTEGER NOT NULL,
  metric_position INTEGER,
  sign            REAL NOT NULL,
  bound           REAL NOT NULL,
  PRIMARY KEY (config_id, run_key)
) WITHOUT ROWID;
