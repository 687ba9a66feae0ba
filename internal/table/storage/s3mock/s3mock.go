// Package s3mock is a small S3 server on loopback, for tests.
package s3mock

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The made-up credentials that UseEndpoint sets.
const Key, Secret = "made-up-key", "made-up-secret"

// UseEndpoint replaces all of the user's AWS settings, so that nothing is sent anywhere else.
func UseEndpoint(t *testing.T, endpoint string) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_EC2_METADATA_DISABLED": "true", "AWS_MAX_ATTEMPTS": "1",
		"AWS_ACCESS_KEY_ID": Key, "AWS_SECRET_ACCESS_KEY": Secret,
		"AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent,
	} {
		t.Setenv(name, value)
	}
}

// Server keeps objects under their exact keys, as S3 does and a server built on folders cannot.
type Server struct {
	mutex sync.Mutex
	// Objects is keyed by "bucket/key".
	Objects map[string]string
	// Regions holds those of the buckets that are not in the default one.
	Regions map[string]string
	// Changes lists each PUT and DELETE, and Refused is one that fails.
	Changes []string
	Refused string
}

// Start serves until the test ends, and sends it all the requests of the process.
func Start(t *testing.T) *Server {
	m := &Server{Objects: map[string]string{}, Regions: map[string]string{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	UseEndpoint(t, server.URL)
	return m
}

// Plant puts an object at a path.
func (m *Server) Plant(_ *testing.T, path string) { m.Put(path, "planted") }

// Put stores an object. Unlike a write to Objects, it is ordered before the requests of another process.
func (m *Server) Put(path, content string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.Objects[strings.TrimPrefix(path, "s3://")] = content
}

func entityTag(text string) string { return fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(text))) }

// ServeHTTP implements http.Handler.
func (m *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	name := r.URL.Path[1:]
	bucket, key, _ := strings.Cut(name, "/")
	text, exists := m.Objects[name]
	switch region, change := m.Regions[bucket], r.Method+" "+key; {
	case region != "" && !strings.Contains(r.Header.Get("Authorization"), "/"+region+"/"):
		if key == "" {
			w.Header().Set("X-Amz-Bucket-Region", region)
		}
		w.WriteHeader(http.StatusMovedPermanently)
	case change == m.Refused:
		w.WriteHeader(http.StatusInternalServerError)
	case key == "":
		m.list(w, bucket, r.URL.Query())
	case r.Method == http.MethodPut && exists && r.Header.Get("If-None-Match") == "*":
		w.WriteHeader(http.StatusPreconditionFailed)
	case r.Method == http.MethodPut:
		m.Objects[name], m.Changes = string(body), append(m.Changes, change)
	case r.Method == http.MethodDelete:
		delete(m.Objects, name)
		m.Changes = append(m.Changes, change)
	case !exists:
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("ETag", entityTag(text))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

// list answers in pages of three.
func (m *Server) list(w io.Writer, bucket string, query url.Values) {
	prefix, entries := query.Get("prefix"), map[string]string{}
	for name, text := range m.Objects {
		rest, ok := strings.CutPrefix(name, bucket+"/"+prefix)
		if folder, _, deeper := strings.Cut(rest, "/"); ok && deeper && query.Get("delimiter") == "/" {
			entries[folder+"/"] = "<CommonPrefixes><Prefix>" + url.QueryEscape(prefix+folder+"/") + "</Prefix></CommonPrefixes>"
		} else if ok {
			entries[rest] = fmt.Sprintf("<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag></Contents>", url.QueryEscape(prefix+rest), len(text), entityTag(text))
		}
	}
	after, _ := url.QueryUnescape(query.Get("continuation-token"))
	if after == "" {
		after = strings.TrimPrefix(query.Get("start-after"), prefix)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(name string) bool { return after != "" && name <= after })
	page := "<ListBucketResult><EncodingType>url</EncodingType>"
	if len(names) > 3 {
		names = names[:3]
		page += "<IsTruncated>true</IsTruncated><NextContinuationToken>" + url.QueryEscape(names[2]) + "</NextContinuationToken>"
	}
	for _, name := range names {
		page += entries[name]
	}
	_, _ = io.WriteString(w, page+"</ListBucketResult>")
}
