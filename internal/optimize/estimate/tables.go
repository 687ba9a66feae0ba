package estimate

import (
	"fmt"
	"math"
	"math/big"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (e *Estimator) scan(n *logical.Scan) Size {
	if n.Cached != nil {
		return cachedSize(n)
	}
	size := e.stored(n)
	if table, ok := n.Table.(catalog.Sized); ok && table.Size().Caveat != "" {
		return size.because("%s (%s)", size.How(), table.Size().Caveat)
	}
	return size
}

func (e *Estimator) stored(n *logical.Scan) Size {
	if table, ok := n.Table.(catalog.Sized); ok {
		size := table.Size()
		given := Size{Bytes: big.NewInt(size.Bytes)}
		switch size.Basis {
		case catalog.SizeAnalyzed:
			if size.Growth != 0 {
				return given.because("the size that the catalog stores for %s, whose files now hold %s", n.Name, bytesize.Format(size.Bytes+size.Growth))
			}
			return given.because("the size that the catalog stores for %s", n.Name)
		case catalog.SizeOfPartitions:
			if size.Unlisted {
				return given.because("the files in the partitions of %s that the filter picks", n.Name)
			}
			return given.because("the files in %d of %d partitions of %s", size.Picked, size.Partitions, n.Name)
		case catalog.SizeUnknown:
			return e.withCompressionFactor(e.settings.DefaultSize, "Spark's default for %s (partitioned, and neither analysed nor filtered by partition)", n.Name)
		case catalog.SizeOnCluster:
			return given.because("the cluster's estimate for %s", n.Name)
		case catalog.SizeInMemory:
			return given.because("the rows of %s in memory", n.Name)
		}
	}
	return e.withCompressionFactor(n.Table.Bytes(), "%s", filesOf(n))
}

func filesOf(n *logical.Scan) string {
	if table, ok := n.Table.(catalog.Skipping); ok {
		if kept, skipped := table.Files(); skipped > 0 {
			return fmt.Sprintf("%d of the %d files of %s", kept, kept+skipped, n.Name)
		}
	}
	return "the files of " + n.Name
}

// withCompressionFactor scales a size that is not from a table's statistics. The product stays within 64 bits, as in Spark.
func (e *Estimator) withCompressionFactor(bytes int64, format, name string) Size {
	factor := e.settings.FileCompressionFactor
	if factor == 1 {
		return Size{Bytes: big.NewInt(bytes)}.because(format, name)
	}
	size := Size{Bytes: big.NewInt(math.MaxInt64)}
	if scaled := float64(bytes) * factor; scaled < math.MaxInt64 {
		size.Bytes.SetInt64(int64(scaled))
	}
	return size.because(format+" × compression factor %g", name, factor)
}

func cachedSize(n *logical.Scan) Size {
	var size Size
	if root := n.Cached.Query.Root; n.Cached.Size == nil || n.Cached.Settings.ReadsAnalysis() {
		size = New(n.Cached.Settings).Of(root)
		size.From, size.columns = nil, size.columns.through(byPosition(n.Columns, root.Output()), size.Rows)
	}
	if n.Of.Kind == catalog.KindView { // each use has new columns, for which Spark finds no statistics
		size.columns = nil
	}
	if n.Cached.Size == nil {
		return size.because("Spark's estimate for %s, as no earlier statement has filled its cache", n.Name)
	}
	held := n.Cached.Size()
	size.Bytes, size.Rows = big.NewInt(held.Bytes), big.NewInt(held.Rows)
	switch held.Measured {
	case held.Rows:
		return size.because("the cached rows of %s", n.Name)
	case 0:
		return size.because("a guess at the cached rows of %s, which are out of reach", n.Name)
	}
	return size.because("the cached rows of %s, going by the first %d", n.Name, held.Measured)
}
