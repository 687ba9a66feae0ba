package textvalue

import (
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// notFinite has the only strings that Spark reads as floats, with their usual spellings.
var notFinite = [...][2]string{
	{"NaN", "NaN"}, {"Infinity", "Infinity"}, {"+Infinity", "Infinity"}, {"+INF", "Infinity"}, {"-Infinity", "-Infinity"}, {"-INF", "-Infinity"},
}

// SetQuoted reads a JSON string, which is not empty, as a value of another type, where Spark does.
func (p *Parser) SetQuoted(v *vector.Vector, row int, value string) bool {
	switch {
	case v.Type.IsIntegral(), v.Type.Kind == types.KindBool:
		return false
	case v.Type.IsFloating():
		for _, spelling := range notFinite {
			if value == spelling[0] {
				return p.Set(v, row, spelling[1])
			}
		}
		return false
	case v.Type.Kind == types.KindDecimal && strings.TrimSpace(value) != value:
		return false
	case p.Set(v, row, value):
		return true
	case v.Type.Kind == types.KindDate && p.Pattern == nil: // Spark 1.5 wrote days since 1970
		days, err := strconv.ParseInt(value, 10, 32)
		v.Ints[row] = days
		return err == nil
	}
	return false
}
