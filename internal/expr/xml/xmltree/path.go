package xmltree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	longestPath = 10000
	// A path may take mostSteps, and stepsPerByte more for each byte of the document.
	mostSteps, stepsPerByte = 1 << 26, 8
)

var errTooSlow = errors.New("the path takes more than the limit of 67 million steps")

// Path is an expression of XPath 1.0, for one goroutine.
type Path struct{ compiled *xpath.Expr }

// Compile reads a path.
func Compile(text string) (_ *Path, err error) {
	defer recoverInto(&err)
	if len(text) > longestPath {
		return nil, fmt.Errorf("a path has at most %d bytes", longestPath)
	}
	text, namespaces, err := respell(text)
	if err != nil {
		return nil, err
	}
	compiled, err := xpath.CompileWithNS(text, namespaces)
	return &Path{compiled}, err
}

// recoverInto is deferred around the library, which panics on arguments of the wrong type.
func recoverInto(err *error) {
	switch fault := recover().(type) {
	case nil:
	case stopped:
		*err = fault.error
	default:
		*err = fmt.Errorf("%v", fault)
	}
}

// Result is what a path gives: a boolean, a number, a string or some nodes.
type Result struct {
	value any
	// nodes are in the order of the document.
	nodes []navigator
}

// Evaluate follows the path in a document that is well formed. The result lasts until the document is used again.
func (p *Path) Evaluate(ctx context.Context, d *Document) (result Result, err error) {
	defer recoverInto(&err)
	for i := range d.Events {
		d.Events[i].Attributes = asNodes(d.Events[i].Attributes)
	}
	w := &walk{events: d.Events, steps: mostSteps + stepsPerByte*int64(len(d.text)), context: ctx}
	result.value = p.compiled.Evaluate(&navigator{walk: w})
	if nodes, ok := result.value.(*xpath.NodeIterator); ok {
		seen := map[uint64]bool{}
		for nodes.MoveNext() {
			if n := nodes.Current().(*navigator); !seen[n.Identity()] {
				result.nodes, seen[n.Identity()] = append(result.nodes, *n), true
			}
			w.spend(1)
		}
		slices.SortFunc(result.nodes, func(a, b navigator) int { return cmp.Compare(a.Identity(), b.Identity()) })
	}
	w.steps, w.context = math.MaxInt64, context.WithoutCancel(ctx) // Nothing may panic after this.
	return result, nil
}

// asNodes sorts attributes by name, as Java does, and drops those that declare namespaces.
func asNodes(attributes []Attribute) []Attribute {
	slices.SortFunc(attributes, func(a, b Attribute) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(attributes, func(a Attribute) bool { return a.Name == "xmlns" || strings.HasPrefix(a.Name, "xmlns:") })
}

// IsNodes reports whether the result is a set of nodes.
func (r Result) IsNodes() bool {
	_, ok := r.value.(*xpath.NodeIterator)
	return ok
}

// Values yields the text of each node, and whether it has one of its own, which an element does not.
func (r Result) Values(yield func(text string, has bool) bool) {
	for _, n := range r.nodes {
		text, has := "", n.attribute > 0 || n.event().Kind > Start
		if n.event().Kind == Text {
			text = n.event().Text[:n.event().firstPiece]
		} else if has {
			text = n.Value()
		}
		if !yield(text, has) {
			return
		}
	}
}

// String converts the result as XPath does.
func (r Result) String() string {
	switch v := r.value.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case float64:
		if v == 0 {
			return "0"
		} else if math.Abs(v) <= math.MaxFloat64 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
		return string(spell.AppendFloat(nil, v, 64))
	}
	if len(r.nodes) == 0 {
		return ""
	}
	return r.nodes[0].Value()
}

// Number converts the result as XPath does, which knows no exponents.
func (r Result) Number() float64 {
	switch v := r.value.(type) {
	case float64:
		return v
	case bool:
		return float64(types.BoolValue(v).Int)
	}
	text := strings.Trim(r.String(), " \t\r\n")
	if number, ok := spell.ParseFloat(text, 64); ok && strings.Trim(text, "-.0123456789") == "" {
		return number
	}
	return math.NaN()
}

// Bool converts the result as XPath does.
func (r Result) Bool() bool {
	switch v := r.value.(type) {
	case bool:
		return v
	case float64:
		return v != 0 && !math.IsNaN(v)
	case string:
		return v != ""
	}
	return len(r.nodes) > 0
}
