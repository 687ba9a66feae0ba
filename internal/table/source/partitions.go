package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// findPartitions returns the manifest of files, with the columns that their key=value folders give.
func findPartitions(files []placed, spec Spec, settings *conf.Settings) (*Manifest, error) {
	m := &Manifest{Partitions: &vector.Batch{}}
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
		m.Files, m.PartitionOf = append(m.Files, file.File), append(m.PartitionOf, int32(len(rows)-1))
	}
	m.Partitions.Len = len(rows)
	for key, name := range keys {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = row[key]
		}
		if err := m.addPartitionColumn(name, texts, spec, settings); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Path, err)
		}
	}
	return m, nil
}

func (m *Manifest) addPartitionColumn(name string, texts []string, spec Spec, settings *conf.Settings) error {
	if format.IndexOf(m.PartitionFields, name, settings) >= 0 {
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
	m.PartitionFields, m.Partitions.Cols = append(m.PartitionFields, field), append(m.Partitions.Cols, col)
	return nil
}
