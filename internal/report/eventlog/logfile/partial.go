package logfile

// The functions here decode as much of a block as is there, into the room that text has. The libraries give all of a block or
// nothing, and the last block of a log that is cut short holds its last events.

// expansion is a block being decoded. Its methods do nothing once it has stopped.
type expansion struct {
	text, block []byte
	stopped     bool
}

func (e *expansion) goesOn() bool { return !e.stopped && len(e.block) > 0 }

// number reads a little-endian number.
func (e *expansion) number(size int) (n int) {
	if e.stopped = e.stopped || size > len(e.block); e.stopped {
		return 0
	}
	for i, b := range e.block[:size] {
		n |= int(b) << (8 * i)
	}
	e.block = e.block[size:]
	return n
}

func (e *expansion) literal(size int) {
	if e.stopped = e.stopped || size < 0 || size > cap(e.text)-len(e.text); !e.stopped {
		size = min(size, len(e.block))
		e.text, e.block = append(e.text, e.block[:size]...), e.block[size:]
	}
}

// repeat copies earlier text, which may overlap the copy.
func (e *expansion) repeat(distance, size int) {
	if e.stopped = e.stopped || distance <= 0 || distance > len(e.text) || size > cap(e.text)-len(e.text); e.stopped {
		return
	}
	for from, end := len(e.text)-distance, len(e.text)+size; len(e.text) < end; {
		e.text = append(e.text, e.text[from:min(len(e.text), from+end-len(e.text))]...)
	}
}

func lz4Start(text, block []byte) []byte {
	e := expansion{text: text, block: block}
	length := func(nibble int) int {
		size := nibble
		for more := nibble == 15; more; {
			extra := e.number(1)
			size, more = size+extra, extra == 255
		}
		return size
	}
	for e.goesOn() {
		token := e.number(1)
		e.literal(length(token >> 4))
		distance := e.number(2)
		e.repeat(distance, 4+length(token&15))
	}
	return e.text
}

func snappyStart(text, block []byte) []byte {
	e := expansion{text: text, block: block}
	for e.goesOn() {
		switch tag := e.number(1); tag & 3 {
		case 0:
			size := tag >> 2
			if size >= 60 {
				size = e.number(size - 59)
			}
			e.literal(size + 1)
		case 1:
			e.repeat(tag>>5<<8|e.number(1), 4+tag>>2&7)
		case 2:
			e.repeat(e.number(2), 1+tag>>2)
		default:
			e.repeat(e.number(4), 1+tag>>2)
		}
	}
	return e.text
}

func lzfStart(text, block []byte) []byte {
	e := expansion{text: text, block: block}
	for e.goesOn() {
		control := e.number(1)
		size := control >> 5
		if size == 0 {
			e.literal(control + 1)
			continue
		}
		if size == 7 {
			size += e.number(1)
		}
		e.repeat(1+(control&31<<8|e.number(1)), size+2)
	}
	return e.text
}
