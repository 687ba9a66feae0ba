package storage_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

const lake = "s3://" + bucketName

func TestS3(t *testing.T) {
	server := startS3(t)
	t.Run("listing", func(t *testing.T) { testListing(t, lake+"/listing") })
	t.Run("writing", func(t *testing.T) { testWriting(t, "s3a://"+bucketName+"/writing") })
	t.Run("modes", func(t *testing.T) { testModes(t, lake+"/modes", server.plant) })
	t.Run("table logs", func(t *testing.T) { testTableLogs(t, lake+"/logs", server.plant) })
	t.Run("racing writers", func(t *testing.T) { testRaces(t, lake+"/races") })
	t.Run("edits", func(t *testing.T) { testEdits(t, lake+"/edits", server.plant) })
	t.Run("put if absent", func(t *testing.T) { testPutIfAbsent(t, newStore(t), lake+"/put") })
	t.Run("an addition", func(t *testing.T) { testAddition(t, newStore(t), lake+"/addition") })
	t.Run("a changed object", func(t *testing.T) { testChangedFile(t, lake+"/changed") })
	t.Run("a long listing", testLongListing)
	t.Run("a wrong key", testWrongKey)
	t.Run("a dropped connection", server.testDroppedConnection)
	t.Run("a large upload", server.testLargeUpload)
	t.Run("a failed folder", server.testFailedFolder)
}

func testLongListing(t *testing.T) {
	const objects = 1100
	store := newStore(t)
	var group errgroup.Group
	group.SetLimit(8)
	for i := range objects {
		group.Go(func() error { return write(t.Context(), store, fmt.Sprintf("%s/many/%04d", lake, i), "") })
	}
	must(t, group.Wait())
	for _, path := range []string{lake + "/many", lake + "/many/????"} {
		files, err := store.List(t.Context(), path)
		if err != nil || len(files) != objects || files[objects-1].Path != lake+"/many/1099" {
			t.Errorf("%s: %d files, error %v", path, len(files), err)
		}
	}
}

func testWrongKey(t *testing.T) {
	_, err := newStore(t).List(t.Context(), "s3://no-such-bucket/t")
	expectError(t, err, fs.ErrNotExist, "s3://no-such-bucket/t")
	for _, setting := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		t.Run(setting, func(t *testing.T) {
			t.Setenv(setting, "mistyped")
			store := newStore(t)
			_, err := store.List(t.Context(), lake+"/t.parquet")
			expectError(t, err, fs.ErrPermission, lake+"/t.parquet", "credentials")
			if strings.Contains(err.Error(), "mistyped") || strings.Contains(err.Error(), madeUpSecret) {
				t.Errorf("the message shows a key: %v", err)
			}
			expectError(t, write(t.Context(), store, lake+"/t.csv", "k\n"), fs.ErrPermission, lake+"/t.csv")
		})
	}
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func (s *s3Server) testDroppedConnection(t *testing.T) {
	path, text := lake+"/dropped", noise(100_000)
	must(t, write(t.Context(), newStore(t), path, text))
	var passes, requests atomic.Int64
	s.through(t, func(response *http.Response) error {
		if isRangedRead(response) {
			requests.Add(1)
			dropAfter(response, passes.Load())
		}
		return nil
	})
	store := newStore(t)

	passes.Store(30_000)
	if got, err := read(t.Context(), store, path); err != nil || got != text || requests.Load() != 4 {
		t.Errorf("read %d bytes in %d requests, error %v", len(got), requests.Load(), err)
	}
	passes.Store(0)
	_, err := read(t.Context(), store, path)
	expectError(t, err, nil, path, "connection")
}

func (s *s3Server) testLargeUpload(t *testing.T) {
	path, text, store := lake+"/large", noise(18<<20), newStore(t)
	must(t, write(t.Context(), store, path, text))

	abandoned, err := store.Create(t.Context(), path)
	must(t, err)
	_, err = abandoned.Write(make([]byte, len(text)))
	must(t, err)
	abandoned.Abort()

	if got, err := read(t.Context(), store, path); err != nil || got != text {
		t.Errorf("read %d bytes, error %v", len(got), err)
	}
	pending, err := s.client.ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: aws.String(bucketName)})
	if must(t, err); len(pending.Uploads) > 0 {
		t.Errorf("%d uploads are left unfinished", len(pending.Uploads))
	}
}

func (s *s3Server) testFailedFolder(t *testing.T) {
	root := lake + "/failed"
	must(t, write(t.Context(), newStore(t), root+"/old", "old"))
	s.through(t, func(response *http.Response) error {
		if response.Request.Method == http.MethodPut && strings.HasSuffix(response.Request.URL.Path, "/b") {
			return errors.New("lost")
		}
		return nil
	})
	store := newStore(t)
	expectError(t, stageFolder(t, store, root, catalog.Overwrite, "a", "b", "c").Commit(), nil, root)
	if got := listed(t, store, root, root); !slices.Equal(got, []string{"old:old"}) {
		t.Errorf("the folder holds %v", got)
	}
	_, err := store.CreateFolder(t.Context(), lake, catalog.Overwrite)
	expectError(t, err, nil, "whole bucket")
}

func TestS3ServersThatCannotHelp(t *testing.T) {
	var answer http.HandlerFunc
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(w, r) }))
	defer server.Close()
	s3mock.UseEndpoint(t, server.URL)
	path := lake + "/t"

	answer = func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bytes.Repeat([]byte{1}, 100)) }
	files, err := newStore(t).List(t.Context(), path)
	must(t, err)
	handle, err := files[0].Open(t.Context())
	must(t, err)
	_, err = handle.ReadAt(make([]byte, 10), 50)
	expectError(t, err, nil, path, "ranged reads")

	ctx, cancel := context.WithCancel(t.Context())
	answer = func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}
	_, err = newStore(t).List(ctx, path)
	expectError(t, err, context.Canceled)

	server.Close()
	_, err = newStore(t).List(t.Context(), path)
	expectError(t, err, nil, path, "connection failed")
}
