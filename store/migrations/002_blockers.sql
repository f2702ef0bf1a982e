-- A blocker is a watched shader that kept an alert open at the given frame, and has not changed since.
-- It spares each new run from checking every open alert.
CREATE TABLE blockers (
  run       INTEGER PRIMARY KEY,
  config_id INTEGER NOT NULL,
  slot      INTEGER NOT NULL,
  frame_id  INTEGER NOT NULL
);
