package variant

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

const (
	// MaxBytes is Spark's limit for a value, and for its metadata.
	MaxBytes = 128 << 20
	// MaxDepth is how deep objects and arrays may lie within each other, as in the JSON that Spark reads.
	MaxDepth = 1000

	version = 1
)

// Builder makes variants, one after another. Give it one value and then call Finish, which reports any fault.
// A member of an object is a call of Key and then its value; one of an array is a call of Element and then its value.
type Builder struct {
	// AllowDuplicateKeys keeps the last of an object's fields that have the same key. Otherwise they are an error.
	AllowDuplicateKeys bool
	// Lenient takes the JSON of Spark's files: strings in single quotes or with control characters, NaN and the infinities.
	Lenient bool

	keys dictionary
	// A header is known only when its object or array ends, so headers are kept apart until Finish.
	scalars, headers []byte
	places           []headerPlace
	open             []container
	members          []member
	unescaped        []byte
	err              error
}

// headerPlace says that headers[from:to] goes before scalars[at].
type headerPlace struct{ at, from, to int32 }

type container struct{ place, firstMember, start int }

type member struct{ id, offset int32 }

// Reset forgets a value that was begun.
func (b *Builder) Reset() {
	b.keys.reset()
	b.scalars, b.headers, b.places, b.open, b.members, b.err = b.scalars[:0], b.headers[:0], b.places[:0], b.open[:0], b.members[:0], nil
}

// Size returns the bytes of the value so far, without its metadata.
func (b *Builder) Size() int { return len(b.scalars) + len(b.headers) }

// Finish appends the variant as a vector holds it, and makes b ready for the next.
func (b *Builder) Finish(dst []byte) ([]byte, error) {
	defer b.Reset()
	if !b.fits(0) {
		return dst, b.err
	}
	dst = slices.Grow(b.keys.appendMetadata(dst), b.Size())
	done := int32(0)
	for _, place := range b.places {
		dst, done = append(append(dst, b.scalars[done:place.at]...), b.headers[place.from:place.to]...), place.at
	}
	return append(dst, b.scalars[done:]...), nil
}

// fits reports whether all is well, and would be with so many more bytes.
func (b *Builder) fits(more int) bool {
	if b.err == nil && max(b.Size(), len(b.keys.text))+more > MaxBytes {
		b.err = errTooLarge()
	}
	return b.err == nil
}

func errTooLarge() error {
	return diag.VariantSizeLimit.With("128.0 MiB", "parse_json").Errorf("a variant may take at most %d MiB", MaxBytes>>20)
}

// Begin starts an object or an array.
func (b *Builder) Begin() {
	if len(b.open) == MaxDepth && b.err == nil {
		b.err = errTooDeep()
	}
	b.open = append(b.open, container{len(b.places), len(b.members), b.Size()})
	b.places = append(b.places, headerPlace{at: int32(len(b.scalars))})
}

// Key starts a field of an object.
func (b *Builder) Key(key string) {
	if b.fits(len(key)) {
		b.addMember(b.keys.id(key))
	}
}

// Element starts an element of an array.
func (b *Builder) Element() { b.addMember(0) }

func (b *Builder) addMember(id int32) {
	b.members = append(b.members, member{id, int32(b.Size() - b.open[len(b.open)-1].start)})
}

// EndArray ends an array.
func (b *Builder) EndArray() { b.end(basicArray, 0x10, 0) }

// EndObject ends an object.
func (b *Builder) EndObject() {
	first := b.open[len(b.open)-1].firstMember
	fields := b.members[first:]
	slices.SortFunc(fields, func(x, y member) int {
		if x.id == y.id {
			return cmp.Compare(x.offset, y.offset)
		}
		return CompareKeys(b.keys.key(x.id), b.keys.key(y.id))
	})
	// The value of a field that a later one replaces stays behind, unused.
	kept, lastID := fields[:0], int32(0)
	for i, field := range fields {
		if i+1 == len(fields) || fields[i+1].id != field.id {
			kept, lastID = append(kept, field), max(lastID, field.id)
		} else if !b.AllowDuplicateKeys && b.err == nil {
			key := string([]byte(b.keys.key(field.id)))
			b.err = diag.VariantDuplicateKey.With(key).Errorf("an object of a variant has the key %.100q twice", key)
		}
	}
	b.members = b.members[:first+len(kept)]
	idWidth := widthOf(int(lastID))
	b.end(byte(basicObject|(idWidth-1)<<4), 0x40, idWidth)
}

// end writes the header of the innermost container. large is the bit that says that its count takes four bytes.
func (b *Builder) end(first, large byte, idWidth int) {
	c := b.open[len(b.open)-1]
	members, size, from := b.members[c.firstMember:], b.Size()-c.start, len(b.headers)
	width := widthOf(size)
	if first |= byte(width-1) << 2; len(members) > 0xFF {
		first |= large
	}
	header := appendLittle(append(b.headers, first), int64(len(members)), countWidth(first))
	for _, m := range members {
		header = appendLittle(header, int64(m.id), idWidth)
	}
	for _, m := range members {
		header = appendLittle(header, int64(m.offset), width)
	}
	b.headers = appendLittle(header, int64(size), width)
	b.places[c.place].from, b.places[c.place].to = int32(from), int32(len(b.headers))
	b.open, b.members = b.open[:len(b.open)-1], b.members[:c.firstMember]
}

// Copy adds a value, with only the keys that it uses.
func (b *Builder) Copy(v Value) {
	kind := v.Kind()
	if kind != Object && kind != Array {
		if size := v.scalarSize(); b.fits(size) {
			b.scalars = append(b.scalars, v.data[:size]...)
		}
		return
	}
	members := v.Members()
	b.Begin()
	for i := 0; i < members.Len && b.err == nil; i++ {
		if kind == Object {
			b.Key(members.Key(i))
		} else {
			b.Element()
		}
		b.Copy(members.At(i))
	}
	if kind == Object {
		b.EndObject()
	} else {
		b.EndArray()
	}
}
