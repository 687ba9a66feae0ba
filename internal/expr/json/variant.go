package json

import (
	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func (d *decoder) readVariant(value gjson.Result) (types.Value, bool)        { return types.NullValue, false }
func (w *writer) appendVariant(dst []byte, v *vector.Vector, row int) []byte { return dst }
