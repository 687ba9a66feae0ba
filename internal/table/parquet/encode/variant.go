package encode

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// addVariant adds the group that Spark writes for a variant which it does not shred.
func (s *Schema) addVariant(f types.Field, repetition meta.Repetition, at place) (nodes []*node, err error) {
	names := [...]string{variant.ValueField, variant.MetadataField}
	s.addGroup(f, repetition, len(names), meta.Variant)
	for _, name := range names {
		n, err := s.add(types.Field{Name: name, Type: types.Binary}, meta.Required, at)
		if err != nil {
			return nil, err
		}
		s.leaves[n.firstLeaf].variantPart, nodes = name, append(nodes, n)
	}
	return nodes, nil
}

func (t *thrift) annotateVariant() {
	const specificationVersion = 1
	t.beginLogical(meta.Variant)
	t.field(1, thriftByte)
	t.out = append(t.out, specificationVersion)
	t.endLogical()
}
