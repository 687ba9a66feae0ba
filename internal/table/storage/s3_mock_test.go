package storage_test

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// mockS3 keeps objects under their exact keys, as S3 does and a server built on folders cannot.
type mockS3 struct {
	mutex sync.Mutex
	// objects is keyed by "bucket/key".
	objects map[string]string
	// regions holds those of the buckets that are not in the default one.
	regions map[string]string
	// changes lists each PUT and DELETE, and refused is one that fails.
	changes []string
	refused string
}

func startMockS3(t *testing.T) *mockS3 {
	m := &mockS3{objects: map[string]string{}, regions: map[string]string{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	useEndpoint(t, server.URL)
	return m
}

func (m *mockS3) plant(_ *testing.T, path string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.objects[strings.TrimPrefix(path, "s3://")] = "planted"
}

func entityTag(text string) string { return fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(text))) }

func (m *mockS3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	name := r.URL.Path[1:]
	bucket, key, _ := strings.Cut(name, "/")
	text, exists := m.objects[name]
	switch region, change := m.regions[bucket], r.Method+" "+key; {
	case region != "" && !strings.Contains(r.Header.Get("Authorization"), "/"+region+"/"):
		if key == "" {
			w.Header().Set("X-Amz-Bucket-Region", region)
		}
		w.WriteHeader(http.StatusMovedPermanently)
	case change == m.refused:
		w.WriteHeader(http.StatusInternalServerError)
	case key == "":
		m.list(w, bucket, r.URL.Query())
	case r.Method == http.MethodPut && exists && r.Header.Get("If-None-Match") == "*":
		w.WriteHeader(http.StatusPreconditionFailed)
	case r.Method == http.MethodPut:
		m.objects[name], m.changes = string(body), append(m.changes, change)
	case r.Method == http.MethodDelete:
		delete(m.objects, name)
		m.changes = append(m.changes, change)
	case !exists:
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("ETag", entityTag(text))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

// list answers in pages of three.
func (m *mockS3) list(w io.Writer, bucket string, query url.Values) {
	prefix, entries := query.Get("prefix"), map[string]string{}
	for name, text := range m.objects {
		rest, ok := strings.CutPrefix(name, bucket+"/"+prefix)
		if folder, _, deeper := strings.Cut(rest, "/"); ok && deeper && query.Get("delimiter") == "/" {
			entries[folder+"/"] = "<CommonPrefixes><Prefix>" + url.QueryEscape(prefix+folder+"/") + "</Prefix></CommonPrefixes>"
		} else if ok {
			entries[rest] = fmt.Sprintf("<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag></Contents>", url.QueryEscape(prefix+rest), len(text), entityTag(text))
		}
	}
	after, _ := url.QueryUnescape(query.Get("continuation-token"))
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

func TestMockS3(t *testing.T) {
	m := startMockS3(t)
	t.Run("listing", func(t *testing.T) { testListing(t, lake+"/listing") })
	t.Run("writing", func(t *testing.T) { testWriting(t, lake+"/writing") })
	t.Run("modes", func(t *testing.T) { testModes(t, lake+"/modes", m.plant) })
	t.Run("table logs", func(t *testing.T) { testTableLogs(t, lake+"/logs", m.plant) })
	t.Run("racing writers", func(t *testing.T) { testRaces(t, lake+"/races") })
	t.Run("edits", func(t *testing.T) { testEdits(t, lake+"/edits", m.plant) })
}

func TestS3KeysAreKeptAsTheyAre(t *testing.T) {
	m, store := startMockS3(t), newStore(t)
	names := []string{"k=Other.../part", "k=a b+c%2F/part", "k=\x01é/part", "k=__0x2f__/part"}
	m.plant(t, lake+"/t/k=Old.../part")
	must(t, stageFolder(t, store, lake+"/t", catalog.Overwrite, names...).Commit())
	for _, name := range names {
		if text, err := read(t.Context(), store, lake+"/t/"+strings.TrimSuffix(name, "/part")); text != name || m.objects["lake/t/"+name] != name {
			t.Errorf("%q: read %q, error %v", name, text, err)
		}
	}
	must(t, write(t.Context(), store, lake+"/a/../b//c", "odd"))
	if len(m.objects) != len(names)+2 || m.objects["lake/a/../b//c"] != "odd" {
		t.Errorf("the bucket holds %q", m.objects)
	}
}

func TestEachBucketsRegionIsFound(t *testing.T) {
	m, store := startMockS3(t), newStore(t)
	m.regions = map[string]string{"paris": "eu-west-3", "tokyo": "ap-northeast-1", "ohio": "us-east-2"}
	m.plant(t, "s3://paris/t")
	text, err := read(t.Context(), store, "s3://paris/t")
	must(t, err)
	must(t, write(t.Context(), store, "s3://tokyo/t", text))
	must(t, stageFolder(t, store, "s3://ohio/t", catalog.Append, "part").Commit())
	if m.objects["tokyo/t"] != "planted" || m.objects["ohio/t/part"] != "part" {
		t.Errorf("the buckets hold %q", m.objects)
	}
}

func TestS3SuccessIsAbsentWhileAFolderChanges(t *testing.T) {
	for _, test := range []struct {
		mode          catalog.WriteMode
		refused, want string
	}{
		{catalog.Overwrite, "", "DELETE _SUCCESS, PUT k=1/new, DELETE k=1/old, PUT _SUCCESS"},
		{catalog.OverwritePartitions, "", "DELETE _SUCCESS, PUT k=1/new, DELETE k=1/old, PUT _SUCCESS"},
		{catalog.Append, "", "DELETE _SUCCESS, PUT k=1/new, PUT _SUCCESS"},
		{catalog.Overwrite, "PUT t/k=1/new", "DELETE _SUCCESS, DELETE k=1/new, PUT _SUCCESS"},
		{catalog.Overwrite, "DELETE t/k=1/old", "DELETE _SUCCESS, PUT k=1/new"},
	} {
		m := startMockS3(t)
		m.refused = test.refused
		m.plant(t, lake+"/t/k=1/old")
		m.plant(t, lake+"/t/_SUCCESS")
		err := stageFolder(t, newStore(t), lake+"/t", test.mode, "k=1/new").Commit()
		if got := strings.ReplaceAll(strings.Join(m.changes, ", "), " t/", " "); got != test.want || (err == nil) != (test.refused == "") {
			t.Errorf("%s with %q refused: got %s, error %v", test.mode, test.refused, got, err)
		}
	}
}
