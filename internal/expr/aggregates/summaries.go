package aggregates

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"slices"
)

// SummaryFamily lists the aggregate functions that yield a summary of many values.
func SummaryFamily() expr.Family {
	return family("Histograms, sketches and bitmaps", append([]Function{
		{Usage: "histogram_numeric(x, bins)", Summary: "The centre and the height of each of up to 10,000 bins, as Spark gives them for one partition.",
			Least: 2, Most: 2, Check: resolveHistogram, Reduce: reduceHistogram, Traits: logical.Collects | logical.Safe},
		{Usage: "approx_top_k(x[, k[, tracked]])", Summary: "The k commonest values, NULL among them, with their exact counts. Of those that tie, the least comes first.",
			Least: 1, Most: 3, Check: resolveTopK, Reduce: reduceTopK, Empty: always(types.Value{}), Nulls: logical.Parts(topKParts), Traits: logical.Collects | logical.Safe},
		{Usage: "count_min_sketch(column, epsilon, confidence, seed)", Summary: "A count-min sketch in Spark's form, of at most 2 MiB.",
			Parameters: []expr.NamedParameter{{Name: "column"}, {Name: "epsilon"}, {Name: "confidence"}, {Name: "seed"}},
			Least:      4, Most: 4, Check: resolveCountMin, Reduce: reduceCountMin, Empty: emptyCountMin, Traits: logical.Collects | logical.Safe},
	}, slices.Concat(bitmapFunctions(), variantFunctions())...))
}
