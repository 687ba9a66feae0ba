package expr

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// compiler is what the scopes of one compilation share.
type compiler struct {
	input       []*logical.Column
	Settings    *conf.Settings
	generations *generations
	Limits      *Limits
	// draws holds the generators of random values.
	draws []*RandomState
	// oneRow is set if the expression is a constant, which is computed once as it is.
	oneRow  bool
	facts   map[logical.Expr]*facts
	byShape map[shapeKey]*facts
	err     error // the first
}

// facts describes an expression. Deterministic expressions that are written alike share theirs,
// so its address stands for a value.
type facts struct {
	number int
	// column is the one column that the expression uses, unless it varies with anything else too.
	column *logical.Column
	varies bool
}

// shapeKey is equal for literals, which have no function, and for calls that are written alike.
type shapeKey struct {
	function *logical.Function
	shape    string
}

// longestShape is the length beyond which a literal is not worth copying to find its equals.
const longestShape = 1 << 12

func (c *compiler) factsOf(e logical.Expr) *facts {
	if known := c.facts[e]; known != nil {
		return known
	}
	f := &facts{number: len(c.byShape) + len(c.facts)}
	var shape []byte
	var function *logical.Function
	switch e := e.(type) {
	case *logical.Column:
		f.column = e
	case *logical.Literal:
		if len(e.Value.Str) <= longestShape && len(e.Value.Items) <= longestShape {
			shape = appendValue(appendType([]byte{0}, e.Type), e.Value)
		}
	case *logical.Call:
		function, shape = e.Function, c.describeCall(e, f)
		f.number = len(c.byShape) + len(c.facts)
	default:
		f.varies = true
	}
	if known := c.byShape[shapeKey{function, string(shape)}]; known != nil {
		f = known
	} else if shape != nil {
		c.byShape[shapeKey{function, string(shape)}] = f
	}
	c.facts[e] = f
	return f
}

// describeCall fills in f, and returns bytes that are the same for calls of one function with the same value.
func (c *compiler) describeCall(call *logical.Call, f *facts) (shape []byte) {
	shape = appendType(make([]byte, 0, 32), call.Type)
	if mode := call.Mode.Or(c.Settings); mode.Agrees(logical.ModeOf(c.Settings)) {
		shape = append(shape, 0)
	} else {
		shape = appendText(fmt.Append(shape, mode.ANSI, mode.Functions), mode.Zone.String())
	}
	for _, arg := range call.Args {
		inner := c.factsOf(arg)
		shape = binary.AppendUvarint(shape, uint64(inner.number))
		f.varies = f.varies || inner.varies || f.column != nil && inner.column != nil && inner.column != f.column
		if inner.column != nil {
			f.column = inner.column
		}
	}
	if call.Is(logical.Random) {
		f.varies = true
		return nil
	}
	return shape
}

func appendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func appendType(dst []byte, t types.Type) []byte {
	dst = binary.AppendUvarint(append(dst, byte(t.Kind), byte(t.Precision), byte(t.Scale), byte(t.From), byte(t.To)), uint64(len(t.Fields)))
	for _, field := range t.Fields {
		dst = appendType(appendText(dst, field.Name), field.Type)
	}
	return dst
}

func appendValue(dst []byte, v types.Value) []byte {
	if v.Null {
		return append(dst, 0)
	}
	dst = binary.AppendUvarint(dst, uint64(1+len(v.Items)))
	dst = binary.AppendUvarint(binary.AppendVarint(binary.AppendVarint(dst, v.Int), v.High), math.Float64bits(v.Float))
	for _, item := range v.Items {
		dst = appendValue(dst, item)
	}
	return appendText(dst, v.Str)
}

// NotLiteral reports whether e is anything but a literal.
func NotLiteral(e logical.Expr) bool {
	_, ok := e.(*logical.Literal)
	return !ok
}
