package estimate

import (
	"math/big"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (e *Estimator) scan(n *logical.Scan) Size {
	if table, ok := n.Table.(catalog.Sized); ok {
		switch size := table.Size(); size.Basis {
		case catalog.SizeAnalyzed:
			return Size{Bytes: big.NewInt(size.Bytes)}.because("the analysed size of %s", n.Name)
		case catalog.SizeOfPartitions:
			return Size{Bytes: big.NewInt(size.Bytes)}.because("the files in the partitions of %s that the filter picks", n.Name)
		case catalog.SizeUnknown:
			return Size{Bytes: big.NewInt(e.settings.DefaultSize)}.because("Spark's default, as %s is partitioned and neither analysed nor filtered by partition", n.Name)
		}
	}
	bytes, factor := n.Table.Bytes(), e.settings.FileCompressionFactor
	if factor == 1 {
		return Size{Bytes: big.NewInt(bytes)}.because("the files of %s", n.Name)
	}
	scaled, _ := new(big.Float).Mul(big.NewFloat(float64(bytes)), big.NewFloat(factor)).Int(nil)
	return Size{Bytes: scaled}.because("the files of %s × compression factor %g", n.Name, factor)
}
