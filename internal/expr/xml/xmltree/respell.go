package xmltree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// anyPrefix stands before the names in a path that find an element whatever its prefix.
const anyPrefix = "any-prefix"

var pathToken = lazyregexp.New(`"[^"]*"|'[^']*'|([\pL_][\pL\pN\pM_.-]*)(:[\pL_*][\pL\pN\pM_.-]*)?\s*(\(|::)?|[\d.]+|//|[!<>]=|\S`)

// loneDescendant matches an operand that Spark looks up in an index of whole names.
var loneDescendant = lazyregexp.New(`^(\.?//)` + anyPrefix + `:([^\s/\[]+ )$`)

const knownCalls = " last position count local-name namespace-uri name string concat starts-with contains substring-before substring-after substring " +
	"string-length normalize-space translate boolean not true false number sum floor ceiling round node text comment "

// respelling rewrites a path so that the library gives it the meaning that it has in Spark.
type respelling struct {
	text       []byte
	namespaces map[string]string
	// operands has the one that is being read, within each bracket that is open.
	operands []operand
	// ended says that the last token could end an operand, which makes an operator of a name or a star.
	ended bool
}

type operand struct {
	start int
	// moves says that the library leaves its context elsewhere after this operand, where the next would then start from.
	moves bool
}

// respell also refuses what the library has beyond XPath 1.0, and what it lacks.
func respell(path string) (text string, namespaces map[string]string, err error) {
	r := respelling{namespaces: map[string]string{anyPrefix: ""}, operands: []operand{{}}}
	for _, match := range pathToken().FindAllStringSubmatch(path, -1) {
		if match[1] == "" {
			err = r.symbol(match[0])
		} else {
			err = r.name(match[1], match[2], match[3])
		}
		if err != nil {
			return "", nil, err
		}
	}
	r.separate("")
	return string(r.text), r.namespaces, nil
}

func (r *respelling) symbol(token string) error {
	switch c := token[0]; {
	case c == '$':
		return errors.New("a path has no variables")
	case c == '(' || c == '[':
		r.open(token)
	case c == ')' || c == ']':
		if r.separate(token); len(r.operands) == 1 {
			return fmt.Errorf("%s closes nothing", token)
		}
		r.operands, r.ended = r.operands[:len(r.operands)-1], true
	case strings.IndexByte(",|+-=!<>", c) >= 0, c == '*' && r.ended:
		r.separate(" " + token + " ")
	default:
		r.text, r.ended = append(r.text, token...), c != '/' && c != '@'
	}
	return nil
}

// name takes one that may have a local part after a colon, and a bracket or two colons after that.
func (r *respelling) name(name, local, next string) error {
	switch whole := name + local; {
	case r.ended && !slices.Contains([]string{"and", "or", "div", "mod"}, whole):
		return fmt.Errorf("%s is not an operator", whole)
	case r.ended:
		if r.separate(" " + name + " "); next != "" {
			return r.symbol(next)
		}
	case next == "(" && !strings.Contains(knownCalls, " "+whole+" "), next == "::" && name == "namespace":
		return fmt.Errorf("%s is unknown or not supported", whole)
	case next == "(":
		r.open(whole + next)
	case next == "::":
		r.text = append(r.text, whole+next...)
		r.current().moves = r.current().moves || name == "following" || name == "preceding"
	case local != "": // Spark knows no prefixes, so such a name finds nothing.
		r.text, r.namespaces[name], r.ended = append(r.text, whole+" "...), name, true
	default:
		r.text, r.ended = append(r.text, anyPrefix+":"+name+" "...), true
	}
	return nil
}

func (r *respelling) current() *operand { return &r.operands[len(r.operands)-1] }

func (r *respelling) open(token string) {
	r.current().moves = r.current().moves || token == "["
	r.text, r.ended = append(r.text, token...), false
	r.operands = append(r.operands, operand{start: len(r.text)})
}

// separate ends an operand with a token.
func (r *respelling) separate(token string) {
	o := r.current()
	if o.moves && token != "" { // A union puts the context back, and /.. adds nothing to it.
		r.text = append(slices.Insert(r.text, o.start, '('), "|/..)"...)
	} else if parts := loneDescendant().FindSubmatch(r.text[o.start:]); parts != nil {
		r.text = append(r.text[:o.start], slices.Concat(parts[1], parts[2])...)
	}
	r.text, r.ended = append(r.text, token...), false
	*o = operand{start: len(r.text)}
}
