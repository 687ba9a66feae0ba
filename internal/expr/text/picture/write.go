package picture

import (
	"bytes"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
)

// line is a number that is being written. Its signs keep close to its digits.
type line []byte

// Write spells a number in room, which must be empty. One that has more digits than the format, on either side of the point, is all # signs.
func (p *Picture) Write(room []byte, n decimal.Number) []byte {
	var spelled [48]byte
	whole, fraction, _ := bytes.Cut(spell.AppendDecimal(spelled[:0], decimal.Abs(n.Unscaled), n.Scale), []byte("."))
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	if len(whole) > p.wholeDigits() || len(fraction) > len(p.fraction) {
		whole, fraction = bytes.Repeat([]byte("#"), p.wholeDigits()), bytes.Repeat([]byte("#"), len(p.fraction))
	}
	negative := n.Unscaled.Hi < 0
	l, missing := line(room).withMarks(p.before, negative), p.wholeDigits()-len(whole)
	for i, group := range p.groups {
		if i > 0 && l[len(l)-1]-'0' <= 9 {
			l = append(l, ',')
		} else if i > 0 {
			l = l.padded()
		}
		for range len(group) {
			switch missing--; {
			case missing < 0:
				l, whole = append(l, whole[0]), whole[1:]
			case group[0] == '0':
				l = append(l, '0')
			default:
				l = l.padded()
			}
		}
	}
	if p.hasPoint {
		if len(l) > 0 && l[len(l)-1] == ' ' {
			l[len(l)-1] = '0'
		}
		l = append(append(l, '.'), fraction...)
		for range len(p.fraction) - len(fraction) {
			l = append(l, '0')
		}
	}
	return l.withMarks(p.after, negative).withoutLonePoint()
}

func (l line) withMarks(marks string, negative bool) line {
	for _, mark := range []byte(marks) {
		switch {
		case mark == '$', mark == '<' && negative:
			l = append(l, mark)
		case mark == '<':
		case mark == '>' && negative:
			l = l.signed('>')
		case mark == '>':
			l = append(l.withoutLonePoint(), "  "...)
		case negative:
			l = l.signed('-')
		case mark == 'S':
			l = l.signed('+')
		default:
			l = append(l, ' ')
		}
	}
	return l
}

// padded adds a space, before the signs that end the line.
func (l line) padded() line {
	l = append(l, ' ')
	for i := len(l) - 1; i > 0 && strings.IndexByte("+-<", l[i-1]) >= 0; i-- {
		l[i-1], l[i] = l[i], l[i-1]
	}
	return l
}

// signed adds a sign, before the spaces that end the line.
func (l line) signed(sign byte) line {
	l = append(l.withoutLonePoint(), ' ')
	l[len(bytes.TrimRight(l, " "))] = sign
	return l
}

// withoutLonePoint puts a space for a point that no digit follows.
func (l line) withoutLonePoint() line {
	if at := bytes.IndexByte(l, '.'); at >= 0 && (at == len(l)-1 || l[at+1] == ' ') {
		l[at] = ' '
	}
	return l
}
