-- Gives tables, columns, indexes and internal views standard names. No stored value changes.

-- commit_key is a commit's integer key, and every other *_key column refers to it. A run has its commit's key.
ALTER TABLE commits RENAME COLUMN n TO commit_key;
ALTER TABLE commits RENAME COLUMN parent TO parent_key;
ALTER TABLE commits RENAME COLUMN known TO is_known;
ALTER TABLE commits RENAME COLUMN time TO commit_time;
ALTER TABLE commits RENAME COLUMN deleted TO deleted_files;

ALTER TABLE branches RENAME COLUMN tip TO tip_key;

ALTER TABLE runs RENAME COLUMN run TO run_key;
ALTER TABLE runs RENAME COLUMN problem TO error_message;
ALTER TABLE runs RENAME COLUMN base TO base_key;
ALTER TABLE runs RENAME COLUMN results TO result_count;
ALTER TABLE runs RENAME COLUMN failures TO failure_count;
ALTER TABLE runs RENAME COLUMN recorded TO recorded_at;
ALTER TABLE runs RENAME COLUMN duration TO duration_ns;
ALTER TABLE runs RENAME COLUMN inputs TO inputs_hash;

ALTER TABLE logs RENAME COLUMN run TO run_key;

ALTER TABLE shards RENAME COLUMN run TO run_key;
ALTER TABLE shards RENAME COLUMN count TO shard_count;
ALTER TABLE shards RENAME COLUMN part TO shard_index;

ALTER TABLE metrics RENAME COLUMN position TO metric_position;
ALTER TABLE metrics RENAME COLUMN description TO definition;

-- A snapshot holds all results of one config. Its data is a delta from the config's previous snapshot,
-- or the full results if it is its own checkpoint.
ALTER TABLE frames RENAME TO snapshots;
ALTER TABLE snapshots RENAME COLUMN keyframe TO checkpoint_id;
ALTER TABLE snapshots RENAME COLUMN chain_bytes TO delta_bytes;
ALTER TABLE snapshots RENAME COLUMN results TO result_count;
ALTER TABLE snapshots RENAME COLUMN failures TO failure_count;
ALTER TABLE snapshots RENAME COLUMN model TO timing_model;

ALTER TABLE changes RENAME TO result_changes;
ALTER TABLE result_changes RENAME COLUMN frame_id TO snapshot_id;

ALTER TABLE timings RENAME COLUMN frame_id TO snapshot_id;
ALTER TABLE timings RENAME COLUMN position TO metric_position;
ALTER TABLE timings RENAME COLUMN figures TO metric_values;

-- A run's snapshot for one config, and its comparison with the nearest ancestor that has that config.
ALTER TABLE steps RENAME TO run_configs;
ALTER TABLE run_configs RENAME COLUMN run TO run_key;
ALTER TABLE run_configs RENAME COLUMN frame_id TO snapshot_id;
ALTER TABLE run_configs RENAME COLUMN base TO base_key;
ALTER TABLE run_configs RENAME COLUMN new_model TO model_changed;
ALTER TABLE run_configs RENAME COLUMN new_workload TO workload_changed;
ALTER TABLE run_configs RENAME COLUMN tally TO event_counts;

ALTER TABLE outlines RENAME TO comparison_summaries;
ALTER TABLE comparison_summaries RENAME COLUMN run TO run_key;

ALTER TABLE renames RENAME TO shader_renames;

-- What a descendant of the run must satisfy to close its alert. With a metric_position, the shader's
-- sign * value <= bound. Without one, its result is valid; and if sign is 1, it may not be absent.
ALTER TABLE watches RENAME TO recovery_conditions;
ALTER TABLE recovery_conditions RENAME COLUMN run TO run_key;
ALTER TABLE recovery_conditions RENAME COLUMN n TO condition_index;
ALTER TABLE recovery_conditions RENAME COLUMN position TO metric_position;

-- A cache: the shader failed one of the run's recovery conditions at snapshot_id, and has not changed since.
ALTER TABLE blockers RENAME TO unmet_conditions;
ALTER TABLE unmet_conditions RENAME COLUMN run TO run_key;
ALTER TABLE unmet_conditions RENAME COLUMN frame_id TO snapshot_id;

ALTER TABLE alerts RENAME COLUMN run TO run_key;
ALTER TABLE alerts RENAME COLUMN acknowledged TO is_acknowledged;
ALTER TABLE alerts RENAME COLUMN recovered_by TO recovered_by_key;
ALTER TABLE alerts RENAME COLUMN notified TO is_notified;
ALTER TABLE alerts RENAME COLUMN opened TO opened_at;
ALTER TABLE alerts RENAME COLUMN updated TO updated_at;
ALTER TABLE alerts RENAME COLUMN withdrawn TO is_withdrawn;

DROP INDEX frames_by_config;
DROP INDEX frames_by_digest;
CREATE INDEX snapshots_by_config ON snapshots (config_id);
CREATE INDEX snapshots_by_digest ON snapshots (digest);

-- The views are replaced last, because ALTER TABLE fails while a user's own view refers to a missing one.
DROP VIEW figures;
DROP VIEW results;
DROP VIEW frame_figures;
DROP VIEW frame_results;

CREATE VIEW snapshot_results AS
SELECT n.id AS snapshot_id, s.config_id, s.slot, s.name, s.stage, c.cells
FROM snapshots n
JOIN shaders s ON s.config_id = n.config_id
CROSS JOIN result_changes c ON c.config_id = s.config_id AND c.slot = s.slot AND c.snapshot_id = (
  SELECT max(snapshot_id) FROM result_changes WHERE config_id = s.config_id AND slot = s.slot AND snapshot_id <= n.id)
WHERE json_extract(c.cells, '$[0]') > 0;

CREATE VIEW snapshot_values AS
SELECT r.*, m.metric_position, m.name AS metric, coalesce(
  json_extract(r.cells, '$[' || (7 + m.metric_position) || ']'),
  (SELECT json_extract(t.metric_values, '$[' || (r.slot % 128) || ']') FROM timings t
   WHERE t.snapshot_id = r.snapshot_id AND t.metric_position = m.metric_position AND t.page = r.slot / 128)) AS value
FROM snapshot_results r
CROSS JOIN metrics m ON m.config_id = r.config_id;

-- The two views below are public, and keep their names and columns in every version.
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
