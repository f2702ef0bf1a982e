-- A database of schema 2, as that release wrote it: three imports, of which the last two regressed.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO commits VALUES(1,'c0',NULL,1,'','',0,NULL);
INSERT INTO commits VALUES(2,'c1',1,1,'','',0,NULL);
INSERT INTO commits VALUES(3,'c2',2,1,'','',0,NULL);
CREATE TABLE branches (
  name TEXT PRIMARY KEY,
  tip  INTEGER NOT NULL REFERENCES commits
);
INSERT INTO branches VALUES('main',3);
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
INSERT INTO runs VALUES(1,'complete','',NULL,'','',2,0,1799072182,0,0,0.0);
INSERT INTO runs VALUES(2,'complete','',1,'regressed','1 hurt',2,0,1799072182,0,0,0.0);
INSERT INTO runs VALUES(3,'complete','',2,'regressed','1 broke',2,1,1799072182,0,0,0.0);
CREATE TABLE logs (
  run  INTEGER PRIMARY KEY REFERENCES runs,
  text TEXT NOT NULL
);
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
INSERT INTO configs VALUES(1,'builtin','gpu','default');
CREATE TABLE shaders (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  name      TEXT NOT NULL,
  stage     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot)
) WITHOUT ROWID;
INSERT INTO shaders VALUES(1,0,'a','compute');
INSERT INTO shaders VALUES(1,1,'b','compute');
CREATE TABLE metrics (
  config_id   INTEGER NOT NULL REFERENCES configs,
  position    INTEGER NOT NULL,
  name        TEXT NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (config_id, position)
) WITHOUT ROWID;
INSERT INTO metrics VALUES(1,0,'code-bytes','{"name":"code-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(1,1,'compile-ns','{"name":"compile-ns","unit":"ns","better":"lower","noisy":true}');
CREATE TABLE reasons (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);
INSERT INTO reasons VALUES(1,'differs');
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
INSERT INTO frames VALUES(1,1,1,0,6838172006131665892,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":1}]',X'00000201010103000201a1b106000108d1854aed7c20052b07000202039a0392');
INSERT INTO frames VALUES(2,1,1,6,4030954659559994006,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":1}]',X'070001020396');
INSERT INTO frames VALUES(3,1,3,0,-172588326956360895,2,1,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":1}]',X'000002010105020101010103000201a1b106000108d1854aed7c20052b0700020203960392');
CREATE TABLE changes (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL,
  cells     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot, frame_id)
) WITHOUT ROWID;
INSERT INTO changes VALUES(1,0,1,'[1,0,0,"00000000000000a1","","","2b05207ced4a85d1",100]');
INSERT INTO changes VALUES(1,0,2,'[1,0,0,"00000000000000a1","","","2b05207ced4a85d1",200]');
INSERT INTO changes VALUES(1,1,1,'[1,0,0,"00000000000000b1","","","",50]');
INSERT INTO changes VALUES(1,1,3,'[5,0,1,"00000000000000b1","","","",50]');
CREATE TABLE timings (
  frame_id INTEGER NOT NULL REFERENCES frames,
  position INTEGER NOT NULL,
  page     INTEGER NOT NULL,
  figures  TEXT NOT NULL,
  samples  TEXT NOT NULL,
  PRIMARY KEY (frame_id, position, page)
);
INSERT INTO timings VALUES(1,1,0,'[7]','6 7 9,');
INSERT INTO timings VALUES(2,1,0,'[7]','6 7 9,');
INSERT INTO timings VALUES(3,1,0,'[7]','6 7 9,');
CREATE TABLE blobs (
  hash INTEGER PRIMARY KEY,
  data BLOB NOT NULL
);
INSERT INTO blobs VALUES(-6780050510883602110,X'28b52ffd0400710000766f6964206d61696e2829207b7d8f168d8a');
INSERT INTO blobs VALUES(2557244880842361783,X'28b52ffd0400210000000081bf474e25dd');
INSERT INTO blobs VALUES(3099919639443572177,X'28b52ffd04009902007b22636f6465223a2232333764323861623936346238626237222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2261316538366266623862393363313432227d5d7d07b8368d');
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
INSERT INTO steps VALUES(1,1,1,NULL,'',0,0,'{}',X'0000000000c06240010000000000f87f010000000000f87f0000000000001c40010000000000f87f010000000000f87f','');
INSERT INTO steps VALUES(2,1,2,1,'regressed',0,0,'{"hurt":1}',X'0000000000406f400000000000c062400000000000406f400000000000001c400000000000001c400000000000001c40',replace('gpu: a compute: code-bytes 100 -> 200 (+100.00%), by the compiler\ngpu: total code-bytes 150 -> 250 (+66.67%)','\n',char(10)));
INSERT INTO steps VALUES(3,1,3,2,'regressed',0,0,'{"broke":1}',X'0000000000006940000000000000694000000000000069400000000000001c400000000000001c400000000000001c40','gpu: b compute went from ok to wrong: differs');
CREATE TABLE renames (
  config_id INTEGER NOT NULL,
  old_slot  INTEGER NOT NULL,
  new_slot  INTEGER NOT NULL,
  PRIMARY KEY (config_id, old_slot, new_slot)
) WITHOUT ROWID;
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
INSERT INTO watches VALUES(2,1,0,0,0,1,103.0);
INSERT INTO watches VALUES(2,1,1,0,0,1,150.0);
INSERT INTO watches VALUES(3,1,0,1,NULL,0,0.0);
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
INSERT INTO alerts VALUES(1,2,0,NULL,0,1799072182,1799072182,'');
INSERT INTO alerts VALUES(2,3,0,NULL,0,1799072182,1799072182,'');
CREATE TABLE blockers (
  run       INTEGER PRIMARY KEY,
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL
);
INSERT INTO blockers VALUES(2,1,0,2);
INSERT INTO blockers VALUES(3,1,1,3);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('alerts',2);
CREATE INDEX commits_by_parent ON commits (parent);
CREATE INDEX runs_by_inputs ON runs (inputs) WHERE inputs != 0;
CREATE INDEX frames_by_config ON frames (config_id);
CREATE INDEX frames_by_digest ON frames (digest);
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
COMMIT;
PRAGMA application_id = 1397244494; PRAGMA user_version = 2;
