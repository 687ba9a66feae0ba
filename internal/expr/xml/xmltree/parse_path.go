package xmltree

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

var pathToken = lazyregexp.New(`"[^"]*"|'[^']*'|[\pL_][\pL\pN\pM_.-]*(?::(?:\*|[\pL_][\pL\pN\pM_.-]*))?|\d+\.?\d*|\.\d+|\.\.|//|::|[!<>]=|\S`)

// operators lists those that stand between terms, the weakest first.
var operators = [...][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}, {"|"}}

// pathParser reads tokens until its first fault, after which there are none.
type pathParser struct {
	tokens []string
	err    error
	// places counts the terms so far that depend on the place of a node.
	places int
}

func parsePath(text string) (term, error) {
	p := pathParser{tokens: pathToken().FindAllString(text, -1)}
	t := p.term(0)
	if rest := p.peek(0); rest == ")" || rest == "]" {
		p.fail("%s closes nothing", rest)
	} else if rest != "" {
		p.fail("%s is not an operator", rest)
	}
	return t, p.err
}

func (p *pathParser) fail(format string, args ...any) {
	if p.tokens = nil; p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *pathParser) peek(ahead int) string {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return ""
}

func (p *pathParser) next() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func (p *pathParser) accept(token string) bool { return p.peek(0) == token && p.next() != "" }

func (p *pathParser) expect(token string) {
	if !p.accept(token) {
		p.fail("%s is missing", token)
	}
}

func (p *pathParser) needNodes(t term, user string) {
	if t.sort != nodesSort {
		p.fail("%s needs nodes, and is given a value", user)
	}
}

// term reads one whose operators are of a level or stronger.
func (p *pathParser) term(level int) term {
	if level == len(operators) {
		return p.operand()
	} else if operators[level][0] == "|" && p.accept("-") {
		return operation("*", constant(numberValue(-1)), p.term(level))
	}
	left := p.term(level + 1)
	for slices.Contains(operators[level], p.peek(0)) {
		operator, right := p.next(), p.term(level+1)
		if operator == "|" {
			p.needNodes(left, operator)
			p.needNodes(right, operator)
		}
		left = operation(operator, left, right)
	}
	return left
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '_' || unicode.IsLetter(first)
}

func (p *pathParser) atStep() bool {
	token := p.peek(0)
	if isName(token) {
		return p.peek(1) != "(" || token == "node" || token == "text" || token == "comment"
	}
	return token == "*" || token == "@" || token == "." || token == ".."
}

func (p *pathParser) operand() term {
	root := term{sort: nodesSort, run: func(*walk, focus) value { return value{nodes: []node{0}} }}
	switch {
	case p.atStep():
		return route(inFocus(), p.steps(p.step()))
	case p.accept("/"):
		if !p.atStep() {
			return root
		}
		return route(root, p.steps(p.step()))
	case p.peek(0) == "//":
		return route(root, p.steps(&step{axis: self, test: anyNode}))
	}
	t := p.primary()
	if inner, predicates := t, p.predicates(); len(predicates) > 0 {
		p.needNodes(t, "[")
		t = term{sort: nodesSort, run: func(w *walk, f focus) value { return value{nodes: filter(w, inner.evaluate(w, f).nodes, predicates)} }}
	}
	if p.peek(0) == "/" || p.peek(0) == "//" {
		p.needNodes(t, "/")
	}
	if steps := p.steps(); len(steps) > 0 {
		return route(t, steps)
	}
	return t
}

func (p *pathParser) primary() (t term) {
	switch token := p.next(); {
	case token == "":
		p.fail("it ends too early")
	case token == "(":
		t = p.term(0)
		p.expect(")")
	case token == "$":
		p.fail("a path has no variables")
	case len(token) > 1 && (token[0] == '"' || token[0] == '\''):
		return constant(stringValue(token[1 : len(token)-1]))
	case isName(token):
		return p.call(token)
	case !math.IsNaN(numberOf(token)):
		return constant(numberValue(numberOf(token)))
	default:
		p.fail("%s is out of place", token)
	}
	return t
}

func (p *pathParser) call(name string) term {
	fn, ok := functionNamed(name)
	if !ok {
		p.fail("%s is unknown or not supported", name)
	} else if name == "position" || name == "last" {
		p.places++
	}
	var args []term
	for p.expect("("); p.err == nil && !p.accept(")"); {
		if len(args) > 0 && !p.accept(",") {
			p.expect(")")
		}
		if args = append(args, p.term(0)); fn.needsNodes {
			p.needNodes(args[len(args)-1], name)
		}
	}
	if len(args) < fn.least || len(args) > fn.most {
		p.fail("%s does not take %d arguments", name, len(args))
	}
	return fn.call(args)
}

func (p *pathParser) predicates() (all []term) {
	for p.accept("[") {
		predicate := p.term(0).anyOnly()
		if all = append(all, predicate); predicate.sort == numberSort {
			p.places++
		}
		p.expect("]")
	}
	return all
}

// steps adds those that follow slashes.
func (p *pathParser) steps(all ...*step) []*step {
	for p.peek(0) == "/" || p.peek(0) == "//" {
		descends := p.next() == "//"
		name, isPlain, places := p.peek(0), isName(p.peek(0)) && p.peek(1) != "::" && p.peek(1) != "(", p.places
		s := p.step()
		if descends {
			// Spark looks a lone //a or .//a up in an index of whole names, unless a predicate is about its place.
			isLone := len(all) == 1 && all[0].axis == self && p.peek(0) != "/" && p.peek(0) != "//"
			if isLone && isPlain && p.places == places && !strings.Contains(name, ":") {
				s.test = named(child, func(found string) bool { return found == name })
			}
			all = append(all, &step{axis: descendantOrSelf, test: anyNode})
		}
		all = append(all, s)
	}
	return all
}

func (p *pathParser) step() *step {
	s := &step{axis: child, test: anyNode}
	switch {
	case p.accept("."):
		return &step{axis: self, test: anyNode}
	case p.accept(".."):
		return &step{axis: parent, test: anyNode}
	case p.accept("@"):
		s.axis = attribute
	case p.peek(1) == "::":
		name := p.next()
		found := slices.Index(axisNames[:], name)
		if p.next(); found < 0 {
			p.fail("%s is unknown or not supported", name)
		}
		s.axis = axis(max(found, 0))
	}
	s.test, s.predicates = p.nodeTest(s.axis), p.predicates()
	if len(s.predicates) > 0 && s.predicates[0].isConstant {
		s.most = int(min(s.predicates[0].run(nil, focus{}).number, math.MaxInt32))
	}
	return s
}

func (p *pathParser) nodeTest(a axis) func(*walk, node) bool {
	name := p.next()
	switch {
	case name == "*":
		return named(a, func(string) bool { return true })
	case !isName(name):
		p.fail("a step is missing")
	case !p.accept("("): // Spark knows no prefixes: a name finds those with any, and one that has its own finds nothing.
		isLocal, afterPrefix := !strings.Contains(name, ":"), ":"+name
		return named(a, func(found string) bool { return isLocal && (found == name || strings.HasSuffix(found, afterPrefix)) })
	}
	switch p.expect(")"); name {
	case "text":
		return ofKind(Text)
	case "comment":
		return ofKind(Comment)
	case "node":
	default:
		p.fail("%s is unknown or not supported", name)
	}
	return anyNode
}
