package xml

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
)

// readText reads the text of an element or an attribute.
func (d *decoder) readText(text string, n *textual.Node) (value types.Value, ok bool) {
	text, isNull := d.cleaned(text)
	switch kind := n.Type.Kind; {
	case isNull || kind == types.KindNull:
		return types.NullValue, true
	case kind == types.KindVariant:
		d.addPart(part{text: text})
		return d.variants.Value()
	case kind == types.KindBool && (text == "1" || text == "0"):
		return types.BoolValue(text == "1"), true
	case kind == types.KindInt32 || kind == types.KindInt64 || n.Type.IsFloating():
		value, ok = readSigned(text, n)
	case kind != types.KindBinary && kind <= types.KindTimestampNTZ:
		value, ok = n.Read(text)
	}
	if !ok {
		d.Misfit(&n.Field, text)
		return types.NullValue, false
	}
	return value, true
}

// leadingNumber matches what Java's NumberFormat takes from the start of a text.
var leadingNumber = lazyregexp.New(`^-?[\d,]*\.?\d*(E-?\d+)?`)

// readSigned reads the sign apart from the rest, as Spark does. So it takes two signs, and not the least integer.
func readSigned(text string, n *textual.Node) (types.Value, bool) {
	unsigned, negative := cutSign(text)
	value, ok := n.Read(unsigned)
	if !ok && n.Type.IsFloating() {
		value, ok = n.Read(strings.ReplaceAll(leadingNumber().FindString(unsigned), ",", ""))
	}
	if !negative {
		return value, ok
	} else if n.Type.IsFloating() {
		return types.Value{Float: -value.Float}, ok
	}
	return types.IntValue(expr.Wrap(-value.Int, expr.WidthOf(n.Type))), ok
}

func cutSign(text string) (unsigned string, negative bool) {
	if unsigned, negative = strings.CutPrefix(text, "-"); negative {
		return unsigned, true
	}
	return strings.TrimPrefix(text, "+"), false
}
