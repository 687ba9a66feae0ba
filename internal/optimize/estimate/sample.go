package estimate

import (
	"github.com/tenon-sql/tenon/internal/logical"
)

func sampled(input Size, fraction float64) Size {
	input.Bytes, input.columns = atLeastOne(shareOf(input.Bytes, fraction)), nil
	if input.Rows != nil {
		input.Rows = shareOf(input.Rows, fraction)
	}
	return input.because("× %g for a sample", fraction)
}

// projectSample rounds as Spark does, which drops the columns that readers do not use before it takes the sample.
func (e *Estimator) projectSample(p *logical.Project, sample *logical.Sample, readers []logical.Expr) Size {
	whole, width := e.readWidth(sample, readers), RowWidth(p.Output())
	used := RowWidth(logical.ColumnsIn(readers...))
	bytes := sampled(e.rescaleFrom(sample.Input, whole, used), sample.Fraction).Bytes
	size := e.rescaleFrom(p.Input, whole, width)
	size.Bytes = rescaled(bytes, used, width)
	return size
}
