package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// leavesToCluster reports whether files failed to open only because they are out of reach, or in a format that Tenon lacks.
// Files that Tenon saw and refused are no better for Spark to read.
func (b *backend) leavesToCluster(ctx context.Context, where catalog.Storage, failure error) bool {
	if isClusterFormat(where.Format) || errors.Is(failure, fs.ErrNotExist) {
		return true
	}
	if !isURL(where.Location) {
		return false
	}
	_, err := b.session.Storage().List(ctx, where.Location)
	return err != nil || errors.Is(failure, fs.ErrPermission)
}

// isClusterFormat reports whether the user named a format that is not one of plain files that Tenon reads, such as delta or orc.
func isClusterFormat(name string) bool { return name != "" && !source.IsFormat(name) }

// unseenFiles returns the cluster's reading of files that cannot be opened from here.
func (st statement) unseenFiles(ctx context.Context, t *catalog.Table) (*cluster.Relation, error) {
	client, options := st.backend.client, format.Options(t.Options)
	files := cluster.Files{Format: t.Format, Path: t.Location, Schema: types.Plain(t.Columns)}
	if isClusterFormat(t.Format) {
		files.Options = options
		if _, err := st.backend.session.Storage().List(ctx, t.Location); err == nil {
			files.Path = hadoopPath(t.Location)
		}
		return client.Files(files), nil
	}
	if log := st.backend.tableLogAround(ctx, t.Location); log != nil {
		if log.Format != "" && t.Format == "" && strings.HasSuffix(log.Folder, strings.TrimRight(t.Location, "/")) {
			files.Format, files.Options = log.Format, options
			return client.Files(files), nil
		}
		return nil, fmt.Errorf("%s is %s, whose files are not its rows: name its format, for a cluster that has it", log.Folder, log.Kind)
	}
	if files.Format == "" {
		var known bool
		if files.Format, known = source.FormatOf(t.Location); !known {
			files.Format = "parquet"
		}
	}
	defaults := map[string]string{}
	if files.Format == "csv" && t.Columns == nil && len(t.Options) == 0 {
		st.backend.session.Warn(t.Location + " cannot be opened from here, so the cluster reads it with header=true and inferSchema=true")
		defaults["header"], defaults["inferSchema"] = "true", "true"
	}
	if files.Format != "parquet" {
		defaults["mode"] = "FAILFAST" // as here: Spark's own default turns a malformed row into NULLs
	}
	for name, value := range defaults {
		if _, given := options.Get(name); !given {
			options = options.With(name, value)
		}
	}
	files.Options = options
	return client.Files(files), nil
}

// tableLogAround has the cluster look for the log of a table in a path and in the folders above it.
// Spark fails if a glob matches nothing, which is the usual answer. Any other failure shows when the table is read.
func (b *backend) tableLogAround(ctx context.Context, path string) *storage.TableLog {
	const logFiles = "/{_delta_log/*.json,.hoodie/hoodie.properties,metadata/*.metadata.json,metadata/*.metadata.json.gz}"
	scheme, folder, found := strings.Cut(strings.TrimRight(path, "/"), "://")
	if scheme += "://"; !found {
		scheme, folder = "", strings.TrimRight(path, "/")
	}
	for ; folder != ""; folder = folder[:max(0, strings.LastIndex(folder, "/"))] {
		listing := b.client.Files(cluster.Files{Format: "binaryFile", Path: scheme + folder + logFiles, Options: map[string]string{}})
		names, _ := readStrings(ctx, listing.Select(nil, "coalesce(min(path), '')"))
		for _, name := range names {
			if log := storage.TableLogNamed(name); log != nil {
				return log
			}
		}
	}
	return nil
}
