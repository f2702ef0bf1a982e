package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/shaderbench/shaderbench/bench"
)

// txn is a transaction with caches of the data that it has loaded. Its statements take no context: the
// transaction has one, and the driver is much slower with a context that can be cancelled.
type txn struct {
	store *Store
	tx    *sql.Tx
	// shaderKeys overrides the store's lists with names that are not committed yet.
	shaderKeys map[int64][]bench.Key
	snapshots  map[int64]*snapshot
	// latestSnapshots holds the snapshot that the transaction saved last for each config, by the config's id.
	latestSnapshots map[int64]*snapshot
	// tables holds the output of loadSlotTable, and previousTableID the key of the latest.
	tables          map[int64]snapshotTable
	previousTableID int64
	attributes      map[uint64]rowAttributes
	// deltaChains holds a prefix of each chain.
	deltaChains map[chainKey][]storedDelta
	// chainCache is set only for a comparison, which reads nothing that is not committed.
	chainCache *chainCache
	// isRepairing is set while results replace a run's, whose stored blobs are then verified and not assumed.
	isRepairing bool
	// newRunKey is the run that the transaction gives its first results, or zero.
	newRunKey int64
}

type queryArgs = []any

// inJSONArray is an SQL operator that tests membership in the JSON array ?1.
const inJSONArray = " IN (SELECT value FROM json_each(?1)) "

func (s *Store) runReadTransaction(ctx context.Context, body func(*txn) error) error {
	return s.runTransaction(ctx, s.readPool, body)
}

func (s *Store) runWriteTransaction(ctx context.Context, body func(*txn) error) error {
	if s.isReadOnly {
		return errReadOnly
	}
	return s.runTransaction(ctx, s.writePool, body)
}

func (s *Store) runTransaction(ctx context.Context, db *sql.DB, body func(*txn) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // harmless after a commit
	t := &txn{
		store: s, tx: tx, shaderKeys: map[int64][]bench.Key{}, snapshots: map[int64]*snapshot{}, latestSnapshots: map[int64]*snapshot{},
		tables: map[int64]snapshotTable{}, deltaChains: map[chainKey][]storedDelta{}, attributes: map[uint64]rowAttributes{},
	}
	if err = body(t); err == nil {
		err = tx.Commit()
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// readValue runs body in a read transaction and returns its result.
func readValue[T any](ctx context.Context, s *Store, body func(*txn) (T, error)) (result T, err error) {
	err = s.runReadTransaction(ctx, func(t *txn) error {
		result, err = body(t)
		return err
	})
	return result, err
}

func (t *txn) exec(query string, values ...any) error {
	_, err := t.tx.Exec(query, values...)
	return err
}

// queryRow scans the one row of a query, or returns ErrNotFound.
func (t *txn) queryRow(query string, values queryArgs, dest ...any) error {
	err := t.tx.QueryRow(query, values...).Scan(dest...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// queryOptionalRow is queryRow for a row that may not exist, in which case dest is not modified.
func (t *txn) queryOptionalRow(query string, values queryArgs, dest ...any) error {
	if err := t.queryRow(query, values, dest...); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// forEachRow scans every row of a query into the same destinations, calling visit after each.
func (t *txn) forEachRow(query string, values, dest queryArgs, visit func() error) error {
	rows, err := t.tx.Query(query, values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// queryRows collects the rows of a query, each scanned into the pointers that fields returns.
func queryRows[T any](t *txn, query string, values queryArgs, fields func(*T) queryArgs) ([]T, error) {
	var item T
	items := []T{}
	err := t.forEachRow(query, values, fields(&item), func() error {
		items = append(items, item)
		return nil
	})
	return items, err
}

// queryColumn collects a query's one column.
func queryColumn[T any](t *txn, query string, values ...any) ([]T, error) {
	return queryRows(t, query, values, func(v *T) queryArgs { return queryArgs{v} })
}

// toJSON encodes a value whose encoding cannot fail. Bulk statements receive their rows as JSON through
// json_each, since a cgo call for each row costs more than inserting the row.
func toJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// jsonScanner scans a column of JSON text. NULL does not modify dest.
type jsonScanner struct{ dest any }

func (j jsonScanner) Scan(source any) error {
	switch text := source.(type) {
	case nil:
		return nil
	case string:
		return json.Unmarshal([]byte(text), j.dest)
	}
	return fmt.Errorf("expected a JSON text column, got %T", source)
}

// blobScanner keeps the slice that the driver allocated for a blob, which database/sql would copy.
type blobScanner struct{ dest *[]byte }

func (b blobScanner) Scan(source any) error {
	switch data := source.(type) {
	case []byte:
		*b.dest = data
	case string:
		*b.dest = []byte(data)
	default:
		return fmt.Errorf("expected a blob column, got %T", source)
	}
	return nil
}

func wrapNotFoundError(err error, format string, values ...any) error {
	if errors.Is(err, ErrNotFound) {
		return fmt.Errorf("%s: %w", fmt.Sprintf(format, values...), ErrNotFound)
	}
	return err
}

func wrapInvalidError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrInvalid, err)
}
