package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"time"
)

// Migrations are applied in name order. SQLite's user_version is the number applied.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var migrationNames, _ = fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid

// applicationID identifies a shaderbench database: "SHBN".
const applicationID = 0x5348424e

func (s *Store) migrate(ctx context.Context) error {
	// Check the version before any write, so that a rejected file is not modified.
	var version int
	check := func(t *txn) (err error) {
		version, err = readSchemaVersion(t)
		return err
	}
	if err := s.runReadTransaction(ctx, check); err != nil {
		return err
	}
	if err := s.enableWriteAheadLog(ctx); err != nil && version < len(migrationNames) {
		return err
	} else if version == len(migrationNames) {
		return nil // a read-only file with the current schema is usable
	}
	return s.runWriteTransaction(ctx, func(t *txn) error {
		if err := check(t); err != nil { // another process may have migrated it meanwhile
			return err
		}
		for _, name := range migrationNames[version:] {
			script, err := migrationFiles.ReadFile(name)
			if err != nil {
				return err
			}
			if err := t.exec(string(script)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if version < historyStateVersion {
			if err := t.convertHistoryState(); err != nil {
				return err
			}
		}
		return t.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrationNames)))
	})
}

func readSchemaVersion(t *txn) (int, error) {
	latest := len(migrationNames)
	var id, version, objects int
	err := t.queryRow("SELECT application_id, user_version FROM pragma_application_id, pragma_user_version", nil, &id, &version)
	if err == nil && id != applicationID {
		err = t.queryRow("SELECT count(*) FROM sqlite_master", nil, &objects)
	}
	switch {
	case err != nil:
		return 0, err
	case version > latest && (id == applicationID || objects == 0):
		return 0, fmt.Errorf("it was written by a newer shaderbench (schema %d; this version supports up to %d): upgrade to open it", version, latest)
	case objects > 0 || version < 0:
		return 0, fmt.Errorf("it belongs to another program (application_id %#x, user_version %d)", id, version)
	}
	return version, nil
}

// enableWriteAheadLog retries, since SQLite does not wait for the lock that changing the mode needs.
func (s *Store) enableWriteAheadLog(ctx context.Context) error {
	const attempts, retryDelay = 500, 20 * time.Millisecond
	for attempt := 0; ; attempt++ {
		_, err := s.writePool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		// The driver's error type exists only in builds with cgo.
		if err == nil || !strings.Contains(err.Error(), "database is locked") || attempt == attempts {
			return err
		}
		time.Sleep(retryDelay)
	}
}
