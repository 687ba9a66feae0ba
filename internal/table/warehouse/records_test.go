package warehouse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, folder string) *warehouse.Warehouse {
	w, err := warehouse.Open(folder, warehouse.Options{Store: &storage.Store{}})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func change(t testing.TB, w *warehouse.Warehouse, edit func(*warehouse.Change)) {
	t.Helper()
	must(t, w.Change(t.Context(), func(c *warehouse.Change) error {
		edit(c)
		return nil
	}))
}

func table(t testing.TB, w *warehouse.Warehouse, name ...string) (found *catalog.Table, err error) {
	err = w.Read(t.Context(), func(c warehouse.Contents) error {
		found, err = c.Table(name)
		return err
	})
	return found, err
}

// unstored are the fields that no table of a warehouse has, or that are worked out again.
var unstored = []string{"Table.Alias", "Table.Temporary", "Table.Given", "Table.Source", "Table.Fault", "View.Query", "View.Settings"}

// fill gives every field, at any depth, a value of its own that is not the zero one.
func fill(t *testing.T, v reflect.Value, count *int) {
	*count++
	switch value := v.Addr().Interface().(type) {
	case *time.Time:
		*value = time.Unix(int64(*count), 1).UTC()
		return
	case *types.Metadata:
		*value = types.TextMetadata(map[string]string{"comment": fmt.Sprint("<é\"", *count)})
		return
	case *catalog.SchemaMode:
		*value = catalog.SchemaEvolution
		return
	case *types.Collation:
		*value = types.Unicode | types.IgnoreCase
		return
	case *types.Type:
		*value = types.Int32
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprint("text", *count))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(*count))
	case reflect.Uint8:
		v.SetUint(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), count)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), count)
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(t, key, count)
		fill(t, item, count)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains(unstored, v.Type().Name()+"."+v.Type().Field(i).Name) {
				fill(t, v.Field(i), count)
			}
		}
	default:
		t.Fatalf("a field of type %s must be stored and filled here, or listed as unstored", v.Type())
	}
}

func filled[T any](t *testing.T) (value T) {
	fill(t, reflect.ValueOf(&value).Elem(), new(0))
	return value
}

func expectSame[T any](t *testing.T, got *T, want T) {
	t.Helper()
	if got == nil || !reflect.DeepEqual(*got, want) {
		t.Errorf("a field was not stored:\n got %+v\nwant %+v", got, want)
	}
}

func TestEveryFieldIsStored(t *testing.T) {
	root := t.TempDir()
	database, function, files, view := filled[catalog.Database](t), filled[catalog.Function](t), filled[catalog.Table](t), filled[catalog.Table](t)
	database.Name, database.Location, function.Name = "d", "s3://bucket/d", catalog.Identifier{"d", "f"}
	files.Name, files.Kind, files.View, files.PartitionColumns = catalog.Identifier{"d", "t"}, catalog.KindManaged, nil, 1
	files.Location, files.Partitions[0].Location = filepath.Join(root, "d.db", "t"), t.TempDir()
	view.Name, view.Kind, view.Location, view.PartitionColumns, view.Partitions = catalog.Identifier{"d", "v"}, catalog.KindView, "", 0, nil
	view.View.Text, view.View.Settings = `SELECT "a" FROM t`, conf.Default()
	view.View.Settings.Resolving = "d"
	for key, value := range map[string]string{"spark.sql.ansi.doubleQuotedIdentifiers": "true", "spark.sql.session.timeZone": "Asia/Tokyo"} {
		_, err := view.View.Settings.Set(key, value)
		must(t, err)
	}
	change(t, open(t, root), func(c *warehouse.Change) {
		c.PutDatabase(database)
		c.PutFunction(function)
		c.PutTable(files)
		c.PutTable(view)
	})
	files.Revision++
	view.Revision++
	must(t, open(t, root).Read(t.Context(), func(c warehouse.Contents) error {
		gotDatabase, err := c.Database("d")
		must(t, err)
		expectSame(t, gotDatabase, database)
		gotFunction, err := c.Function(function.Name)
		must(t, err)
		expectSame(t, gotFunction, function)
		got, err := c.Table(files.Name)
		must(t, err)
		expectSame(t, got, files)
		got, err = c.Table(view.Name)
		must(t, err)
		expectSame(t, new(got.View.Settings.Capture()), view.View.Settings.Capture())
		view.View.Query, err = syntax.DialectOf(&view.View.Settings).ParseQuery(view.View.Text)
		view.View.Settings = got.View.Settings
		expectSame(t, got, view)
		return err
	}))
}

func TestEveryTypeIsStored(t *testing.T) {
	columns, err := syntax.ParseSchema("a void, b boolean, c tinyint, d smallint, e int NOT NULL, f bigint, g float, h double, i decimal(38,7), " +
		"j string, x string collate sr_Cyrl_CI_RTRIM, k char(3), l varchar(0), m binary, n date, o timestamp, p timestamp_ntz, q interval year, r interval hour to second, " +
		"s interval, t array<map<char(2), struct<`a b`: int NOT NULL COMMENT 'it''s', u: struct<>>>> COMMENT 'nested'")
	must(t, err)
	columns = append(columns, types.Field{Name: "w", Type: types.ArrayOf(types.Field{Type: types.Int8, NotNull: true, ID: types.FieldID{Valid: true}})})
	root := t.TempDir()
	change(t, open(t, root), func(c *warehouse.Change) {
		c.PutTable(catalog.Table{Name: catalog.Identifier{"d", "t"}, Columns: columns, Storage: catalog.Storage{Location: root + "/t"}})
	})
	got, err := table(t, open(t, root), "d", "t")
	must(t, err)
	expectSame(t, &got.Columns, columns)
}

func partitioned(root string, partitions int, name ...string) catalog.Table {
	t := catalog.Table{Name: name, Columns: []types.Field{{Name: "a", Type: types.Int32}, {Name: "p", Type: types.String}}, PartitionColumns: 1}
	t.Location = filepath.Join(root, name[1])
	for i := range partitions {
		t.Partitions = append(t.Partitions, catalog.Partition{Values: []string{fmt.Sprintf("%06d", i)}, Folder: fmt.Sprintf("p=%06d", i)})
	}
	return t
}

func TestNamesThatDifferInCaseHaveFilesThatDifferInMore(t *testing.T) {
	root, names := t.TempDir(), []string{"AB", "Ab", "aB", "ab", strings.Repeat("Z", 128)}
	slices.Sort(names)
	w := open(t, root)
	change(t, w, func(c *warehouse.Change) {
		for _, name := range names {
			c.PutTable(partitioned(root, 0, "d", name))
		}
	})
	entries, err := os.ReadDir(filepath.Join(root, storage.MetadataFolder, "tables", "d"))
	folded := map[string]bool{}
	for _, entry := range entries {
		folded[strings.ToLower(entry.Name())] = true
	}
	must(t, err)
	must(t, w.Read(t.Context(), func(c warehouse.Contents) error {
		got, err := c.Tables("d")
		if !slices.Equal(got, names) || len(folded) != len(names) {
			t.Errorf("got %v in the files %v", got, entries)
		}
		return err
	}))
}

func TestEditedFilesAreNoticed(t *testing.T) {
	root := t.TempDir()
	w := open(t, root)
	change(t, w, func(c *warehouse.Change) { c.PutTable(partitioned(root, 2, "d", "t")) })
	for _, test := range []struct{ file, old, new, cause string }{
		{"tables/d/t.json", `"inside": "t"`, `"inside": "../t"`, "inside the warehouse"},
		{"tables/d/t.json", `"inside": "t"`, `"inside": "/t"`, "inside the warehouse"},
		{"tables/d/t.json", `"inside": "t"`, `"inside": "."`, "own folder"},
		{"tables/d/t.json", `"inside": "t"`, `"outside": "s3://b/t"`, "no statement put it there"},
		{"tables/d/t.json", `"p=000001"`, `"../../x"`, "inside the table's"},
		{"tables/d/t.json", `["000001"]`, `["000000"]`, "repeated"},
		{"tables/d/t.json", `["000001"]`, `[]`, "a value for each"},
		{"tables/d/t.json", `"partition_columns": 1`, `"partition_columns": 3`, "more partition columns"},
		{"tables/d/t.json", `"int"`, `"ant"`, "is no type"},
		{"tables/d/t.json", `"managed"`, `"view"`, "must have a query"},
		{"tables/d/t.json", `"revision"`, `"deleted_rows"`, "unknown field"},
		{"tables/d/t.json", "]\n}\n", "", "damaged"},
		{"format.json", "1", "2", "use a newer Tenon"},
		{"format.json", "1", "", "damaged"},
	} {
		_, err := table(t, w, "d", "t") // which is now remembered
		must(t, err)
		path := filepath.Join(root, storage.MetadataFolder, test.file)
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte(strings.Replace(string(text), test.old, test.new, 1)), 0o666))
		if _, err := table(t, w, "d", "t"); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s gave %v", test.new, err)
		}
		must(t, os.WriteFile(path, text, 0o666))
	}
}

func TestTextThatJSONWouldChangeIsRefused(t *testing.T) {
	root := t.TempDir()
	for value, keeps := range map[string]bool{"\xff": false, "\\\xff": false, `\ufffd`: true, "\ufffd": true, `{"values":[`: true} {
		described := partitioned(root, 1, "d", "t")
		described.Partitions[0].Values[0] = value
		err := open(t, root).Change(t.Context(), func(c *warehouse.Change) error {
			c.PutTable(described)
			return nil
		})
		if got, _ := table(t, open(t, root), "d", "t"); (err == nil) != keeps || keeps && got.Partitions[0].Values[0] != value {
			t.Errorf("%q gave %v, %v", value, got, err)
		}
	}
}

func BenchmarkOpenATableOf100000Partitions(b *testing.B) {
	root := b.TempDir()
	change(b, open(b, root), func(c *warehouse.Change) { c.PutTable(partitioned(root, 100_000, "d", "t")) })
	for b.Loop() {
		_, err := table(b, open(b, root), "d", "t")
		must(b, err)
	}
}
