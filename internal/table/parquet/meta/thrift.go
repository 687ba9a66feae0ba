package meta

import (
	"encoding/binary"
	"errors"
)

// Errors of the Thrift compact protocol.
var (
	// ErrTruncated says that the bytes end in the middle of a structure.
	ErrTruncated  = errors.New("metadata is cut short")
	errIncomplete = errors.New("metadata lacks a field that the format requires")
	errMalformed  = errors.New("metadata is malformed")
)

// kind is a type of the Thrift compact protocol.
type kind uint8

const (
	kindStop kind = iota
	kindTrue
	kindFalse
	kindByte
	kindInt16
	kindInt32
	kindInt64
	kindDouble
	kindBinary
	kindList
	kindSet
	kindMap
	kindStruct
	kindUUID
)

// maxDepth is far above the nesting of any Parquet structure, and keeps a damaged one from exhausting the stack.
const maxDepth = 32

// decoder reads Thrift's compact protocol in place. After an error it yields only zeros, so callers check once at the end.
// A value of another type than the one asked for is skipped, as Thrift prescribes.
type decoder struct {
	data []byte
	at   int
	err  error
}

// field is the header of a struct's field. The zero value comes before the first.
type field struct {
	id   int
	kind kind
}

// presence has a bit for each field that a struct had, by its number.
type presence uint32

// note takes a field for present only if it is of the type that the format gives it. Kinds is indexed by field number.
func (p *presence) note(f field, kinds []kind) {
	if f.id > 0 && f.id < len(kinds) && f.kind == kinds[f.id] {
		*p |= 1 << f.id
	}
}

// require fails unless each field that has a type in kinds was present. Damage can end a struct early or renumber
// its fields, and what is missing would then read as zero.
func (d *decoder) require(had presence, kinds []kind) {
	for id, k := range kinds {
		if k != kindStop && had&(1<<id) == 0 {
			d.fail(errIncomplete)
		}
	}
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.at = len(d.data)
}

func (d *decoder) byte() byte {
	if d.at >= len(d.data) {
		d.fail(ErrTruncated)
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.data)-d.at) {
		d.fail(ErrTruncated)
		return nil
	}
	d.at += int(n)
	return d.data[d.at-int(n) : d.at : d.at]
}

func (d *decoder) uvarint() uint64 {
	value, size := binary.Uvarint(d.data[d.at:])
	switch {
	case size == 0:
		d.fail(ErrTruncated)
	case size < 0:
		d.fail(errMalformed)
	default:
		d.at += size
	}
	return value
}

func (d *decoder) varint() int64 {
	zigzag := d.uvarint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// next moves f to the next field, or reports false at the end of the struct.
func (d *decoder) next(f *field) bool {
	header := d.byte()
	if f.kind = kind(header & 15); f.kind == kindStop {
		return false
	}
	if header >= 16 {
		f.id += int(header >> 4)
	} else {
		f.id = int(d.varint())
	}
	return true
}

func (d *decoder) int64(k kind) int64 {
	switch k {
	case kindInt16, kindInt32, kindInt64:
		return d.varint()
	case kindByte:
		return int64(int8(d.byte()))
	}
	d.skip(k)
	return 0
}

func (d *decoder) int(k kind) int {
	n := d.int64(k)
	if n != int64(int32(n)) {
		d.fail(errMalformed)
		return 0
	}
	return int(n)
}

func (d *decoder) bool(k kind) bool {
	d.skip(k)
	return k == kindTrue
}

func (d *decoder) bytes(k kind) []byte {
	if k != kindBinary {
		d.skip(k)
		return nil
	}
	return d.take(d.uvarint())
}

// enter reports whether a struct follows, and skips whatever else does.
func (d *decoder) enter(k kind) bool {
	if k != kindStruct {
		d.skip(k)
	}
	return k == kindStruct
}

// list returns the length and the element type of a list. The length is at most the bytes that are left.
func (d *decoder) list(k kind) (int, kind) {
	if k != kindList && k != kindSet {
		d.skip(k)
		return 0, kindStop
	}
	header := d.byte()
	size := uint64(header >> 4)
	if size == 15 {
		size = d.uvarint()
	}
	if size > uint64(len(d.data)-d.at) {
		d.fail(ErrTruncated)
		return 0, kindStop
	}
	return int(size), elementKind(header & 15)
}

// elementKind allows for booleans taking a byte in a collection, and none in a struct.
func elementKind(nibble byte) kind {
	if k := kind(nibble); k != kindTrue && k != kindFalse {
		return k
	}
	return kindByte
}

// structs calls read for each struct of a list.
func (d *decoder) structs(k kind, read func()) {
	n, element := d.list(k)
	for ; n > 0 && d.err == nil; n-- {
		if d.enter(element) {
			read()
		}
	}
}

func (d *decoder) skip(k kind) { d.skipWithin(k, maxDepth) }

func (d *decoder) skipWithin(k kind, depth int) {
	if depth == 0 {
		d.fail(errMalformed)
		return
	}
	switch k {
	case kindTrue, kindFalse:
	case kindByte:
		d.take(1)
	case kindInt16, kindInt32, kindInt64:
		d.uvarint()
	case kindDouble:
		d.take(8)
	case kindUUID:
		d.take(16)
	case kindBinary:
		d.take(d.uvarint())
	case kindList, kindSet:
		for n, element := d.list(k); n > 0 && d.err == nil; n-- {
			d.skipWithin(element, depth-1)
		}
	case kindMap:
		d.skipMap(depth - 1)
	case kindStruct:
		d.skipStruct(depth - 1)
	default:
		d.fail(errMalformed)
	}
}

// skipStruct has the common cases inline, because most of a footer is skipped.
func (d *decoder) skipStruct(depth int) {
	data, at := d.data, d.at
	for at < len(data) {
		header := data[at]
		at++
		k := kind(header & 15)
		switch {
		case k == kindStop:
			d.at = at
			return
		case header >= 16 && k >= kindInt16 && k <= kindInt64:
			for at < len(data) && data[at] >= 0x80 {
				at++
			}
			at++
		default:
			if d.at = at; header < 16 {
				d.uvarint()
			}
			d.skipWithin(k, depth)
			at = d.at
		}
	}
	d.fail(ErrTruncated)
}

func (d *decoder) skipMap(depth int) {
	n := d.uvarint()
	if n == 0 {
		return
	}
	for kinds := d.byte(); n > 0 && d.err == nil; n-- {
		d.skipWithin(elementKind(kinds>>4), depth)
		d.skipWithin(elementKind(kinds&15), depth)
	}
}
