package variant

// Members are the fields of an object, in the order of their keys, or the elements of an array.
type Members struct {
	Len int
	of  Value
	// ids, offsets and values are where those parts begin.
	ids, offsets, values int
	idWidth, offsetWidth int
}

// countWidth returns the bytes in which an object or an array gives the number of its members.
func countWidth(first byte) int {
	if first&3 == basicObject && first&0x40 != 0 || first&3 == basicArray && first&0x10 != 0 {
		return 4
	}
	return 1
}

// Members reads an Object or an Array.
func (v Value) Members() Members {
	first := v.data[0]
	m := Members{of: v, ids: 1 + countWidth(first), offsetWidth: int(first>>2&3) + 1}
	if first&3 == basicObject {
		m.idWidth = int(first>>4&3) + 1
	}
	m.Len = unsigned(v.data[1:], m.ids-1)
	m.offsets = m.ids + m.Len*m.idWidth
	m.values = m.offsets + (m.Len+1)*m.offsetWidth
	return m
}

func (m *Members) id(i int) int { return unsigned(m.of.data[m.ids+i*m.idWidth:], m.idWidth) }

func (m *Members) offset(i int) int {
	return unsigned(m.of.data[m.offsets+i*m.offsetWidth:], m.offsetWidth)
}

// Key returns the key of an object's field.
func (m *Members) Key(i int) string { return keyOf(m.of.metadata, m.id(i)) }

// At returns the value of a field, or an element.
func (m *Members) At(i int) Value { return Value{m.of.metadata, m.of.data[m.values+m.offset(i):]} }

// Find returns the value of the object's field that has a key. It may be missing.
func (m *Members) Find(key string) Value {
	for low, high := 0, m.Len; low < high; {
		middle := (low + high) / 2
		switch order := CompareKeys(m.Key(middle), key); {
		case order == 0:
			return m.At(middle)
		case order < 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return Value{}
}
