package variants

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Members returns an array with a struct of pos, key and value for each field or element of a variant.
func Members(v logical.Expr) logical.Expr {
	return &logical.Call{Function: membersFunction(), Args: []logical.Expr{v}, Type: membersType(nil).Nullable()}
}

func membersType([]types.Field) types.Type {
	return types.ArrayOf(types.Field{NotNull: true, Type: types.Struct(
		types.Field{Name: "pos", Type: types.Int32, NotNull: true},
		types.Field{Name: "key", Type: types.String},
		types.Field{Name: "value", Type: types.Variant, NotNull: true})})
}

var membersFunction = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "variant_members", Kernel: expr.WithState(listMembers), Traits: logical.Safe, Nulls: logical.Parts(membersType)}.Function()
})

func listMembers(b *variant.Builder) expr.Builder {
	var items [3]types.Value
	var member, kept *vector.Vector
	return expr.Lists(func(r *expr.Row, list *expr.ListBuilder) (err error) {
		v := variant.Open(r.Str(0))
		if v.Kind() != variant.Object && v.Kind() != variant.Array {
			return nil
		}
		if member == nil {
			member, kept = vector.New(r.Type.Fields[0].Type), vector.New(types.Variant)
		}
		member.Reset(0)
		kept.Reset(0)
		members := v.Members()
		if err := r.Afford(int64(members.Len) * 3 * expr.WordBytes); err != nil {
			return err
		}
		for i := range members.Len {
			b.Copy(members.At(i))
			if r.Room, err = b.Finish(r.Room[:0]); err != nil {
				return err
			}
			items = [...]types.Value{types.IntValue(int64(i)), types.NullValue, {Str: kept.Keep(vector.View(r.Room))}}
			if v.Kind() == variant.Object {
				items[1] = types.Value{Str: members.Key(i)}
			}
			member.AppendValue(types.Value{Items: items[:]})
		}
		list.AddRange(0, member, 0, member.Len)
		list.Flush(0)
		return nil
	})
}
