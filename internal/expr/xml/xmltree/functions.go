package xmltree

import (
	"math"
	"strings"
	"unicode/utf16"
)

// function is one of XPath's. One that takes none or one argument takes the node in focus for none.
type function struct {
	result      sort
	least, most int
	needsNodes  bool
	apply       func(w *walk, f focus, args []value) value
}

func functionNamed(name string) (_ function, ok bool) {
	ofNumber := func(apply func(float64) float64) function {
		return function{numberSort, 1, 1, false, func(w *walk, _ focus, args []value) value { return numberValue(apply(w.asNumber(args[0]))) }}
	}
	ofTexts := func(result sort, least, most int, apply func(texts []string) value) function {
		return function{result, least, most, false, func(w *walk, _ focus, args []value) value {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = w.asString(arg)
			}
			return apply(texts)
		}}
	}
	ofName := func(apply func(string) string) function {
		return function{stringSort, 0, 1, true, func(w *walk, _ focus, args []value) value {
			if len(args[0].nodes) == 0 {
				return stringValue("")
			}
			return stringValue(apply(w.name(args[0].nodes[0])))
		}}
	}
	var fn function
	switch name {
	case "last":
		fn = function{numberSort, 0, 0, false, func(_ *walk, f focus, _ []value) value { return numberValue(float64(f.size)) }}
	case "position":
		fn = function{numberSort, 0, 0, false, func(_ *walk, f focus, _ []value) value { return numberValue(float64(f.position)) }}
	case "count":
		fn = function{numberSort, 1, 1, true, func(_ *walk, _ focus, args []value) value { return numberValue(float64(len(args[0].nodes))) }}
	case "sum":
		fn = function{numberSort, 1, 1, true, sum}
	case "name":
		fn = ofName(func(name string) string { return name })
	case "local-name":
		fn = ofName(LocalName)
	case "namespace-uri":
		fn = ofName(func(string) string { return "" })
	case "true", "false":
		fn = function{boolSort, 0, 0, false, func(*walk, focus, []value) value { return boolValue(name == "true") }}
	case "boolean", "not":
		fn = function{boolSort, 1, 1, false, func(_ *walk, _ focus, args []value) value { return boolValue(args[0].truth() != (name == "not")) }}
	case "number":
		fn = ofNumber(func(x float64) float64 { return x })
		fn.least = 0
	case "floor":
		fn = ofNumber(math.Floor)
	case "ceiling":
		fn = ofNumber(math.Ceil)
	case "round":
		fn = ofNumber(round)
	case "string":
		fn = ofTexts(stringSort, 0, 1, func(s []string) value { return stringValue(s[0]) })
	case "string-length":
		fn = ofTexts(numberSort, 0, 1, func(s []string) value { return numberValue(float64(len(units(s[0])))) })
	case "normalize-space":
		fn = ofTexts(stringSort, 0, 1, normalizeSpace)
	case "concat":
		fn = ofTexts(stringSort, 2, math.MaxInt, func(s []string) value { return stringValue(strings.Join(s, "")) })
	case "contains":
		fn = ofTexts(boolSort, 2, 2, func(s []string) value { return boolValue(strings.Contains(s[0], s[1])) })
	case "starts-with":
		fn = ofTexts(boolSort, 2, 2, func(s []string) value { return boolValue(strings.HasPrefix(s[0], s[1])) })
	case "substring-before":
		fn = ofTexts(stringSort, 2, 2, func(s []string) value { return stringValue(s[0][:max(0, strings.Index(s[0], s[1]))]) })
	case "substring-after":
		fn = ofTexts(stringSort, 2, 2, func(s []string) value {
			_, after, _ := strings.Cut(s[0], s[1])
			return stringValue(after)
		})
	case "translate":
		fn = ofTexts(stringSort, 3, 3, translate)
	case "substring":
		fn = function{stringSort, 2, 3, false, substring}
	}
	return fn, fn.apply != nil
}

func (fn function) call(args []term) term {
	if len(args) == 0 && fn.most == 1 {
		args = []term{inFocus()}
	}
	if takesAll := fn.needsNodes && fn.result == numberSort; !takesAll {
		for i := range args {
			args[i] = args[i].firstOnly()
		}
	}
	values := make([]value, len(args))
	return term{sort: fn.result, run: func(w *walk, f focus) value {
		defer clear(values)
		for i, arg := range args {
			values[i] = arg.evaluate(w, f)
		}
		return fn.apply(w, f, values)
	}}
}

func inFocus() term {
	return term{sort: nodesSort, run: func(_ *walk, f focus) value { return value{nodes: []node{f.node}} }}
}

func sum(w *walk, _ focus, args []value) value {
	total := 0.0
	for _, x := range w.numbers(args[0]) {
		total += x
	}
	return numberValue(total)
}

func round(x float64) float64 { return math.Copysign(math.Floor(x+0.5), x) }

// units returns a text as Java counts it.
func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func normalizeSpace(s []string) value {
	return stringValue(strings.Join(strings.FieldsFunc(s[0], func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }), " "))
}

func translate(s []string) value {
	const dropped = -1
	from, to, changes := []rune(s[1]), []rune(s[2]), map[rune]rune{}
	for i := len(from) - 1; i >= 0; i-- {
		if changes[from[i]] = dropped; i < len(to) {
			changes[from[i]] = to[i]
		}
	}
	return stringValue(strings.Map(func(r rune) rune {
		if changed, found := changes[r]; found {
			return changed
		}
		return r
	}, s[0]))
}

// substring follows Java, where a start that is no number lies far before the text, and such a length is 0.
func substring(w *walk, _ focus, args []value) value {
	const farBefore = -1000000
	text, start := units(w.asString(args[0])), round(w.asNumber(args[1]))
	if math.IsNaN(start) {
		start = farBefore
	}
	place := func(position float64) int {
		if position > 1 {
			return int(min(position-1, float64(len(text))))
		}
		return 0
	}
	if len(args) > 2 {
		text = text[:place(start+round(w.asNumber(args[2])))]
	}
	return stringValue(string(utf16.Decode(text[place(start):])))
}
