package track

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/shaderbench/shaderbench/bench"
)

const lockRetryDelay = 100 * time.Millisecond

// acquireTaskLock waits until no other process performs the named task on the same database. The lock is a file
// beside the database, so that the kernel releases it when its process is killed.
func acquireTaskLock(ctx context.Context, s Storage, task string) (release func(), err error) {
	database, err := filepath.EvalSymlinks(s.Path())
	if err != nil {
		return nil, err
	}
	path := database + "-" + bench.ComputeHash([]byte(task)).String() + ".lock"
	for {
		lock := flock.New(path, flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
			return nil, err
		}
		// The previous holder may have removed the file that was locked.
		locked, _ := lock.Stat()
		if current, _ := os.Stat(path); os.SameFile(locked, current) {
			return func() {
				_ = os.Remove(path) // a file that remains is reused
				lock.Close()
			}, nil
		}
		lock.Close()
	}
}
