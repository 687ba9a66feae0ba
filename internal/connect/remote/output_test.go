package remote

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tenon-sql/tenon/internal/connect/cluster"
)

func TestSparkFindsLogsThatOnlyItCanReach(t *testing.T) {
	address := os.Getenv("TENON_TEST_REMOTE")
	if address == "" {
		t.Skip("needs a Spark Connect server: set TENON_TEST_REMOTE")
	}
	client, err := cluster.NewClient(address)
	if err != nil {
		t.Fatal(err)
	}
	b := &backend{client: client}
	defer func() { _ = b.Close() }()
	for name, isLog := range map[string]bool{"_delta_log/0.json": true, "metadata/v1.metadata.json": true, "metadata/notes.json": false} {
		lake := t.TempDir()
		file := filepath.Join(lake, "t[1]", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte("{}"), 0o666)); err != nil {
			t.Fatal(err)
		}
		for below, want := range map[string]bool{"": isLog, "/t[1]/k=1/new/": isLog, "/other": false} {
			if err := b.checkNoLog(t.Context(), "file://"+lake+below, 1); (err != nil) != want {
				t.Errorf("%s, writing %q: got error %v", name, below, err)
			}
		}
	}
}
