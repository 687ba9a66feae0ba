//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

func TestEventLogsInS3KeepTheirSecrets(t *testing.T) {
	bucket := s3mock.Start(t)
	for key, name := range map[string]string{"eventlog_v2_app-1/events_1_app-1.zstd": "unusual-4.1", "app-2.zstd": "healthy-3.5"} {
		log, err := os.ReadFile("../../internal/report/eventlog/testdata/" + name + ".zstd")
		must(t, err)
		bucket.Put("s3://logs/spark/"+key, string(log))
	}
	path := filepath.Join(t.TempDir(), "written")
	for _, flags := range [][]string{{"--format=sarif", "-o", path}, {"--write-baseline", path + ".json"}} {
		said, err := command(t, append([]string{"advise", "--event-log", "s3://logs/spark/"}, flags...)...).CombinedOutput()
		must(t, err)
		written, err := os.ReadFile(flags[len(flags)-1])
		must(t, err)
		if !strings.Contains(string(said), "joins in 2 logs") || !strings.Contains(string(written), `"skew"`) || strings.Contains(string(said)+string(written), "hunter2") {
			t.Errorf("%v says\n%s\nand writes\n%s", flags, said, written)
		}
	}
}
