package session

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/tenon-sql/tenon/internal/sink"
	"github.com/tenon-sql/tenon/internal/source"
)

// clusterWrites reports whether a result goes from the cluster straight to storage. A local file is streamed back instead.
func clusterWrites(path string, options sink.Options) bool {
	return isURL(path) || strings.HasSuffix(path, "/") || len(options.PartitionBy) > 0
}

func (r *Result) saveOnCluster(ctx context.Context, path string, options sink.Options) error {
	format := string(options.Format)
	if format == "" {
		var known bool
		if format, known = source.FormatOf(strings.TrimSuffix(path, "/")); !known {
			format = "parquet"
		}
	}
	settings := map[string]string{}
	switch format {
	case "parquet", "json":
	case "csv":
		settings = map[string]string{"header": "true", "escape": `"`, "ignoreLeadingWhiteSpace": "false", "ignoreTrailingWhiteSpace": "false"}
	default:
		return fmt.Errorf("a cluster writes parquet, csv or json; %s is not supported", format)
	}
	maps.Copy(settings, options.Settings)
	if err := r.onCluster.Write(ctx, hadoopPath(path), format, settings, options.PartitionBy); err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && !isURL(path) {
		return fmt.Errorf("the cluster wrote %s to a disk that it does not share with this machine: give -o a URL, or a file's name", path)
	}
	return nil
}
