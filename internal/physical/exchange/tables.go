package exchange

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
)

func (p *Planner) scan(n *logical.Scan) Layout {
	if n.Cached != nil {
		return cached(n)
	}
	layout, buckets := Layout{table: n}, bucketsOf(n)
	if buckets == nil {
		return layout
	}
	if !p.Settings.Bucketing {
		layout.lost = n.Name + " is bucketed, but spark.sql.sources.bucketing.enabled is false"
		return layout
	}
	partitioning := hashed(columnTerms(n, buckets.Columns), int64(buckets.Count), n.Name+" is bucketed")
	partitioning.buckets = n
	layout.partitionings = []Partitioning{partitioning}
	if (p.Settings.SortedBuckets || p.features().TrustSortedBuckets) && hasOneFileToABucket(n) {
		layout.order = mapped(columnTerms(n, buckets.SortedBy), ascending)
	}
	return layout
}

// cached is the layout of the query that fills a cache. Under adaptive execution Spark knows it only once that has run.
func cached(n *logical.Scan) Layout {
	settings, root := n.Cached.Settings, n.Cached.Query.Root
	if settings.IsAdaptive() && n.Cached.Size == nil && hasExchanges(root) {
		return Unpartitioned("the cache of " + n.Name + " is not filled yet")
	}
	layout := Planner{Settings: settings, Sizes: estimate.New(settings)}.Plan(root).Output.After(byPosition(n.Columns, root.Output()))
	layout.table = nil
	layout.partitionings = mapped(layout.partitionings, func(has Partitioning) Partitioning {
		has.cause, has.buckets, has.untilChecked = n.Name+" is cached, partitioned", nil, false
		return has
	})
	return layout
}

func hasExchanges(root logical.Node) (has bool) {
	logical.Visit(root, func(n logical.Node) {
		switch n.(type) {
		case *logical.Join, *logical.Aggregate, *logical.Window, *logical.Sort, *logical.Repartition:
			has = true
		}
	})
	return has
}

func bucketsOf(n *logical.Scan) *catalog.Buckets {
	if table, ok := n.Table.(catalog.Bucketed); ok {
		return table.Buckets()
	}
	return nil
}

func hasOneFileToABucket(n *logical.Scan) bool {
	table, ok := n.Table.(catalog.BucketFiles)
	return ok && table.HasOneFileToABucket()
}

// columnTerms finds the columns that a table's description names. One of the exact spelling comes before one in another case.
func columnTerms(n *logical.Scan, names []string) (terms []term) {
	for _, name := range names {
		at := slices.IndexFunc(n.Columns, func(c *logical.Column) bool { return c.Name == name })
		if at < 0 {
			at = slices.IndexFunc(n.Columns, func(c *logical.Column) bool { return strings.EqualFold(c.Name, name) })
		}
		if at >= 0 {
			terms = append(terms, bareTerm(n.Columns[at]))
		}
	}
	return terms
}

// rangeLayout is that on a cluster, where a range has a slice for each core.
func rangeLayout(n *logical.Range) Layout {
	const slices = 2
	order := []orderKey{{alone(bareTerm(n.Column)), n.Step < 0, n.Step < 0}}
	return Layout{partitionings: []Partitioning{ranged(order, slices, "a range is split")}, order: order}
}
