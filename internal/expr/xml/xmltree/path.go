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

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	longestPath = 10000
	// A path may take mostSteps, and stepsPerByte more for each byte of the document.
	mostSteps, stepsPerByte = 1 << 26, 8
	// anyPrefix stands before the names in a path that have no prefix.
	anyPrefix = "any-prefix"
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
	text, namespaces, err := qualify(text)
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

var pathToken = lazyregexp.New(`"[^"]*"|'[^']*'|([\pL_][\pL\pN\pM_.-]*)(:[\pL_*][\pL\pN\pM_.-]*)?\s*(\(|::)?|[\d.]+|\S`)

const knownCalls = " last position count local-name namespace-uri name string concat starts-with contains substring-before substring-after substring " +
	"string-length normalize-space translate boolean not true false lang number sum floor ceiling round node text comment "

// qualify gives names the meaning that they have in Spark: one without a prefix finds any, and one with a prefix finds nothing.
// It also refuses what the library has beyond XPath 1.0, and what it lacks.
func qualify(text string) (qualified string, namespaces map[string]string, err error) {
	var out strings.Builder
	namespaces = map[string]string{anyPrefix: ""}
	afterOperand := false
	for _, match := range pathToken().FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(0, match[2*i]):max(0, match[2*i+1])] }
		token, name, local, next := group(0), group(1), group(2), group(3)
		switch {
		case token == "$", next == "::" && name == "namespace":
			return "", nil, fmt.Errorf("%s is not supported", token)
		case name == "":
			afterOperand = token == "*" && !afterOperand || strings.IndexByte(`)]."'0123456789`, token[0]) >= 0
		case afterOperand && !slices.Contains([]string{"and", "or", "div", "mod"}, name+local):
			return "", nil, fmt.Errorf("%s is not an operator", name)
		case afterOperand:
			afterOperand = false
		case next == "(" && !strings.Contains(knownCalls, " "+name+local+" "):
			return "", nil, fmt.Errorf("the function %s is unknown or not supported", name+local)
		case next != "":
		case local != "":
			namespaces[name], afterOperand = name, true
		default:
			token, afterOperand = anyPrefix+":"+name, true
		}
		if out.WriteString(token); name != "" && next != "(" {
			out.WriteByte(' ')
		}
	}
	return out.String(), namespaces, nil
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
