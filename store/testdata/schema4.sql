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
INSERT INTO commits VALUES(1,'b3414f3e33c3e97e3b8f510df64922dccc2b0c6f',2,1,'Break the build','Tester',1799357311,NULL);
INSERT INTO commits VALUES(2,'ac5ee1a9b32e5aa46d17e1c4c51113d94fdeaf12',3,1,'Divide in a','Tester',1799357311,NULL);
INSERT INTO commits VALUES(3,'b6be004fccbf31c40c96bb8e24487c22930e23e2',NULL,1,'Add two shaders','Tester',1799357311,NULL);
INSERT INTO commits VALUES(4,'d144fe387e53bf28b6e7b2c3d7cfe5591d904bc6',1,1,'Rename b to c','Tester',1799357311,'["broken","shaders/b.comp"]');
INSERT INTO commits VALUES(5,'5f21b00001094d26887f7be6de479ec44043fb64',6,1,'Revert b','Tester',1799357311,NULL);
INSERT INTO commits VALUES(6,'5eab957666e01126c8c0552a608ce22d997d9adb',3,1,'Take a remainder in b','Tester',1799357311,NULL);
INSERT INTO commits VALUES(7,'c30df73e7e79f482fc76f2ce9a1bf57c2fa8d110',5,1,'Divide in a on topic','Tester',1799357311,NULL);
INSERT INTO commits VALUES(8,'before',NULL,1,'','',0,NULL);
INSERT INTO commits VALUES(9,'after',8,1,'','',0,NULL);
INSERT INTO commits VALUES(10,'sharded',NULL,1,'','',0,NULL);
INSERT INTO commits VALUES(11,'waiting',10,1,'','',0,NULL);
CREATE TABLE branches (
  name TEXT PRIMARY KEY,
  tip  INTEGER NOT NULL REFERENCES commits
);
INSERT INTO branches VALUES('main',4);
INSERT INTO branches VALUES('topic',5);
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
INSERT INTO runs VALUES(1,'broken','the build failed: exit status 3',NULL,'','',0,0,1799357314,24265611,-3372955317641996249,0.0);
INSERT INTO runs VALUES(2,'complete','',3,'regressed','2 hurt',4,0,1799357314,168596163,6838393405762291228,0.0);
INSERT INTO runs VALUES(3,'complete','',NULL,'','',4,0,1799357315,521257458,-2179714016204601282,0.0);
INSERT INTO runs VALUES(4,'complete','',2,'unchanged','2 renamed',4,0,1799357312,1234553227,-6127688198822604188,0.0);
INSERT INTO runs VALUES(5,'complete','',6,'improved','2 helped',4,0,1799357315,0,-2179714016204601282,0.0);
INSERT INTO runs VALUES(6,'complete','',3,'regressed','2 hurt',4,0,1799357315,428545780,-7551665796043655380,0.0);
INSERT INTO runs VALUES(7,'complete','',5,'regressed','2 hurt',4,0,1799357314,1173836416,8745205168932168895,0.0);
INSERT INTO runs VALUES(8,'complete','',NULL,'','',1,0,1799357316,0,0,0.0);
INSERT INTO runs VALUES(9,'complete','',8,'regressed','1 hurt',1,0,1799357316,0,0,0.0);
INSERT INTO runs VALUES(10,'complete','',NULL,'','',2,0,1799357316,0,0,0.0);
INSERT INTO runs VALUES(11,'incomplete','waiting for shard 2 of 2',NULL,'','',0,0,1799357316,0,0,0.0);
CREATE TABLE logs (
  run  INTEGER PRIMARY KEY REFERENCES runs,
  text TEXT NOT NULL
);
INSERT INTO logs VALUES(1,replace('$ test ! -e broken || { echo no such header; exit 3; }\nno such header\n','\n',char(10)));
INSERT INTO logs VALUES(2,replace('$ test ! -e broken || { echo no such header; exit 3; }\n$ {shaderbench} measure --format json --config {config}\n4 ran on generated inputs, for want of a workload\n','\n',char(10)));
INSERT INTO logs VALUES(3,replace('$ test ! -e broken || { echo no such header; exit 3; }\n$ {shaderbench} measure --format json --config {config}\n4 ran on generated inputs, for want of a workload\n','\n',char(10)));
INSERT INTO logs VALUES(4,replace('$ test ! -e broken || { echo no such header; exit 3; }\n$ {shaderbench} measure --format json --config {config}\n4 ran on generated inputs, for want of a workload\n','\n',char(10)));
INSERT INTO logs VALUES(5,replace('Not measured again: its inputs are those of b6be004fccbf31c40c96bb8e24487c22930e23e2.\n','\n',char(10)));
INSERT INTO logs VALUES(6,replace('$ test ! -e broken || { echo no such header; exit 3; }\n$ {shaderbench} measure --format json --config {config}\n4 ran on generated inputs, for want of a workload\n','\n',char(10)));
INSERT INTO logs VALUES(7,replace('$ test ! -e broken || { echo no such header; exit 3; }\n$ {shaderbench} measure --format json --config {config}\n4 ran on generated inputs, for want of a workload\n','\n',char(10)));
CREATE TABLE shards (
  run     INTEGER NOT NULL REFERENCES runs,
  count   INTEGER NOT NULL,
  configs TEXT NOT NULL,
  part    INTEGER NOT NULL,
  data    BLOB,
  PRIMARY KEY (run, count, configs, part)
);
INSERT INTO shards VALUES(10,2,'{"toolchain":"imported","target":"gpu","variant":"default"}',1,NULL);
INSERT INTO shards VALUES(10,2,'{"toolchain":"imported","target":"gpu","variant":"default"}',2,NULL);
INSERT INTO shards VALUES(11,2,'{"toolchain":"imported","target":"gpu","variant":"default"}',1,X'28b52ffd44001600b108007b2276657273696f6e223a312c227368617264223a7b22696e646578223a312c22636f756e74223a327d2c226d657472696373223a5b7b226e616d65223a226379636c6573222c22756e6974223a226379636c6573222c22626574746572223a226c6f776572222c2264796e616d6963223a747275652c226d6f64656c6c6564223a747275657d5d2c22726573756c7473223a5b0a7b22746f6f6c636861696e223a22696d706f72746564222c22746172676574223a22677075222c2276617269616e74223a2264656661756c74222c22736861646572223a227331222c227374616765223a22222c22737461747573223a22737461746963222c2276616c756573223a7b226379636c6573223a31307d7d0a5d7d0a16dcdbf7');
CREATE TABLE configs (
  id        INTEGER PRIMARY KEY,
  toolchain TEXT NOT NULL,
  target    TEXT NOT NULL,
  variant   TEXT NOT NULL,
  UNIQUE (toolchain, target, variant)
);
INSERT INTO configs VALUES(1,'builtin','rdna2-w32','default');
INSERT INTO configs VALUES(2,'builtin','gen12-simd16','default');
INSERT INTO configs VALUES(3,'imported','shader-db','default');
INSERT INTO configs VALUES(4,'imported','gpu','default');
CREATE TABLE shaders (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  name      TEXT NOT NULL,
  stage     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot)
) WITHOUT ROWID;
INSERT INTO shaders VALUES(1,0,'shaders/a.comp','compute');
INSERT INTO shaders VALUES(1,1,'shaders/c.comp','compute');
INSERT INTO shaders VALUES(1,2,'shaders/b.comp','compute');
INSERT INTO shaders VALUES(2,0,'shaders/a.comp','compute');
INSERT INTO shaders VALUES(2,1,'shaders/c.comp','compute');
INSERT INTO shaders VALUES(2,2,'shaders/b.comp','compute');
INSERT INTO shaders VALUES(3,0,'a.shader_test','FS SIMD16');
INSERT INTO shaders VALUES(4,0,'s1','');
INSERT INTO shaders VALUES(4,1,'s2','');
CREATE TABLE metrics (
  config_id   INTEGER NOT NULL REFERENCES configs,
  position    INTEGER NOT NULL,
  name        TEXT NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (config_id, position)
) WITHOUT ROWID;
INSERT INTO metrics VALUES(1,0,'code-bytes','{"name":"code-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(1,1,'instructions','{"name":"instructions","unit":"instructions","better":"lower"}');
INSERT INTO metrics VALUES(1,2,'branches','{"name":"branches","unit":"instructions","better":"lower"}');
INSERT INTO metrics VALUES(1,3,'cycles','{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true}');
INSERT INTO metrics VALUES(1,4,'loops','{"name":"loops","unit":"loops","better":"lower"}');
INSERT INTO metrics VALUES(1,5,'executed-instructions','{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true}');
INSERT INTO metrics VALUES(1,6,'compile-ns','{"name":"compile-ns","unit":"ns","better":"lower","noisy":true}');
INSERT INTO metrics VALUES(1,7,'simulate-ns','{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true}');
INSERT INTO metrics VALUES(1,8,'registers','{"name":"registers","unit":"registers","better":"lower"}');
INSERT INTO metrics VALUES(1,9,'scalar-registers','{"name":"scalar-registers","unit":"registers","better":"lower"}');
INSERT INTO metrics VALUES(1,10,'spills','{"name":"spills","unit":"spills","better":"lower"}');
INSERT INTO metrics VALUES(1,11,'fills','{"name":"fills","unit":"fills","better":"lower"}');
INSERT INTO metrics VALUES(1,12,'scratch-bytes','{"name":"scratch-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(1,13,'shared-bytes','{"name":"shared-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(1,14,'occupancy','{"name":"occupancy","unit":"waves","better":"higher"}');
INSERT INTO metrics VALUES(1,15,'taken-branches','{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true}');
INSERT INTO metrics VALUES(1,16,'active-lanes','{"name":"active-lanes","unit":"%","better":"higher","dynamic":true}');
INSERT INTO metrics VALUES(1,17,'coverage','{"name":"coverage","unit":"%","better":"neither","dynamic":true}');
INSERT INTO metrics VALUES(2,0,'code-bytes','{"name":"code-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(2,1,'instructions','{"name":"instructions","unit":"instructions","better":"lower"}');
INSERT INTO metrics VALUES(2,2,'branches','{"name":"branches","unit":"instructions","better":"lower"}');
INSERT INTO metrics VALUES(2,3,'cycles','{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true}');
INSERT INTO metrics VALUES(2,4,'loops','{"name":"loops","unit":"loops","better":"lower"}');
INSERT INTO metrics VALUES(2,5,'executed-instructions','{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true}');
INSERT INTO metrics VALUES(2,6,'compile-ns','{"name":"compile-ns","unit":"ns","better":"lower","noisy":true}');
INSERT INTO metrics VALUES(2,7,'simulate-ns','{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true}');
INSERT INTO metrics VALUES(2,8,'registers','{"name":"registers","unit":"registers","better":"lower"}');
INSERT INTO metrics VALUES(2,9,'spills','{"name":"spills","unit":"spills","better":"lower"}');
INSERT INTO metrics VALUES(2,10,'fills','{"name":"fills","unit":"fills","better":"lower"}');
INSERT INTO metrics VALUES(2,11,'scratch-bytes','{"name":"scratch-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(2,12,'shared-bytes','{"name":"shared-bytes","unit":"bytes","better":"lower"}');
INSERT INTO metrics VALUES(2,13,'occupancy','{"name":"occupancy","unit":"waves","better":"higher"}');
INSERT INTO metrics VALUES(2,14,'taken-branches','{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true}');
INSERT INTO metrics VALUES(2,15,'active-lanes','{"name":"active-lanes","unit":"%","better":"higher","dynamic":true}');
INSERT INTO metrics VALUES(2,16,'coverage','{"name":"coverage","unit":"%","better":"neither","dynamic":true}');
INSERT INTO metrics VALUES(3,0,'instructions','{"name":"instructions","unit":"instructions","better":"lower"}');
INSERT INTO metrics VALUES(3,1,'loops','{"name":"loops","unit":"loops","better":"lower"}');
INSERT INTO metrics VALUES(4,0,'cycles','{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true}');
CREATE TABLE reasons (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);
INSERT INTO reasons VALUES(1,'scheduled with mode top-down');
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
INSERT INTO frames VALUES(1,1,1,0,6299517849407540666,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"scalar-registers","unit":"registers","better":"lower","position":9},{"name":"spills","unit":"spills","better":"lower","position":10},{"name":"fills","unit":"fills","better":"lower","position":11},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":12},{"name":"shared-bytes","unit":"bytes","better":"lower","position":13},{"name":"occupancy","unit":"waves","better":"higher","position":14},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":15},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":16},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":17}]',X'00000201010101000201010103000208e85c18079be147d749ac970c9637aa7b040002089f058655e3855cdb9f058655e3855cdb05000208fefe40c058e5147f3bc76f152c85a66206000208fc63bab090a783515cdcf8e2e645768c0700020203c603720800020203bc03240900020101010a000203035e06036e030b00020101010c00020203be03260f00020203180300100002020304030411000201010112000201010113000201010114000201010115000202030c030c16000201010117000202039a039a18000202039a039a');
INSERT INTO frames VALUES(2,2,2,0,-8005780830802400047,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"spills","unit":"spills","better":"lower","position":9},{"name":"fills","unit":"fills","better":"lower","position":10},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":11},{"name":"shared-bytes","unit":"bytes","better":"lower","position":12},{"name":"occupancy","unit":"waves","better":"higher","position":13},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":14},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":15},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":16}]',X'00000201010101000201010103000208e85c18079be147d749ac970c9637aa7b040002089f058655e3855cdb9f058655e3855cdb05000208bc82240aee37ff641072a417922b240a060002083daf39478525749fed01be939c000a4c070002020366038608000202033403640900020101010a00020303ce06030e090b00020101010c000202033e036e0f000202038c0374100002010101110002010101120002010101130002010101140002020338033815000201010116000202039a039a17000202039a039a');
INSERT INTO frames VALUES(3,1,3,0,-3732181962357801377,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"scalar-registers","unit":"registers","better":"lower","position":9},{"name":"spills","unit":"spills","better":"lower","position":10},{"name":"fills","unit":"fills","better":"lower","position":11},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":12},{"name":"shared-bytes","unit":"bytes","better":"lower","position":13},{"name":"occupancy","unit":"waves","better":"higher","position":14},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":15},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":16},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":17}]',X'000001010100020101010100010101010201010103000108f1cbd840e29b21e60302010849ac970c9637aa7b040001089f058655e3855cdb040201089f058655e3855cdb05000108c4d73498173d6384050201083bc76f152c85a66206000108ed1d7c95667eb07e06020108bf2ad933c25dd4400700010203c60702010203720800010203bc080201020324090001010109020101010a000103035e060a020103036e030b000101010b020101010c00010203be0c02010203260f00010203180f020101031000010203041002010203041100010101110201010112000101011202010101130001010113020101011400010101140201010115000102030c15020102030c1600010101160201010117000102039a17020102039a18000102039a18020102039a');
INSERT INTO frames VALUES(4,2,4,0,-8396124240011775093,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"spills","unit":"spills","better":"lower","position":9},{"name":"fills","unit":"fills","better":"lower","position":10},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":11},{"name":"shared-bytes","unit":"bytes","better":"lower","position":12},{"name":"occupancy","unit":"waves","better":"higher","position":13},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":14},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":15},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":16}]',X'000001010100020101010100010101010201010103000108f1cbd840e29b21e60302010849ac970c9637aa7b040001089f058655e3855cdb040201089f058655e3855cdb05000108d4bbd09f3f2f6139050201081072a417922b240a0600010841df389211ff8a08060201082b77f1da4e33fbd0070001020366070201020386080001020334080201020364090001010109020101010a00010303ce060a020103030e090b000101010b020101010c000102033e0c020102036e0f000102038c0f0201020374100001010110020101011100010101110201010112000101011202010101130001010113020101011400010203381402010203381500010101150201010116000102039a16020102039a17000102039a17020102039a');
INSERT INTO frames VALUES(5,1,3,36,5767045467893749001,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"scalar-registers","unit":"registers","better":"lower","position":9},{"name":"spills","unit":"spills","better":"lower","position":10},{"name":"fills","unit":"fills","better":"lower","position":11},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":12},{"name":"shared-bytes","unit":"bytes","better":"lower","position":13},{"name":"occupancy","unit":"waves","better":"higher","position":14},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":15},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":16},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":17}]',X'03000108e85c18079be147d705000108fefe40c058e5147f06000108fc63bab090a78351');
INSERT INTO frames VALUES(6,2,4,36,-8531920730454473446,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"spills","unit":"spills","better":"lower","position":9},{"name":"fills","unit":"fills","better":"lower","position":10},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":11},{"name":"shared-bytes","unit":"bytes","better":"lower","position":12},{"name":"occupancy","unit":"waves","better":"higher","position":13},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":14},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":15},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":16}]',X'03000108e85c18079be147d705000108bc82240aee37ff64060001083daf39478525749f');
INSERT INTO frames VALUES(7,1,7,0,5388347242090586813,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"scalar-registers","unit":"registers","better":"lower","position":9},{"name":"spills","unit":"spills","better":"lower","position":10},{"name":"fills","unit":"fills","better":"lower","position":11},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":12},{"name":"shared-bytes","unit":"bytes","better":"lower","position":13},{"name":"occupancy","unit":"waves","better":"higher","position":14},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":15},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":16},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":17}]',X'000001010100020101010100010101010201010103000108a9502fe548be928a0302010849ac970c9637aa7b040001089f058655e3855cdb040201089f058655e3855cdb0500010812c49261633cc030050201083bc76f152c85a66206000108ec41198b674c017506020108bf2ad933c25dd440070001020332070201020372080001020324080201020324090001010109020101010a000103036e030a020103036e030b000101010b020101010c00010203260c02010203260f000101030f020101031000010203041002010203041100010101110201010112000101011202010101130001010113020101011400010101140201010115000102030c15020102030c1600010101160201010117000102039a17020102039a18000102039a18020102039a');
INSERT INTO frames VALUES(8,2,8,0,2279091539384955170,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"spills","unit":"spills","better":"lower","position":9},{"name":"fills","unit":"fills","better":"lower","position":10},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":11},{"name":"shared-bytes","unit":"bytes","better":"lower","position":12},{"name":"occupancy","unit":"waves","better":"higher","position":13},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":14},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":15},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":16}]',X'000001010100020101010100010101010201010103000108a9502fe548be928a0302010849ac970c9637aa7b040001089f058655e3855cdb040201089f058655e3855cdb05000108a140e2db28b940e1050201081072a417922b240a06000108b946982d5d983ac9060201082b77f1da4e33fbd0070001020386070201020386080001020364080201020364090001010109020101010a000103030e090a020103030e090b000101010b020101010c000102036e0c020102036e0f00010203740f0201020374100001010110020101011100010101110201010112000101011202010101130001010113020101011400010203381402010203381500010101150201010116000102039a16020102039a17000102039a17020102039a');
INSERT INTO frames VALUES(9,1,7,67,-7624285450006972050,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"scalar-registers","unit":"registers","better":"lower","position":9},{"name":"spills","unit":"spills","better":"lower","position":10},{"name":"fills","unit":"fills","better":"lower","position":11},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":12},{"name":"shared-bytes","unit":"bytes","better":"lower","position":13},{"name":"occupancy","unit":"waves","better":"higher","position":14},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":15},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":16},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":17}]',X'03020108d92df1e23d22bbc805020108bfad35c096b06ce106020108fcd39e13bb906f4807020102038608020102039c0a020103039e0f0c020102039e0f0201020328');
INSERT INTO frames VALUES(10,2,8,67,4346549582716551871,2,0,'','1','[{"name":"code-bytes","unit":"bytes","better":"lower","position":0},{"name":"instructions","unit":"instructions","better":"lower","position":1},{"name":"branches","unit":"instructions","better":"lower","position":2},{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":3},{"name":"loops","unit":"loops","better":"lower","position":4},{"name":"executed-instructions","unit":"instructions","better":"lower","dynamic":true,"position":5},{"name":"compile-ns","unit":"ns","better":"lower","noisy":true,"position":6},{"name":"simulate-ns","unit":"ns","better":"lower","noisy":true,"dynamic":true,"position":7},{"name":"registers","unit":"registers","better":"lower","position":8},{"name":"spills","unit":"spills","better":"lower","position":9},{"name":"fills","unit":"fills","better":"lower","position":10},{"name":"scratch-bytes","unit":"bytes","better":"lower","position":11},{"name":"shared-bytes","unit":"bytes","better":"lower","position":12},{"name":"occupancy","unit":"waves","better":"higher","position":13},{"name":"taken-branches","unit":"instructions","better":"lower","dynamic":true,"position":14},{"name":"active-lanes","unit":"%","better":"higher","dynamic":true,"position":15},{"name":"coverage","unit":"%","better":"neither","dynamic":true,"position":16}]',X'03020108d92df1e23d22bbc80502010873f6f7d06f29bb530602010822cba5eff28bab530702010203660802010203340a02010303ce060c020102033e0f020102038c');
INSERT INTO frames VALUES(11,3,11,0,4381035112123034046,1,0,'','','[{"name":"instructions","unit":"instructions","better":"lower","position":0},{"name":"loops","unit":"loops","better":"lower","position":1}]',X'0000010102020001010107000102039a08000102fd0f');
INSERT INTO frames VALUES(12,3,11,7,-7940355238373579296,1,0,'','','[{"name":"instructions","unit":"instructions","better":"lower","position":0},{"name":"loops","unit":"loops","better":"lower","position":1}]',X'07000103034603');
INSERT INTO frames VALUES(13,4,13,0,2899580533049821426,2,0,'','','[{"name":"cycles","unit":"cycles","better":"lower","dynamic":true,"modelled":true,"position":0}]',X'000002010202070002020324032c');
CREATE TABLE changes (
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL,
  cells     TEXT NOT NULL,
  PRIMARY KEY (config_id, slot, frame_id)
) WITHOUT ROWID;
INSERT INTO changes VALUES(1,0,1,'[1,1,0,"d747e19b07185ce8","db5c85e35586059f","7f14e558c040fefe","5183a790b0ba63fc",152,29,0,422,0,464,null,null,6,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,0,3,'[1,1,0,"e6219be240d8cbf1","db5c85e35586059f","84633d179834d7c4","7eb07e66957c1ded",152,29,0,422,0,464,null,null,6,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,0,5,'[1,1,0,"d747e19b07185ce8","db5c85e35586059f","7f14e558c040fefe","5183a790b0ba63fc",152,29,0,422,0,464,null,null,6,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,0,7,'[1,1,0,"8a92be48e52f50a9","db5c85e35586059f","30c03c636192c412","75014c678b1941ec",56,10,0,364,0,160,null,null,2,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,1,1,'[1,1,0,"7baa37960c97ac49","db5c85e35586059f","62a6852c156fc73b","8c7645e6e2f8dc5c",60,10,0,364,0,160,null,null,2,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,1,3,'[0]');
INSERT INTO changes VALUES(1,2,3,'[1,1,0,"7baa37960c97ac49","db5c85e35586059f","62a6852c156fc73b","40d45dc233d92abf",60,10,0,364,0,160,null,null,2,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(1,2,9,'[1,1,0,"c8bb223de2f12dd9","db5c85e35586059f","e16cb096c035adbf","486f90bb139ed3fc",136,25,0,415,0,400,null,null,5,8,0,0,0,0,16,0,100,100]');
INSERT INTO changes VALUES(2,0,2,'[1,1,0,"d747e19b07185ce8","db5c85e35586059f","64ff37ee0a2482bc","9f7425854739af3d",176,14,0,310,0,448,null,null,17,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,0,4,'[1,1,0,"e6219be240d8cbf1","db5c85e35586059f","39612f3f9fd0bbd4","088aff119238df41",176,14,0,310,0,448,null,null,17,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,0,6,'[1,1,0,"d747e19b07185ce8","db5c85e35586059f","64ff37ee0a2482bc","9f7425854739af3d",176,14,0,310,0,448,null,null,17,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,0,8,'[1,1,0,"8a92be48e52f50a9","db5c85e35586059f","e140b928dbe240a1","c93a985d2d9846b9",136,11,0,265,0,352,null,null,15,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,1,2,'[1,1,0,"7baa37960c97ac49","db5c85e35586059f","0a242b9217a47210","4c0a009c93be01ed",136,11,0,265,0,352,null,null,15,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,1,4,'[0]');
INSERT INTO changes VALUES(2,2,4,'[1,1,0,"7baa37960c97ac49","db5c85e35586059f","0a242b9217a47210","d0fb334edaf1772b",136,11,0,265,0,352,null,null,15,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(2,2,10,'[1,1,0,"c8bb223de2f12dd9","db5c85e35586059f","53bb296fd0f7f673","53ab8bf2efa5cb22",176,14,0,310,0,448,null,null,17,0,0,0,0,7,0,100,100]');
INSERT INTO changes VALUES(3,0,11,'[2,0,1,"","","","",100,1]');
INSERT INTO changes VALUES(3,0,12,'[2,0,1,"","","","",150,1]');
INSERT INTO changes VALUES(4,0,13,'[2,0,0,"","","","",10]');
INSERT INTO changes VALUES(4,1,13,'[2,0,0,"","","","",20]');
CREATE TABLE timings (
  frame_id INTEGER NOT NULL REFERENCES frames,
  position INTEGER NOT NULL,
  page     INTEGER NOT NULL,
  figures  TEXT NOT NULL,
  samples  TEXT NOT NULL,
  PRIMARY KEY (frame_id, position, page)
);
INSERT INTO timings VALUES(1,6,0,'[1300160,195796.5]','2530299 70021,334276 57317,');
INSERT INTO timings VALUES(1,7,0,'[103364,92633]','');
INSERT INTO timings VALUES(2,6,0,'[78857.5,102857]','118892 38823,155721 49993,');
INSERT INTO timings VALUES(2,7,0,'[70102,81864]','');
INSERT INTO timings VALUES(3,6,0,'[197550,null,137036]','322845 72255,,224810 49262,');
INSERT INTO timings VALUES(3,7,0,'[302246,null,66214]','');
INSERT INTO timings VALUES(4,6,0,'[152926,null,79829.5]','224891 80961,,123752 35907,');
INSERT INTO timings VALUES(4,7,0,'[1478398,null,86231]','');
INSERT INTO timings VALUES(5,6,0,'[203076,null,127504]','295614 110538,,194976 60032,');
INSERT INTO timings VALUES(5,7,0,'[122810,null,79449]','');
INSERT INTO timings VALUES(6,6,0,'[122259.5,null,115206]','198322 46197,,193052 37360,');
INSERT INTO timings VALUES(6,7,0,'[105937,null,76292]','');
INSERT INTO timings VALUES(7,6,0,'[179336,null,193728]','290374 68298,,231594 155862,');
INSERT INTO timings VALUES(7,7,0,'[81422,null,110608]','');
INSERT INTO timings VALUES(8,6,0,'[287729,null,102792]','536615 38843,,160089 45495,');
INSERT INTO timings VALUES(8,7,0,'[79299,null,96571]','');
INSERT INTO timings VALUES(9,6,0,'[153297,null,3946921]','234148 72446,,7783255 110587,');
INSERT INTO timings VALUES(9,7,0,'[130654,null,90159]','');
INSERT INTO timings VALUES(10,6,0,'[118532,null,88686]','192781 44283,,136185 41187,');
INSERT INTO timings VALUES(10,7,0,'[102091,null,75941]','');
CREATE TABLE blobs (
  hash INTEGER PRIMARY KEY,
  data BLOB NOT NULL
);
INSERT INTO blobs VALUES(-9002443086229537496,X'28b52ffd44001a016d030082441017a0850a2d462dec8490b82d8030f9fba494094d2500870180eb7f43a49ea303312593e830c782beac5d628165fcdaa58506c8a863fd98a02163ae5f724a35138a10007008ae55238001636a0c44f862160c3e0c88302042aa9680fa28066440694f65b6a7320d24acf618ef127a');
INSERT INTO blobs VALUES(-8810358049135623027,X'28b52ffd04004104006100038010400502000000001032547661000380104085020000000098badcfe690003e2230061005b0204002889040405020102040110004001062003030104690108e003062000319004000000140a140800cc0000160040200ce0030a10003191040000000000140800cc140c960061007e640000100031010380040000000c7e00700000000019c97649');
INSERT INTO blobs VALUES(-8588162767312501242,X'28b52ffd04000905002376657273696f6e203435300a6c61796f7574286c6f63616c5f73697a655f78203d2036342920696e3b0a6c61796f75742862696e64696e67203d203029206275666665722042207b2075696e7420765b5d3b207d3b0a766f6964206d61696e2829207b2075696e742069203d20676c5f476c6f62616c496e766f636174696f6e49442e782c2078203d20765b695d3b20765b695d203d2078202b20313b207d0ad24a0c4d');
INSERT INTO blobs VALUES(-8325390003195028388,X'28b52ffd04005904007b22636f6465223a2239313030363734613838353735326366222c2270726f66696c65223a2261626132666335326462353831343936222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22632e636f6d70222c2274657874223a2232386664333830353832366266353161227d5d7dc1d13909');
INSERT INTO blobs VALUES(-8319232934095387672,X'28b52ffd040075010004025b7b226f6666736574223a33322c226c696e65223a347d2c3430303536347d5d040080409d9ce9240ddd261e9e2f03b3');
INSERT INTO blobs VALUES(-7998279368397335857,X'28b52ffd0400e10100008001b0000108f4000000fa000046d7030c0104820000347fc08cbf001030e000010180703f8cbf010046d701030504001070e000010180000081bf7249be6a');
INSERT INTO blobs VALUES(-7633906812320322956,X'28b52ffd0400c100005b7b226f6666736574223a31322c226c696e65223a347d5dcd2c9571');
INSERT INTO blobs VALUES(-6956894270024732867,X'28b52ffd04005904007b22636f6465223a2266303531393735393062313133616532222c2270726f66696c65223a2233386132333739653930663065363132222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2237636531353632346338646662626564227d5d7dfc3b566d');
INSERT INTO blobs VALUES(-6079019114199247722,X'28b52ffd4400e2007d03008204101690210edf3173efa1258d16c64a764892724991c96e0502e1b2b8a8838cb2ba8c9a9aba17d0e43e3b6a48bfecb3934c617e24fb4d11cbfcb0df0e43681d10041200639001f8f060a2dd2c017cb82a70800fa75a027c97aa05c1c7c022c0870064537d4d2a50a4fa17e4a6a009b02a87');
INSERT INTO blobs VALUES(-5741806276226606665,X'28b52ffd0400c10400008001b0000108f4000000fa000046d7030c0104820002348700004a000d047e8000064c0255047eff040410feff7f4f7fc08cbf001030e001040180020f047e030069d50207020003006ad5020702000207044a703f8cbf02006ad504050200030069d50005020081040a4a0407064c0007867d0301084c020b0402030906268104084a0007867d02090002001070e001000180000081bfb7195baa');
INSERT INTO blobs VALUES(-3946674597472483655,X'28b52ffd04005904007b22636f6465223a2238356262353230383939343438343864222c2270726f66696c65223a2238333130653562356336396466643238222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2238386430623737373135316134363036227d5d7dc7cf15eb');
INSERT INTO blobs VALUES(-3388057880892442837,X'28b52ffd04005904007b22636f6465223a2236323834663538323663366562363432222c2270726f66696c65223a2238333130653562356336396466643238222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22622e636f6d70222c2274657874223a2232386664333830353832366266353161227d5d7d6677a29b');
INSERT INTO blobs VALUES(-1583232439355918710,X'28b52ffd04008105006100038010400502000000001032547661000380104085020000000098badcfe690003e2230061005b0204002889040405020102040110004001062003030104690108e00306200040000ae00306300031a004000000140c140800cc00001600389003002002050e050c46d2050a4600384113002002050f050d46d2050b4600012000e2010011003141040000000000140800cc140e960061007e640000100031010380040000000c7e00700000000094c40a78');
INSERT INTO blobs VALUES(-1559113997745544412,X'28b52ffd0400410400008001b0000108f4000000fa000046d7030c0104820002348300004a000d047e8000064c0255047eff040410feff7f4f7fc08cbf001030e001040180020f047e030069d50207020003006ad5020702000207044a703f8cbf02006ad504050200020069d5000502000405044c0201064c020704260201004c02010026001070e001000180000081bf2fed14c5');
INSERT INTO blobs VALUES(-1129955622799721758,X'28b52ffd04008105006100038010400502000000001032547661000380104085020000000098badcfe690003e2230061005b0204002889040405020102040110004001062003030104690108e00306200040000ae00306100031a004000000140c140800cc00001600389003002002050e050c46c2050a4600384113002002050f050d46c2050b4600012000e2010011003141040000000000140800cc140e960061007e640000100031010380040000000c7e007000000000672d53bc');
INSERT INTO blobs VALUES(-752031873875009565,X'28b52ffd04008105006100038010400502000000001032547661000380104085020000000098badcfe690003e2230061005b0204002889040405020102040110004001062003030104690108e00306200040000ae00306700031a004000000140c140800cc00001600389003002002050e050c46c2050a4600384113002002050f050d46c2050b4600012000e2010011003141040000000000140800cc140e960061007e640000100031010380040000000c7e0070000000000e53004c');
INSERT INTO blobs VALUES(-648546118164684784,X'28b52ffd0400c10100008001b0000108f4000000fa000046d7030c0104820000347fc08cbf001030e000010180703f8cbf8102024a001070e000010180000081bf8e87e89c');
INSERT INTO blobs VALUES(615584750022221633,X'28b52ffd04005904007b22636f6465223a2266353930336566656331653839666533222c2270726f66696c65223a2233386132333739653930663065363132222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2236313131386133643539643164303762227d5d7d0c2f0380');
INSERT INTO blobs VALUES(1728684756663815065,X'28b52ffd0400c10400008001b0000108f4000000fa000046d7030c0104820002348100004a000d047e8000064c0255047eff040410feff7f4f7fc08cbf001030e001040180020f047e030069d50207020003006ad5020702000207044a703f8cbf02006ad504050200030069d50005020081040a4a0407064c0007867d0301084c020b0402030906268104084a0007867d02090002001070e001000180000081bfef5f86ec');
INSERT INTO blobs VALUES(2953578526939018522,X'28b52ffd04000905002376657273696f6e203435300a6c61796f7574286c6f63616c5f73697a655f78203d2036342920696e3b0a6c61796f75742862696e64696e67203d203029206275666665722042207b2075696e7420765b5d3b207d3b0a766f6964206d61696e2829207b2075696e742069203d20676c5f476c6f62616c496e766f636174696f6e49442e782c2078203d20765b695d3b20765b695d203d2078202a20333b207d0a946d7640');
INSERT INTO blobs VALUES(4080885366527157778,X'28b52ffd4400ad013504000285111790870a5d877d948c97aac530e7d8666413bf2ecb64b702827c313ace3513af8083e737440b22f9d0bcc3b3ac5b6283e5cb754b0b1590ef635d3002817cb82e52538ab021101800556561590a381121001f56b530a034558b050a565d98c5ea66344b035f9b0a14f021194006be06889aaac5a06614030aa0e0a732f153190c1256503e9d82be');
INSERT INTO blobs VALUES(4671461802164955839,X'28b52ffd04005904007b22636f6465223a2239313030363734613838353735326366222c2270726f66696c65223a2261626132666335326462353831343936222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22622e636f6d70222c2274657874223a2232386664333830353832366266353161227d5d7db6a4e4c9');
INSERT INTO blobs VALUES(5213724692371303089,X'28b52ffd64b9037d0500d246151890370db8ca664040ded6c4ef8eb4262d29d3179cafff5802821f3eed69a7d36c5e052c61876a7b62f14c9fb7684354ff728d69f77d2c873b4d25740c8c2a369590710aa78ada5472109053c54c252815055286402f207033860387502e115ed8d7be88630515c8d2aa85e0adac82c62cc1524190f1eb79313e562fee13cbfdf04c04994f968b0f27182a0832fc35f2227c08329f2cf78720fbc9723fb6881f06b299af498022f917e466a15d6d179c');
INSERT INTO blobs VALUES(5219549626308154364,X'28b52ffd04005904007b22636f6465223a2265613563656131343630303961333234222c2270726f66696c65223a2234383561646566626635373936616231222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22622e636f6d70222c2274657874223a2234663438613632666330666431623262227d5d7debd600d4');
INSERT INTO blobs VALUES(5392979941145768027,X'28b52ffd647d04fd0500a2c7161890370db8ca6e4240ded6c4ef8eb42d2429d3179cafff580281631aeafd706f7cda6da7d16cd682d8f5a1daee8902cfd4cf5bb361aa7fb9c6b4fb3e96c39da612420447159b4ae8388553456d6a80109253c54c0d50328ca40c80362090330d07872877615f63d488da227eb8b05f5bc487b9b0a3d22e2869d727905556694a166ba9e04d0cb27cad6e699f2cd78720fb3550beb3b0af05453e9c20c327e8827d08329f2cf7c320fbc4721f5bc40f0fb2c9af498222f92fc88d4001d54b666a');
INSERT INTO blobs VALUES(5479192569143230957,X'28b52ffd04005904007b22636f6465223a2236323834663538323663366562363432222c2270726f66696c65223a2238333130653562356336396466643238222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22632e636f6d70222c2274657874223a2232386664333830353832366266353161227d5d7d811f59ed');
INSERT INTO blobs VALUES(5712998851350960939,X'28b52ffd04003905002376657273696f6e203435300a6c61796f7574286c6f63616c5f73697a655f78203d2036342920696e3b0a6c61796f75742862696e64696e67203d203029206275666665722042207b2075696e7420765b5d3b207d3b0a766f6964206d61696e2829207b2075696e742069203d20676c5f476c6f62616c496e766f636174696f6e49442e782c2078203d20765b695d3b20765b695d203d20782025202869202b2033293b207d0afbe2b0ed');
INSERT INTO blobs VALUES(5873722578903393276,X'28b52ffd04005904007b22636f6465223a2231376664383561303931393434623939222c2270726f66696c65223a2234616437623661656538636366303562222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2237636531353632346338646662626564227d5d7da7c81bee');
INSERT INTO blobs VALUES(6029066401684507426,X'28b52ffd04005904007b22636f6465223a2265613037336137633137353062363861222c2270726f66696c65223a2233386132333739653930663065363132222c226c696e6573223a2238633863323562393366383338336538222c22736f7572636573223a5b7b226e616d65223a22622e636f6d70222c2274657874223a2234663438613632666330666431623262227d5d7d79d65c37');
INSERT INTO blobs VALUES(6994523692387651707,X'28b52ffd04003905002376657273696f6e203435300a6c61796f7574286c6f63616c5f73697a655f78203d2036342920696e3b0a6c61796f75742862696e64696e67203d203029206275666665722042207b2075696e7420765b5d3b207d3b0a766f6964206d61696e2829207b2075696e742069203d20676c5f476c6f62616c496e766f636174696f6e49442e782c2078203d20765b695d3b20765b695d203d2078202f202869202b2037293b207d0a654ee183');
INSERT INTO blobs VALUES(7099068853156492866,X'28b52ffd04004104006100038010400502000000001032547661000380104085020000000098badcfe690003e2230061005b0204002889040405020102040110004001062003030104690108e003062000319004000000140a140800cc0000160041200c60020a30003191040000000000140800cc140c960061007e640000100031010380040000000c7e00700000000072d8846c');
INSERT INTO blobs VALUES(7211662156862420041,X'28b52ffd4400e20075030082c40f16a0a10aff83675c5921714b8090babd8978d4da550a06c4892a2a7e9421e895e0f379bdc193acd95145f2e59a9d6402c65772dd1460191faedb61082d0b861200639001f8f060a2dd2c017cb82a70800fa75a027c97aa05c1c7c022c0870064537d4d2a50a4fa17e4a6a0fb9bbf9a');
INSERT INTO blobs VALUES(8431103985013309932,X'28b52ffd04005904007b22636f6465223a2266366666653662646465353565303130222c2270726f66696c65223a2236343134663838356362653937343439222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2238386430623737373135316134363036227d5d7ddbd7a20f');
INSERT INTO blobs VALUES(8998568246451878893,X'28b52ffd04003905002376657273696f6e203435300a6c61796f7574286c6f63616c5f73697a655f78203d2036342920696e3b0a6c61796f75742862696e64696e67203d203029206275666665722042207b2075696e7420765b5d3b207d3b0a766f6964206d61696e2829207b2075696e742069203d20676c5f476c6f62616c496e766f636174696f6e49442e782c2078203d20765b695d3b20765b695d203d2078202f202869202b2031293b207d0af17c7618');
INSERT INTO blobs VALUES(9128935423739698669,X'28b52ffd04005904007b22636f6465223a2262303531303139636638363739396237222c2270726f66696c65223a2234616437623661656538636366303562222c226c696e6573223a2239363065656133333462333636613734222c22736f7572636573223a5b7b226e616d65223a22612e636f6d70222c2274657874223a2236313131386133643539643164303762227d5d7dc5a0bde1');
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
INSERT INTO steps VALUES(4,1,1,2,'unchanged',0,0,'{"renamed":1}',X'0000000000806a400000000000806a400000000000806a400000000000804340000000000080434000000000008043400000000000000000000000000000000000000000000000000000000000908840000000000090884000000000009088400000000000000000000000000000000000000000000000000000000000808340000000000080834000000000008083400000008094d3364100000000502d14410000008094d3364100000000e8ec07410000000098b0084100000000e8ec0741000000000000204000000000000020400000000000002040000000000000304000000000000030400000000000003040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000404000000000000040400000000000004040000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940','');
INSERT INTO steps VALUES(4,2,2,2,'unchanged',0,0,'{"renamed":1}',X'0000000000807340000000000080734000000000008073400000000000003940000000000000394000000000000039400000000000000000000000000000000000000000000000000000000000f881400000000000f881400000000000f8814000000000000000000000000000000000000000000000000000000000000089400000000000008940000000000000894000000000942e064100000000ccfc0c4100000000942e064100000000f08c024100000000a83e064100000000f08c02410000000000004040000000000000404000000000000040400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002c400000000000002c400000000000002c40000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940','');
INSERT INTO steps VALUES(7,1,3,5,'regressed',0,0,'{"hurt":1}',X'0000000000806a400000000000005d400000000000806a4000000000008043400000000000003440000000000080434000000000000000000000000000000000000000000000000000000000009088400000000000c08640000000000090884000000000000000000000000000000000000000000000000000000000008083400000000000007440000000000080834000000000e86b14410000000020c5164100000000e86b144100000000307d164100000000f070074100000000307d1641000000000000204000000000000010400000000000002040000000000000304000000000000030400000000000003040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000404000000000000040400000000000004040000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('rdna2-w32: shaders/a.comp compute: code-bytes 56 -> 152 (+171.43%), by the source\nrdna2-w32: total code-bytes 116 -> 212 (+82.76%)\nrdna2-w32: shaders/a.comp compute: instructions 10 -> 29 (+190.00%), by the source\nrdna2-w32: total instructions 20 -> 39 (+95.00%)\nrdna2-w32: shaders/a.comp compute: cycles 364 -> 422 (+15.93%), by the source','\n',char(10)));
INSERT INTO steps VALUES(7,2,4,5,'regressed',0,0,'{"hurt":1}',X'0000000000807340000000000000714000000000008073400000000000003940000000000000364000000000000039400000000000000000000000000000000000000000000000000000000000f8814000000000009080400000000000f88140000000000000000000000000000000000000000000000000000000000000894000000000000086400000000000008940000000009c690c4100000000e4d51741000000009c690c4100000000d5df374100000000f077054100000000d5df374100000000000040400000000000003e4000000000000040400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002c400000000000002c400000000000002c40000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('gen12-simd16: shaders/a.comp compute: code-bytes 136 -> 176 (+29.41%), by the source\ngen12-simd16: total code-bytes 272 -> 312 (+14.71%)\ngen12-simd16: shaders/a.comp compute: instructions 11 -> 14 (+27.27%), by the source\ngen12-simd16: total instructions 22 -> 25 (+13.64%)\ngen12-simd16: shaders/a.comp compute: cycles 265 -> 310 (+16.98%), by the source','\n',char(10)));
INSERT INTO steps VALUES(2,1,5,3,'regressed',0,0,'{"hurt":1}',X'0000000000806a400000000000005d400000000000806a4000000000008043400000000000003440000000000080434000000000000000000000000000000000000000000000000000000000009088400000000000c08640000000000090884000000000000000000000000000000000000000000000000000000000008083400000000000007440000000000080834000000000502d14410000000020c5164100000000502d14410000000098b0084100000000f07007410000000098b00841000000000000204000000000000010400000000000002040000000000000304000000000000030400000000000003040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000404000000000000040400000000000004040000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('rdna2-w32: shaders/a.comp compute: code-bytes 56 -> 152 (+171.43%), by the source\nrdna2-w32: total code-bytes 116 -> 212 (+82.76%)\nrdna2-w32: shaders/a.comp compute: instructions 10 -> 29 (+190.00%), by the source\nrdna2-w32: total instructions 20 -> 39 (+95.00%)\nrdna2-w32: shaders/a.comp compute: cycles 364 -> 422 (+15.93%), by the source','\n',char(10)));
INSERT INTO steps VALUES(2,2,6,3,'regressed',0,0,'{"hurt":1}',X'0000000000807340000000000000714000000000008073400000000000003940000000000000364000000000000039400000000000000000000000000000000000000000000000000000000000f8814000000000009080400000000000f8814000000000000000000000000000000000000000000000000000000000000089400000000000008640000000000000894000000000ccfc0c4100000000e4d5174100000000ccfc0c4100000000a83e064100000000f077054100000000a83e064100000000000040400000000000003e4000000000000040400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002c400000000000002c400000000000002c40000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('gen12-simd16: shaders/a.comp compute: code-bytes 136 -> 176 (+29.41%), by the source\ngen12-simd16: total code-bytes 272 -> 312 (+14.71%)\ngen12-simd16: shaders/a.comp compute: instructions 11 -> 14 (+27.27%), by the source\ngen12-simd16: total instructions 22 -> 25 (+13.64%)\ngen12-simd16: shaders/a.comp compute: cycles 265 -> 310 (+16.98%), by the source','\n',char(10)));
INSERT INTO steps VALUES(3,1,7,NULL,'',0,0,'{}',X'0000000000005d40010000000000f87f010000000000f87f0000000000003440010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000c08640010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000007440010000000000f87f010000000000f87f0000000020c51641010000000000f87f010000000000f87f00000000f0700741010000000000f87f010000000000f87f0000000000001040010000000000f87f010000000000f87f0000000000003040010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000004040010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000005940010000000000f87f010000000000f87f0000000000005940010000000000f87f010000000000f87f','');
INSERT INTO steps VALUES(3,2,8,NULL,'',0,0,'{}',X'0000000000007140010000000000f87f010000000000f87f0000000000003640010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000908040010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000008640010000000000f87f010000000000f87f00000000e4d51741010000000000f87f010000000000f87f00000000f0770541010000000000f87f010000000000f87f0000000000003e40010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000002c40010000000000f87f010000000000f87f0000000000000000010000000000f87f010000000000f87f0000000000005940010000000000f87f010000000000f87f0000000000005940010000000000f87f010000000000f87f','');
INSERT INTO steps VALUES(6,1,9,3,'regressed',0,0,'{"hurt":1}',X'00000000000068400000000000005d40000000000000684000000000008041400000000000003440000000000080414000000000000000000000000000000000000000000000000000000000005888400000000000c086400000000000588840000000000000000000000000000000000000000000000000000000000080814000000000000074400000000000808140000000003d484f410000000020c51641000000003d484f410000000068f40a4100000000f07007410000000068f40a410000000000001c4000000000000010400000000000001c40000000000000304000000000000030400000000000003040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000404000000000000040400000000000004040000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('rdna2-w32: shaders/b.comp compute: code-bytes 60 -> 136 (+126.67%), by the source\nrdna2-w32: total code-bytes 116 -> 192 (+65.52%)\nrdna2-w32: shaders/b.comp compute: instructions 10 -> 25 (+150.00%), by the source\nrdna2-w32: total instructions 20 -> 35 (+75.00%)\nrdna2-w32: shaders/b.comp compute: cycles 364 -> 415 (+14.01%), by the source','\n',char(10)));
INSERT INTO steps VALUES(6,2,10,3,'regressed',0,0,'{"hurt":1}',X'0000000000807340000000000000714000000000008073400000000000003940000000000000364000000000000039400000000000000000000000000000000000000000000000000000000000f8814000000000009080400000000000f8814000000000000000000000000000000000000000000000000000000000000089400000000000008640000000000000894000000000904b094100000000e4d5174100000000904b09410000000080bb054100000000f07705410000000080bb054100000000000040400000000000003e4000000000000040400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002c400000000000002c400000000000002c40000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940',replace('gen12-simd16: shaders/b.comp compute: code-bytes 136 -> 176 (+29.41%), by the source\ngen12-simd16: total code-bytes 272 -> 312 (+14.71%)\ngen12-simd16: shaders/b.comp compute: instructions 11 -> 14 (+27.27%), by the source\ngen12-simd16: total instructions 22 -> 25 (+13.64%)\ngen12-simd16: shaders/b.comp compute: cycles 265 -> 310 (+16.98%), by the source','\n',char(10)));
INSERT INTO steps VALUES(5,1,7,6,'improved',0,0,'{"helped":1}',X'0000000000005d4000000000000068400000000000005d400000000000003440000000000080414000000000000034400000000000000000000000000000000000000000000000000000000000c0864000000000005888400000000000c086400000000000000000000000000000000000000000000000000000000000007440000000000080814000000000000074400000000020c51641000000003d484f410000000020c5164100000000f07007410000000068f40a4100000000f070074100000000000010400000000000001c400000000000001040000000000000304000000000000030400000000000003040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000404000000000000040400000000000004040000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940','');
INSERT INTO steps VALUES(5,2,8,6,'improved',0,0,'{"helped":1}',X'00000000000071400000000000807340000000000000714000000000000036400000000000003940000000000000364000000000000000000000000000000000000000000000000000000000009080400000000000f88140000000000090804000000000000000000000000000000000000000000000000000000000000086400000000000008940000000000000864000000000e4d5174100000000904b094100000000e4d5174100000000f07705410000000080bb054100000000f07705410000000000003e4000000000000040400000000000003e400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002c400000000000002c400000000000002c40000000000000000000000000000000000000000000000000000000000000594000000000000059400000000000005940000000000000594000000000000059400000000000005940','');
INSERT INTO steps VALUES(8,3,11,NULL,'',0,0,'{}',X'0000000000005940010000000000f87f010000000000f87f000000000000f03f010000000000f87f010000000000f87f','');
INSERT INTO steps VALUES(9,3,12,8,'regressed',0,0,'{"hurt":1}',X'0000000000c0624000000000000059400000000000c06240000000000000f03f000000000000f03f000000000000f03f',replace('shader-db: a.shader_test FS SIMD16: instructions 100 -> 150 (+50.00%), by the compiler\nshader-db: total instructions 100 -> 150 (+50.00%)','\n',char(10)));
INSERT INTO steps VALUES(10,4,13,NULL,'',0,0,'{}',X'0000000000003e40010000000000f87f010000000000f87f','');
CREATE TABLE renames (
  config_id INTEGER NOT NULL,
  old_slot  INTEGER NOT NULL,
  new_slot  INTEGER NOT NULL,
  PRIMARY KEY (config_id, old_slot, new_slot)
) WITHOUT ROWID;
INSERT INTO renames VALUES(1,2,1);
INSERT INTO renames VALUES(2,2,1);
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
INSERT INTO watches VALUES(2,1,0,0,0,1,57.679999999999999717);
INSERT INTO watches VALUES(2,1,1,0,0,1,104.0);
INSERT INTO watches VALUES(2,1,2,0,1,1,10.30000000000000071);
INSERT INTO watches VALUES(2,1,3,0,1,1,19.5);
INSERT INTO watches VALUES(2,1,4,0,3,1,374.92000000000001592);
INSERT INTO watches VALUES(2,1,5,0,3,1,393.0);
INSERT INTO watches VALUES(2,1,6,0,5,1,164.80000000000001136);
INSERT INTO watches VALUES(2,1,7,0,5,1,312.0);
INSERT INTO watches VALUES(2,1,8,0,8,1,2.0600000000000000532);
INSERT INTO watches VALUES(2,1,9,0,8,1,4.0);
INSERT INTO watches VALUES(2,2,0,0,0,1,140.0800000000000125);
INSERT INTO watches VALUES(2,2,1,0,0,1,156.0);
INSERT INTO watches VALUES(2,2,2,0,1,1,11.330000000000000071);
INSERT INTO watches VALUES(2,2,3,0,1,1,12.5);
INSERT INTO watches VALUES(2,2,4,0,3,1,272.94999999999998863);
INSERT INTO watches VALUES(2,2,5,0,3,1,287.5);
INSERT INTO watches VALUES(2,2,6,0,5,1,362.56000000000000228);
INSERT INTO watches VALUES(2,2,7,0,5,1,400.0);
INSERT INTO watches VALUES(2,2,8,0,8,1,15.449999999999999289);
INSERT INTO watches VALUES(2,2,9,0,8,1,16.0);
INSERT INTO watches VALUES(6,1,0,2,0,1,61.799999999999997157);
INSERT INTO watches VALUES(6,1,1,2,0,1,98.0);
INSERT INTO watches VALUES(6,1,2,2,1,1,10.30000000000000071);
INSERT INTO watches VALUES(6,1,3,2,1,1,17.5);
INSERT INTO watches VALUES(6,1,4,2,3,1,374.92000000000001592);
INSERT INTO watches VALUES(6,1,5,2,3,1,389.49999999999999999);
INSERT INTO watches VALUES(6,1,6,2,5,1,164.80000000000001136);
INSERT INTO watches VALUES(6,1,7,2,5,1,280.0);
INSERT INTO watches VALUES(6,1,8,2,8,1,2.0600000000000000532);
INSERT INTO watches VALUES(6,1,9,2,8,1,3.5);
INSERT INTO watches VALUES(6,2,0,2,0,1,140.0800000000000125);
INSERT INTO watches VALUES(6,2,1,2,0,1,156.0);
INSERT INTO watches VALUES(6,2,2,2,1,1,11.330000000000000071);
INSERT INTO watches VALUES(6,2,3,2,1,1,12.5);
INSERT INTO watches VALUES(6,2,4,2,3,1,272.94999999999998863);
INSERT INTO watches VALUES(6,2,5,2,3,1,287.5);
INSERT INTO watches VALUES(6,2,6,2,5,1,362.56000000000000228);
INSERT INTO watches VALUES(6,2,7,2,5,1,400.0);
INSERT INTO watches VALUES(6,2,8,2,8,1,15.449999999999999289);
INSERT INTO watches VALUES(6,2,9,2,8,1,16.0);
INSERT INTO watches VALUES(7,1,0,0,0,1,57.679999999999999717);
INSERT INTO watches VALUES(7,1,1,0,0,1,104.0);
INSERT INTO watches VALUES(7,1,2,0,1,1,10.30000000000000071);
INSERT INTO watches VALUES(7,1,3,0,1,1,19.5);
INSERT INTO watches VALUES(7,1,4,0,3,1,374.92000000000001592);
INSERT INTO watches VALUES(7,1,5,0,3,1,393.0);
INSERT INTO watches VALUES(7,1,6,0,5,1,164.80000000000001136);
INSERT INTO watches VALUES(7,1,7,0,5,1,312.0);
INSERT INTO watches VALUES(7,1,8,0,8,1,2.0600000000000000532);
INSERT INTO watches VALUES(7,1,9,0,8,1,4.0);
INSERT INTO watches VALUES(7,2,0,0,0,1,140.0800000000000125);
INSERT INTO watches VALUES(7,2,1,0,0,1,156.0);
INSERT INTO watches VALUES(7,2,2,0,1,1,11.330000000000000071);
INSERT INTO watches VALUES(7,2,3,0,1,1,12.5);
INSERT INTO watches VALUES(7,2,4,0,3,1,272.94999999999998863);
INSERT INTO watches VALUES(7,2,5,0,3,1,287.5);
INSERT INTO watches VALUES(7,2,6,0,5,1,362.56000000000000228);
INSERT INTO watches VALUES(7,2,7,0,5,1,400.0);
INSERT INTO watches VALUES(7,2,8,0,8,1,15.449999999999999289);
INSERT INTO watches VALUES(7,2,9,0,8,1,16.0);
INSERT INTO watches VALUES(9,3,0,0,0,1,103.0);
INSERT INTO watches VALUES(9,3,1,0,0,1,125.0);
CREATE TABLE alerts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  run          INTEGER NOT NULL UNIQUE REFERENCES runs,
  acknowledged INTEGER NOT NULL DEFAULT 0,
  recovered_by INTEGER REFERENCES commits,
  notified     INTEGER NOT NULL DEFAULT 0,
  opened       INTEGER NOT NULL,
  updated      INTEGER NOT NULL,
  note         TEXT NOT NULL DEFAULT ''
, withdrawn INTEGER NOT NULL DEFAULT 0);
INSERT INTO alerts VALUES(1,2,1,NULL,0,1799357315,1799357318,replace('Needed for "correctness";\nsee the café thread','\n',char(10)),0);
INSERT INTO alerts VALUES(2,7,0,NULL,0,1799357315,1799357316,'',1);
INSERT INTO alerts VALUES(3,6,1,5,0,1799357315,1799357318,'Reverted',0);
INSERT INTO alerts VALUES(4,9,0,NULL,0,1799357316,1799357316,'',0);
CREATE TABLE blockers (
  run       INTEGER PRIMARY KEY,
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL
);
INSERT INTO blockers VALUES(9,3,0,12);
CREATE TABLE outlines (
  run         INTEGER NOT NULL,
  config_id   INTEGER NOT NULL,
  fingerprint INTEGER NOT NULL,
  data        BLOB NOT NULL,
  PRIMARY KEY (run, config_id)
);
INSERT INTO outlines VALUES(4,1,8392085432066478715,X'28b52ffd64ba0efd1900b22b7c2c8007c800cff33c1f96d040e2d7b7ef8c2d97a13d9b10ef94449d455783790864317b9322c97d08b6fce785080da54c85fd5412e843295361e3a4ce7a5d411f06797efdc4ef276c44092500d569e11333472fd46fe0792d25994ac21314b13a8289d1cabfae602566bf111f10a5139152e13af5e8566ae94828b18319cbddcf78267f535ac8b177a066a4e69007bbb186187bc97008e21ef25e7ba929855476ca2c13378fa91f60e7ea711e664d26ee936023a4bff214b1f881c76e68080f2234ec4faa1b783c6dedf3905a2825e3608da1a658421432567ae848cd38da6b8f25d7d05a0a3c6d2d3c9d88c546c79a4b2e2184190a514c1d4c1d05f99989efe011d652e4a5c78ee6d433d25b87430e87c8a7f4a55dfa3c7333ec3817af0a49a322be12ab5fc37aed58875b4f2103496fbd55edcc91b919d7791a043b5f46e98360cb47d057fa34a9a187d23bdc63467bd57fb19ff46910929fe31f0edea75149c196fe4a1f9514ecc76ee8056cead9e63e0a36be2f5dc17dfa7e82a50dfb7ece6f68d87956a64fe3cf0a43e1a58d0dfb17afbd58001bc779f317e8d324d8f217af7f7b015b41a923e8d3f293ea4aac4cc3ce71cafb09a4ff803e4d67caf8e165c3ced5e7f544fee47aeed375663a1943c3aed39548adcdbd809dcc43b5021e7b803ead5642417995b7613fcd13412f027c204082452459758ca22800c240c41d30241b479e3b08cc204d7cb0300d0303c38f0be042b87b0e090ca570c985c0cd5254c37403ebef20b3d339404d63b5133cd34e72fc123e285aa83a8e3781081f20aa146a90d6288804b826dfd4ed0e00078090e728488b623730d2e070837c3a58aa8060c773d9a171569b66e5410519189a2b12e0e01fe448805771d37321a5c5db8750ea331839f0f406c7c3dc098e355a248a295cfd14b4a8e91880824b8ba6a9688c29cfb371c02a1224c0a9a609439cafb8407c8c7fceeb344d0ea472a70405caf1f1c89100afc26667547967ca1056ef80e819b21dec230311d3dd593e4196072c0b41dd09c203eb8e09386425e057e1cec03b7410c0d1db7f9b3069a026478bfe06000754ca080c3fc04c859a714849e057e1cac10c5e2c4b33f20ea4181f8aa2734ac085a742804ec26385098c49ca7bba08a318e05d88023d4d14d7');
INSERT INTO outlines VALUES(4,2,-5345995775332505242,X'28b52ffd640a0efd1800626b7b2c8019a001cff33c1fca35e07f7a92de94c46f5924d2deef5226165430c24ac21a7257a4dc15526c78f9cf0b118b391ffade3312389af3a1ef76a192565670c4e0caa6bd706d070e540a00e5596807f2422ed06ec0d73944218a5924e3801f242065c403a113bb32631978b9427b985322ac6b6b218a7249538ce37d1db5af954b57a590b492d65a321873cc25475214c29c9192a224ad298aa9b556a22ecfa79176d176f2e1fd5286f220e922ed917a47446ea627a2e1036dd970091126fcbd17ca06da4a871e2187e212430e43b59414453124b5c348494b943210e554a20cd61077ac84950e2df49488c6814eb9d6185392329c72a494a4a410fb3eb02134c271e6a13065a995a866b46431c79863b1e7ece83447fdd4fb0e65c33411274cc06620e56a501486b4c3352521c6626b51475ef8d46ba9448bf47eebc31ca5f7d888d9ccd182352469475bca19085394bb717a395aa414fbc23e1cf868b1d4f11eb999a3a58ef7b66cb8e27df275eed17ab7b52333f6e8b51f38f3efb5ef6dc3dfafa4cfd16ddf84a1d0d1817fef86e9150bde2d94f57681a3857a8fdd30ed7ac57b624e4670f4d80b6506d2e7ef17ca583b41e41e70b4f89d0f1f3afefd5296951ddc5e2adfa35379a77c0c7fa79219381de75ef1bec8037504b4e500476f2a36d21696a2bdfcbde79508ae08742060c222a2aa1e8ca228f0c140c41f10041b3fb1ef209c41fc5c1f8239f0d0f856c4e8e26e39242e9042c83604a650a202df5f86603e8d2cbecd5f09cffd8a1c8a830f8a36aaaecc4d20a20f109e093548eb142401ae968f537207e00352831cb8010d5acac0d4c059438d478a036c69787b860118c67518a73c838d035036780f6327c19204f82b201472e094046a7a46a16013a3a9aa196390e7da38604502bbe1749308a3af9050e1f363ee5c33e44c2a3795a0001c138f8404fc2a6c7246750da70f63750744cf90e860ff1988f8eece52136479c0b210d49c203fb0464cc52193c05f85cee03b741ec0c1db7f9a3068a0568e16e30d800fa87411183ec04c8d9a71481d40f173ed20238dcbd6b4bc0729c687a2e89c1270efa9f0a093f758610e6312f59e9432281ebef7a21a81cfa0');
INSERT INTO outlines VALUES(2,1,7523344546006842350,X'28b52ffd648b10fd1d0062af852b800761cff33c1f96d040f297b4ff9e7d4c42bddb13b64c61e3d3d5601e02594cdb3dd99d1bb93cf8cf0b110d2997e9f82524c046ca653ab689196775056c18dcf8f3135e3f81bed3a7014c97864f88f7b9617e03bf292989a87c822b30def4c5f21e855f5db1cabb5e9f459c73ce3952c6856d4375e9cfb2d4ab599f564c1d89a1a4feb531f1b5bb975a47a9d6478220495ba835b58ed612d5ce42e8a07450ebeb725144db782b1de1f84e7f111167225a36ec388e17d05f79b950f881b77e60080f22b0e34f4c37f036d2c9e620d5083a47ea7658239da0a5fa482db1a49375523a09490c1be934bc8c0b057d8aa944ada4933e883a1082143bac1562c900ff2eef1dfc82528990425a37c55682dad12d21a4144b2c411284c097f22155bca8f0c980f231de39afbce9f5d0d0e9d4164b2c490d9d03e9864eb774d0a4f1bea55e3ba3693030fdaf2ed4f2e385058edf2e2e807160d38eed2ff53a9e341a731cc35fc857d8347a9d76bab1a4a9633544258d9db5583b90e9afa09f58bde0dff70884b369a0468ea1bfc286753b7eeb075e702cfdd2cb0639b6f5a12b960dd757a0921dd7bff70fecf8c6b9b061fb9771303ca48f1dbfc2272f2c706c5facf70bb069b4e35b1785171c33a474046c18beb55f135fd9f17d11d64f00fd07b069f0958b231eb2e33b3d564fb89fa87ed9f08c57c6e5c08e6774e5494a2f2f384e44c4a402de7a00368c928201f984951dbfbc11012f04809f2040020084a0d03c8ca21400d140441e30a48d23e11d44cf204df060a1350c140abf7fd71c1e0c4cf0da013bdd10b87c29aa95e506d6a8039d3403213be0b051771d152cb1c173d07b4825dc0e8a66aa0e7b2710a90788140635486b148404b828dfeb98dd2ba0e797dd1788b35e189e30ac010cfd5d2e3aeac3cb14e045458097a8f3505b8442138c394044062ae66cb9ce095804e679d3076871237a422fab8e2fa150407684300b3318396095c158851904b1bb3c0da4d00ace4848ef480b894ee93d29f4a6a060164433126230be2b534e489601ab4880344ea3427042d3afec57e5bf8e3e13985019a938a0848ce0f8fdcf10348072ffa44531388ad1c6fd7fd47bbbe9c338800e889b21b983436480b8ba83bc24103a008a7950eb01278760b409f20347c5843f67081840d1cfa4a518e48f0ea377dc1f1003d302981ea7a3d7ac3561a681da9cc4611c91ce1170808966101e80c2fea12dc2a8881a971d2c819517483a82c1ce28f6c53cf8d83d81f980195907371b5ff3626096606a17730d37eb43a872c937117b4d0654a1046d2360516185c11d9014e27451a318e05d8802eb681ea1');
INSERT INTO outlines VALUES(2,2,-6625280148149144228,X'28b52ffd64d80f051d0042ee822b801984010c30c0c01cb90d428068f6d9c8242cdee413ffc999a31decbe9d8f937cb29b62afcf0c4d0887010d2997f9f86542808d94cb7c6c95196775056c18dcf8f315afef80c23e0d60ba2cbc8378a117e637f0db9aea462811f10efcc1024e572c10d2e4ab232c025eafd01ea48c0adb1842ca7543983b564bf5af8dcad7ee46d271ad563bce710e690731c58e3bdc590d710821a41bb25a5f974b22dac65be987c7773a8c87389568d9b0e33c5624fe88978a841f78eb06961061023f7e65ba81b7914e36a7973a2c1d07614877520b49ea68cd75eb6331d51242ebb8b4b091cec2cba848508828d5ba31b6963b7d349710a5563a883aad90fc5de0437805a5f2744a6e39d408697630049d4e8ba1d5d6492b79293fa10918133e1789840b78ce79049c5e0dcab9a5586acc1d7520d5bd109a345eb8d46b67340d06a61fd6855a86cc58f0f8ede202160636fdd8fe52efe349a331e771f20af908368dc514c21243dd0eb5a67f82bec2a6c15ab3d4c95ff88783b369a04e8f137f041bd4d0e3b76e60c663e9975e36e8b1ad9f38c2b2e1fa0fa8e4c7f5ef7d033fbe712e6cd8fe5d180a9f50c88f3fe193190b1e5b18ebfd026c1afdf8d605c18cc70b291d011b4ededaafca577e7c614cea2748fc07b069f0958b1f3ee1c7777aaceee0be52fdb2e119af8c8b811fcfe8082829bdcc78acc4c3a402de7a0036cc3a49445b403d5fe1c72f6f44c08c80952030020008819d798ca214f8d040c41f10641b3f41ee203a83a7fb8184027e927a856a180828f8eebb70782e3cc1031cf0bc0681659651013e5e86603ecd76a98967062790f690f06f07452355f89204421db0b63c10a90788b7053548cb14c404b82c9feebc23e800de9b41e8807b5210920212b981518392185a3d870733acb9be94c318764aaf0e82431ea9f75ce1e07e08b66c068b83573218eb300341e84e69948255a38ad3ab94f4c3590148f14b510bed0928c8d56852220dc67765ca89c71cb09c047471e2740407d3feb735c507a03962e00032a7cc17149a4a918a73256404c7ef7186b00194fb4a5a8ac13de968a01abeaa7015c44c1fc2813b20d20cd90e059101e2ea6ee59f5082024e0cc18813840f1c1d137e9c216c0045bf92968801d001ef803f20e6a405303d5e47af597fc258033539dd605c9198237400159b4174000afb879660a332ba2e383c78b30c4ca51fc121861fc90836a36a1110624d9a9075e002e3592cc6c40e92cbb0d470b33e848a4b3988907a622ca3fe91294cb681c41131a51a1dc3f742148417a061');
INSERT INTO outlines VALUES(6,1,-598188984594118857,X'28b52ffd647c108d1d00526f852b800761cff33c1f96d040f297b4ff9e7d4c42bddb13b64c61e3d3d5601e0259cc5e4ff19d1bb93cf8cf0b110d2997e9f82524c046ca653ab689196775056c18dcf8f3135e3f81bed3a7014c97864f88f7b9617e03bf292989a87c822b30def4c5f21e855f5db1cabb5e9f459c73ce3952c68565e72c4375e9cfae3e6b250942ab8fa45052ffda98f8daddad1042e7409262a7156a0d51476b0c69a9d941281dd4faba5c14d136de4a4738bed35f44c49988964d3b5e407fe5e542e107defa81213c88c08e3f31ddc0db48279b83546a96d271144b9224698614d2476a69b1668dce3929490c1be934bc8c0b057de7202a35438d106b0752e81ca4974a06f87779efe01794ca46184bab250959eb602c3582acd49284a104be940fa9e245854f06948ff1ce79e54daf07851a61e724c652373b542bd42aa149e37d4bbd7646d36060fa5f5da8e5c70b0b1cbf5d5c00e3c0a61ddb5fea753c6934e63886bf90afb069b493745b6db5858e84ad04616d1da5563b1235fd15f4136c1a2b9d05ffbe47209c4d03b5760cfd1536abdbf15b3ff08263e9975e36c8b1ad0f5db16cb8be0295ecb8febd7f60c737ce850ddbbf8c83e1217decf8153e79618163fb62bd5f804da31ddfba28bce09821a52360c3f0adfd9af8ca8eef8bb07e02e83f804d83af5c1cf1901ddfe9b17ac2fd44f5cb8667bc322e07763ca32b4f527a79c17122222615f0d603b06194140cc827acecf8e58d087821809c205022202495f58ca228008281883b60481b47c23b08cf204de86021350c040abf7cf71c1e8c4cf0a203764a20b0f552541ccb0dac5b072b69064276005ea3ee7a2b985e836799f7904ab81d144d545df24e20520f101a0c6a90d62808097055be5731fb2ba6d797e10bc4592f0c4c98696043619f8b0e7d3871a6ac5754cebf0765442834c198434064a0e29cc1260902d200431bd3876b517abcec665f24a100e50d8154673072d0c906f7c3da090ea48013b03e85669a66041454623409b2c618f16cf20e584a82c438952ac11115555c5e8d80087af8e933e50895918a034ac8088edfff0c410328f74b5a8ec13dd0c183f0350685eabbf174a11d6817c4cd90dcc121668038dd419e12083c000a3ca8fd80934330fa04f981a362c21f8984e2a0e87bd2520cf2f7b13931fa0788818900868fd3f135eb9c30d2406d4ee2348e48e70838c08bcd203a0065fc432dc2a88c1a971fa460cbcb928e61b0038a6a8c07fee65a483e3721efe026e36b520cac124ceb626ee7667f08252ef92362efc8089128929dca0b1606f7814411b18b8c0e80772f0a135a405b');
INSERT INTO outlines VALUES(6,2,-1786521258877467201,X'28b52ffd64c40f951c00f2ad812a801984010c30c0c01cb90d428068f6d9c8242cdeffd36572e66807bb6fe763f29becfdb1176d4c13c2610d2997e9f82524c046ca653ab6c98cb3ba02360c6efcf989d777405f9f06305d16de41bccf0bf31bf8652c752b4954de813f58bce98ae53d0abfba629577bd3e8b90322a2c5b0825a4595b8841b1ae7f6d4cbe76afa5ba752bc351a73576d04aeb2006e428d68ed358b3a6585f974b22dac65be908c777fa8b88389368d9b46305f4575e2a127ee0ad1f58428409ecf893e906de463ad99c74dac196a121854e1f49b5231918439a756bc40e42ea20c7c2463a0b2fa322415f4b89355b4b29e4b48121474b491da7a5c30af0eff21ec22b2895a78f0351086ad47a195643a70fb59062ea1c0abe940f69e2c584cf05946ff1ce39afbce9f5901044a575b0859c6440a95b213469bc6fa9d7ce681a0c4cffab0bb5fc98b1c0f1dbc5052c0e6cdab1fda55ec79346638e63f80af90a9b865aa9ad63a16686a4a67f827ec2a6b158afa3e1dff70884b369a03e1c437f850d62c8f15b3f30c3b1f44b2f1be4d8d687ae58365cff0195ecb8febd7f60c737ce850ddbbf8b43e1217decf8133e99b1c0b17db1de2fc0a6d18e6f5d1466385e48e908d8307c6bbf265fd9f17d11d64f00fd07b069f0958b231eb2e33b3d5677703fa97ed9f08c57c6e5c08e6774e5494a2f331c271131a980b71e800daf8689680ba8e727ecf8e58d08981180922030428014b0330f8ca214f8d040c41f10641b3f41ee203c83a7fb4070012b49bd42350c2c147cf75d383c179ee0010e785e83c01ecba8001f2f43309f26bad4c42e83133e7b48f8b783a2912a7c4902110eb85a1e88d403c4d6821aa4650a62025c96cf74de113a40b567103b601c2908b180446860a841c98606d7e1c10d6b862fe528861dd21b33cc39acb65be1407e08a26c068b834d6af07bd83bc1b18414975701e1879302a08ed23328b422a02052a3091031c694e78d3960390966e394e9084e68fa6595f6ff33c70b0ec0d35fbe50a1a984549c2a212371fcde33041a40b957d2520cee494703d5f05585ab2566fa100edc019166c87628880c1057772bff841214706208469c207ce0e898f0e30c610328fa4d5a260647c7bde3fe38312711c0f0f13a79cd5a13c61aa8c9e956e38a648eb003a86006e10128f51f6a828dcae8bae0f0e0cd32304d3f0687187d24116c06d5224288353721edc025c6b35c8ca91d249f61a9e1667f081597f21221f5c458547d90294cb681c41131a58c8ee17b380a1d3671da');
INSERT INTO outlines VALUES(5,1,9115077025478091591,X'28b52ffd64d30f551d00222f852b900731300cc3805353db9e4dfeba90b1495687e4fdb6945f7aeb279673153729d3277729e5f1c2d133b4090d299be9f82524c047ca663ab6cb8cb3ba023e0c6efcf98bd757d08750a306305d165e11eff3c2fc067e114249296689cc2b3c61f1a6279af728fcea8c65def5faec41ca9840ac0bd5a53fdb89ad466b294a4aab0f9512c74afd6be3f2b53b49ad21c9d11a435a7792524207a212865aa1d4dab16a8652ba2e1b44b48db7d20f8eeff4170f712ed1f269c709e8cfbc4c20fcc05b3730840711d8f12fd30dbc8d7422a5594a903e54538ba5443553ea40095314055948299d106a6461239d85973181a0af116a963a25d68e94a4d508512b29c0bfcd7b079fa05436636a3545216b1d8c2964a9a4119694a628f0a57c48117cbea9d7f18b089f0b28dfe221c4bce9d5801a610829c654373b92ee8452a2268df735f5da194f834103ada54effab0db5fc98b1c0f1dbc6052c0c7c90e35b1b86cf692c05616da12459ed509286946eabadb6d2a1b0e98fa0bff069a0b514fcfbfe70703e8dd5ed18fa337c526bc76fddc00cc7d22fbd7c92635b1f3a63f970fd042ad971fd7bdfc08e6f9c0d1fb67f1786c243fad8f1237c32638163fb62bd5f804fa31dc34fc86798e17821a523e0c3f015b42610911ddf1761fd04d07f009f065fd9f8e1213bbed36375c5fda5fae5c3335e191b033b9ed1992729bdcc70bcc4c3a402de7a003e9c544221f984951dbfbc1101330280a2a0b12d33243302605850d80c7022980133eb8ca214807840f4c843b445c2100add349c81174ce63edc47e28142f7abcf2b9c388f31a62f1deed9d01d6e89de6ee6850042607d47a9f9951cfc80b50b00cde00ff10ef92bdb47d1a490af4c67c04d6848cbe812a18be4972213901e8aad3969bbad914fce0a31f72c8e8c62b264f516d1c8e0cc16be9766762e2e5b8df7dd88272886c91f9b0541697c8b51940a0e512b442a664c3ce8b4a13eb1ab800527929c4889887386c5541368aac478b6710c35e18fa73d584116daf1d421a4639664307c8a7ae1c3b430dae5174dd84ce6265b9422cf424eb5d44382a806040223fbd96e1d1e46030da753c1a676da70393a8836cf74a834b3f6dc0de8920a1cd4c73bc9e382432439899e951ca71d0e611dc51defb22c247c2c12a95de8e01dfe4122bb08f1d12bed4d93863572378d560240e2f0a38699891f0c563b080108909e067018e60ef4d034005dde64d43741210d7c644a8823cd525da8d8f489148b345602eb163fe987aabaf6969c24828d459ac2bca9220944d5458eaa00ef70156bd823a0');
INSERT INTO outlines VALUES(7,1,-43533468413683836,X'28b52ffd647b10951d0012af842b900731300cc3805353db9e4dfebb90b1495687e4fdb6945f7a6bff59c2c20396c9bdb848298f178e9ea14d0d299be9f8251cc047ca663ab6cb8cb33a023e0a6efcf98bd757a00f356a00d3a5e115e27d6e98bfc0af52cc129957f085c59bae68dea3f0ab339679d7ebb30884104248caa8b06da82efd59a61a69d6a8175b876249a97f6d5cbe76a7d6106b74246cf542526b0b395a5356634b614aa1d4faba6c12d136de4a4738bed35f44c4b944cba71d2ba03ff3529170036ffdc00e1a3c60c7bf4c2ff036d2c907a1a6ac041d4b218b75d24a42561faa29a63442965248256a61239d86975191a06fb1a52c4469a551b28e94a4c510eb959832c0bfcd7b06afa054a6b492d66d314449ede8a6525a8b29a6244a4ae04bf990265e4cf85c40f9160fa167def47a6809b56a08534c512da123e996503785d2a4f1bea65e3be3692838fdaf36d4f2634602c76f1b47581cf8b463fb4dbd8e278de720c7f015f2193e8d465043dd98d2d681b464298d210461ed48a67f82fe823402ffbe47209c4f2375720cfd193eacdbf15b3f30c3b1f44b2f9fe4d8d687ce583e5c7f814a765cffde3fb0e31b67c387eddfc5c1f0903e76fc099fcc48e0d8be58ef13e0d368c7b7360c331c2fa4f4043e0cdfdaafcb57767c5f84f50f407f017c1a7c65e38887ecf84e8fd515ee2fd52f1f9ef1cad81cd8f18cce3c49e96586e32522264578eb01f870520b86e4135676fcf2c6046604809c205022200485e6018ca21400d140c41e30a48d23eb1d84cf204df060a1350c140abf7f170e0f862778d1013b2510b87a29aa8de506d6a803953403213be0ae51771d152cafc173cc7b4825dc0e8a66aa0e792710a907880c0635486b148404b82adfab98fd15d3ebcbf005e2ac170626cc34b0a1af8f8b0e7df8580564763be7a0e0088526187300880c54ccd96e9d13b408ccef481fd28291d113bdacb8bf446a01c911c228cc60e480530cee87b5131cf4b116a750e5d134d5f4a2a0601244532034c60ccf2573c09a12248e13a9243897e47f2e42594a4f275a80994ace142654422a0e9590d1387eaf33040da0dc3f69790c4a31dab8ff8f7a6f37651807da017133247770880c105777909704e20740310f6a3de0e4108c36417ee0a898f0e70ca10650f495b41c837ca0c3e41df80362605a00a3c7e9f09a35270c35502b27718d236273840e30d90ce20350e03fd445181551e3b28321b0f2b2a46318ec80625fcc838fdd10984f9a91767083f13528064609a674319772b33f841297fc11b17764402c94c4360296175618dc0189224e17398a01de85285e641a8a');
INSERT INTO outlines VALUES(5,2,-485273644100573206,X'28b52ffd641b0fdd1b00522d802b900734300cc38053539e1f27cd57c8d824ab43dadb5b4a0f3df613cbb9548ea55d9172b794672147cfd0260b299fe9f8251cc048ca673ab6cb8cb37a02460b6efcf98bd747d09752ea06305d161e11eff3c27c067e5b6b6689cc23bc41e24d779ef728fcea8c65def5faec41cae8d8d58ebb1b530a51ba254c315677fd6be3f2b5bb25c51096144349ab256c75d2bd8cb45292b464b576ac8e94b4be2e9f26dac55be907c777fa8b8738976819b56307fa332f9dc60dbc7503437810811dff32bdc0db48675a07b29203315a53baa5e468cc48d452a953ab9594562da9848d74165e46a7a1af75636c2d25b5d19443ad23411024b59414e0dfe7bd8377289587b214d52a6966b0442da6521fe958ab2df8523ea40da37fea75fc62e33301e54bbc9412f3a657035ab4a22c841d8d29093154234a4d1aef7beab533a2c502d4ffea432d3f562870fcf6f184848151727cebc3305a0c49d8c154370359d3bfa1bf305ab0a3596bf8f7fde1e08c16aa29c7d09f61a4fa70fcd60dac702cfdd2cb4839b6f5a1339611d76f40253bae7fef1bd8f18df361c4f66fc25078481f3bfec6272b1438b62fd6fb04182dda317c473ec30ac70929fd0023868fa0d569223bbe2fc2fa08a0bf00460bbef2f1c343767ca7c7ea88fb4bf5cb8867bc323e06763ca3334f527a59e17889874913de7a0046cc1a36d11654cf5fd8f1cb1b0fb0228098a0e12530343302005b83cd60229801c3ea8ca229f8c080e8d306c136f50cbcc44622109e353a1bf3f0fa3d47b68142e0fb5bc8752e3469fdb0b885cab8528430f90ea619a18e5d5799bfdd348282132d799cdfd83c8a26e5be9e00dd21235641435a468908b92c87b95a22e2189578d2760ca0cc5997811affd9a324874e4131354a08bc82085dfdedc6d62eaa9ec34d234454cc6c7cd864437bc86e3996104dbada8cd09c381c269aa02b52c5281ec85023ee4cba4335a59038de1142ca061c4383a6d1360ba83b694023ffd1bf3de6225b9462cd02871cc2bb00080cf709aa4e5a8317afffa3cde26943e5768834cfe93f6156eca113d02c111d0256c1140b122691597c55c2185c02bb50280cd3131915bee22f208cc3c01e5f69791e695393bbd5d4658020061c20e85ce02005fd8b9a0808924004380ce406e4c061c9d6efc6620f7e8e2916913ae1da26c094f78321c30a2912ded993d987757ed20fcb2f200c894a11ef898541584532df2aa51c5587efe12a6c39545b');
INSERT INTO outlines VALUES(7,2,-2032459013075031469,X'28b52ffd64c80fd51c0002ee812a801984010c30c0c01cb90d428068f6d9c8242cdeffd36572e66807bb6fe7e3249fecfdb1176d4c13c2610d2997e9f82524c046ca653ab6c98cb3ba02360c6efcf989d777405f9f06305d16de41bccf0bf31bf8652c752b4954de813f58bce98ae53d0abfba629577bd3e8b90322a2c4328b566c86a06c58efad7c6e46b7753a8a56540d261ea6007adb44e33b4a318d2d04a4b354314ebeb724944db782b1de1f84e7f111167122d9b76ac80feca4b45c20fbcf5034b8830811d7f32ddc0db48279bb31aad84181a924ef7911472240363ad591b9462e840489d762c6ca4b3f0322a12f42129b1666b29d54e1b583b9094d47190745801fe5dde437805a5f2f47134d55023a4976121e8f4a116524c9d43c197f2214dbc98f0b980f22dde39e79537bd1e526b2aad83ad769201a56e85d0a4f1bea55e3ba3693030fdaf2ed4f263c602c76f1717b038b069c7f6977a1d4f1a8d398ee12be42b6c1a6a25641d0b35332435fd13f413368dc57a1d0dffbe47209c4d03f5e118fa2b6c10438edffa81198ea55f7ad920c7b63e74c5b2e1fa0fa864c7f5effd033bbe712e6cd8fe5d1c0a0fe963c79ff0c98c058eed8bf57e01368d767ceba230c3f1424a47c086e15bfb35f9ca8eef8bb07e02e83f804d83af5c1cf1901ddfe9b1ba83fb49f5cb8667bc322e07763ca32b4f527a99e13889884905bcf5006c78354c445b403d3f61c72f6f44c08c80942030428010b0b30e8ca214f8d040441e10041b3fd1ee203c83a7fb8144012f49bd42350c2c147cf75d383c1799e0010e885e4360916554808f9721584e33dd34f14be104501f121edb41d1a40a5f20818803b69607227580f89a5083b44e4148808bf2a96e77840e601d33881c700e0a4250402232306a5012438bf3f0c036936f640a85a67c68c44ee9954138c4917abf150ee687602a66b038f8a406bf87bd1365490266e7ff9c0825a41fd00a40896f685ae84640c1a546d320668c29cf1e73c07212d0c689d3115cd1ffdbaae203d81c3178009953e60b0a4da548c5b9123282e3f73843d800ca7d262dc5e07e7434500d5f55b85a62a60ce1003a207a867487829a01e277b7f24f286901278660b409c2078e8e093fce103680a29f494bc400e88077c01f10733202981eafa3d7ac3f61ac819a9c6e35ae08e7083b800a66103b0045fc434db051195d171c1ebc590626d38fe010b38f64049b51b58809b1a64cc83a7081f12c16634207496658fab8d91f42c5a5bc444825622ca13ec81446db40c28998528e8ee17b210aa2aae130');
INSERT INTO outlines VALUES(9,3,-7442586294563266814,X'28b52ffd4400d701ed0800e213361f5049dc0048689444129704b06d59e388ba8c0f6aae1b0be28558613333339ccf6e53785d44f0db6d0acf149514e7c10ff11446b3d6de83d8d4300b3972e78057d6b29038b471e3d54a77051e69b3baa85466a982b4114d92fc3d45808147a9cbaf280cbcb23ceee0377bf5cfc0b33b6bc2dae359bbf5e8a4daef4cadd448e3662a1daf4caa3b073c4312b716fc1e03dfdc963bf8c46e1a7e47ca98b2a27c7c2309b11aa0d481dff3de9689a2e35b65e244685538fb77a4cdab61d2f12ae582ec5a7d07afa444ad82b214f8fd4000ac281776bc6e27c39d1700128b4ad0172c56c1ce16a0b11f38b6003d960199074a281216d206f81f489a69b4f07bcc106af8c19f5ca9110809a1b1d1507c2c173c395e0c258c8ea0772a0abc022098');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('alerts',4);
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
PRAGMA application_id = 1397244494; PRAGMA user_version = 4;
