package txlog

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func TestPathsInBuckets(t *testing.T) {
	log := &Log{Table: "s3a://lake/t"}
	for uri, want := range map[string]string{
		"p=a%20b%253A/f": "s3a://lake/t/p=a b%3A/f", "p=s3:/f": "s3a://lake/t/p=s3:/f", "a+b": "s3a://lake/t/a+b",
		"s3://lake/t/f": "s3a://lake/t/f", "S3A://other/f%20g": "s3a://other/f g", "/t/f": "s3a://lake/t/f", "gs://lake/f": "gs://lake/f",
	} {
		if got, err := log.Resolve(uri); got != want || err != nil {
			t.Errorf("%s is %s, error %v; want %s", uri, got, err, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z%+ #?:=é\[]{1,6}(/[a-z%:]{1,3})?`).Draw(t, "name")
		if got, err := log.Resolve(EncodePath(name)); got != log.Table+"/"+name || err != nil {
			t.Errorf("got %s, error %v", got, err)
		}
	})
}

func drawField(t *rapid.T, depth int) types.Field {
	part := func() types.Field { return drawField(t, depth+1).Bare() }
	f := types.Field{
		Name: rapid.StringMatching(`[a-z]([a-z"<>:, é]{0,4}[a-z])?`).Draw(t, "name"), NotNull: rapid.Bool().Draw(t, "not null"),
		Metadata: rapid.SampledFrom([]types.Metadata{"", `{"comment":"a","n":[1]}`}).Draw(t, "metadata"),
	}
	switch rapid.IntRange(min(depth, 3), 4).Draw(t, "shape") {
	case 0:
		f.Type = types.MapOf(types.Field{Type: part().Type}, part())
	case 1:
		f.Type = types.ArrayOf(part())
	case 2:
		f.Type = types.Struct(drawField(t, depth+1), drawField(t, depth+1))
	default:
		f.Type = rapid.SampledFrom([]types.Type{
			types.Int8, types.Int64, types.String, types.TimestampNTZ, types.Decimal(38, 2), types.Text(types.Padded, 3), types.Text(types.Bounded, 10),
		}).Draw(t, "type")
	}
	return f
}

func TestSchemaSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := []types.Field{drawField(t, 0), drawField(t, 2)}
		text, err := FormatSchema(columns)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := ParseSchema(text); err != nil || !reflect.DeepEqual(back, columns) {
			t.Errorf("%s gave %v, error %v", text, types.Struct(back...), err)
		}
	})
}

func TestSchemaRefusals(t *testing.T) {
	if _, err := FormatSchema([]types.Field{{Name: "wait", Type: types.Array(types.Interval(types.Day, types.Hour))}}); err == nil {
		t.Error("an interval was accepted")
	}
	deep := strings.Repeat(`{"type":"array","elementType":`, 1000) + `"long"` + strings.Repeat("}", 1000)
	if _, err := ParseSchema(`{"fields":[{"name":"a","type":` + deep + `}]}`); err == nil || !strings.Contains(err.Error(), "too deeply") {
		t.Errorf("a deep type gave the error %v", err)
	}
}

func TestActionsSurviveJSON(t *testing.T) {
	for _, line := range []string{
		`{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[],"writerFeatures":["a"]}}`,
		`{"metaData":{"id":"i","format":{"provider":"parquet","options":{}},"schemaString":"{}","partitionColumns":[],"configuration":{}}}`,
		`{"add":{"path":"f","partitionValues":{"p":null,"q":"1"},"size":1,"modificationTime":2,"dataChange":false,"tags":{"a":"b"},` +
			`"deletionVector":{"storageType":"u","pathOrInlineDv":"x","offset":0,"sizeInBytes":1,"cardinality":2},"baseRowId":0,"defaultRowCommitVersion":0,"clusteringProvider":"c"}}`,
		`{"remove":{"path":"f","dataChange":true,"extendedFileMetadata":true,"partitionValues":{},"size":0}}`,
	} {
		var action Action
		err := json.Unmarshal([]byte(line), &action)
		if back, _ := json.Marshal(action); err != nil || string(back) != line {
			t.Errorf("got  %s, error %v\nwant %s", back, err, line)
		}
	}
}
