package parquet

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// variantAssembler reads the group of a variant as a struct, and joins its parts.
type variantAssembler struct {
	parts  *assembler
	stored *vector.Vector
	joiner *variant.Joiner
}

// openVariant takes a group with the annotation, or one without it that the table says is a variant.
func (o *nestedOpener) openVariant(field *node, within levels) (*assembler, error) {
	group := *field
	group.Type = types.Struct(fieldsOf(field.children)...)
	shredded, err := shreddedType(&group)
	if err != nil {
		return nil, err
	}
	v := &variantAssembler{stored: vector.New(group.Type)}
	if v.joiner, err = variant.NewJoiner(shredded); err != nil {
		return nil, err
	}
	// Keys that differ only in case are different fields.
	exact := *o
	exact.byPosition = true
	if v.parts, err = exact.open(&group, group.Type, nil, within); err != nil {
		return nil, err
	}
	return &assembler{node: field, within: within, source: v.parts.source, variant: v}, nil
}

// shreddedType is a field's type with the UUIDs told from other bytes.
func shreddedType(n *node) (t types.Type, err error) {
	switch isLeaf := len(n.children) == 0; {
	case n.unsupported != nil:
		return t, n.unsupported
	case n.Type.Kind == types.KindVariant, isLeaf && n.leaf.Unit == meta.Nanos:
		return t, diag.InvalidVariantShreddingSchema.With(n.Type).Errorf("a variant cannot be shredded into another, or into nanoseconds")
	case isLeaf && n.leaf.Meaning == meta.UUID && n.leaf.width() == variant.StoredUUID.Precision:
		return variant.StoredUUID, nil
	}
	t = n.Type
	t.Fields = fieldsOf(n.children)
	for i, child := range n.children {
		if t.Fields[i].Type, err = shreddedType(child); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (v *variantAssembler) assemble(out *vector.Vector, n int) error {
	if err := v.parts.assemble(v.stored, n); err != nil {
		return err
	}
	return v.joiner.Join(out, v.stored)
}
