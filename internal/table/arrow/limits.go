package arrow

import (
	"encoding/binary"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// The library allocates whatever a file's counts ask for, and running out of memory cannot be recovered from.
// So the counts are checked first. All of this runs under file.guard, which turns a panic into an error.

const (
	// A record batch is held whole. The limit on its size follows the scan's memory, between these two.
	leastRecordBytes = 32 << 20
	maxRecordBytes   = 1 << 30
	maxSchemaBytes   = 16 << 20
	maxDepth         = 100
	// trailerBytes is the index's length and fileEnd. paddingBytes is the most that precedes the index: the end of the stream, aligned.
	trailerBytes = 4 + len(fileEnd)
	paddingBytes = 8 + 64
)

// The positions of fields in the tables of Arrow's File.fbs, Message.fbs and Schema.fbs.
const (
	footerSchema       = 1
	footerDictionaries = 2
	footerBatches      = 3
	messageHeader      = 2
	schemaFields       = 1
	schemaMetadata     = 2
	fieldChildren      = 5
	fieldMetadata      = 6
)

// recordLimit returns the size of the largest record batch that a scan with so much memory reads.
func recordLimit(memory int64) int64 {
	if memory == 0 {
		return maxRecordBytes
	}
	return min(maxRecordBytes, max(leastRecordBytes, memory+memory/2))
}

func (f *file) limits() []ipc.Option {
	// The allocator refuses a body that is too large, and unlike the library says so in a way that can be told from damage.
	return []ipc.Option{ipc.WithBodySizeLimit(0), ipc.WithAllocator(&f.allocator)}
}

// checkFooter checks the schema at the end of a file, which its length and the magic follow.
func (f *file) checkFooter() error {
	var tail [trailerBytes]byte
	end := f.size - int64(len(tail))
	if _, err := f.ReadAt(tail[:], max(0, end)); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != fileEnd || size > min(end, maxSchemaBytes) {
		return errBadEnd
	}
	footer := make([]byte, size)
	if _, err := f.ReadAt(footer, end-size); err != nil {
		return err
	}
	if err := f.checkBlocks(footer, end-size); err != nil {
		return err
	}
	return checkSchema(footer, footerSchema)
}

// checkBlocks checks that the messages which the index lists reach up to it.
// Otherwise it leaves some out, or belongs to another file that was appended.
func (f *file) checkBlocks(footer []byte, indexAt int64) error {
	const blockBytes = 24 // an offset, the length of the metadata with padding, and that of the body
	root := flatbuffers.Table{Bytes: footer, Pos: flatbuffers.GetUOffsetT(footer)}
	var end int64
	for _, field := range []int{footerDictionaries, footerBatches} {
		for i := range lengthOf(root, field) {
			at := root.Vector(offsetOf(root, field)) + flatbuffers.UOffsetT(i*blockBytes)
			end = max(end, root.GetInt64(at)+int64(root.GetInt32(at+8))+root.GetInt64(at+16))
		}
	}
	if end == 0 {
		end = min(indexAt, int64(len(footer))+paddingBytes) // there is only the schema, which the index repeats
	}
	if end > indexAt || indexAt-end > paddingBytes {
		return errBadEnd
	}
	return nil
}

// checkFirstMessage checks the schema that starts a stream, after a marker and its length.
func (f *file) checkFirstMessage() error {
	const prefixBytes = 8
	prefix, err := f.stream.Peek(prefixBytes)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(prefix, messageStart) {
		return fault("it does not start as an IPC file or stream of Arrow 0.15 or later does")
	}
	if len(prefix) < prefixBytes {
		return errCutShort
	}
	size := prefixBytes + int(min(binary.LittleEndian.Uint32([]byte(prefix[4:])), maxSchemaBytes))
	message, err := f.stream.Peek(size)
	if err != nil {
		return err
	}
	if len(message) < size {
		return errCutShort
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

// boundedAllocator counts the bytes of a record batch, stored and decompressed, and refuses those past a limit.
type boundedAllocator struct {
	memory.GoAllocator
	limit, used int64
	refused     bool
}

func (a *boundedAllocator) take(size int) {
	if a.used += int64(size); size > int(a.limit) || a.used > a.limit {
		a.refused = true
		panic(tooLarge(a.limit))
	}
}

func (a *boundedAllocator) Allocate(size int) []byte {
	a.take(size)
	return a.GoAllocator.Allocate(size)
}

func (a *boundedAllocator) Reallocate(size int, b []byte) []byte {
	a.take(max(0, size-len(b)))
	return a.GoAllocator.Reallocate(size, b)
}
