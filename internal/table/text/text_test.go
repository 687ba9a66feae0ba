package text_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	file = "k,v\n1,é\n"
	rows = "k int|v string\n1|é"
)

func gzipped(s string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(s))
	_ = w.Close()
	return packed.String()
}

func TestCompression(t *testing.T) {
	zipped, zstded := gzipped(file), string(zstd.EncodeTo(nil, []byte(file)))
	sourcetest.Check(t, "t.csv.gz", []sourcetest.Case{
		{Name: "gzip", Text: zipped, Want: rows},
		{Name: "gzip in several members", Text: gzipped(file[:5]) + gzipped(file[5:]), Want: rows},
		{Name: "zstd", Files: map[string]string{"t.csv.zst": zstded}, Want: rows},
		{Name: "gzip cut short", Text: zipped[:len(zipped)-4], Error: "cannot decompress"},
		{Name: "zstd cut short", Text: zstded[:len(zstded)-1], Error: "cannot decompress"},
		{Name: "workbook", Text: "PK\x03\x04\x14\x00\xb5", Error: "save the sheet as CSV"},
	})
}

func TestEncodings(t *testing.T) {
	const utf16 = "k\x00,\x00v\x00\n\x001\x00,\x00\xe9\x00\n\x00"
	sourcetest.Check(t, "t.csv", []sourcetest.Case{
		{Name: "not UTF-8", Text: "k,v\n1,\xe9\n", Error: "line 2: the byte 0xE9 is not UTF-8; set option encoding"},
		{Name: "not UTF-8 beyond the sample", Text: file + strings.Repeat("1,"+strings.Repeat("x", 1000)+"\n", 1200) + "1,\xe9\n",
			Schema: "k INT, v STRING", Error: "line 1203: the byte 0xE9"},
		{Name: "not UTF-8 after a mark", Text: "\ufeffk,v\n1,\xe9\n", Error: "line 2: the byte 0xE9"},
		{Name: "windows-1252", Text: "k,v\n1,\xe9\n", Options: []string{"encoding", "windows-1252"}, Want: rows},
		{Name: "UTF-16 with a mark", Text: "\xff\xfe" + utf16, Want: rows},
		{Name: "UTF-16 without one", Text: utf16, Error: "option encoding"},
		{Name: "UTF-16 by option", Text: utf16, Options: []string{"charset", "UTF-16LE"}, Want: rows},
		{Name: "unknown", Text: file, Options: []string{"encoding", "runes"}, Error: `"runes", which is not supported`},
	})
}

func TestStandardInput(t *testing.T) {
	for input, want := range map[string]string{file: rows, gzipped(file): rows, gzipped(`{"k":1}`): "k bigint\n1"} {
		store := &storage.Store{Stdin: strings.NewReader(input), TempDir: t.TempDir()}
		got, err := sourcetest.Read(t.Context(), source.Spec{Store: store, Path: storage.Stdin}, vector.BatchRows)
		if err != nil || got.String() != want {
			t.Errorf("%q gave %v, %v", input, got, err)
		}
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	}
}
