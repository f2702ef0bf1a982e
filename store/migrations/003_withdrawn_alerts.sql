-- An alert is withdrawn while a rebase or a force push has its commit off every named branch.
ALTER TABLE alerts ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
