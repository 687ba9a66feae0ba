package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// largeText is the size past which text files are not read just to plan with them.
const largeText = 8 << 20

func isLargeText(table *source.Table) bool {
	return table.Resolved().Format != "parquet" && table.Bytes() > largeText && sparkReads(table)
}

// rowSource passes a table's rows to emit.
type rowSource = func(emit func(*vector.Batch) error) error

// onCluster has the cluster read a table's files where it would read them as Tenon does, and otherwise sends the rows.
func (st statement) onCluster(ctx context.Context, s shipment) (*cluster.Relation, error) {
	client := st.backend.client
	if s.format != "" {
		return st.loggedInPlace(ctx, s)
	} else if s.rows == nil {
		return st.unseenFiles(ctx, s.table)
	}
	reason := errors.New("the cluster cannot read it in place")
	if table, ok := s.rows.(*source.Table); ok && sparkReads(table) {
		given := s.table
		if table.Resolved().Format == "parquet" {
			return client.Files(filesInPlace(table, given)), nil
		} else if s.purpose == toPlan {
			return client.Files(textInPlace(table, given, survey{})), nil
		}
		inPlace, err := st.checkedText(ctx, table, given)
		if !errors.Is(err, errReadOtherwise) {
			return inPlace, err
		}
		reason = err
	}
	rows, err := client.Upload(s.rows.Schema(), st.rowsOf(ctx, s.rows))
	if errors.Is(err, cluster.ErrTooLarge) {
		err = fmt.Errorf("%w, and %w", reason, err)
	}
	return rows, err
}

func (st statement) rowsOf(ctx context.Context, table catalog.Snapshot) rowSource {
	scan := &logical.Scan{Table: table}
	for _, field := range table.Schema() {
		scan.Columns = append(scan.Columns, logical.NewColumn(field.Name, field.Type))
	}
	return func(emit func(*vector.Batch) error) error {
		return st.RunBound(ctx, &logical.Query{Root: scan}, emit)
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

func filesInPlace(table *source.Table, given *catalog.Table) cluster.Files {
	spec := table.Resolved()
	files := cluster.Files{Format: spec.Format, Path: hadoopPattern(spec.Path), Options: spec.Options, Schema: spec.Schema}
	if spec.Format == "parquet" {
		files.Schema = types.Plain(given.Columns)
	}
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
