package variant

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// maxDigits is the longest number that Spark reads.
const maxDigits = 1000

// SyntaxError is the offset at which a text stops being JSON.
type SyntaxError int

func (e SyntaxError) Error() string { return fmt.Sprintf("it is not JSON at byte %d", int(e)+1) }

func errTooDeep() error {
	return fmt.Errorf("a variant's objects and arrays may be nested at most %d deep", MaxDepth)
}

// ParseJSON appends the variant, as a vector holds it, for the JSON value that begins text. Like Spark, it ignores what follows.
func (b *Builder) ParseJSON(dst []byte, text string) ([]byte, error) {
	b.JSON(text)
	return b.Finish(dst)
}

// JSON adds the value that ParseJSON would make.
func (b *Builder) JSON(text string) {
	p, depth := parser{Builder: b, text: text}, len(b.open)
	p.space()
	first := p.peek()
	ok := p.value()
	if ok && p.at < len(text) {
		switch next, _ := utf8.DecodeRuneInString(text[p.at:]); {
		case first == '-' || isDigit(first):
			ok = isSpace(text[p.at])
		case first == 't' || first == 'f' || first == 'n':
			ok = next != '_' && !unicode.IsLetter(next) && !unicode.IsDigit(next)
		}
	}
	if b.open = b.open[:depth]; !ok && b.err == nil {
		b.err = SyntaxError(p.at)
	}
}

type parser struct {
	*Builder
	text string
	at   int
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isDigit(c byte) bool { return c-'0' <= 9 }

func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) space() {
	for isSpace(p.peek()) {
		p.at++
	}
}

func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) after(c byte) bool {
	p.space()
	return p.accept(c)
}

func (p *parser) word(word string) bool {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return false
	}
	p.at += len(word)
	return true
}

func (p *parser) value() bool {
	switch p.space(); {
	case !p.fits(0):
		return false
	case p.accept('{'):
		return p.object()
	case p.accept('['):
		return p.array()
	case p.seesQuote():
		s, ok := p.quoted()
		p.Text(s)
		return ok
	case p.Lenient && p.notFinite():
	case p.peek() <= '9':
		return p.number()
	case p.word("true"):
		p.Bool(true)
	case p.word("false"):
		p.Bool(false)
	case p.word("null"):
		p.Null()
	default:
		return false
	}
	return true
}

func (p *parser) object() bool {
	p.Begin()
	for first := true; !p.after('}'); first = false {
		if !first && !p.accept(',') {
			return false
		}
		if p.space(); !p.seesQuote() {
			return false
		}
		key, ok := p.quoted()
		if p.Key(key); !ok || !p.after(':') || !p.value() {
			return false
		}
	}
	p.EndObject()
	return true
}

func (p *parser) array() bool {
	p.Begin()
	for first := true; !p.after(']'); first = false {
		if p.Element(); !first && !p.accept(',') || !p.value() {
			return false
		}
	}
	p.EndArray()
	return true
}

func (p *parser) digits() string {
	from := p.at
	for isDigit(p.peek()) {
		p.at++
	}
	return p.text[from:p.at]
}

// number adds an integer if one holds the number, else a decimal if it has no exponent and one holds it, else a double.
func (p *parser) number() bool {
	from := p.at
	negative := p.accept('-')
	whole, fraction, exponent := p.digits(), "", ""
	if whole == "" || whole[0] == '0' && len(whole) > 1 {
		return false
	}
	if p.accept('.') {
		if fraction = p.digits(); fraction == "" {
			return false
		}
	}
	if p.accept('e') || p.accept('E') {
		_ = p.accept('+') || p.accept('-')
		if exponent = p.digits(); exponent == "" {
			return false
		}
	}
	if len(whole)+len(fraction)+len(exponent) > maxDigits {
		p.err = fmt.Errorf("a number in JSON may have at most %d digits", maxDigits)
		return false
	}
	if whole = strings.TrimPrefix(whole, "0"); exponent != "" || len(whole)+len(fraction) > types.MaxPrecision {
		f, _ := strconv.ParseFloat(p.text[from:p.at], 64) // beyond the range it is an infinity, as in Spark
		p.Double(f)
		return true
	}
	n := withDigits(withDigits(types.Int128{}, whole), fraction)
	if negative {
		n = n.Neg()
	}
	if fraction == "" && n.IsInt64() {
		p.Int(int64(n.Lo))
	} else {
		p.Decimal(n, len(fraction))
	}
	return true
}

// withDigits returns n with more digits after its last. The result must fit.
func withDigits(n types.Int128, digits string) types.Int128 {
	for digits != "" {
		count, part := min(len(digits), types.MaxNarrowPrecision), int64(0)
		for i := range count {
			part = part*10 + int64(digits[i]-'0')
		}
		n, _ = decimal.Mul(n, decimal.Pow10(count))
		n, digits = n.Add(types.Widen(part)), digits[count:]
	}
	return n
}

func (p *parser) notFinite() bool {
	switch {
	case p.word("NaN"):
		p.Double(math.NaN())
	case p.word("Infinity"), p.word("+Infinity"), p.word("+INF"):
		p.Double(math.Inf(1))
	case p.word("-Infinity"), p.word("-INF"):
		p.Double(math.Inf(-1))
	default:
		return false
	}
	return true
}
