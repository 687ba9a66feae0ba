package xmltree

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	longestPath = 10000
	// A path may take mostSteps, and stepsPerByte more for each byte of the document.
	mostSteps, stepsPerByte = 1 << 26, 8
)

var errTooSlow = errors.New("the path takes more than the limit of 67 million steps")

// Path is an expression of XPath 1.0, for one goroutine.
type Path struct{ whole term }

// Compile reads a path.
func Compile(text string) (*Path, error) {
	if len(text) > longestPath {
		return nil, fmt.Errorf("a path has at most %d bytes", longestPath)
	}
	whole, err := parsePath(text)
	if err != nil {
		return nil, err
	}
	return &Path{whole}, nil
}

// Result is what a path gives: a boolean, a number, a string or some nodes.
type Result struct {
	walk  *walk
	value value
}

// Evaluate follows the path in a document that is well formed. The result lasts until the document is used again.
func (p *Path) Evaluate(ctx context.Context, d *Document) (Result, error) {
	for i := range d.Events {
		d.Events[i].Attributes = asNodes(d.Events[i].Attributes)
	}
	w := &walk{events: d.Events, steps: mostSteps + stepsPerByte*int64(len(d.text)), context: ctx}
	v := p.whole.evaluate(w, focus{position: -1})
	if w.err != nil {
		return Result{}, w.err
	}
	w.steps, w.context = math.MaxInt64, context.WithoutCancel(ctx) // Reading the result cannot fail.
	return Result{w, v}, nil
}

// asNodes sorts attributes by name, as Java does, and drops those that declare namespaces.
func asNodes(attributes []Attribute) []Attribute {
	slices.SortFunc(attributes, func(a, b Attribute) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(attributes, func(a Attribute) bool { return a.Name == "xmlns" || strings.HasPrefix(a.Name, "xmlns:") })
}

// IsNodes reports whether the result is a set of nodes.
func (r Result) IsNodes() bool { return r.value.sort == nodesSort }

// Values yields the text of each node, and whether it has one of its own, which an element does not.
func (r Result) Values(yield func(text string, has bool) bool) {
	for _, n := range r.value.nodes {
		e := r.walk.event(n)
		text, has := "", n.attribute() > 0 || e.Kind > Start
		if e.Kind == Text {
			text = e.Text[:e.firstPiece]
		} else if has {
			text = r.walk.text(n)
		}
		if !yield(text, has) {
			return
		}
	}
}

// String converts the result as XPath does.
func (r Result) String() string { return r.walk.asString(r.value) }

// Number converts the result as XPath does.
func (r Result) Number() float64 { return r.walk.asNumber(r.value) }

// Bool converts the result as XPath does.
func (r Result) Bool() bool { return r.value.truth() }
