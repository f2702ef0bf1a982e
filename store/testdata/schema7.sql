PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE commits (
  commit_key       INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  parent_key  INTEGER REFERENCES commits,
  is_known   INTEGER NOT NULL DEFAULT 0,
  subject TEXT NOT NULL DEFAULT '',
  author  TEXT NOT NULL DEFAULT '',
  commit_time    INTEGER NOT NULL DEFAULT 0,
  deleted_files TEXT
, renamed_files TEXT, accept_globs TEXT, depth INTEGER, is_abandoned INTEGER NOT NULL DEFAULT 0);
INSERT INTO commits VALUES(1,'c0',NULL,1,'','',0,NULL,NULL,NULL,0,0);
INSERT INTO commits VALUES(2,'c1',1,1,'','',0,NULL,NULL,NULL,1,0);
INSERT INTO commits VALUES(3,'c2',2,1,'','',0,NULL,NULL,NULL,2,0);
CREATE TABLE branches (
  name TEXT PRIMARY KEY,
  tip_key  INTEGER NOT NULL REFERENCES commits
);
INSERT INTO branches VALUES('main',3);
CREATE TABLE runs (
  run_key         INTEGER PRIMARY KEY REFERENCES commits,
  state       TEXT NOT NULL,
  error_message     TEXT NOT NULL DEFAULT '',
  base_key        INTEGER REFERENCES commits,
  verdict     TEXT NOT NULL DEFAULT '',
  summary     TEXT NOT NULL DEFAULT '',
  result_count     INTEGER NOT NULL DEFAULT 0,
  failure_count    INTEGER NOT NULL DEFAULT 0,
  recorded_at    INTEGER NOT NULL,
  duration_ns    INTEGER NOT NULL DEFAULT 0,
  inputs_hash      INTEGER NOT NULL DEFAULT 0,
  cpu_seconds REAL NOT NULL DEFAULT 0
, setup_hash INTEGER NOT NULL DEFAULT 0, is_pruned INTEGER NOT NULL DEFAULT 0);
INSERT INTO runs VALUES(1,'complete','',NULL,'','',1,0,1799382490,0,0,0.0,0,0);
INSERT INTO runs VALUES(2,'complete','',1,'regressed','1 hurt',1,0,1799382490,0,0,0.0,0,0);
INSERT INTO runs VALUES(3,'complete','',2,'regressed','1 hurt',1,0,1799382490,0,0,0.0,0,0);
CREATE TABLE logs (
  run_key  INTEGER PRIMARY KEY REFERENCES runs,
  text TEXT NOT NULL
);
CREATE TABLE shards (
  run_key     INTEGER NOT NULL REFERENCES runs,
  shard_count   INTEGER NOT NULL,
  configs TEXT NOT NULL,
  shard_index    INTEGER NOT NULL,
  data    BLOB,
  PRIMARY KEY (run_key, shard_count, configs, shard_index)
);
CREATE TABLE configs (
  id        INTEGER PRIMARY KEY,
  toolchain TEXT NOT NULL,
  target    TEXT NOT NULL,
  variant   TEXT NOT NULL,
  UNIQUE (toolchain, target, variant)
);
INSERT INTO configs VALUES(1,'imported','gpu','default');
CREATE TABLE shaders (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  name      TEXT NOT NULL,
  stage     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot)
) WITHOUT ROWID;
INSERT INTO shaders VALUES(1,0,'a','');
CREATE TABLE metrics (
  config_id   INTEGER NOT NULL REFERENCES configs,
  metric_position    INTEGER NOT NULL,
  name        TEXT NOT NULL,
  definition TEXT NOT NULL,
  PRIMARY KEY (config_id, metric_position)
) WITHOUT ROWID;
INSERT INTO metrics VALUES(1,0,'code-bytes','{"name":"code-bytes","unit":"bytes","better":"lower"}');
CREATE TABLE reasons (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS "snapshots" (
  id                INTEGER PRIMARY KEY,
  config_id         INTEGER NOT NULL REFERENCES configs,
  checkpoint_id          INTEGER NOT NULL,
  delta_bytes       INTEGER NOT NULL,
  digest            INTEGER NOT NULL,
  result_count           INTEGER NOT NULL,
  failure_count          INTEGER NOT NULL,
  toolchain_version TEXT NOT NULL,
  timing_model             TEXT NOT NULL,
  metrics           TEXT NOT NULL,
  data              BLOB NOT NULL
, versions TEXT NOT NULL DEFAULT '{}', checksum INTEGER NOT NULL DEFAULT 0);
INSERT INTO snapshots VALUES(1,1,1,0,-7302968423887674806,1,0,'','','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0}]',X'000001010207000102039a','{}',1672442202);
INSERT INTO snapshots VALUES(2,1,2,0,-9131877428281502840,1,0,'','','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0}]',X'0000010102070001020396','{}',1780039025);
INSERT INTO snapshots VALUES(3,1,3,0,-8903636473758286098,1,0,'','','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0}]',X'000001010207000103034e03','{}',-1656828206);
CREATE TABLE IF NOT EXISTS "result_changes" (
  segment_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  snapshot_id  INTEGER NOT NULL,
  cells     TEXT NOT NULL, checksum INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (segment_id, slot, snapshot_id)
) WITHOUT ROWID;
INSERT INTO result_changes VALUES(1,0,1,'[2,0,0,"","","","",100]',1578394741);
INSERT INTO result_changes VALUES(1,0,2,'[2,0,0,"","","","",200]',1285671835);
INSERT INTO result_changes VALUES(1,0,3,'[2,0,0,"","","","",300]',-199381762);
CREATE TABLE timings (
  snapshot_id INTEGER NOT NULL REFERENCES "snapshots",
  metric_position INTEGER NOT NULL,
  page     INTEGER NOT NULL,
  metric_values  TEXT NOT NULL,
  samples  TEXT NOT NULL, checksum INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (snapshot_id, metric_position, page)
);
CREATE TABLE blobs (
  hash INTEGER PRIMARY KEY,
  data BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS "run_configs" (
  run_key          INTEGER NOT NULL REFERENCES runs,
  config_id    INTEGER NOT NULL REFERENCES configs,
  snapshot_id     INTEGER NOT NULL REFERENCES "snapshots",
  base_key         INTEGER REFERENCES commits,
  verdict      TEXT NOT NULL DEFAULT '',
  model_changed    INTEGER NOT NULL DEFAULT 0,
  workload_changed INTEGER NOT NULL DEFAULT 0,
  totals       BLOB NOT NULL DEFAULT x'',
  findings     TEXT NOT NULL DEFAULT '', totals_checksum INTEGER NOT NULL DEFAULT 0, since_key INTEGER, history_summary TEXT NOT NULL DEFAULT '', is_accepted INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run_key, config_id)
);
INSERT INTO run_configs VALUES(1,1,1,NULL,'',0,0,X'0000000000005940000000000000f03f0000000000000000','',1936595163,NULL,'',0);
INSERT INTO run_configs VALUES(2,1,2,1,'regressed',0,0,X'0000000000006940000000000000f03f0000000000005940',replace('gpu: a: code-bytes 100 -> 200 (+100.00%), by the compiler\ngpu: total code-bytes 100 -> 200 (+100.00%)','\n',char(10)),489577342,NULL,'',0);
INSERT INTO run_configs VALUES(3,1,3,2,'regressed',0,0,X'0000000000c07240000000000000f03f0000000000005940',replace('gpu: a: code-bytes 200 -> 300 (+50.00%), by the compiler\ngpu: total code-bytes 200 -> 300 (+50.00%)','\n',char(10)),423837808,NULL,'',0);
CREATE TABLE IF NOT EXISTS "shader_renames" (
  config_id INTEGER NOT NULL,
  old_slot  INTEGER NOT NULL,
  new_slot  INTEGER NOT NULL,
  PRIMARY KEY (config_id, old_slot, new_slot)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "recovery_conditions" (
  run_key       INTEGER NOT NULL,
  config_id INTEGER NOT NULL,
  condition_index         INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  metric_position  INTEGER,
  sign      INTEGER NOT NULL,
  bound     REAL NOT NULL,
  PRIMARY KEY (run_key, config_id, condition_index)
) WITHOUT ROWID;
INSERT INTO recovery_conditions VALUES(2,1,0,0,0,1,103.0);
INSERT INTO recovery_conditions VALUES(2,1,1,0,0,1,150.0);
INSERT INTO recovery_conditions VALUES(3,1,0,0,0,1,206.0);
INSERT INTO recovery_conditions VALUES(3,1,1,0,0,1,250.0);
CREATE TABLE alerts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  run_key          INTEGER NOT NULL UNIQUE REFERENCES runs,
  is_acknowledged INTEGER NOT NULL DEFAULT 0,
  recovered_by_key INTEGER REFERENCES commits,
  is_notified     INTEGER NOT NULL DEFAULT 0,
  opened_at       INTEGER NOT NULL,
  updated_at      INTEGER NOT NULL,
  note         TEXT NOT NULL DEFAULT ''
, is_withdrawn INTEGER NOT NULL DEFAULT 0, is_accepted INTEGER NOT NULL DEFAULT 0);
INSERT INTO alerts VALUES(1,2,0,NULL,0,1799382490,1799382490,'',0,0);
INSERT INTO alerts VALUES(2,3,0,NULL,0,1799382490,1799382490,'',0,0);
CREATE TABLE IF NOT EXISTS "comparison_summaries" (
  run_key         INTEGER NOT NULL,
  config_id   INTEGER NOT NULL,
  fingerprint INTEGER NOT NULL,
  data        BLOB NOT NULL,
  PRIMARY KEY (run_key, config_id)
);
INSERT INTO comparison_summaries VALUES(2,1,9148017433278835241,X'28b52ffd44003f01e5080052563d21504d9b00848583925c8bf4bc50a397db24343822c0891825021ccb41706666f613cf5a0d4b7fa503e35a0d4bbf8429e6d4c108f1402cc52c0d19d97948ff355ad060bc719b664d211ee974665d61faa53d495f740451e3731c01e9a4578cc7a148ff29c34e7ae9b6352ad2cf3da9f28c769f68cb69f7dd339c5ec51aa3dfb7c100786ac8e92fcaec3ca41f526e8f60fc5b8aa4d39739428b7760f4c082601161a0b0a07822e0f4fbd2d03609c647915ed72876d28db594c1e8f4f7ee923ba717a9e4de90f406c6c7bb1a459e9c5ea6caa9c43e71ba46a7af6bcca29c664a15b45a5b3be94421ac15fc2981d10d9338fdb58ac14e0c0040fb40d24ca385df638650c38f82c8b53f0215155a615430bdcc1b1306a3b157537b34e43224');
INSERT INTO comparison_summaries VALUES(3,1,-7415935852715900106,X'28b52ffd44003f01ed080052963d21500d9b00d4a13bc9b5488f0b3572b9874934207e5cc8405f1127b0efc922001a02cf5a0d4b7f2504e35a0d4bbf8429e6f4c118f1442cc52c0d19d98148ff356a50d178e336cd9a423cd2e9ccbac2f44b7b92bee808a2c6e73804d249af188f2320fda70d3be9a5dbd6b8483ff7a4ca33da9da22da7dd77df707a156b8c7edf8a06c053434e7f51660722fd9072fb04e3df52249dbecc11623c04a30918050c89830586c59301a7df9786b651303e8bf4ba46b193ae584b1b8c4e7fef2eb9737a914aee0e497f607cbcab51e4c9e965aa9c4eec13a76b74fabac62cca69a65441abb5b5934e14c29ac19f1618dd3089d35fab1aec040c0040fb40d24ca385df638650c38f82c8b53f0215155a615430bdcc1b1306a3b157537b31ad2ce9');
CREATE TABLE setups (
  hash        INTEGER PRIMARY KEY,
  description TEXT NOT NULL
);
CREATE TABLE alternate_results (
  run_key    INTEGER NOT NULL REFERENCES runs,
  setup_hash INTEGER NOT NULL,
  snapshots  TEXT NOT NULL,
  PRIMARY KEY (run_key, setup_hash)
);
CREATE TABLE failed_attempts (
  run_key       INTEGER PRIMARY KEY REFERENCES runs,
  error_message TEXT NOT NULL,
  attempted_at  INTEGER NOT NULL,
  log           TEXT NOT NULL
);
CREATE TABLE detached_tips (
  name    TEXT NOT NULL,
  tip_key INTEGER NOT NULL REFERENCES commits,
  PRIMARY KEY (name, tip_key)
) WITHOUT ROWID;
CREATE TABLE history_steps (
  run_key       INTEGER NOT NULL,
  config_id     INTEGER NOT NULL,
  findings_hash INTEGER NOT NULL,
  levels_hash   INTEGER NOT NULL,
  checksum      INTEGER NOT NULL,
  data          BLOB NOT NULL,
  PRIMARY KEY (run_key, config_id)
);
INSERT INTO history_steps VALUES(1,1,0,0,-1653809282,X'00000000000000');
INSERT INTO history_steps VALUES(2,1,0,0,-1900065449,X'06020000000002009a9999999999f13f040100000000000000c00600000000000000c0');
INSERT INTO history_steps VALUES(3,1,0,0,1072694880,X'0a040000000002009a9999999999f13f0401000000000000f8bf06000000000000f8bf');
CREATE TABLE recoveries (
  run_key          INTEGER NOT NULL,
  config_id        INTEGER NOT NULL,
  recovered_by_key INTEGER NOT NULL,
  PRIMARY KEY (run_key, config_id, recovered_by_key)
) WITHOUT ROWID;
CREATE TABLE unmet_conditions (
  config_id   INTEGER NOT NULL,
  run_key     INTEGER NOT NULL,
  slot        INTEGER NOT NULL,
  snapshot_id INTEGER NOT NULL,
  PRIMARY KEY (config_id, run_key)
) WITHOUT ROWID;
INSERT INTO unmet_conditions VALUES(1,2,0,3);
CREATE TABLE retained_notes (
  run_key         INTEGER PRIMARY KEY REFERENCES runs,
  is_acknowledged INTEGER NOT NULL,
  note            TEXT NOT NULL
);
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
CREATE TABLE change_segments (
  id                INTEGER PRIMARY KEY,
  config_id         INTEGER NOT NULL REFERENCES configs,
  first_snapshot_id INTEGER NOT NULL,
  -- free_row_count is how many more rows the segment takes.
  free_row_count    INTEGER NOT NULL,
  UNIQUE (config_id, first_snapshot_id)
);
INSERT INTO change_segments VALUES(1,1,1,4093);
CREATE TABLE history_levels (
  run_key   INTEGER NOT NULL,
  config_id INTEGER NOT NULL,
  page      INTEGER NOT NULL,
  checksum  INTEGER NOT NULL,
  data      BLOB NOT NULL,
  PRIMARY KEY (run_key, config_id, page)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('alerts',2);
CREATE INDEX commits_by_parent ON commits (parent_key);
CREATE INDEX runs_by_inputs ON runs (inputs_hash) WHERE inputs_hash != 0;
CREATE INDEX snapshots_by_config ON snapshots (config_id);
CREATE INDEX snapshots_by_digest ON snapshots (digest);
CREATE VIEW snapshot_values AS
SELECT r.*, m.metric_position, m.name AS metric, coalesce(
  json_extract(r.cells, '$[' || (7 + m.metric_position) || ']'),
  (SELECT json_extract(t.metric_values, '$[' || (r.slot % 128) || ']') FROM timings t
   WHERE t.snapshot_id = r.snapshot_id AND t.metric_position = m.metric_position AND t.page = r.slot / 128)) AS value
FROM snapshot_results r
CROSS JOIN metrics m ON m.config_id = r.config_id;
CREATE VIEW results AS
SELECT k.id AS commit_id, g.toolchain, g.target, g.variant, r.name AS shader, r.stage,
  json_extract('[null,"ok","static","unsupported","failed","wrong"]', '$[' || json_extract(r.cells, '$[0]') || ']') AS status,
  coalesce((SELECT text FROM reasons WHERE id = json_extract(r.cells, '$[2]')), '') AS reason,
  nullif(json_extract(r.cells, '$[3]'), '') AS source_hash,
  nullif(json_extract(r.cells, '$[4]'), '') AS workload_hash,
  nullif(json_extract(r.cells, '$[5]'), '') AS code_hash
FROM run_configs p
JOIN commits k ON k.commit_key = p.run_key
JOIN configs g ON g.id = p.config_id
JOIN snapshot_results r ON r.snapshot_id = p.snapshot_id AND r.config_id = p.config_id;
CREATE VIEW figures AS
SELECT k.id AS commit_id, g.toolchain, g.target, g.variant, r.name AS shader, r.stage,
  json_extract('[null,"ok","static","unsupported","failed","wrong"]', '$[' || json_extract(r.cells, '$[0]') || ']') AS status,
  r.metric, r.value
FROM run_configs p
JOIN commits k ON k.commit_key = p.run_key
JOIN configs g ON g.id = p.config_id
JOIN snapshot_values r ON r.snapshot_id = p.snapshot_id AND r.config_id = p.config_id
WHERE r.value IS NOT NULL;
CREATE INDEX regressions_by_config ON run_configs (config_id, run_key) WHERE verdict = 'regressed';
CREATE INDEX run_configs_by_config ON run_configs (config_id);
CREATE VIEW snapshot_results AS
SELECT n.id AS snapshot_id, s.config_id, s.slot, s.name, s.stage, c.cells
FROM snapshots n
JOIN shaders s ON s.config_id = n.config_id
CROSS JOIN change_segments g ON g.id = (
  SELECT id FROM change_segments h WHERE config_id = s.config_id AND first_snapshot_id <= n.id
    AND (SELECT 1 FROM result_changes WHERE segment_id = h.id AND slot = s.slot AND snapshot_id <= n.id)
  ORDER BY first_snapshot_id DESC LIMIT 1)
CROSS JOIN result_changes c ON c.segment_id = g.id AND c.slot = s.slot AND c.snapshot_id = (
  SELECT max(snapshot_id) FROM result_changes WHERE segment_id = g.id AND slot = s.slot AND snapshot_id <= n.id)
WHERE json_extract(c.cells, '$[0]') > 0;
COMMIT;
PRAGMA application_id = 1397244494; PRAGMA user_version = 7;
