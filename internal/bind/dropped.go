package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// A projection drops columns that a node above it may still name: a filter or a sort any of them, and every node the
// keys that a USING join hides. Such a column is noted when it is named. Once the node has bound its expressions, it
// takes a copy of its input in which the projections pass the column on.

// dropped lists the columns of a projection's input, and links to those of the projections under that.
type dropped struct {
	slots []slot
	below *dropped
}

// dropped returns what a selection could pass on beside its items. Of an aggregation's input, that is the plain keys.
func (k *selection) dropped() *dropped {
	if k.groups == nil {
		return &dropped{k.input.slots, k.input.dropped}
	}
	keys := logical.ColumnSet{}
	for _, key := range k.groups.keys {
		keys.Add(key.Column)
	}
	d := &dropped{}
	for _, s := range k.input.slots {
		if keys[s.column] {
			d.slots = append(d.slots, s)
		}
	}
	return d
}

func (r *relation) scopeWithDropped(clause string, in enclosing) *scope {
	s := in.within(clause, r.slots)
	s.dropped, s.rows = r.dropped, r
	return s
}

// use returns a slot's column, and sees to it that a hidden one is supplied.
func (b *binder) use(s slot) *logical.Column {
	if s.hidden && !slices.Contains(b.missing, s.column) {
		b.missing = append(b.missing, s.column)
	}
	return s.column
}

// supply gives r a plan that yields the missing columns. Those of an enclosing query stay missing.
func (b *binder) supply(r *relation) { r.node = b.supplying(r.node) }

func (b *binder) supplying(node logical.Node) logical.Node {
	// A join's columns are found in its inputs. Listing them at each join of a chain would take quadratic time.
	if _, isJoin := node.(*logical.Join); !isJoin && len(b.missing) > 0 {
		output := node.Output()
		b.missing = slices.DeleteFunc(b.missing, func(column *logical.Column) bool { return slices.Contains(output, column) })
	}
	if len(b.missing) == 0 {
		return node
	}
	if scan, ok := node.(*logical.Scan); ok {
		return b.supplyingFileColumns(scan)
	}
	projection, ok := node.(*logical.Project)
	if !ok {
		return logical.MapInputs(node, b.supplying)
	}
	wanted := slices.Clone(b.missing)
	input := b.supplying(projection.Input)
	found := slices.DeleteFunc(wanted, func(column *logical.Column) bool { return slices.Contains(b.missing, column) })
	if len(found) == 0 {
		return node
	}
	return &logical.Project{Input: input, Items: slices.Concat(projection.Items, logical.PassThrough(found))}
}
