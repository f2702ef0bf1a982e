-- A step's comparison in outline, as compressed JSON, so that a page need compare only the config that it shows.
-- The fingerprint covers all that the comparison read. Any row may be missing.
CREATE TABLE outlines (
  run         INTEGER NOT NULL,
  config_id   INTEGER NOT NULL,
  fingerprint INTEGER NOT NULL,
  data        BLOB NOT NULL,
  PRIMARY KEY (run, config_id)
);
