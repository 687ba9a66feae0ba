package delta_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// serveAsS3 shows the table, to be read only, as s3://lake/t.
func (h *handmade) serveAsS3() {
	root := filepath.Dir(h.folder)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := strings.Trim(strings.TrimPrefix(r.URL.Path, "/lake"), "/"); key != "" {
			if info, err := os.Stat(filepath.Join(root, key)); err != nil || info.IsDir() {
				w.WriteHeader(http.StatusNotFound)
			} else {
				http.ServeFile(w, r, filepath.Join(root, key))
			}
			return
		}
		prefix, page := r.URL.Query().Get("prefix"), "<ListBucketResult><EncodingType>url</EncodingType>"
		folder := prefix[:strings.LastIndexByte(prefix, '/')+1]
		entries, _ := os.ReadDir(filepath.Join(root, folder))
		for _, entry := range entries {
			info, err := entry.Info()
			if key := folder + entry.Name(); err == nil && !entry.IsDir() && strings.HasPrefix(key, prefix) && key > r.URL.Query().Get("start-after") {
				page += fmt.Sprintf("<Contents><Key>%s</Key><Size>%d</Size></Contents>", url.QueryEscape(key), info.Size())
			}
		}
		_, _ = fmt.Fprint(w, page, "</ListBucketResult>")
	}))
	h.Cleanup(server.Close)
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			h.Setenv(name, "")
			h.must(os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_MAX_ATTEMPTS": "1", "AWS_ACCESS_KEY_ID": "made-up",
		"AWS_SECRET_ACCESS_KEY": "made-up", "AWS_CONFIG_FILE": h.path("absent"), "AWS_SHARED_CREDENTIALS_FILE": h.path("absent"),
	} {
		h.Setenv(name, value)
	}
}

func TestReadFromS3(t *testing.T) {
	h := newHandmadeWithVectors(t)
	h.serveAsS3()
	h.checkpoint(txlog.CheckpointName(1), "", h.protocol("deletionVectors"), h.metadata("k integer"), h.key(7), h.key(8), h.add("f"))
	h.put("_delta_log/_last_checkpoint", []byte(`{"version":1}`))
	deleted := h.bitmap(1, 2, 3)
	h.commit(2, h.remove("s3a://lake/t/k7"), h.remove("f"), h.add("f", h.vector("u", exampleVectorID, h.storeVectors(deleted)[0], deleted, 3)))
	h.parquet("a b%/c", "SELECT 9 AS k")
	for version := range int64(40) {
		h.commit(3+version, h.add("a b%/c"))
	}
	h.gives("SELECT * FROM delta.`s3://lake/t`", "0 4 5 8 9")
	h.gives("SELECT * FROM delta.`s3a://lake/t/` VERSION AS OF 0", "0 1 2 3 4 5 7")
	h.refuses("SELECT * FROM delta.`s3://lake/none`", "no Delta table")
	h.must(os.Remove(h.path("k8")))
	h.refuses("SELECT sum(k) FROM delta.`s3://lake/t`", "s3://lake/t/k8", "missing")
}
