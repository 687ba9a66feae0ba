package expr

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func fieldOrdinal(call *logical.Call) int { return int(call.Args[1].(*logical.Literal).Value.Int) }

// FieldName returns the name of the field that a call of GetField picks.
func FieldName(call *logical.Call) string {
	t := call.Args[0].DataType()
	if t.Kind == types.KindArray {
		t = t.Fields[0].Type
	}
	return t.Fields[fieldOrdinal(call)].Name
}

func fieldKernel(s *Site) Kernel {
	ordinal := fieldOrdinal(s.Call)
	if s.TypeOf(0).Kind == types.KindStruct {
		return func(out *vector.Vector, args []*vector.Vector, _ int) error {
			viewField(out, args[0], ordinal)
			return nil
		}
	}
	field := vector.New(s.Type.Fields[0].Type)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		viewField(field, args[0].Children[0], ordinal)
		out.Slice(args[0], 0, n)
		out.Children[0] = field
		return nil
	}
}

// viewField makes out a field of a struct, NULL wherever the struct is.
func viewField(out, parent *vector.Vector, ordinal int) {
	out.Slice(parent.Children[ordinal], 0, parent.Len)
	out.Const = parent.Const
	InheritNulls(out, []*vector.Vector{parent})
}
