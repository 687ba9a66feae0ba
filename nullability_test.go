package tenon_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
)

// schemaCases is a file in the corpus's form, in which a query is followed by its schema and not by its rows.
const schemaCases = "testdata/nullability.test"

// nullChecker fails a result that has a NULL where its fields say that there is none.
type nullChecker struct {
	catalog.Writer
	fields []types.Field
}

func (c nullChecker) Write(b *vector.Batch) error {
	for i, field := range c.fields {
		// Only parts that are NOT NULL are worth the making of values.
		if !claimsParts(field.Type) && (!field.NotNull || !slices.Contains(b.Cols[i].Nulls, true)) {
			continue
		}
		found := types.Either(field.Type)
		for row := range b.Len {
			found.Admit(b.Cols[i].Value(row))
		}
		if !field.Covers(found) {
			return fmt.Errorf("the column %s is %s, but its values are %s", field.Name, spellField(field), spellField(found))
		}
	}
	return c.Writer.Write(b)
}

func claimsParts(t types.Type) bool {
	return slices.ContainsFunc(t.Fields, func(part types.Field) bool { return part.NotNull || claimsParts(part.Type) })
}

// spellField writes ! for NOT NULL and ? for nullable, after those of the parts in <>. A map's keys are always !.
func spellField(f types.Field) string {
	mark := "?"
	if f.NotNull {
		mark = "!"
	}
	if len(f.Type.Fields) == 0 || f.Type.Kind == types.KindCalendar {
		return mark
	}
	parts := ""
	for i := range f.Type.Fields {
		parts += spellField(f.Type.Part(i))
	}
	return "<" + parts + ">" + mark
}

func spellSchema(fields []types.Field) string {
	spelled := make([]string, len(fields))
	for i, field := range fields {
		spelled[i] = spellField(field)
	}
	return strings.Join(spelled, " ")
}

// schemaOf plans a query without running it.
func schemaOf(ctx context.Context, st *session.Statement) (string, error) {
	result, err := st.Run(ctx)
	if err != nil {
		return "", err
	}
	return spellSchema(result.Fields), nil
}

func TestNullability(t *testing.T) {
	_, records := readCorpus(t, schemaCases)
	if len(records) == 0 {
		t.Fatal("there are no cases")
	}
	s := mode{}.open(t)
	for _, r := range records {
		// Running it holds the rows to the schema.
		if _, err := r.run(t.Context(), s); err != nil {
			t.Fatalf("%s:%d\n%s\n%v", schemaCases, r.line+1, r.sql, err)
		}
		if r.kind == "statement" {
			continue
		}
		for st := range s.Statements(r.sql) {
			if got, err := schemaOf(t.Context(), st); got != strings.Join(r.want, " ") {
				t.Errorf("%s:%d\n%s\nwant %s\ngot  %s (error %v)", schemaCases, r.line+1, r.sql, r.want, got, err)
			}
		}
	}
}

var (
	isQuery  = regexp.MustCompile(`(?i)^[\s(]*(select|with|values|from|table)\b`)
	isInsert = regexp.MustCompile(`(?i)\binsert\s+(into|overwrite)\b`)
)

func TestSparkInfersTheSameNullability(t *testing.T) {
	address := sparkAddress(t)
	var compared, refused atomic.Int64
	t.Run("files", func(t *testing.T) {
		for _, path := range append(corpusForSpark(t), schemaCases) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				alike, unknown := compareSchemas(t, address, path)
				compared.Add(alike)
				refused.Add(unknown)
			})
		}
	})
	t.Logf("compared %d queries; Spark refused %d", compared.Load(), refused.Load())
	if compared.Load() < 800 || refused.Load() > compared.Load()/50 {
		t.Error("too few queries were compared")
	}
}

// compareSchemas counts the queries of a file that Spark analysed, and those that it could not. Spark runs none, and no INSERT.
func compareSchemas(t *testing.T, address, path string) (compared, refused int64) {
	ctx, local, spark := t.Context(), mode{}.open(t), sparkWithOwnDatabase(t, address)
	_, records := readCorpus(t, path)
	for _, r := range slices.DeleteFunc(records, func(r record) bool { return r.kind == "error" }) {
		for st := range local.Statements(r.sql) {
			text := st.Source.Text
			if isInsert.MatchString(text) {
				must(t, st.Exec(ctx)) // later statements may need its partitions
				continue
			}
			relation, refusal := spark.Run(ctx, cluster.Statement{Text: text})
			if !isQuery.MatchString(text) {
				must(t, st.Exec(ctx))
				continue
			}
			var fields []types.Field
			if refusal == nil {
				fields, refusal = relation.Schema(ctx)
			}
			if refusal != nil {
				t.Logf("%s:%d: %v", path, r.line+1, refusal)
				refused++
				continue
			}
			compared++
			r.admitNulls(fields)
			if got, err := schemaOf(ctx, st); got != spellSchema(fields) {
				t.Errorf("%s:%d\n%s\nSpark: %s\nTenon: %s", path, r.line+1, text, spellSchema(fields), cmp.Or(got, fmt.Sprint(err)))
			}
		}
	}
	return compared, refused
}

// admitNulls corrects Spark's schema for a column that it calls NOT NULL, and then fills with NULL.
func (r record) admitNulls(fields []types.Field) {
	for _, row := range r.want {
		if values := strings.Split(row, "\t"); len(values) == len(fields) {
			for i, value := range values {
				fields[i].NotNull = fields[i].NotNull && (value != "NULL" || fields[i].Type.Kind == types.KindString)
			}
		}
	}
}

// sparkWithOwnDatabase returns a session whose tables meet no others on the server, and go when the test ends.
func sparkWithOwnDatabase(t *testing.T, address string) *cluster.Client {
	spark, err := cluster.NewClient(address)
	must(t, err)
	run := func(sql string) {
		_, err := spark.Run(context.WithoutCancel(t.Context()), cluster.Statement{Text: sql})
		must(t, err)
	}
	database := fmt.Sprintf("tenon_test_%x", rand.Uint64())
	run("CREATE DATABASE " + database)
	t.Cleanup(func() {
		run("DROP DATABASE " + database + " CASCADE")
		must(t, spark.Close())
	})
	run("USE " + database)
	return spark
}
