package parquet

import (
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// maxNesting is the deepest schema that is read.
const maxNesting = 200

var errSchema = errors.New("the schema is malformed")

// levels is a depth in the schema: how many fields on the way may be absent, and how many of them repeat.
type levels struct{ definition, repetition int32 }

// node is a field of a file as SQL sees it: the groups that only spell out a list or a map are gone.
type node struct {
	types.Field
	// present is the definition level from which the value is not NULL.
	present int32
	// element is the levels of each element of an array or a map.
	element levels
	// children holds a struct's fields, an array's element, a map's key and value, or the parts of a variant.
	children []*node
	// leaf is the first column that stores the field, and the only one if there are no children.
	leaf *leaf
	// unsupported is the error for reading a field that has no SQL type.
	unsupported error
}

// leaf is a column as it is stored.
type leaf struct {
	meta.Element
	index int
	most  levels
}

// group is a node of the schema as it is stored.
type group struct {
	*meta.Element
	levels
	members []*group
	first   *leaf
}

type schemaParser struct {
	rest   []meta.Element
	leaves int
}

// parseSchema returns a file's fields and the number of its leaves.
func parseSchema(elements []meta.Element) ([]*node, int, error) {
	p := schemaParser{rest: elements}
	root, err := p.group(levels{}, 0)
	if err != nil {
		return nil, 0, err
	}
	return root.fields(), p.leaves, nil
}

func (p *schemaParser) group(parent levels, depth int) (*group, error) {
	if len(p.rest) == 0 {
		return nil, errSchema
	}
	if depth > maxNesting {
		return nil, fmt.Errorf("a schema nested more than %d deep is not supported", maxNesting)
	}
	g := &group{Element: &p.rest[0], levels: parent}
	p.rest = p.rest[1:]
	if depth > 0 && g.Repetition != meta.Required {
		g.definition++
		if g.Repetition == meta.Repeated {
			g.repetition++
		}
	}
	if g.IsLeaf && depth > 0 {
		g.first = &leaf{Element: *g.Element, index: p.leaves, most: g.levels}
		p.leaves++
	}
	for range g.Children {
		member, err := p.group(g.levels, depth+1)
		if err != nil {
			return nil, err
		}
		if g.members = append(g.members, member); g.first == nil {
			g.first = member.first
		}
	}
	if g.first == nil && depth > 0 {
		return nil, fmt.Errorf("group %s has no fields, which is not supported", g.Name)
	}
	return g, nil
}

func (g *group) fields() []*node {
	fields := make([]*node, len(g.members))
	for i, member := range g.members {
		fields[i] = member.field()
	}
	return fields
}

// field converts a member of a struct. One that repeats without a LIST around it is an array that is never NULL.
func (g *group) field() *node {
	if g.Repetition != meta.Repeated {
		return g.value()
	}
	element := g.value()
	return &node{
		Field:   types.Field{Name: g.Name, Type: types.Array(element.Type), ID: element.ID},
		present: g.definition - 1, element: g.levels, children: []*node{element}, leaf: g.first,
	}
}

// value converts one occurrence of a field.
func (g *group) value() *node {
	n := &node{Field: types.Field{Name: g.Name, ID: types.FieldID{Number: g.FieldID, Valid: g.HasFieldID}}, present: g.definition, leaf: g.first}
	wrapsRepeated := len(g.members) == 1 && g.members[0].Repetition == meta.Repeated
	isMap := g.Meaning == meta.Map || g.Meaning == meta.KeyValue
	switch {
	case g.IsLeaf:
		n.Type, n.unsupported = storedType(g.Element)
		if g.Meaning == meta.AlwaysNull && g.Repetition == meta.Optional {
			n.Type = types.Null
		}
	case g.Meaning == meta.List && wrapsRepeated:
		n.element, n.children = g.members[0].levels, []*node{g.listElement()}
		n.Type = types.ArrayOf(n.children[0].Field)
	case isMap && wrapsRepeated && len(g.members[0].members) == 2:
		n.element, n.children = g.members[0].levels, g.members[0].fields()
		n.Type = types.MapOf(n.children[0].Field, n.children[1].Field)
	default:
		n.children = g.fields()
		n.Type = types.Struct(fieldsOf(n.children)...)
		if g.Meaning == meta.Variant {
			n.Type = types.Variant
		}
	}
	return n
}

// listElement follows the format's rules for old files, in which the repeated field may be the element itself.
func (g *group) listElement() *node {
	repeated := g.members[0]
	if len(repeated.members) != 1 || repeated.Name == "array" || repeated.Name == g.Name+"_tuple" ||
		repeated.members[0].Repetition == meta.Repeated {
		return repeated.value()
	}
	return repeated.members[0].value()
}

func fieldsOf(nodes []*node) []types.Field {
	fields := make([]types.Field, len(nodes))
	for i, n := range nodes {
		fields[i] = n.Field
	}
	return fields
}

// storedType returns Spark's type for a column. A column without one is listed as binary, with the error for reading it.
func storedType(e *meta.Element) (types.Type, error) {
	isInteger := e.Type == meta.Int32 || e.Type == meta.Int64
	isBytes := e.Type == meta.ByteArray || e.Type == meta.FixedByteArray && e.Length > 0
	switch m := e.Meaning; {
	case m == meta.Decimal && (isInteger || isBytes):
		if e.Precision < 1 || e.Precision > types.MaxPrecision || e.Scale < 0 || e.Scale > e.Precision {
			return types.Binary, fmt.Errorf("DECIMAL(%d,%d) is not supported", e.Precision, e.Scale)
		}
		return types.Decimal(e.Precision, e.Scale), nil
	case m == meta.Integer && isInteger:
		return integerType(e), nil
	case m == meta.Date && e.Type == meta.Int32:
		return types.Date, nil
	case m == meta.Timestamp && e.Type == meta.Int64 && e.Unit >= meta.Millis && e.Unit <= meta.Nanos:
		if e.Local {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case m == meta.Time && e.Type == meta.Int64 && e.Unit == meta.Micros && e.Local:
		return types.Time(types.MaxTimePrecision), nil
	case m == hiddenTime:
		return types.Binary, diag.UnsupportedTimeType.With().Errorf("the Parquet type INT64 (TIME) is not supported unless %s is true", conf.TimeTypeKey)
	case (m == meta.String || m == meta.Enum || m == meta.JSON) && isBytes:
		return types.String, nil
	case (m == meta.Unannotated || m == meta.AlwaysNull || m == meta.BSON || m == meta.UUID) && isBytes:
		return types.Binary, nil
	case (m == meta.Unannotated || m == meta.AlwaysNull) && e.Type >= meta.Boolean && e.Type <= meta.Double:
		return [...]types.Type{types.Bool, types.Int32, types.Int64, types.Timestamp, types.Float32, types.Float64}[e.Type], nil
	}
	annotation := map[meta.Meaning]string{meta.Time: " (TIME)", meta.Interval: " (INTERVAL)", meta.Float16: " (FLOAT16)"}
	name := e.Type.String() + annotation[e.Meaning]
	return types.Binary, diag.ParquetTypeIllegal.With(name).Errorf("the Parquet type %s is not supported", name)
}

// hiddenTime is the meaning of a column that would be a TIME if the settings allowed one.
const hiddenTime meta.Meaning = -2

// hideTimes lets a query read the other columns of a file that has times.
func hideTimes(elements []meta.Element) {
	for i := range elements {
		if elements[i].Meaning != meta.Time {
			continue
		}
		if _, err := storedType(&elements[i]); err == nil {
			elements[i].Meaning = hiddenTime
		}
	}
}

// annotateStrings takes bytes with no annotation for text, as spark.sql.parquet.binaryAsString asks.
func annotateStrings(elements []meta.Element) {
	for i, e := range elements {
		if e.IsLeaf && e.Type == meta.ByteArray && e.Meaning == meta.Unannotated {
			elements[i].Meaning = meta.String
		}
	}
}

// integerType gives an unsigned integer the next larger type.
func integerType(e *meta.Element) types.Type {
	bits := min(e.Bits, 32)
	if e.Type == meta.Int64 {
		bits = 64
	}
	if e.Unsigned {
		bits *= 2
	}
	switch bits {
	case 8:
		return types.Int8
	case 16:
		return types.Int16
	case 64:
		return types.Int64
	case 128:
		return types.Decimal(20, 0)
	}
	return types.Int32
}
