package scanfilter_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/scanfilter"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

var fields = []types.Field{{Name: "a", Type: types.Int32}, {Name: "b", Type: types.Int32}, {Name: "s", Type: types.String}, {Name: "f", Type: types.Bool}}

// file knows the exact range of each of its columns.
type file struct{ *vector.Batch }

func fileOf(rows ...[4]types.Value) file {
	b := vector.NewBatch(types.Of(fields))
	for _, row := range rows {
		for i, value := range row {
			b.Cols[i].AppendValue(value)
		}
	}
	b.Len = len(rows)
	return file{b}
}

func (f file) Range(column int) reading.Range {
	var values []types.Value
	for row := range f.Len {
		if value := f.Cols[column].Value(row); !value.Null {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return reading.RangeOf(types.NullValue)
	}
	order := fields[column].Type.Compare
	return reading.Range{Min: slices.MinFunc(values, order), Max: slices.MaxFunc(values, order), NoNulls: len(values) == f.Len}
}

func (file) Excludes(reading.Bound) bool { return false }

func filterOf(condition string) (filter reading.Filter, err error) {
	tree, err := syntax.ParseQuery("SELECT * FROM t WHERE " + condition)
	if err != nil {
		return filter, err
	}
	var tables catalog.Store
	tables.Put((&catalog.Unreachable{Name: catalog.Identifier{"t"}, Columns: fields}).Described())
	settings := conf.Default()
	query, err := bind.Query(bind.Env{Catalog: catalog.NewScope(&tables, nil, &settings), Settings: settings}, tree)
	if err != nil {
		return filter, err
	}
	logical.Visit(query.Root, func(n logical.Node) {
		if where, ok := n.(*logical.Filter); ok {
			filter = scanfilter.New(where.Condition, where.Input.Output(), &settings)
		}
	})
	return filter, nil
}

func TestWhichFilesAreAdmitted(t *testing.T) {
	rows := fileOf([4]types.Value{types.IntValue(10), types.NullValue, {Str: "bat"}, types.BoolValue(true)},
		[4]types.Value{types.IntValue(20), types.NullValue, {Str: "cat"}, types.BoolValue(true)})
	for condition, want := range map[string]bool{
		"a < 10": false, "a <= 10": true, "20 < a": false, "a >= 20": true, "a = 15": true, "a = 21": false, "a != 10": true,
		"a IN (5, 25)": false, "a IN (5, 15)": true, "a IS NULL": false, "a <=> 5": false, "a = 5 OR s = 'dog'": false, "a = 5 OR s = 'bee'": true,
		"b IS NULL": true, "b IS NOT NULL": false, "b != 1": false, "b <=> NULL": true, "a + 1 = 5": true, "CAST(a AS BIGINT) > 20L": false,
		"s LIKE 'b%'": true, "s LIKE 'a%'": false, "s LIKE 'cb_'": false, "s LIKE '%z'": true, "s LIKE 'zc%' ESCAPE 'z'": true, "f": true, "NOT f": false,
	} {
		if filter, err := filterOf(condition); err != nil || filter.Admits(rows) != want {
			t.Errorf("%s: want %v, with no error: %v", condition, want, err)
		}
	}
}

type countingFile struct {
	file
	asked *int
}

func (f countingFile) Range(column int) reading.Range {
	*f.asked++
	return f.file.Range(column)
}

func TestAFileIsAskedForEachRangeOnce(t *testing.T) {
	rows := countingFile{fileOf([4]types.Value{types.IntValue(1), types.IntValue(2), {}, {}}), new(0)}
	filter, err := filterOf("a = 1 AND b = 1 OR a = 2 AND b = 2 OR a IN (3, 4)")
	if err != nil || filter.Admits(rows) || *rows.asked != 2 {
		t.Errorf("want the file skipped after 2 questions, not %d: %v", *rows.asked, err)
	}
}

func TestAFileWithAPassingRowIsAdmitted(t *testing.T) {
	number := rapid.SampledFrom([]types.Value{types.NullValue, types.IntValue(0), types.IntValue(1), types.IntValue(2), types.IntValue(3)})
	text := rapid.SampledFrom([]types.Value{types.NullValue, {}, {Str: "a"}, {Str: "a%"}, {Str: "ab"}, {Str: "b"}})
	flag := rapid.SampledFrom([]types.Value{types.NullValue, types.BoolValue(false), types.BoolValue(true)})
	rapid.Check(t, func(t *rapid.T) {
		rows := fileOf(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) [4]types.Value {
			return [4]types.Value{number.Draw(t, "a"), number.Draw(t, "b"), text.Draw(t, "s"), flag.Draw(t, "f")}
		}), 1, 3).Draw(t, "rows")...)
		for range 20 {
			condition := drawCondition(t, 2)
			filter, err := filterOf(condition)
			if err != nil {
				t.Fatal(err)
			}
			passing, err := reading.Passing([]reading.Filter{filter}, rows.Batch, func(column int) int { return column })
			if err != nil || len(passing) > 0 && !filter.Admits(rows) {
				t.Fatalf("%s passes rows %v of a file that it does not admit: %v", condition, passing, err)
			}
		}
	})
}

func drawCondition(t *rapid.T, depth int) string {
	one := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	operand := func() string { return one("a", "b", "a", "1", "2", "3", "CAST(NULL AS INT)") }
	switch rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "form") {
	case 0:
		return operand() + one(" < ", " <= ", " = ", " != ", " <=> ", " > ", " >= ") + operand()
	case 1:
		return one("f", operand()+" IS NULL", operand()+" IS NOT NULL")
	case 2:
		return fmt.Sprintf("%s IN (%s, %s)", operand(), operand(), operand())
	case 3:
		return "s LIKE " + one("'a%'", "'a'", "'ab_'", "''", "'_b'", `'a\\%'`, "'aa%' ESCAPE 'a'", "NULL", "s")
	case 4:
		return "NOT (" + drawCondition(t, depth-1) + ")"
	}
	return "(" + drawCondition(t, depth-1) + one(" AND ", " OR ") + drawCondition(t, depth-1) + ")"
}
