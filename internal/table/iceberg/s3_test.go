package iceberg_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

func TestACopyInS3(t *testing.T) {
	b := newBuilder(t, "id int", 1)
	b.location = "s3a://original/t"
	first := b.data(row{1}, row{2}, row{3})
	b.commit(first)
	b.save()
	deletes := b.positions(row{first, 0})
	b.commit(b.data(row{2}), deletes, b.equal("id int", []int32{1}, row{2}))
	b.write("metadata/v2.metadata.json", b.text())
	b.write("metadata/version-hint.text", []byte("1"))

	server, files := s3mock.Start(t), os.DirFS(b.folder)
	must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		server.Objects["lake/copy/"+name] = string(data)
		return err
	}))
	store := &storage.Store{}
	defer func() { must(t, store.Close()) }()
	for path, want := range map[string]string{"s3://lake/copy": "2 3", "s3a://lake/copy/": "2 3", "s3://lake/copy/metadata/v1.metadata.json": "1 2 3"} {
		snapshot, err := open(t, source.Spec{Path: path, Store: store})
		must(t, err)
		expectRows(t, snapshot, want)
	}

	for _, recorded := range []any{deletes["file_path"], b.manifests[0]["manifest_path"]} {
		name := "lake/copy" + strings.TrimPrefix(recorded.(string), b.location)
		delete(server.Objects, name)
		_, err := readAll(t, source.Spec{Path: "s3://lake/copy", Store: store})
		expectError(t, err, "s3://"+name)
	}
}
