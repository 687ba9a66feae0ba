package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// Tenon accepts much CSV and JSON that Spark's parsers refuse or read otherwise, and no sample shows that a file has none.
// So each side reads the whole table once and sums the hashes of its rows, and only the sums travel.

// errReadOtherwise says that the cluster cannot be left to read a table's files.
var errReadOtherwise = errors.New("the cluster does not read these files as Tenon does")

// unheldNull is a nullValue that no file holds. Under its default, Spark reads a pair of quotes as NULL.
const unheldNull = "\uffff"

// survey is what one pass over a table found.
type survey struct {
	checksum                     string
	hasLineBreak, hasEmptyString bool
}

// checkedText returns the cluster's reading of text files, if it has the same rows as Tenon's.
func (st statement) checkedText(ctx context.Context, table *source.Table, given *catalog.Table) (*cluster.Relation, error) {
	names := make([]string, len(table.Schema()))
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	checksum := checksumSQL(names, table.Schema())
	here, err := st.survey(ctx, table, names, checksum)
	if err != nil {
		return nil, err
	}
	inPlace := st.backend.client.Files(textInPlace(table, given, here))
	there, err := readStrings(ctx, inPlace.Select(names, checksum))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w (%w)", errReadOtherwise, err)
	case len(there) != 1 || there[0] != here.checksum:
		return nil, errReadOtherwise
	}
	return inPlace, nil
}

// textInPlace adds the options that a CSV table turns out to need. With multiLine, Spark reads each file in one task.
func textInPlace(table *source.Table, given *catalog.Table, found survey) cluster.Files {
	files := filesInPlace(table, given)
	options := format.Options(files.Options)
	if files.Format == "csv" {
		encoding, _ := options.Get("encoding", "charset")
		needed := found.hasLineBreak || strings.HasPrefix(strings.ToLower(encoding), "utf-16")
		for _, field := range files.Schema {
			needed = needed || strings.ContainsAny(field.Name, "\r\n")
		}
		options = options.With("multiLine", fmt.Sprint(needed))
		if null, _ := options.Get("nullValue"); null == "" && found.hasEmptyString {
			options = options.With("nullValue", unheldNull)
		}
	}
	if value, _ := format.Options(given.Options).Get("multiLine"); strings.EqualFold(value, "false") {
		options = options.With("multiLine", "false")
	}
	files.Options = options
	return files
}

// survey reads a table here, with its columns under the given names.
func (st statement) survey(ctx context.Context, table *source.Table, names []string, checksum string) (found survey, err error) {
	texts, lengths := []string{"''"}, []string{"1", "1"}
	for i, field := range table.Schema() {
		if field.Type.Kind == types.KindString {
			texts, lengths = append(texts, names[i]), append(lengths, "octet_length("+names[i]+")")
		}
	}
	parsed, err := syntax.Parse(syntax.Source{Text: fmt.Sprintf(
		"SELECT %s, count_if(contains(concat_ws('', %s), chr(10)) OR contains(concat_ws('', %[2]s), chr(13))), count_if(least(%s) = 0) FROM t AS t(%s)",
		checksum, strings.Join(texts, ", "), strings.Join(lengths, ", "), strings.Join(names, ", "))})
	if err != nil {
		return found, fmt.Errorf("%w, or has too many columns to tell", errReadOtherwise)
	}
	var tables catalog.Store
	tables.Put(&catalog.Table{Name: catalog.Identifier{"t"}, Kind: catalog.KindExternal, Source: catalog.Fixed{Snapshot: table}})
	env := st.Env(ctx)
	env.Catalog = catalog.NewScope(&tables, nil, st.Settings())
	query, err := bind.Query(env, syntax.QueryIn(parsed.Statement))
	if err != nil {
		return found, fmt.Errorf("%w, as their fields' names are ambiguous", errReadOtherwise)
	}
	err = st.RunBound(ctx, query, func(b *vector.Batch) error {
		found = survey{strings.Clone(b.Cols[0].StringAt(0)), b.Cols[1].Value(0).Int > 0, b.Cols[2].Value(0).Int > 0}
		return nil
	})
	return found, err
}

// checksumSQL spells an aggregate that is the same for the same rows, in any order.
func checksumSQL(names []string, fields []types.Field) string {
	hashes := make([]string, len(fields))
	for i, field := range fields {
		hashes[i] = hashSQL(names[i], field.Type, 0)
	}
	return "concat_ws(' ', string(count(*)), string(sum(CAST(xxhash64(" + strings.Join(hashes, ", ") + ") AS DECIMAL(20, 0)))))"
}

// hashSQL spells a hash of a value. It takes nested values apart, as xxhash64 refuses maps and passes over NULLs.
func hashSQL(value string, t types.Type, depth int) string {
	each := func(array string, element types.Type) string {
		name := fmt.Sprint("e", depth)
		return "transform(" + array + ", " + name + " -> " + hashSQL(name, element, depth+1) + ")"
	}
	parts := []string{"isnull(" + value + ")"}
	switch t.Kind {
	case types.KindStruct:
		for _, field := range t.Fields {
			parts = append(parts, hashSQL(value+"."+syntax.QuoteName(field.Name), field.Type, depth))
		}
	case types.KindArray:
		parts = append(parts, each(value, t.Fields[0].Type))
	case types.KindMap:
		parts = append(parts, each("map_keys("+value+")", t.Fields[0].Type), each("map_values("+value+")", t.Fields[1].Type))
	case types.KindVariant:
		parts = []string{"to_json(" + value + ")"}
	default:
		parts = []string{value}
	}
	return "xxhash64(" + strings.Join(parts, ", ") + ")"
}

// readStrings returns the values of a relation that has one column of strings.
func readStrings(ctx context.Context, relation *cluster.Relation) (values []string, err error) {
	err = relation.Read(ctx, []types.Field{{Name: "value", Type: types.String}}, func(b *vector.Batch) error {
		for row := range b.Len {
			values = append(values, strings.Clone(b.Cols[0].StringAt(row)))
		}
		return nil
	})
	return values, err
}
