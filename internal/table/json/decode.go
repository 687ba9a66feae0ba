package json

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// node gathers where a batch's values at one place in the records stand, to convert them together.
type node struct {
	field    types.Field
	parser   textvalue.Parser
	spans    []span
	children []*node
	// members finds a struct's child by name. Its node is nil for a member that the scan does not need.
	members map[string]member
	// misfits are the rows of the last batch that were made NULL for not being of the type.
	misfits []int
	// recent has the names of the last object in their order, which the next most likely repeats.
	recent []member
}

type member struct {
	// plain is the name if it is written without escapes, and otherwise empty.
	plain string
	node  *node
}

func newMember(name string, n *node) member {
	if strings.Contains(name, `\`) {
		name = ""
	}
	return member{name, n}
}

type decoder struct {
	records
	table *table
	top   *node
	rows  *text.Rows
	// A batch ends at so many rows, or once its records have so much text.
	batchRows, textBytes int
	starts               []int // of the batch's records
	names                *vector.Vector
	// fillers has one for each column, and lacking is room for the rows that need it.
	fillers []*format.Filler
	lacking []int32
	// stranger is the name of a member that inference never saw.
	stranger span
	// variants builds each variant in stored.
	variants variant.Builder
	stored   []byte
}

func (t *table) newDecoder(columns []int, batchRows int) text.Decoder {
	top := &node{field: types.Field{Type: types.Struct(t.Fields...)}, members: map[string]member{}}
	for _, f := range t.Fields {
		top.members[f.Name] = newMember(f.Name, nil)
	}
	var fillers []*format.Filler
	for _, column := range columns {
		t.addChild(top, t.Fields[column], "")
		fillers = append(fillers, t.config.Declared.Filler(t.Fields[column]))
	}
	// However few members it has, an object in a list takes a value of each of its type's fields.
	const leastObjectBytes = 8
	textBytes := leastObjectBytes * format.BatchBytes / (format.ValueBytes * max(1, top.widestElement()))
	return &decoder{
		table: t, top: top, fillers: fillers, rows: text.NewRows(&t.config, t.Fields, columns),
		batchRows: batchRows, textBytes: textBytes, names: vector.New(types.String),
		variants: variant.Builder{AllowDuplicateKeys: t.duplicateKeys, Lenient: true},
	}
}

// widestElement returns the most leaves that the elements of a list at or below n have.
func (n *node) widestElement() (leaves int) {
	if n.field.Type.Layout() == types.LayoutList {
		return format.Leaves(n.field.Type)
	}
	for _, child := range n.children {
		leaves = max(leaves, child.widestElement())
	}
	return leaves
}

func (t *table) addChild(parent *node, f types.Field, prefix string) {
	n := &node{field: types.Field{Name: prefix + f.Name, Type: f.Type}, parser: t.config.Parser(f.Type.Kind), members: map[string]member{}}
	parent.children, parent.members[f.Name] = append(parent.children, n), newMember(f.Name, n)
	for _, part := range f.Type.Fields {
		t.addChild(n, part, n.field.Name+".")
	}
}

func (d *decoder) Decode(chunk *text.Chunk, emit func(*vector.Batch) error) error {
	for d.reset(chunk, d.table); ; {
		if err := d.gather(); err != nil || len(d.starts) == 0 {
			return err
		}
		d.rows.Len = len(d.starts)
		for i, child := range d.top.children {
			if err := d.fill(child, d.rows.Cols[i]); err != nil {
				return err
			}
			if filler := d.fillers[i]; filler != nil {
				filler.Patch(d.rows.Cols[i], d.rowsWithout(child))
			}
		}
		if name := d.stranger; name != (span{}) {
			return chunk.Errorf(int(name.from), "the name %s was not among those from which the columns were inferred; %w",
				text.Quote(unquote(d.of(name), d.names)), text.ErrSampleTooSmall)
		}
		if err := d.rows.Emit(emit); err != nil {
			return err
		}
	}
}

// rowsWithout lists the records that do not have a member at all.
func (d *decoder) rowsWithout(n *node) []int32 {
	d.lacking = d.lacking[:0]
	for row, at := range n.spans {
		if at == (span{}) {
			d.lacking = append(d.lacking, int32(row))
		}
	}
	return d.lacking
}

// gather checks the next batch of records and finds their members.
func (d *decoder) gather() error {
	d.starts = d.starts[:0]
	d.top.truncate(0)
	for len(d.starts) < d.batchRows && (len(d.starts) == 0 || d.at-d.starts[0] < d.textBytes) && d.next() {
		stranger := d.stranger
		if d.table.wholeRecords {
			d.addWhole()
		} else if d.fault == "" {
			d.addMembers(d.top, &d.cursor)
		}
		if d.fault != "" {
			if err := d.skipFault(); err != nil {
				return err
			}
			d.stranger = stranger
			d.table.config.Excuse(d.chunk, d.start)
			if d.top.truncate(len(d.starts)); d.mode == text.DropMalformed {
				continue
			}
			d.top.addMissing()
		}
		d.starts = append(d.starts, d.start)
	}
	return nil
}

func (n *node) truncate(values int) {
	for _, child := range n.children {
		child.spans = child.spans[:values]
	}
}

func (n *node) addMissing() {
	for _, child := range n.children {
		child.spans = append(child.spans, span{})
	}
}

// addMembers gives each of n's children its value in the object at the cursor. Of two with one name the last counts.
func (d *decoder) addMembers(n *node, c *cursor) {
	n.addMissing()
	for i, more := 0, c.enter('}'); more; i, more = i+1, c.more('}') {
		name := c.key()
		value := c.value(1)
		if c.fault != "" {
			return
		}
		if i == len(n.recent) {
			n.recent = append(n.recent, member{})
		}
		recent := &n.recent[i]
		if recent.plain != c.text[name.from+1:name.to-1] || recent.plain == "" {
			*recent = d.lookUp(n, name, value)
		}
		if recent.node != nil {
			recent.node.spans[len(recent.node.spans)-1] = value
		}
	}
}

// lookUp finds a member by its exact name: in JSON, Spark minds letter case whatever the settings.
func (d *decoder) lookUp(n *node, quoted, value span) member {
	d.names.Reset(0)
	found, known := n.members[unquote(d.of(quoted), d.names)]
	if !known && d.table.config.Inferred && d.stranger == (span{}) && (!d.table.dropsEmpty || d.hasValues(value)) {
		d.stranger = quoted
	}
	return found
}

func (d *decoder) hasValues(value span) bool {
	s, seen := shaper{memory: d.names}, &shape{}
	s.cursor = cursor{text: d.of(value)}
	s.add(seen, 0)
	return !seen.isEmpty()
}

// fill makes v the values that n has gathered.
func (d *decoder) fill(n *node, v *vector.Vector) error {
	v.Reset(len(n.spans))
	n.truncate(0)
	n.misfits = n.misfits[:0]
	for row, at := range n.spans {
		value := d.of(at)
		isNull := value == "" || value == "null" && v.Type.Kind != types.KindVariant
		if !isNull && !d.set(n, v, row, at) {
			record, found := slices.BinarySearch(d.starts, int(at.from))
			if !found {
				record--
			}
			if err := d.rows.Misfit(d.chunk, int(at.from), record, n.field, value); err != nil {
				return err
			}
			isNull, n.misfits = true, append(n.misfits, row)
		}
		if isNull {
			setNull(n, v, row)
		}
	}
	for i, child := range n.children {
		if err := d.fill(child, v.Children[i]); err != nil {
			return err
		}
		if v.Type.Layout() == types.LayoutList {
			n.spoil(v, child.misfits)
		}
	}
	return nil
}

// spoil makes NULL each array or map that has one of the elements, as Spark does. A struct keeps its other fields.
func (n *node) spoil(v *vector.Vector, elements []int) {
	for _, element := range elements {
		after, _ := slices.BinarySearch(v.Offsets, int32(element+1))
		v.SetNull(after - 1)
		n.misfits = append(n.misfits, after-1)
	}
}

func setNull(n *node, v *vector.Vector, row int) {
	v.SetNull(row)
	switch v.Type.Layout() {
	case types.LayoutStruct:
		n.addMissing()
	case types.LayoutList:
		v.Offsets[row+1] = v.Offsets[row]
	case types.LayoutBytes:
		v.Strings()[row] = ""
	default:
		v.SetDecimal(row, types.Int128{})
	}
}

// set converts a value, or hands its parts to n's children. It reports false if the value is not of v's type.
func (d *decoder) set(n *node, v *vector.Vector, row int, at span) bool {
	value, kind := d.of(at), v.Type.Kind
	c := cursor{text: d.text, at: int(at.from)}
	switch {
	case kind == types.KindString && isQuote(value[0]):
		v.Strings()[row] = unquote(value, v)
	case kind == types.KindString:
		v.Strings()[row] = value
	case kind == types.KindVariant:
		return d.setVariant(v, row, value)
	case kind == types.KindStruct && value[0] == '{':
		d.addMembers(n, &c)
	case kind == types.KindArray && value[0] == '[', kind == types.KindMap && value[0] == '{':
		v.Offsets[row+1] = n.addItems(&c, value[len(value)-1])
	default:
		return len(n.children) == 0 && d.setScalar(n, v, row, value)
	}
	return true
}

// addItems hands on the elements of an array, or the keys and values of a map, and returns how many there are by now.
func (n *node) addItems(c *cursor, closer byte) int32 {
	keys, values := n.children[0], n.children[len(n.children)-1]
	for more := c.enter(closer); more; more = c.more(closer) {
		if closer == '}' {
			keys.spans = append(keys.spans, c.key())
		}
		values.spans = append(values.spans, c.value(1))
	}
	return int32(len(values.spans))
}

func (d *decoder) setScalar(n *node, v *vector.Vector, row int, value string) bool {
	quoted := isQuote(value[0])
	if quoted {
		value = unquote(value, v)
	}
	switch kind := v.Type.Kind; {
	case kind == types.KindBinary:
		bytes, err := base64.StdEncoding.AppendDecode(v.Alloc(len(value))[:0], vector.ViewBytes(value))
		v.Strings()[row] = vector.View(bytes)
		return quoted && err == nil
	case quoted && (value == "" || n.parser.Strict && !textvalue.IsNotFinite(value)):
		return false
	case quoted && n.parser.AsSpark:
		return n.parser.SetQuoted(v, row, value)
	case !quoted && kind == types.KindTimestamp:
		seconds, ok := spell.ParseInt(value)
		v.Ints[row] = seconds * datetime.Second
		return ok && v.Ints[row]/datetime.Second == seconds
	case !quoted && kind >= types.KindDate:
		return false
	}
	return n.parser.Set(v, row, value)
}
