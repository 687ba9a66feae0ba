package bind

import (
	"encoding/json"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// operationOf describes a statement as Delta's history does, with its conditions as they were written.
func operationOf(edit syntax.Edit) catalog.Operation {
	operation := catalog.Operation{Name: edit.Head().Verb, Parameters: map[string]string{}}
	switch edit := edit.(type) {
	case *syntax.Delete:
		operation.Parameters["predicate"] = predicates(edit.Where)
	case *syntax.Update:
		operation.Parameters["predicate"] = predicates(edit.Where)
	case *syntax.Merge:
		clauses := mergeClauses(edit.Clauses)
		operation.Parameters["predicate"] = predicates(edit.On)
		for kind, name := range [...]string{"matchedPredicates", "notMatchedPredicates", "notMatchedBySourcePredicates"} {
			operation.Parameters[name] = clausePredicates(clauses.of(syntax.MatchKind(kind)))
		}
		matched := clauses.of(syntax.Matched)
		operation.RepeatedDeletes = len(matched) == 1 && matched[0].Verb == "DELETE" && matched[0].Condition == nil
	}
	return operation
}

func predicates(condition *syntax.Written) string {
	if condition == nil {
		return "[]"
	}
	return asJSON([]string{condition.Text})
}

type clausePredicate struct {
	Predicate string `json:"predicate,omitempty"`
	Action    string `json:"actionType"`
}

func clausePredicates(clauses mergeClauses) string {
	list := make([]clausePredicate, len(clauses))
	for i, clause := range clauses {
		if list[i].Action = strings.ToLower(clause.Verb); clause.Condition != nil {
			list[i].Predicate = clause.Condition.Text
		}
	}
	return asJSON(list)
}

// asJSON leaves the < and > of a condition readable.
func asJSON[T string | clausePredicate](list []T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(list) // strings cannot fail
	return strings.TrimSpace(text.String())
}
