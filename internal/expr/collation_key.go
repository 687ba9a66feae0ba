package expr

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// In a plan, values of a collated type are equal and ordered as their collation says. The code that hashes, sorts
// and compares knows only bytes, so it is given keys.

var collationKey = sync.OnceValue(func() *logical.Function {
	return Scalar{Name: "collation_key", Traits: logical.Safe, Kernel: func(s *Site) Kernel { return keyKernel(s, s.TypeOf(0)) }}.Function()
})

// CollationKey returns a value whose bytes compare as e does under its collations. That is e itself if it has none.
func CollationKey(e logical.Expr) logical.Expr {
	t := e.DataType()
	if !t.HasCollation() {
		return e
	}
	if literal, ok := e.(*logical.Literal); ok {
		return &logical.Literal{Type: keyType(t), Value: keyValue(t, literal.Value)}
	}
	return &logical.Call{Function: collationKey(), Args: []logical.Expr{Unmarked(e)}, Type: keyType(t)}
}

// CollationKeys is CollationKey for each of a list.
func CollationKeys(exprs []logical.Expr) []logical.Expr {
	keys := make([]logical.Expr, len(exprs))
	for i, e := range exprs {
		keys[i] = CollationKey(e)
	}
	return keys
}

var spelling = sync.OnceValue(func() *logical.Function {
	return Scalar{Name: "spelling", Traits: logical.Safe | logical.Cheap, Kernel: Always(Relabel)}.Function()
})

// Spelling returns e without its collations, so that it tells apart the values that they make equal.
func Spelling(e logical.Expr) logical.Expr {
	if !e.DataType().HasCollation() {
		return e
	}
	return &logical.Call{Function: spelling(), Args: []logical.Expr{e}, Type: keyType(e.DataType())}
}

var hashedKey = sync.OnceValue(func() *logical.Function {
	// Spark does not know that its function yields NULL for NULL, and so infers no filter from it.
	return Scalar{Name: "collationkey", Op: logical.HashedKey, Traits: logical.Safe | logical.Cheap | logical.TakesNulls,
		Nulls: logical.NullForFirst(1), Kernel: Always(Relabel)}.Function()
})

// HashedKey marks a collated operand of a join's equality as one that Spark turns into a key. Its value stays as it is.
func HashedKey(e logical.Expr) logical.Expr {
	return &logical.Call{Function: hashedKey(), Args: []logical.Expr{e}, Type: e.DataType()}
}

// Unmarked returns e without the mark of HashedKey.
func Unmarked(e logical.Expr) logical.Expr {
	if marked, ok := logical.AsCall(e, logical.HashedKey); ok {
		return marked.Args[0]
	}
	return e
}

// ComparingKeys returns e with keys for the collated operands of each comparison in it.
func ComparingKeys(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if call, ok := part.(*logical.Call); ok {
			return withKeys(call)
		}
		return part
	})
}

// withKeys is ComparingKeys for one call.
func withKeys(call *logical.Call) *logical.Call {
	if call.Op != logical.In && logical.Mirrored(call.Op) == logical.NoOp || !call.Args[0].DataType().HasCollation() {
		return call
	}
	return logical.MapOperands(call, CollationKey).(*logical.Call)
}

func keyType(t types.Type) types.Type {
	return t.MapStrings(func(s types.Type) types.Type {
		if s.HasCollation() {
			return types.Binary
		}
		return s
	})
}

func keyValue(t types.Type, v types.Value) types.Value {
	if v.Null || !t.HasCollation() {
		return v
	}
	if t.Kind == types.KindString {
		return types.Value{Str: string(collation.NewKeyer(t.Collation).AppendKey(nil, v.Str))}
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = keyValue(t.Fields[i%len(t.Fields)].Type, item)
	}
	return v
}

// keyKernel returns the kernel for a type that has a collation.
func keyKernel(s *Site, t types.Type) Kernel {
	if t.Kind == types.KindString {
		keyer := collation.NewKeyer(t.Collation)
		return Texts(func(r *Row) ([]byte, error) { return keyer.AppendKey(r.Room, r.Str(0)), nil })(s)
	}
	inner, keys := make([]Kernel, len(t.Fields)), make([]*vector.Vector, len(t.Fields))
	for i, field := range t.Fields {
		if field.Type.HasCollation() {
			inner[i], keys[i] = keyKernel(s, field.Type), vector.New(keyType(field.Type))
		}
	}
	flat := vector.New(t)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		// A copy has only the elements of these rows, however many the argument's children hold.
		flat.Reset(0)
		flat.Adopt(args[0])
		out.Slice(flat, 0, n)
		for i, kernel := range inner {
			if kernel == nil {
				continue
			}
			if size := flat.Children[i].Len; size == 0 {
				keys[i].Reset(0)
			} else if err := kernel(keys[i], flat.Children[i:i+1], size); err != nil {
				return err
			}
			out.Children[i] = keys[i]
		}
		return nil
	}
}
