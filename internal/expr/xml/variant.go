package xml

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
)

func (d *decoder) readVariant(e *xmltree.Event) (types.Value, bool) { return types.NullValue, false }
func (d *decoder) textAsVariant(e string) (types.Value, bool)       { return types.NullValue, false }
func (w *writer) variant(name string, v *vector.Vector, row int)    {}
