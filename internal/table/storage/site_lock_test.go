package storage_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Two sites on one folder exclude each other as two processes do.

func TestALockIsWaitedForWithALimit(t *testing.T) {
	root := plantTables(t)
	_, holder := openSite(t, root, nil)
	_, other := openSite(t, root, nil)
	other.Patience = 20 * time.Millisecond
	look := func(bool) error { return nil }
	must(t, holder.Read(t.Context(), func(bool) error {
		expectError(t, script{"delete wh/t"}.run(t.Context(), other, root), nil, "another process has kept", "locked for 20ms")
		return other.Read(t.Context(), look)
	}))
	must(t, holder.Change(t.Context(), func() (storage.Revision, error) {
		expectError(t, other.Read(t.Context(), look), nil, "another process has kept")
		other.Patience = time.Hour
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, cancel)
		expectError(t, other.Read(ctx, look), context.Canceled)
		return storage.Revision{Files: &storage.Edit{}}, nil
	}))
	must(t, holder.Close())
}

func TestReadersDoNotStarveAWriter(t *testing.T) {
	root := plantTables(t)
	ctx, stop := context.WithCancel(t.Context())
	var readers, started sync.WaitGroup
	for range 6 {
		_, site := openSite(t, root, nil)
		started.Add(1)
		hasStarted := sync.OnceFunc(started.Done)
		readers.Go(func() {
			for ctx.Err() == nil {
				_ = site.Read(ctx, func(bool) error {
					hasStarted()
					time.Sleep(20 * time.Millisecond)
					return nil
				})
			}
		})
	}
	started.Wait()
	_, writer := openSite(t, root, nil)
	err := script{"delete wh/t"}.run(t.Context(), writer, root)
	stop()
	readers.Wait()
	must(t, err)
	must(t, writer.Close())
}
