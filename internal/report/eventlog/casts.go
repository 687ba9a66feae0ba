package eventlog

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// keyShape is a column, perhaps in a cast.
var keyShape = lazyregexp.New(`^(?:cast\((\w+#\d+L?) as (\w+(?:\(\d+,\d+\))?)\)|(\w+#\d+L?))$`)

var (
	plainColumn = lazyregexp.New(`^\w+#\d+L?$`)
	castTarget  = lazyregexp.New(`^cast\(.* as (\w+(?:\(\d+,\d+\))?)\)$`)
)

// castKeys returns the keys that have a cast, and whose columns' types the plan shows.
func (r *run) castKeys() (keys []observed.Key) {
	for _, texts := range r.operator().keys {
		if !strings.Contains(texts[0]+texts[1], "cast(") {
			continue
		}
		left, leftKnown := operandOf(texts[0], r.inputs[0])
		right, rightKnown := operandOf(texts[1], r.inputs[1])
		if !leftKnown || !rightKnown {
			continue
		}
		key := observed.Key{left, right}
		for i, operand := range key {
			if cast := operand.Cast; cast != nil {
				cast.Written = !isCoercion(operand.Type, key[1-i].Type, cast.To, r.in.settings.ANSI)
				// A plan prints both kinds alike. People cast one key to the other's type, but seldom both, or to a floating type.
				cast.MayBeWritten = key[1-i].Cast == nil && !cast.To.IsFloating()
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// isCoercion reports whether Spark might itself choose a type in which to compare two others.
func isCoercion(own, other, to types.Type, ansi bool) bool {
	isInteger := other.IsNumeric() && !other.IsFloating() && other.Kind != types.KindDecimal
	switch {
	case own.Kind != types.KindString:
		return own.Kind != other.Kind && to.IsFloating() && (other.IsFloating() || other.Kind == types.KindString) || !own.IsNumeric() && to.Kind == other.Kind
	case other.Kind == types.KindDecimal, ansi && other.IsFloating():
		return to.Kind == types.KindFloat64
	case ansi && isInteger:
		return to.Kind == types.KindInt64
	}
	return to.Kind == other.Kind
}

func operandOf(text string, input *node) (_ observed.Operand, known bool) {
	m := keyShape().FindStringSubmatch(text)
	if m == nil {
		return observed.Operand{}, false
	}
	column := m[1] + m[3]
	own, err := syntax.ParseType(typeOf(column, input))
	operand := observed.Operand{Text: printable(column), Type: own}
	if m[2] != "" && err == nil {
		operand.Cast = &observed.Cast{}
		operand.Cast.To, err = syntax.ParseType(m[2])
	}
	return operand, err == nil
}

// typeOf returns the type of a column that a scan or a cast under the node yields, or "".
func typeOf(column string, under *node) string {
	const mostRenames = 8
	for range mostRenames {
		if strings.HasSuffix(column, "L") {
			return "bigint"
		}
		definition, scan := originOf(column, under)
		if scan != nil {
			name, _, _ := strings.Cut(column, "#")
			return fieldType(scan.schema, name)
		}
		if m := castTarget().FindStringSubmatch(definition); m != nil && len(splitOutside(definition, " ")) == 1 {
			return m[1]
		}
		if column = definition; !plainColumn().MatchString(column) {
			break
		}
	}
	return ""
}

// originOf returns the expression that a column is a name for, or else the scan that yields it.
func originOf(column string, under *node) (definition string, scan *node) {
	under.visit(func(n *node) {
		if !strings.Contains(n.text, column) {
			return
		}
		_, list, _ := strings.Cut(n.text, "[")
		if n.isScan() {
			if list, _, _ = strings.Cut(list, "]"); slices.Contains(strings.Split(list, ","), column) {
				scan = n
			}
		} else if n.is("Project") {
			for _, item := range splitOutside(strings.TrimSuffix(list, "]"), ", ") {
				if expression, ok := strings.CutSuffix(item, " AS "+column); ok {
					definition = expression
				}
			}
		}
	})
	return definition, scan
}

// fieldType reads a schema such as "struct<a:int,b:decimal(9,2)>", which Spark may have cut short.
func fieldType(schema, name string) string {
	fields := strings.NewReplacer("<", "(", ">", ")").Replace(strings.TrimSuffix(strings.TrimPrefix(schema, "struct<"), ">"))
	for _, field := range splitOutside(fields, ",") {
		if typeName, ok := strings.CutPrefix(field, name+":"); ok {
			return typeName
		}
	}
	return ""
}
