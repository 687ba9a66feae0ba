package textvalue_test

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func TestNumbersAreReadAsStrconvReadsThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringMatching(`[-+]?[0-9]{1,21}(\.[0-9]{0,20})?(e-?[0-9]{1,2})?`).Draw(t, "number")
		var parser textvalue.Parser
		doubles, integers := vector.Of(types.Float64, types.Value{}), vector.Of(types.Int64, types.Value{})
		double, _ := strconv.ParseFloat(s, 64)
		if !parser.Set(doubles, 0, s) || math.Float64bits(doubles.Floats()[0]) != math.Float64bits(double) {
			t.Fatalf("got the double %v", doubles.Floats()[0])
		}
		integer, err := strconv.ParseInt(s, 10, 64)
		if ok := parser.Set(integers, 0, s); ok != (err == nil) || ok && integers.Ints[0] != integer {
			t.Fatalf("got the integer %v, %v", integers.Ints[0], ok)
		}
	})
}
