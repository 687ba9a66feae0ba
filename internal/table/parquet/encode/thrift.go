package encode

import "encoding/binary"

// The types of Thrift's compact protocol.
const (
	thriftTrue   = 1
	thriftFalse  = 2
	thriftByte   = 3
	thriftI32    = 5
	thriftI64    = 6
	thriftBinary = 8
	thriftList   = 9
	thriftStruct = 12
)

// thrift appends a structure in the compact protocol. A field that is out of order takes a byte more.
// Their numbers are those of parquet.thrift in apache/parquet-format.
type thrift struct {
	out []byte
	// last has the latest field of each structure that is open, and depth is the innermost's position.
	last  [6]byte
	depth int
}

func (t *thrift) field(id, kind byte) {
	if step := id - t.last[t.depth]; step <= 15 {
		t.out = append(t.out, step<<4|kind)
	} else {
		t.out = binary.AppendVarint(append(t.out, kind), int64(id))
	}
	t.last[t.depth] = id
}

func (t *thrift) i32(id byte, n int) {
	t.field(id, thriftI32)
	t.number(int64(n))
}

func (t *thrift) i64(id byte, n int64) {
	t.field(id, thriftI64)
	t.number(n)
}

func (t *thrift) boolean(id byte, value bool) { t.field(id, truth(value)) }

func truth(value bool) byte {
	if value {
		return thriftTrue
	}
	return thriftFalse
}

func (t *thrift) binary(id byte, s string) {
	t.field(id, thriftBinary)
	t.text(s)
}

// list starts a field whose items the caller then adds with number, text or item.
func (t *thrift) list(id, kind byte, items int) {
	if t.field(id, thriftList); items < 15 {
		t.out = append(t.out, byte(items)<<4|kind)
	} else {
		t.out = binary.AppendUvarint(append(t.out, 0xf0|kind), uint64(items))
	}
}

func (t *thrift) number(n int64) { t.out = binary.AppendVarint(t.out, n) }

func (t *thrift) text(s string) { t.out = append(binary.AppendUvarint(t.out, uint64(len(s))), s...) }

// item starts a structure in a list.
func (t *thrift) item() {
	t.depth++
	t.last[t.depth] = 0
}

// begin starts a field that is a structure.
func (t *thrift) begin(id byte) {
	t.field(id, thriftStruct)
	t.item()
}

func (t *thrift) end() {
	t.out = append(t.out, 0)
	t.depth--
}

// empty adds a structure without fields, as most members of unions are.
func (t *thrift) empty(id byte) {
	t.begin(id)
	t.end()
}

// done ends the outermost structure.
func (t *thrift) done() []byte { return append(t.out, 0) }
