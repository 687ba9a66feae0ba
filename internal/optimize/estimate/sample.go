package estimate

import (
	"math/big"
	"strconv"

	"github.com/tenon-sql/tenon/internal/logical"
)

func sampled(input Size, fraction float64) Size {
	input.Bytes, input.rows = atLeastOne(shareOf(input.Bytes, fraction)), shareOf(big.NewInt(input.rows), fraction).Int64()
	return input.because("× %g for a sample", fraction)
}

// shareOf rounds up. Like Spark it takes the fraction as it is printed, so that 0.1 is a tenth exactly.
func shareOf(n *big.Int, fraction float64) *big.Int {
	share, _ := new(big.Rat).SetString(strconv.FormatFloat(fraction, 'g', -1, 64))
	product := new(big.Int).Mul(n, share.Num())
	if _, rest := product.QuoRem(product, share.Denom(), new(big.Int)); rest.Sign() > 0 {
		product.Add(product, big.NewInt(1))
	}
	return product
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
