package collation

import (
	"archive/zip"
	_ "embed"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// archive has ICU's weights, as scripts/CollationTables.java writes them. A file is named by the locales that it serves,
// and holds signed varints in the order that decode reads them. All but that of UNICODE have only what differs from it.
//
//go:embed tables.zip
var archive string

// element is one of the weights of a character: of its letter, its accent and its variant. A weight of zero does not count.
type element struct {
	primary             uint32
	secondary, tertiary uint16
	// letterCase is 0 for lower case, 1 for mixed and 2 for upper.
	letterCase uint8
}

// span is where a table has the elements of a text.
type span struct {
	start uint32
	count uint8
	known bool
	// continues says that a longer text which starts with this one has elements of its own.
	continues bool
}

// move shifts the primary weights from first on, to put a language's own script before the others.
type move struct {
	first uint32
	by    int32
}

const pageSize = 128

// table is the order of a locale. It never changes.
type table struct {
	root *table // nil for the root itself

	normalizes, accentsBackwards, upperFirst bool
	// lastIgnored is the greatest primary weight of the spaces and punctuation that the locale passes over, or zero.
	lastIgnored uint32
	// unassigned is the element of a character that no table has, once its code point is added to the primary weight.
	unassigned element
	moves      []move

	pages        [unicode.MaxRune/pageSize + 1]*[pageSize]span
	contractions map[string]span
	elements     []element
}

const rootName = "UNICODE"

// tables has a function that loads a table once, for each locale.
var tables = sync.OnceValue(func() map[string]func() *table {
	loaders := map[string]func() *table{}
	files := must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File
	for _, file := range files {
		load := sync.OnceValue(func() *table {
			t := decode(must(io.ReadAll(must(file.Open()))))
			if file.Name != rootName {
				t.root = loaders[rootName]()
			}
			return t
		})
		for locale := range strings.FieldsSeq(file.Name) {
			loaders[locale] = load
		}
	}
	return loaders
})

// must is for the archive, which is part of the program.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode(data []byte) *table {
	next := func() int32 {
		n, size := binary.Varint(data)
		data = data[size:]
		return int32(n)
	}
	t := &table{normalizes: next() != 0, accentsBackwards: next() != 0, upperFirst: next() != 0, contractions: map[string]span{}}
	t.lastIgnored, t.unassigned = uint32(next()), element{primary: uint32(next()), secondary: uint16(next()), tertiary: uint16(next())}
	for range next() {
		t.moves = append(t.moves, move{uint32(next()), next()})
	}
	var text []rune
	for first, primary := rune(0), int32(0); len(data) > 0; {
		first += next()
		text = append(text[:0], first)
		for range next() {
			text = append(text, next())
		}
		s := span{start: uint32(len(t.elements)), count: uint8(next()), known: true}
		for range s.count {
			e := element{secondary: uint16(next()), tertiary: uint16(next())}
			if letterCase := next(); letterCase >= 0 {
				primary += next()
				e.primary, e.letterCase = uint32(primary), uint8(letterCase)
			}
			t.elements = append(t.elements, e)
		}
		t.add(text, s)
	}
	return t
}

// add takes texts in order, so that each comes after those that it starts with.
func (t *table) add(text []rune, s span) {
	page := &t.pages[text[0]/pageSize]
	if *page == nil {
		*page = new([pageSize]span)
	}
	if len(text) == 1 {
		(*page)[text[0]%pageSize] = s
		return
	}
	(*page)[text[0]%pageSize].continues, t.contractions[string(text)] = true, s
	for length := 2; length < len(text); length++ {
		start := t.contractions[string(text[:length])]
		start.continues = true
		t.contractions[string(text[:length])] = start
	}
}

// find returns the span of a character, and the table that has it, which is nil if none does.
func (t *table) find(r rune) (*table, span) {
	for ; t != nil; t = t.root {
		if page := t.pages[r/pageSize]; page != nil && page[r%pageSize].known {
			return t, page[r%pageSize]
		}
	}
	return nil, span{}
}

// moved returns a primary weight in the locale's order of scripts.
func (t *table) moved(primary uint32) uint32 {
	for _, m := range slices.Backward(t.moves) {
		if primary >= m.first {
			return uint32(int32(primary) + m.by)
		}
	}
	return primary
}
