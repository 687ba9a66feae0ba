package xmltree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
)

// sort is one of XPath's four types.
type sort uint8

const (
	nodesSort sort = iota
	boolSort
	numberSort
	stringSort
)

// value is what a term gives. A boolean is the number 0 or 1, and nodes are in the order of the document.
type value struct {
	sort   sort
	number float64
	text   string
	nodes  []node
}

func numberValue(x float64) value   { return value{sort: numberSort, number: x} }
func stringValue(text string) value { return value{sort: stringSort, text: text} }

func boolValue(holds bool) value {
	if holds {
		return value{sort: boolSort, number: 1}
	}
	return value{sort: boolSort}
}

// focus is the node that a term is about, and its place among those that a predicate tests.
type focus struct {
	node           node
	position, size int
}

// term is a part of a path.
type term struct {
	sort       sort
	isConstant bool
	// last is the last step, if the term ends with one.
	last *step
	run  func(*walk, focus) value
}

func constant(v value) term {
	return term{sort: v.sort, isConstant: true, run: func(*walk, focus) value { return v }}
}

func (t term) evaluate(w *walk, f focus) value {
	v := t.run(w, f)
	w.spend(1 + len(v.text))
	return v
}

func (v value) truth() bool {
	return len(v.nodes) > 0 || v.text != "" || v.number != 0 && !math.IsNaN(v.number)
}

func (w *walk) asString(v value) string {
	switch {
	case len(v.nodes) > 0:
		return w.text(v.nodes[0])
	case v.sort == boolSort:
		return strconv.FormatBool(v.truth())
	case v.sort != numberSort:
		return v.text
	case v.number == 0:
		return "0"
	case math.Abs(v.number) <= math.MaxFloat64:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	}
	return string(spell.AppendFloat(nil, v.number, 64))
}

func (w *walk) asNumber(v value) float64 {
	if v.sort == boolSort || v.sort == numberSort {
		return v.number
	}
	return numberOf(w.asString(v))
}

// numberOf reads a number as XPath does, which knows no exponents.
func numberOf(text string) float64 {
	if text = strings.Trim(text, " \t\r\n"); strings.Trim(text, "-.0123456789") == "" {
		if number, ok := spell.ParseFloat(text, 64); ok {
			return number
		}
	}
	return math.NaN()
}

// texts returns that of each node, or else the value's own.
func (w *walk) texts(v value) []string {
	if v.sort != nodesSort {
		return []string{w.asString(v)}
	}
	texts := make([]string, len(v.nodes))
	for i, n := range v.nodes {
		texts[i] = w.text(n)
	}
	return texts
}

// numbers is like texts.
func (w *walk) numbers(v value) []float64 {
	if v.sort != nodesSort {
		return []float64{w.asNumber(v)}
	}
	numbers := make([]float64, len(v.nodes))
	for i, n := range v.nodes {
		numbers[i] = numberOf(w.text(n))
	}
	return numbers
}

// compare reports whether an operator holds between two values. Any one node may stand for its set.
func (w *walk) compare(operator string, a, b value) bool {
	isEquality, hasNodes := operator == "=" || operator == "!=", a.sort == nodesSort || b.sort == nodesSort
	if (a.sort == boolSort || b.sort == boolSort) && (isEquality || hasNodes) {
		a, b = boolValue(a.truth()), boolValue(b.truth())
	}
	switch {
	case isEquality && (a.sort == numberSort || b.sort == numberSort):
		return somePair(w.numbers(a), w.numbers(b), operator == "=")
	case isEquality:
		return somePair(w.texts(a), w.texts(b), operator == "=")
	case operator[0] == '>':
		a, b = b, a
	}
	low, high := slices.DeleteFunc(w.numbers(a), math.IsNaN), slices.DeleteFunc(w.numbers(b), math.IsNaN)
	if len(low) == 0 || len(high) == 0 {
		return false
	}
	least, greatest := slices.Min(low), slices.Max(high)
	return least < greatest || least == greatest && strings.HasSuffix(operator, "=")
}

// somePair reports whether one of a and one of b are equal, or else whether two are not.
func somePair[T comparable](a, b []T, equal bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case len(a) == 0:
		return false
	case !equal:
		differs := func(x T) bool { return x != a[0] }
		return slices.ContainsFunc(b, differs) || slices.ContainsFunc(a, differs)
	case len(a) == 1:
		return slices.Contains(b, a[0])
	}
	set := make(map[T]bool, len(a))
	for _, x := range a {
		set[x] = true
	}
	return slices.ContainsFunc(b, func(x T) bool { return set[x] })
}

// operation returns the term of an operator between two others.
func operation(operator string, a, b term) term {
	arithmetic := func(apply func(x, y float64) float64) term {
		a, b := a.firstOnly(), b.firstOnly()
		return term{sort: numberSort, run: func(w *walk, f focus) value {
			return numberValue(apply(w.asNumber(a.evaluate(w, f)), w.asNumber(b.evaluate(w, f))))
		}}
	}
	switch operator {
	case "+":
		return arithmetic(func(x, y float64) float64 { return x + y })
	case "-":
		return arithmetic(func(x, y float64) float64 { return x - y })
	case "*":
		return arithmetic(func(x, y float64) float64 { return x * y })
	case "div":
		return arithmetic(func(x, y float64) float64 { return x / y })
	case "mod":
		return arithmetic(math.Mod)
	case "|":
		return term{sort: nodesSort, run: func(w *walk, f focus) value {
			return value{nodes: w.inOrder(append(a.evaluate(w, f).nodes, b.evaluate(w, f).nodes...))}
		}}
	case "and", "or":
		a, b, settles := a.anyOnly(), b.anyOnly(), operator == "or"
		return term{sort: boolSort, run: func(w *walk, f focus) value {
			if a.evaluate(w, f).truth() == settles {
				return boolValue(settles)
			}
			return boolValue(b.evaluate(w, f).truth())
		}}
	}
	return term{sort: boolSort, run: func(w *walk, f focus) value {
		return boolValue(w.compare(operator, a.evaluate(w, f), b.evaluate(w, f)))
	}}
}
