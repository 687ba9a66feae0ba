package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// leavesToCluster reports whether files failed to open only because they are out of reach, or in a format that Tenon lacks.
// Files that Tenon saw and refused are no better for Spark to read.
func (s *Session) leavesToCluster(ctx context.Context, spec source.Spec, failure error) bool {
	if isClusterFormat(spec.Format) || errors.Is(failure, fs.ErrNotExist) {
		return true
	}
	if !isURL(spec.Path) {
		return false
	}
	_, err := s.store.List(ctx, spec.Path)
	return err != nil || errors.Is(failure, fs.ErrPermission)
}

// isClusterFormat reports whether the user named a format that only a cluster may have, such as delta or orc.
func isClusterFormat(name string) bool { return name != "" && !isFormat(name) }

// unseenFiles returns the cluster's reading of files that cannot be opened from here.
func (st *Statement) unseenFiles(ctx context.Context, spec source.Spec) (*cluster.Relation, error) {
	client, options := st.session.remote.client, format.Options(spec.Options)
	files := cluster.Files{Format: spec.Format, Path: spec.Path, Schema: spec.Schema}
	if isClusterFormat(spec.Format) {
		files.Options = options
		if _, err := st.session.store.List(ctx, spec.Path); err == nil {
			files.Path = hadoopPath(spec.Path)
		}
		return client.Files(files), nil
	}
	if log := st.session.remote.tableLogAround(ctx, spec.Path); log != nil {
		return nil, fmt.Errorf("%s is %s, whose files are not its rows: name its format, for a cluster that has it", log.Folder, log.Kind)
	}
	if files.Format == "" {
		var known bool
		if files.Format, known = source.FormatOf(spec.Path); !known {
			files.Format = "parquet"
		}
	}
	defaults := map[string]string{}
	if files.Format == "csv" && spec.Schema == nil && len(spec.Options) == 0 {
		st.session.options.Warn(spec.Path + " cannot be opened from here, so the cluster reads it with header=true and inferSchema=true")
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
func (r *remote) tableLogAround(ctx context.Context, path string) *storage.TableLog {
	const logFiles = "/{_delta_log/*.json,.hoodie/hoodie.properties,metadata/*.metadata.json,metadata/*.metadata.json.gz}"
	scheme, folder, found := strings.Cut(strings.TrimRight(path, "/"), "://")
	if scheme += "://"; !found {
		scheme, folder = "", strings.TrimRight(path, "/")
	}
	for ; folder != ""; folder = folder[:max(0, strings.LastIndex(folder, "/"))] {
		listing := r.client.Files(cluster.Files{Format: "binaryFile", Path: scheme + folder + logFiles, Options: map[string]string{}})
		names, _ := readStrings(ctx, listing.Select(nil, "coalesce(min(path), '')"))
		for _, name := range names {
			if log := storage.TableLogNamed(name); log != nil {
				return log
			}
		}
	}
	return nil
}
