package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/tablescan"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// partitions holds the columns that key=value folders give a table. A table without them has one partition and no keys.
type partitions struct {
	fields []types.Field
	// columns gives each field's position in the table's schema.
	columns []int
	// values has a row for each partition, and ofFile gives each file's row.
	values *vector.Batch
	ofFile []int32
}

func findPartitions(files []placed, spec Spec, settings *conf.Settings) (*partitions, error) {
	p := &partitions{values: &vector.Batch{}}
	sameName := func(a, b string) bool { return a == b || !settings.CaseSensitive && strings.EqualFold(a, b) }
	var keys []string
	var rows [][]string
	for i, file := range files {
		if keys = files[0].keys; !slices.EqualFunc(keys, file.keys, sameName) {
			lists, paths := []string{strings.Join(keys, ", "), strings.Join(file.keys, ", ")}, []string{files[0].Path, file.Path}
			return nil, diag.ConflictingPartitionColumnNames.With(lists, paths).Errorf("%s is partitioned by (%s) but %s by (%s)",
				paths[0], lists[0], paths[1], lists[1])
		}
		if i == 0 || !slices.Equal(file.values, files[i-1].values) {
			rows = append(rows, file.values)
		}
		p.ofFile = append(p.ofFile, int32(len(rows)-1))
	}
	p.values.Len = len(rows)
	for key, name := range keys {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = row[key]
		}
		if err := p.addColumn(name, texts, spec, settings); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Path, err)
		}
	}
	return p, nil
}

func (p *partitions) addColumn(name string, texts []string, spec Spec, settings *conf.Settings) error {
	if format.IndexOf(p.fields, name, settings) >= 0 {
		return diag.ColumnAlreadyExists.With(name).Errorf("partition column %s is at two depths", name)
	}
	field := types.Field{Name: name}
	if at := format.IndexOf(spec.Schema, name, settings); at >= 0 {
		field = spec.Schema[at]
	} else {
		field.Type = inferPartitionType(texts, settings)
		if code := slices.IndexFunc(texts, looksLikeCode); code >= 0 && field.Type.IsNumeric() {
			spec.Warn(fmt.Sprintf("%s: folder %s=%s is read as a number, as in Spark; to keep it as it is, give a schema with %s STRING",
				spec.Path, name, texts[code], name))
		}
	}
	col := vector.New(field.Type)
	for _, text := range texts {
		value, ok := partitionValue(text, field.Type, settings)
		if !ok {
			return diag.InvalidPartitionValue.With(text, field.Type, name).Errorf("folder %s=%s does not hold a value of type %s", name, text, field.Type)
		}
		col.AppendValue(value)
	}
	p.fields, p.values.Cols = append(p.fields, field), append(p.values.Cols, col)
	return nil
}

// surviving returns the positions of the files whose partitions pass the filters.
func (p *partitions) surviving(filters []tablescan.Filter) ([]int, error) {
	alive := vector.AllRows(p.values.Len)
	for _, filter := range filters {
		if len(alive) == 0 {
			break
		}
		var err error
		if alive, err = p.passing(filter, alive); err != nil {
			return nil, err
		}
	}
	var files []int
	for file, partition := range p.ofFile {
		if _, ok := slices.BinarySearch(alive, partition); ok {
			files = append(files, file)
		}
	}
	return files, nil
}

func (p *partitions) passing(filter tablescan.Filter, rows []int32) ([]int32, error) {
	predicate, err := filter.New()
	if err != nil {
		return nil, err
	}
	var picked vector.Batch
	for _, column := range filter.Columns {
		picked.Cols = append(picked.Cols, p.values.Cols[slices.Index(p.columns, column)])
	}
	input := vector.NewBatch(picked.Types())
	var kept []int32
	for some := range slices.Chunk(rows, vector.BatchRows) {
		input.Gather(&picked, some)
		passed, err := predicate.Select(input)
		if err != nil {
			return nil, err
		}
		for _, row := range passed {
			kept = append(kept, some[row])
		}
	}
	return kept, nil
}

func (p *partitions) statistics(key int) catalog.Statistics {
	col := p.values.Cols[key]
	var values []types.Value
	for row := range col.Len {
		if !col.IsNull(row) {
			values = append(values, col.Value(row))
		}
	}
	if len(values) == 0 {
		return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}
	}
	slices.SortFunc(values, col.Type.Compare)
	values = slices.CompactFunc(values, types.Value.Identical)
	return catalog.Statistics{Min: values[0], Max: values[len(values)-1], Distinct: int64(len(values))}
}
