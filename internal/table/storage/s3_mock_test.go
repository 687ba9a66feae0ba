package storage_test

import (
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

func TestMockS3(t *testing.T) {
	m := s3mock.Start(t)
	t.Run("listing", func(t *testing.T) { testListing(t, lake+"/listing") })
	t.Run("writing", func(t *testing.T) { testWriting(t, lake+"/writing") })
	t.Run("modes", func(t *testing.T) { testModes(t, lake+"/modes", m.Plant) })
	t.Run("table logs", func(t *testing.T) { testTableLogs(t, lake+"/logs", m.Plant) })
	t.Run("racing writers", func(t *testing.T) { testRaces(t, lake+"/races") })
	t.Run("edits", func(t *testing.T) { testEdits(t, lake+"/edits", m.Plant) })
}

func TestS3KeysAreKeptAsTheyAre(t *testing.T) {
	m, store := s3mock.Start(t), newStore(t)
	names := []string{"k=Other.../part", "k=a b+c%2F/part", "k=\x01é/part", "k=__0x2f__/part"}
	m.Plant(t, lake+"/t/k=Old.../part")
	must(t, stageFolder(t, store, lake+"/t", catalog.Overwrite, names...).Commit())
	for _, name := range names {
		if text, err := read(t.Context(), store, lake+"/t/"+strings.TrimSuffix(name, "/part")); text != name || m.Objects["lake/t/"+name] != name {
			t.Errorf("%q: read %q, error %v", name, text, err)
		}
	}
	must(t, write(t.Context(), store, lake+"/a/../b//c", "odd"))
	if len(m.Objects) != len(names)+2 || m.Objects["lake/a/../b//c"] != "odd" {
		t.Errorf("the bucket holds %q", m.Objects)
	}
}

func TestEachBucketsRegionIsFound(t *testing.T) {
	m, store := s3mock.Start(t), newStore(t)
	m.Regions = map[string]string{"paris": "eu-west-3", "tokyo": "ap-northeast-1", "ohio": "us-east-2"}
	m.Plant(t, "s3://paris/t")
	text, err := read(t.Context(), store, "s3://paris/t")
	must(t, err)
	must(t, write(t.Context(), store, "s3://tokyo/t", text))
	must(t, stageFolder(t, store, "s3://ohio/t", catalog.Append, "part").Commit())
	if m.Objects["tokyo/t"] != "planted" || m.Objects["ohio/t/part"] != "part" {
		t.Errorf("the buckets hold %q", m.Objects)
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
		m := s3mock.Start(t)
		m.Refused = test.refused
		m.Plant(t, lake+"/t/k=1/old")
		m.Plant(t, lake+"/t/_SUCCESS")
		err := stageFolder(t, newStore(t), lake+"/t", test.mode, "k=1/new").Commit()
		if got := strings.ReplaceAll(strings.Join(m.Changes, ", "), " t/", " "); got != test.want || (err == nil) != (test.refused == "") {
			t.Errorf("%s with %q refused: got %s, error %v", test.mode, test.refused, got, err)
		}
	}
}
