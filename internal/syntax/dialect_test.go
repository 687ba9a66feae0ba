package syntax

import (
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
)

func TestQuotedSchemaMeansOneThingInAnyDialect(t *testing.T) {
	settings := conf.Default()
	settings.ZonelessTimestamps, settings.ReservedKeywords = true, true
	want := []types.Field{{Name: "end", Type: types.Array(types.Timestamp)}, {Name: "b", Type: types.TimestampNTZ}}
	got, err := DialectOf(&settings).ParseSchema(QuoteSchema(want))
	if err != nil || !slices.EqualFunc(got, want, func(a, b types.Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestOnlyATablesOptionsAreVerbatim(t *testing.T) {
	dialect := Dialect{Parsing: conf.Parsing{VerbatimStrings: true}}
	for text, want := range map[string]string{"TABLE": `\t`, "TEMP VIEW": "\t"} {
		parsed, err := Parse(Source{Text: "CREATE " + text + ` t USING csv OPTIONS (sep '\t')`, Dialect: dialect})
		if err != nil {
			t.Fatal(err)
		}
		var options []Option
		switch create := parsed.Statement.(type) {
		case *CreateTable:
			options = create.Options
		case *CreateFileView:
			options = create.Options
		}
		if len(options) != 1 || options[0].Value != want {
			t.Errorf("%s: got %v, want %q", text, options, want)
		}
	}
}
