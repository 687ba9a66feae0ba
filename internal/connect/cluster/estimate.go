package cluster

import (
	"context"
	"math"
	"regexp"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Estimate is how the cluster plans a relation. Sizes have the one decimal place that Spark prints.
type Estimate struct {
	Fields []types.Field
	Bytes  int64
	// OfFiles says that it is planned as one table of files, and not as a query or from the cache.
	OfFiles bool
	// Counted says that the estimate has a number of rows, as only some settings allow.
	Counted bool
}

var (
	printedSize = regexp.MustCompile(`Statistics\(sizeInBytes=([0-9.E+]+) (\w+)`)
	// A projection pads CHAR columns.
	planOfFiles = regexp.MustCompile(`^(Project .*\n\+- )?Relation .*$`)
)

// Estimate takes two calls.
func (r *Relation) Estimate(ctx context.Context) (Estimate, error) {
	fields, err := r.Schema(ctx)
	if err != nil {
		return Estimate{}, err
	}
	plan, sizes, err := r.optimized(ctx)
	if err != nil {
		return Estimate{}, err
	}
	return Estimate{types.Plain(fields), sizes[0], planOfFiles.MatchString(plan), strings.Contains(plan, ", rowCount=")}, nil
}

// LeafBytes returns the size of the table that the relation reads, less the partitions that it does not.
func (r *Relation) LeafBytes(ctx context.Context) (int64, error) {
	_, sizes, err := r.optimized(ctx)
	if err != nil {
		return 0, err
	}
	return sizes[len(sizes)-1], nil
}

// optimized returns the printed logical plan, and the size of each of its nodes from the top down.
func (r *Relation) optimized(ctx context.Context) (plan string, sizes []int64, err error) {
	if plan, err = r.explain(ctx, pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_COST); err != nil {
		return "", nil, err
	}
	plan, _, _ = strings.Cut(strings.TrimPrefix(plan, "== Optimized Logical Plan =="), "== Physical Plan ==")
	for _, size := range printedSize.FindAllStringSubmatch(plan, -1) {
		bytes, err := bytesize.Parse(size[1] + size[2])
		if err != nil {
			bytes = math.MaxInt64 // Spark's mark for a size that it does not know
		}
		sizes = append(sizes, bytes)
	}
	if sizes == nil {
		return "", nil, &Error{Message: "the cluster's plan gives no size"}
	}
	return strings.TrimSpace(plan), sizes, nil
}
