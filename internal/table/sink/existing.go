package sink

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// joining returns the layout with which rows of layout l can join a folder's files, or says why they cannot.
func (l layout) joining(ctx context.Context, files []storage.File, o Options) (layout, error) {
	ours, _ := source.FormatOf(o.extension())
	files = tableFiles(files, ours)
	joined := l
	for _, file := range files {
		joined.partitionBy, _ = partitionColumns(file.Below)
		if theirs, _ := source.FormatOf(file.Path); theirs != ours {
			return l, fmt.Errorf("%s is %s, but the new files would be %s: give --format %s", file.Below, theirs, o.Format, theirs)
		}
		if !slices.EqualFunc(joined.partitionBy, l.partitionBy, strings.EqualFold) {
			return l, fmt.Errorf("%s is %s, but the new files would be %s", file.Below, partitioned(joined.partitionBy), partitioned(l.partitionBy))
		}
	}
	sample := slices.IndexFunc(files, func(file storage.File) bool { return file.Size > 0 })
	if sample < 0 || o.Format == JSON { // each object names its own members
		return joined, nil
	}
	var err error
	joined.columns, err = l.columnsJoining(ctx, files[sample], o)
	return joined, err
}

// tableFiles picks a table's files from those of a folder, which may hold other things too.
// Files at the top that are not named as parts count only if there are no others.
func tableFiles(files []storage.File, format string) []storage.File {
	var parts, loose []storage.File
	for _, file := range files {
		columns, inTable := partitionColumns(file.Below)
		switch found, isData := source.FormatOf(file.Path); {
		case !inTable || !isData:
		case len(columns) > 0 || strings.HasPrefix(file.Below, "part-"):
			parts = append(parts, file)
		case found == format:
			loose = append(loose, file)
		}
	}
	if len(parts) == 0 {
		return loose
	}
	return parts
}

// partitionColumns returns the keys of the folders above a file, unless one is not named key=value.
func partitionColumns(below string) (columns []string, ok bool) {
	folders, _ := path.Split(below)
	for folder := range strings.FieldsFuncSeq(folders, func(r rune) bool { return r == '/' }) {
		column, _, ok := strings.Cut(folder, "=")
		if !ok {
			return nil, false
		}
		if plain, err := url.PathUnescape(column); err == nil {
			column = plain
		}
		columns = append(columns, column)
	}
	return columns, true
}

func partitioned(by []string) string {
	if len(by) == 0 {
		return "not partitioned"
	}
	return "partitioned by " + strings.Join(by, ", ")
}

// columnsJoining returns l's columns with the order, the spelling and the types that they have in a file.
func (l layout) columnsJoining(ctx context.Context, file storage.File, o Options) ([]types.Field, error) {
	theirs, err := columnsOf(ctx, file, o)
	if err != nil {
		return nil, err
	}
	// Some writers keep the partition columns in the files too, where readers pass over them.
	theirs = slices.DeleteFunc(slices.Clone(theirs), func(f types.Field) bool {
		return slices.ContainsFunc(l.partitionBy, func(key string) bool { return o.Format.isBinary() && strings.EqualFold(key, f.Name) })
	})
	positions, sameNames := positionsOf(theirs, l.columns)
	header, _ := o.Settings.Bool("header", true)
	switch {
	case !header && sameNames:
		return nil, fmt.Errorf("%s has a header, but the new files would have none", file.Below)
	case !header && len(theirs) == len(l.columns):
		return l.columns, nil
	case !sameNames:
		return nil, fmt.Errorf("%s has the columns (%.300s), but the new rows have (%.300s)", file.Below, namesOf(theirs), namesOf(l.columns))
	}
	for i, at := range positions {
		if ours := l.columns[at].Type; !o.Format.isBinary() {
			theirs[i].Type = ours
		} else if !isStorable(ours, theirs[i].Type) {
			return nil, fmt.Errorf("column `%s` is %s in %s, but %s in the new rows: CAST it", theirs[i].Name, theirs[i].Type, file.Below, ours)
		}
	}
	return theirs, nil
}

// columnsOf returns a file's columns. Those of delimited text are its first line, split as the new files would be.
func columnsOf(ctx context.Context, file storage.File, o Options) ([]types.Field, error) {
	spec, settings := source.Spec{Store: o.Store, Path: file.Path}, conf.Default()
	if !o.Format.isBinary() {
		d := newDelimitedRows(o)
		if err := d.configure(o); err != nil {
			return nil, err
		}
		spec.Options = format.Options{
			"header": "true", "inferSchema": "false", "mode": "PERMISSIVE", "skipRows": "0", "sep": d.separator, "quote": string(d.quote),
		}
		if _, given := o.Settings.Get("lineSep"); given && strings.Trim(d.lineEnd, "\r\n") != "" {
			spec.Options["lineSep"] = d.lineEnd
		}
	}
	table, err := source.Open(ctx, spec, &settings)
	if err != nil {
		return nil, err
	}
	return types.Plain(table.Schema()), nil
}

// positionsOf finds each of the wanted columns in from, and reports whether both have the same names.
func positionsOf(wanted, from []types.Field) (positions []int, ok bool) {
	named := make(map[string]int, len(from))
	for i, f := range from {
		named[strings.ToLower(f.Name)] = i
	}
	for i, f := range from { // An exact match wins.
		named[f.Name] = i
	}
	for _, f := range wanted {
		at, ok := named[f.Name]
		if !ok {
			at, ok = named[strings.ToLower(f.Name)]
		}
		if !ok {
			return nil, false
		}
		positions = append(positions, at)
	}
	return positions, len(wanted) == len(from)
}

func namesOf(fields []types.Field) string { return strings.Join(types.Names(fields), ", ") }
