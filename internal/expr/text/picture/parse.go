package picture

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// reading is a number that is being read.
type reading struct {
	rest string
	// digits holds those read so far, and the point.
	digits           [types.MaxPrecision + 2]byte
	count            int
	negative, opened bool
}

// Parse reads a number, and returns it unscaled. Spaces may be only among its digits or beside them.
func (p *Picture) Parse(s string) (n types.Int128, ok bool) {
	r := reading{rest: s}
	if !r.marks(p.before) || p.whole != "" && !r.groups(p.groups...) || r.count == 0 && p.fraction == "" {
		return n, false
	}
	r.digits[r.count], r.digits[r.count+1] = '.', '0'
	r.count++
	if p.hasPoint && r.accept('.') && p.fraction != "" && !r.groups(nines[:len(p.fraction)]) || !r.marks(p.after) || r.rest != "" || r.opened {
		return n, false
	}
	n, err := spell.ParseDecimal(vector.View(r.digits[:max(r.count, 2)]), types.MaxPrecision, len(p.fraction))
	if r.negative {
		n = n.Neg()
	}
	return n, err == nil
}

// nines is a fraction's format, in which any digit may be left out.
const nines = "99999999999999999999999999999999999999"

func (r *reading) accept(c byte) bool {
	if r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

// marks reads the signs that a format allows. Only the $ must be there.
func (r *reading) marks(allowed string) bool {
	for _, mark := range []byte(allowed) {
		switch {
		case mark == '$':
			return r.accept('$')
		case mark == '<':
			r.opened = r.accept('<')
		case mark == '>':
			if r.opened && r.accept('>') {
				r.negative, r.opened = !r.negative, false
			}
		case r.accept('-'):
			r.negative = !r.negative
		case mark == 'S':
			r.accept('+')
		}
	}
	return true
}

// groups reads digits, whose groups it compares from the right. One that starts with 0 in the format must be full.
func (r *reading) groups(wanted ...string) bool {
	given := r.rest
	r.rest = strings.TrimLeft(given, "0123456789, \t\n\v\f\r")
	given = given[:len(given)-len(r.rest)]
	leftOut := len(wanted) - 1 - strings.Count(given, ",")
	for i := 0; i < len(wanted) && leftOut >= 0; i++ {
		var group string
		if i >= leftOut {
			group, given, _ = strings.Cut(given, ",")
		}
		full := r.count + len(wanted[i])
		for _, c := range []byte(group) {
			if c >= '0' && r.count == full {
				return false
			} else if c >= '0' {
				r.digits[r.count] = c
				r.count++
			}
		}
		if wanted[i][0] == '0' && r.count < full {
			return false
		}
	}
	return leftOut >= 0
}
