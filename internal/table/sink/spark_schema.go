package sink

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// sparkType spells a type as the JSON that Spark keeps in a Parquet footer, the only record that a column is an interval or has a collation.
func sparkType(t types.Type, keepVoid bool) string {
	if t.Kind == types.KindNull && !keepVoid {
		t = types.Int32
	}
	switch t.Kind {
	case types.KindString:
		t.Collation = types.UTF8Binary
	case types.KindInt8:
		return `"byte"`
	case types.KindInt16:
		return `"short"`
	case types.KindInt32:
		return `"integer"`
	case types.KindInt64:
		return `"long"`
	case types.KindArray:
		return fmt.Sprintf(`{"type":"array","elementType":%s,"containsNull":true}`, sparkType(t.Fields[0].Type, keepVoid))
	case types.KindMap:
		return fmt.Sprintf(`{"type":"map","keyType":%s,"valueType":%s,"valueContainsNull":true}`,
			sparkType(t.Fields[0].Type, keepVoid), sparkType(t.Fields[1].Type, keepVoid))
	case types.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = fmt.Sprintf(`{"name":%s,"type":%s,"nullable":true,"metadata":%s}`,
				appendJSONString(nil, f.Name), sparkType(f.Type, keepVoid), cmp.Or(collation.Metadata(f), "{}"))
		}
		return `{"type":"struct","fields":[` + strings.Join(fields, ",") + "]}"
	}
	return `"` + t.String() + `"`
}
