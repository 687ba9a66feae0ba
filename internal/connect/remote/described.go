package remote

import (
	"context"
	"fmt"
	"math"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
)

// clusterTable is the catalog.Surveyor of a table or a view on the cluster. It takes a few calls, however many columns and partitions there are.
type clusterTable struct {
	*backend
	// asked is the name by which the cluster knows it, and name that of the statement.
	asked, name catalog.Identifier
	estimate    cluster.Estimate
}

// Open implements catalog.Source. The cluster sizes partitions only when a filter has picked them.
func (t clusterTable) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	described, _, err := t.describe(ctx, settings.ReadsAnalysis() || settings.StarsFirst)
	if err != nil {
		return nil, err
	}
	if described.PartitionedBy > 0 {
		described.Measure = func(ctx context.Context, picked []catalog.Part) (int64, error) {
			return t.measure(ctx, described, picked, settings.Zone)
		}
	}
	return described.Open(ctx, settings)
}

// Survey implements catalog.Surveyor.
func (t clusterTable) Survey(ctx context.Context, settings *conf.Settings) (*catalog.Unreachable, error) {
	described, folders, err := t.describe(ctx, true)
	switch {
	case err != nil:
		return nil, err
	case described.PartitionedBy > 0:
		err = t.weighParts(ctx, described, folders, settings)
	case described.Analysis == nil && settings.FileCompressionFactor != 1 && described.FileBytes != math.MaxInt64:
		described.FileBytes = int64(min(float64(described.FileBytes)/settings.FileCompressionFactor, 1<<62))
	}
	return described, err
}

// partitionFolders says where a table's partitions would be by default, in the order of its Parts.
type partitionFolders struct {
	location   string
	partitions []catalog.Partition
}

func (t clusterTable) describe(ctx context.Context, withColumns bool) (_ *catalog.Unreachable, folders partitionFolders, err error) {
	described := &catalog.Unreachable{Name: t.name, Columns: t.estimate.Fields, FileBytes: t.estimate.Bytes, OnCluster: true}
	if !t.estimate.OfFiles {
		return described, folders, nil
	}
	layout, err := t.client.Layout(ctx, t.asked)
	if err != nil {
		return nil, folders, err
	}
	described.PartitionedBy, described.Bucketing, described.Analysis = layout.PartitionColumns, layout.Buckets, layout.Analysis
	if a := layout.Analysis; a != nil {
		if described.FileBytes = a.Bytes; withColumns && a.Rows != nil {
			if a.Columns, err = t.client.ColumnAnalyses(ctx, t.asked, described.Columns); err != nil {
				return nil, folders, err
			}
		}
		// A description says 0 for rows that were never counted. Only counted ones have column statistics, or show in a plan.
		if a.Rows != nil && *a.Rows == 0 && len(a.Columns) == 0 && !t.estimate.Counted {
			a.Rows = nil
		}
	}
	if folders.location = layout.Location; described.PartitionedBy > 0 {
		folders.partitions, err = t.client.Partitions(ctx, t.asked, described.PartitionedBy)
	}
	for _, p := range folders.partitions {
		described.Parts = append(described.Parts, catalog.Part{Values: p.Values, Apportioned: true})
	}
	return described, folders, err
}

// weighParts lists the table's folder. The partitions that have no files there are empty or elsewhere, and the cluster sizes them together.
func (t clusterTable) weighParts(ctx context.Context, described *catalog.Unreachable, folders partitionFolders, settings *conf.Settings) (err error) {
	var listed map[string]int64
	if described.FileBytes = 0; len(described.Parts) == 0 {
		return nil
	}
	if listed, err = t.client.FolderBytes(ctx, folders.location, described.PartitionedBy); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		t.session.Warn(fmt.Sprintf("the cluster cannot list the folder of %s, so its partitions are saved without their bytes: %v", t.name, err))
	}
	var unseen []catalog.Part
	for i, p := range folders.partitions {
		if bytes, seen := listed[p.Folder]; seen {
			described.Parts[i].Bytes, described.Parts[i].Apportioned = bytes, false
		} else {
			unseen = append(unseen, described.Parts[i])
		}
	}
	var rest int64
	if unseen != nil {
		if rest, err = t.measureFiles(ctx, described, unseen, settings); err != nil {
			return err
		}
	}
	described.FileBytes = catalog.AddSizes(catalog.BytesOf(described.Parts), rest)
	if catalog.Apportion(described.Parts, described.FileBytes); rest == 0 || len(unseen) == 1 {
		for i := range described.Parts {
			described.Parts[i].Apportioned = false
		}
	}
	return nil
}

// measureFiles is measure with the settings off under which Spark would go by the count of rows.
func (t clusterTable) measureFiles(ctx context.Context, described *catalog.Unreachable, parts []catalog.Part, settings *conf.Settings) (int64, error) {
	if t.estimate.Counted {
		for _, key := range []string{"spark.sql.cbo.enabled", "spark.sql.cbo.planStats.enabled"} {
			if err := t.client.Set(ctx, key, "false"); err != nil {
				return 0, err
			}
		}
	}
	return t.measure(ctx, described, parts, settings.Zone)
}
