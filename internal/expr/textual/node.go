package textual

import "github.com/tenon-sql/tenon/internal/data/types"

// Node is a place in a schema, with what reads the values there.
type Node struct {
	types.Field
	// Reader is nil for a struct, an array or a map, which has Parts.
	*Reader
	Parts []*Node
	// Width is how many values a NULL takes in a vector, where the fields of a struct have a row each.
	Width int
	// places finds a field by its name, and has the last of those that share one.
	places map[string]int
	// distinct says that no fields share a name.
	distinct bool
}

// Tree returns the node of a field.
func (rs *Readers) Tree(f types.Field) *Node {
	n := &Node{Field: f, Width: 1}
	if f.Type.Kind < types.KindArray {
		n.Reader = rs.Of(f.Type)
		return n
	}
	n.places = make(map[string]int, len(f.Type.Fields))
	for i, part := range f.Type.Fields {
		if f.Type.Kind != types.KindStruct {
			part.Name = f.Name
		}
		n.Parts, n.places[part.Name] = append(n.Parts, rs.Tree(part)), i
		if f.Type.Kind == types.KindStruct {
			n.Width += n.Parts[i].Width
		}
	}
	n.distinct = len(n.places) == len(n.Parts)
	return n
}

// Find returns the place of a struct's field, or -1. It looks first at the likely one.
func (n *Node) Find(name string, likely int) int {
	const longestSearch = 16
	switch {
	case n.distinct && likely < len(n.Parts) && n.Parts[likely].Name == name:
		return likely
	case len(n.Parts) > longestSearch:
		if at, found := n.places[name]; found {
			return at
		}
		return -1
	}
	at := len(n.Parts) - 1
	for at >= 0 && n.Parts[at].Name != name {
		at--
	}
	return at
}
