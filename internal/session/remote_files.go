package session

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/cluster"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/source"
	"github.com/tenon-sql/tenon/internal/source/format"
	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/vector"
)

// comparedBytes is the size up to which the cluster's reading of text files is compared with Tenon's.
// Tenon accepts much that Spark's parsers refuse or read otherwise, and such files are mostly small.
const comparedBytes = 8 << 20

// rowSource passes a table's rows to emit.
type rowSource = func(emit func(*vector.Batch) error) error

// onCluster has the cluster read a table's files where it would read them as Tenon does, and otherwise sends the rows.
func (st *Statement) onCluster(ctx context.Context, s shipment) (*cluster.Relation, error) {
	client := st.session.remote.client
	if s.table == nil {
		return client.Files(st.unseenFiles(s.relation.files.spec)), nil
	}
	here := st.rowsOf(ctx, s.table)
	if table, ok := s.table.(*source.Table); ok && sparkReads(table) {
		files := filesInPlace(table, s.relation.files.spec)
		inPlace := client.Files(files)
		there := func(emit func(*vector.Batch) error) error { return inPlace.Read(ctx, table.Schema(), emit) }
		if files.Format == "parquet" || table.Bytes() > comparedBytes || sameRows(here, there) {
			return inPlace, nil
		}
	}
	return client.Upload(s.table.Schema(), here)
}

func (st *Statement) rowsOf(ctx context.Context, table catalog.Table) rowSource {
	scan := &logical.Scan{Table: table}
	for _, field := range table.Schema() {
		scan.Columns = append(scan.Columns, logical.NewColumn(field.Name, field.Type))
	}
	return func(emit func(*vector.Batch) error) error {
		return st.execute(ctx, scan, physical.NewProfile(false), emit)
	}
}

// sparkReads reports whether Spark has the format and the options that a table needs, and would not pass over its files.
func sparkReads(table *source.Table) bool {
	spec := table.Resolved()
	_, needsTenon := format.Options(spec.Options).Get("skipRows", "skipEmptyRows", "decimalSeparator")
	hidden := slices.ContainsFunc(table.Files(), func(file storage.File) bool {
		return strings.IndexAny(path.Base(filepath.ToSlash(file.Path)), "_.") == 0
	})
	return spec.Path != storage.Stdin && spec.Format != "arrow" && !needsTenon && !hidden
}

func filesInPlace(table *source.Table, given source.Spec) cluster.Files {
	spec := table.Resolved()
	files := cluster.Files{Format: spec.Format, Path: hadoopPattern(spec.Path), Options: spec.Options, Schema: spec.Schema}
	if spec.Format == "parquet" {
		files.Schema = given.Schema
	}
	return files
}

// sameRows reports whether two sources both succeed and give the same rows, in any order.
func sameRows(a, b rowSource) bool {
	var sums [2]uint64
	for i, read := range []rowSource{a, b} {
		err := read(func(batch *vector.Batch) error {
			hashes := make([]uint64, batch.Len)
			vector.Hash(batch.Cols, hashes)
			for _, hash := range hashes {
				sums[i] += hash | 1 // so that every row counts
			}
			return nil
		})
		if err != nil {
			return false
		}
	}
	return sums[0] == sums[1]
}

// unseenFiles describes files that cannot be opened from here, and that the cluster may be able to.
func (st *Statement) unseenFiles(spec source.Spec) cluster.Files {
	files := cluster.Files{Format: spec.Format, Path: spec.Path, Options: map[string]string{}, Schema: spec.Schema}
	if files.Format == "" {
		var known bool
		if files.Format, known = source.FormatOf(spec.Path); !known {
			files.Format = "parquet"
		}
	}
	if files.Format == "csv" && spec.Schema == nil && len(spec.Options) == 0 {
		st.session.options.Warn(spec.Path + " cannot be opened from here, so the cluster reads it with header=true and inferSchema=true")
		files.Options["header"], files.Options["inferSchema"] = "true", "true"
	}
	maps.Copy(files.Options, spec.Options)
	return files
}

func isURL(path string) bool { return strings.Contains(path, "://") }

// hadoopPath makes a local path mean the same whatever the cluster's working folder and default file system.
func hadoopPath(path string) string {
	if isURL(path) {
		return path
	}
	return "file:/" + strings.TrimPrefix(filepath.ToSlash(storage.Absolute(path)), "/")
}

// hadoopPattern is hadoopPath for reading, where Spark takes every path for a glob.
func hadoopPattern(path string) string {
	if _, err := os.Stat(path); err != nil {
		return hadoopPath(path)
	}
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(hadoopPath(path))
}
