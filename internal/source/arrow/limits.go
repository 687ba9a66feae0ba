package arrow

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The library allocates whatever a file's counts ask for, and running out of memory cannot be recovered from.
// So the counts are checked first. All of this runs under file.guard, which turns a panic into an error.

const (
	// maxRecordBytes is the size of the largest record batch that is read. Each is held whole.
	maxRecordBytes = 1 << 30
	maxSchemaBytes = 16 << 20
	maxDepth       = 100
)

// The positions of fields in the tables of Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema   = 1
	messageHeader  = 2
	schemaFields   = 1
	schemaMetadata = 2
	fieldChildren  = 5
	fieldMetadata  = 6
)

var errDamagedSchema = errors.New("the schema is damaged, or nests too deeply")

// checkFooter checks the schema at the end of a file, which its length and the magic follow.
func (f *file) checkFooter() error {
	var tail [4 + len("ARROW1")]byte
	end := f.size - int64(len(tail))
	if _, err := f.handle.ReadAt(tail[:], max(0, end)); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != "ARROW1" || size > min(end, maxSchemaBytes) {
		return errors.New("its end is missing or damaged")
	}
	footer := make([]byte, size)
	if _, err := f.handle.ReadAt(footer, end-size); err != nil {
		return err
	}
	return checkSchema(footer, footerSchema)
}

// checkFirstMessage checks the schema that starts a stream, after a marker and its length.
func (f *file) checkFirstMessage() error {
	const prefixBytes = 8
	prefix, err := f.stream.Peek(prefixBytes)
	if err != nil {
		return err
	}
	if len(prefix) < prefixBytes || prefix[:4] != "\xff\xff\xff\xff" {
		return errors.New("it does not start as an IPC file or stream of Arrow 0.15 or later does")
	}
	message, err := f.stream.Peek(prefixBytes + int(min(binary.LittleEndian.Uint32([]byte(prefix[4:])), maxSchemaBytes)))
	if err != nil {
		return err
	}
	return checkSchema([]byte(message[prefixBytes:]), messageHeader)
}

// checkSchema checks that the schema in a field of the root table lists no more items than its bytes could hold.
func checkSchema(bytes []byte, field int) error {
	root := flatbuffers.Table{Bytes: bytes, Pos: flatbuffers.GetUOffsetT(bytes)}
	schema := flatbuffers.Table{Bytes: bytes, Pos: root.Indirect(root.Pos + offsetOf(root, field))}
	room := len(bytes) / flatbuffers.SizeUOffsetT
	if !fits(schema, schemaFields, schemaMetadata, &room, 0) {
		return errDamagedSchema
	}
	return nil
}

func fits(t flatbuffers.Table, children, metadata int, room *int, depth int) bool {
	count := lengthOf(t, children)
	if *room -= count + lengthOf(t, metadata); *room < 0 || depth > maxDepth {
		return false
	}
	for i := range count {
		at := t.Vector(offsetOf(t, children)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
		if !fits(flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}, fieldChildren, fieldMetadata, room, depth+1) {
			return false
		}
	}
	return true
}

func offsetOf(t flatbuffers.Table, field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(flatbuffers.SizeVOffsetT * (flatbuffers.VtableMetadataFields + field))))
}

func lengthOf(t flatbuffers.Table, field int) int {
	if offset := offsetOf(t, field); offset != 0 {
		return t.VectorLen(offset)
	}
	return 0
}

// boundedAllocator refuses a compressed buffer that claims to be larger than any record batch may be.
type boundedAllocator struct{ memory.GoAllocator }

func (a *boundedAllocator) Allocate(size int) []byte {
	if size > maxRecordBytes {
		panic(fmt.Sprintf("a buffer of %d bytes passes the limit of %d MiB", size, maxRecordBytes>>20))
	}
	return a.GoAllocator.Allocate(size)
}
