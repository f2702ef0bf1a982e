package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// errReadOnly is the error of a write to a database that was opened by openReadOnly.
var errReadOnly = errors.New("the database file or its directory is read-only")

// isWriteDenied recognises the errors of a database whose file or directory cannot be written.
// The driver's error type exists only in builds with cgo.
func isWriteDenied(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "readonly database") || strings.Contains(err.Error(), "unable to open database file"))
}

// openReadOnly opens a database that could not be opened without a write: SQLite creates an index file for the
// write-ahead log even to read, and an old schema needs a migration.
func (s *Store) openReadOnly(ctx context.Context) error {
	if _, err := os.Stat(s.path); err != nil {
		return fmt.Errorf("it cannot be created: %w", fs.ErrPermission)
	}
	if log, err := os.Stat(s.path + "-wal"); err != nil || log.Size() == 0 {
		if err := s.openPools(s.path, "mode=ro&immutable=1"); err != nil {
			return err
		}
		// SQLite never invalidates an immutable file's cache, although another user may write to the file.
		s.readPool.SetMaxIdleConns(0)
		if version, err := readValue(ctx, s, readSchemaVersion); err != nil || version == len(migrationNames) {
			s.isReadOnly = true
			return err
		}
	}
	var err error
	if s.temporaryDir, err = os.MkdirTemp("", "shaderbench-database-"); err != nil {
		return err
	}
	copyPath := filepath.Join(s.temporaryDir, "copy.db")
	if err := copyFile(copyPath, s.path); err != nil {
		return err
	}
	if err := copyFile(copyPath+"-wal", s.path+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.openPools(copyPath, ""); err != nil {
		return err
	}
	err = s.migrate(ctx)
	s.isReadOnly = true
	return err
}

func copyFile(destinationPath, sourcePath string) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	destination, err := os.Create(destinationPath)
	if err != nil {
		return err
	}
	_, err = io.Copy(destination, source)
	return errors.Join(err, destination.Close())
}
