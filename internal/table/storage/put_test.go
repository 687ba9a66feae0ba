package storage_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

func testPutIfAbsent(t *testing.T, store *storage.Store, root string) {
	path, outcomes := root+"/_delta_log/0.json", make([]storage.Outcome, 8)
	var group sync.WaitGroup
	for i := range outcomes {
		group.Go(func() {
			var err error
			if outcomes[i], err = store.PutIfAbsent(t.Context(), path, fmt.Append(nil, i)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	files, err := store.FilesIn(t.Context(), root+"/_delta_log", "")
	if must(t, err); len(files) != 1 {
		t.Fatalf("the folder holds %v", files)
	}
	text, err := files[0].ReadAll(t.Context())
	must(t, err)
	for i, outcome := range outcomes {
		if won := string(text) == fmt.Sprint(i); won && outcome != storage.Placed || !won && outcome != storage.Taken {
			t.Errorf("the file holds %s, and the outcomes are %v", text, outcomes)
		}
	}
}

func testAddition(t *testing.T, store *storage.Store, root string) {
	addition := store.AddTo(t.Context(), root)
	must(t, addition.MakeFolder("_delta_log"))
	w, err := addition.Create("k=1/part")
	must(t, err)
	_, err = w.Write([]byte("rows"))
	must(t, errors.Join(err, w.Commit(), addition.Sync()))
	if file, err := store.Stat(t.Context(), root+"/k=1/part"); file.Size != 4 {
		t.Errorf("the file has %d bytes, error %v", file.Size, err)
	}
	if !store.IsOverlay() {
		expectError(t, write(t.Context(), store, root+"/plain", "rows"), nil, "a Delta table")
	}
	addition.Discard()
	if _, err := store.Stat(t.Context(), root+"/k=1/part"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file is left: error %v", err)
	}
}

func TestFilesOfATableWithALog(t *testing.T) {
	s3mock.Start(t)
	for _, root := range []string{localRoot(t) + "/new", lake + "/new"} {
		store := newStore(t)
		overlay := store.Overlay()
		testAddition(t, overlay, root)
		testPutIfAbsent(t, overlay, root)
		must(t, overlay.Close())
		testAddition(t, store, root)
		if found, err := store.OccupancyOf(t.Context(), root); found != storage.Absent {
			t.Errorf("%s is left behind, error %v", root, err)
		}
		testPutIfAbsent(t, store, root)
	}
}

func TestAPutInS3IsSettledByWhatIsThere(t *testing.T) {
	// Each put of the object meets the next answer of a script, and then the last again. A "+" first lets the server store it.
	for _, test := range []struct {
		script string
		other  bool
		want   storage.Outcome
	}{
		{"+500", false, storage.Placed},
		{"+drop", false, storage.Placed},
		{"+412", false, storage.Placed},
		{"500 409 +200", false, storage.Placed},
		{"500", true, storage.Taken},
		{"409", true, storage.Taken},
		{"403", false, storage.Failed},
		{"drop 403", false, storage.Unsettled},
		{"503", false, storage.Unsettled},
	} {
		m, script := s3mock.Start(t), strings.Fields(test.script)
		var puts atomic.Int64
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPut || r.URL.Path != "/lake/0.json" {
				m.ServeHTTP(w, r)
				return
			}
			answer, stores := strings.CutPrefix(script[min(int(puts.Add(1)), len(script))-1], "+")
			if stores {
				m.ServeHTTP(httptest.NewRecorder(), r)
			}
			var status int
			if _, err := fmt.Sscan(answer, &status); err != nil {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
		}))
		t.Cleanup(front.Close)
		if s3mock.UseEndpoint(t, front.URL); test.other {
			m.Plant(t, lake+"/0.json")
		}
		got, err := newStore(t).PutIfAbsent(t.Context(), lake+"/0.json", []byte("ours"))
		if got != test.want || (err == nil) != (got == storage.Placed || got == storage.Taken) {
			t.Errorf("%s: got outcome %d, error %v, want %d", test.script, got, err, test.want)
		}
	}
}

func TestAServerThatIgnoresConditionsGetsNoPut(t *testing.T) {
	m := s3mock.Start(t)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-None-Match")
		m.ServeHTTP(w, r)
	}))
	defer front.Close()
	s3mock.UseEndpoint(t, front.URL)
	outcome, err := newStore(t).PutIfAbsent(t.Context(), lake+"/0.json", []byte("ours"))
	if expectError(t, err, nil, "ignores If-None-Match"); outcome != storage.Failed || len(m.Objects) > 0 {
		t.Errorf("outcome %d, and the bucket holds %q", outcome, m.Objects)
	}
}
