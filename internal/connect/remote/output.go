package remote

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// clusterOptions are the options for writing that Spark obeys and Tenon lacks.
var clusterOptions = map[sink.Format][]string{
	sink.Parquet: {"maxRecordsPerFile"},
	sink.JSON:    {"maxRecordsPerFile", "encoding", "lineSep"},
	sink.CSV: {
		"maxRecordsPerFile", "encoding", "emptyValue", "escapeQuotes", "charToEscapeQuoteEscaping",
		"ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace",
	},
}

// isLocal reports whether a path is on a disk, and not in a store with a scheme of its own.
func isLocal(path string) bool { return !isURL(path) || strings.HasPrefix(path, "file:") }

// clusterWrites reports whether a result goes from the cluster straight to storage, which it does only for a new folder.
// Spark would empty an old one before it knew that the query succeeds, so in other modes the rows are streamed back.
func clusterWrites(ctx context.Context, path string, options sink.Options) (bool, error) {
	isNew := options.Mode == "" || options.Mode == catalog.ErrorIfExists
	switch {
	case !isURL(path) && !options.NamesFolder(path):
		return false, nil
	case isNew && isLocal(path):
		if err := options.Store.CheckFolder(ctx, path, options.Mode); err != nil {
			return false, err
		}
		exists, err := options.Store.IsFolder(ctx, path) // Spark refuses even an empty one
		return !exists, err
	case !isNew && !isLocal(path) && !storage.IsRemote(path):
		return false, fmt.Errorf("--mode %s is not supported for %s: only the cluster reaches it, and that writes only new folders", options.Mode, path)
	}
	return isNew, nil
}

func (b *backend) save(ctx context.Context, rows *cluster.Relation, path string, options sink.Options) error {
	options, err := options.ForFolder(path)
	if err != nil {
		return err
	}
	others, supported := clusterOptions[options.Format]
	if !supported {
		return fmt.Errorf("a cluster writes parquet, csv or json; %s is not supported", options.Format)
	}
	if err := options.Format.CheckSettings(options.Settings, others...); err != nil {
		return err
	}
	settings := map[string]string{}
	if options.Format == sink.CSV {
		for name, value := range map[string]string{"header": "true", "escape": `"`, "ignoreLeadingWhiteSpace": "false", "ignoreTrailingWhiteSpace": "false"} {
			if _, given := options.Settings.Get(name); !given {
				settings[name] = value
			}
		}
	}
	maps.Copy(settings, options.Settings)
	if !isLocal(path) {
		if err := b.checkNoLog(ctx, path, 0); err != nil {
			return err
		}
	}
	err = rows.Write(ctx, hadoopPath(path), string(options.Format), settings, options.PartitionBy)
	if diag.Is(err, diag.PathAlreadyExists) {
		return fmt.Errorf("cannot write %s: %w", path, storage.NotEmpty(path))
	}
	if _, missing := os.Stat(path); err == nil && missing != nil && !isURL(path) {
		return fmt.Errorf("the cluster wrote %s to a disk that it does not share with this machine: give -o a URL, or a file's name", path)
	}
	return err
}

// checkDirectory refuses what a local INSERT OVERWRITE DIRECTORY would, before the cluster runs it.
func (b *backend) checkDirectory(ctx context.Context, path string) error {
	// A pattern cannot ask for any depth, and a lake seldom has more between it and its tables.
	const levelsBelow = 4
	if isLocal(path) && (isURL(path) || strings.HasPrefix(path, "file:/") || filepath.IsAbs(path)) {
		if err := b.session.Storage().CheckFolder(ctx, path, catalog.Overwrite); err != nil {
			return err
		}
	} else if cleaned := filepath.Clean(path); isLocal(path) && (cleaned == "." || !filepath.IsLocal(cleaned)) {
		return fmt.Errorf("cannot write %s: replacing it could delete the cluster's current folder; give a full path", path)
	}
	return b.checkNoLog(ctx, path, levelsBelow)
}

// checkNoLog has the cluster look for a table's log in a folder, in those above it, and some levels below it.
// A folder that it cannot list is passed over.
func (b *backend) checkNoLog(ctx context.Context, path string, levelsBelow int) error {
	escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(strings.TrimRight(path, "/"))
	var folders []string
	for level := range levelsBelow + 1 {
		folders = append(folders, escaped+strings.Repeat("/*", level))
	}
	for end := strings.LastIndex(escaped, "/"); end > 0 && !strings.ContainsAny(escaped[end-1:end], ":/"); end = strings.LastIndex(escaped[:end], "/") {
		folders = append(folders, escaped[:end])
	}
	for _, folder := range folders {
		files := cluster.Files{Format: "binaryFile", Path: folder + "/" + storage.TableLogPattern, Options: map[string]string{"recursiveFileLookup": "true"}}
		if _, err := b.client.Files(files).Schema(ctx); err == nil {
			return fmt.Errorf("cannot write %s: %s holds the log of a Delta, Iceberg, Hudi or stream table, "+
				"and plain files would damage it: write somewhere else", path, folder)
		}
	}
	return ctx.Err()
}
