package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// failure is why a review got no further with a statement.
type failure struct {
	err   error
	stage stage
}

// stage ends the sentence "the statement ...".
type stage string

const (
	unread        stage = "could not be read"
	unplanned     stage = "could not be planned"
	notCarriedOut stage = "could not be carried out"
)

// A statement that starts with one of these, and holds no query, has no joins. One that defines may still matter to later ones.
var (
	upkeepVerbs = []string{
		"ADD", "LIST", "GRANT", "REVOKE", "DENY", "OPTIMIZE", "VACUUM", "REORG", "GENERATE", "CONVERT", "FSCK", "MSCK", "REPAIR", "ANALYZE", "REFRESH", "RELOAD",
		"INVALIDATE", "COMPUTE", "COMMENT", "SHOW", "DESCRIBE", "DESC", "LOCK", "UNLOCK", "START", "COMMIT", "ROLLBACK", "CALL", "EXPORT", "DFS", "!", "UNCACHE", "CLEAR",
	}
	definingVerbs = []string{"CREATE", "REPLACE", "ALTER", "DROP", "TRUNCATE", "USE", "SET", "RESET", "CACHE", "LOAD", "COPY", "IMPORT", "RESTORE"}
)

// bearsOnJoins reports whether a failure is a finding.
func (st *Statement) bearsOnJoins(f failure) bool {
	switch tree := st.Tree().(type) {
	case *syntax.Set:
		defaults := conf.Default()
		_, obeyed := defaults.Get(conf.Canonical(tree.Key))
		return obeyed && f.stage == notCarriedOut || isUndefined(f.err)
	case *syntax.DeclareVariables, *syntax.SetVariables:
		return true
	}
	if syntax.QueryIn(st.Tree()) != nil {
		return f.stage != notCarriedOut || failsInSpark(f.err) && !slices.ContainsFunc(st.targetNames(syntax.SketchOf(st.Source)), st.review.isInferred)
	}
	switch s := syntax.SketchOf(st.Source); {
	case s.Selects || s.Joins > 0:
		return true
	case slices.Contains(definingVerbs, s.Verb):
		return isUndefined(f.err)
	case s.Verb == "DELETE": // as in Hive's DELETE JAR
		return s.Target != nil
	default:
		return !slices.Contains(upkeepVerbs, s.Verb)
	}
}

// failsInSpark tells a write that is wrong from one that only Tenon cannot make.
func failsInSpark(err error) bool {
	return errors.As(err, new(*diag.Classified)) && !diag.Is(err, diag.UnsupportedTableOperation)
}

func (r *Review) isInferred(table catalog.Identifier) bool {
	_, inferred := r.inferred[strings.ToLower(table.Last())]
	return inferred
}

func isUndefined(err error) bool { return errors.As(err, new(undefinedVariable)) }

// causeOf returns an error's words without the place that it shows, and its innermost position.
func causeOf(err error) (cause string, pos diag.Pos) {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		if placed, ok := inner.(*diag.Error); ok { //nolint:errorlint // each layer in turn
			placed.Script, pos = "", cmp.Or(placed.Pos, pos)
		}
	}
	cause, _, _ = strings.Cut(err.Error(), "\n")
	return cause, pos
}

// unchecked returns the advice on a statement that failed.
func (st *Statement) unchecked(f failure) *finding.Advice {
	cause, pos := causeOf(f.err)
	found := finding.Finding{
		Code: finding.Unchecked, Level: finding.Warning, Message: fmt.Sprintf("the statement %s: %s", f.stage, cause), Fix: st.remedyFor(f),
	}
	advice := &finding.Advice{Query: finding.Query{Place: st.spotOf(0).Place}, Failed: true}
	if f.stage == notCarriedOut {
		found.Evidence = []string{"what follows is checked without it"}
	} else {
		advice.Unplanned = syntax.SketchOf(st.Source).Joins
		found.Evidence, found.Figures = []string{finding.UncheckedJoins(advice.Unplanned)}, map[string]float64{"joins": float64(advice.Unplanned)}
	}
	found.PutAt(st.spotOf(pos))
	found.Recurs = found.Recurs || st.from.Prepares
	advice.Findings = []finding.Finding{found}
	return advice
}

// addGaps adds to the advice on a statement what was passed over with no finding.
func (st *Statement) addGaps(ctx context.Context, advice *finding.Advice) {
	if st.review == nil {
		return
	}
	for _, function := range st.review.undeclared {
		isCause := func(f finding.Finding) bool {
			return f.Code == finding.Unchecked && strings.Contains(f.Message, "function "+function+",")
		}
		if !slices.ContainsFunc(advice.Findings, isCause) {
			advice.Notes = append(advice.Notes, "no script declares the function "+function+", so it is taken for one that the cluster has")
		}
	}
	if merge, ok := st.Tree().(*syntax.Merge); ok && bind.LacksTable(st.Env(ctx), merge.Table) {
		advice.Unplanned++
		advice.Notes = append(advice.Notes, fmt.Sprintf("there is no table %s here, so only the source of the MERGE at line %d is checked", merge.Table, advice.Line))
	}
}

// Undeclared implements bind.Review.
func (r *Review) Undeclared(function string) {
	if !slices.Contains(r.undeclared, function) {
		r.undeclared = append(r.undeclared, function)
	}
}

func (st *Statement) remedyFor(f failure) string {
	if lost, ok := errors.AsType[*lostName](f.err); ok {
		return "see to the statement at " + lost.at.String() + " first"
	}
	for _, name := range st.namesMentioned() {
		if at, ok := st.review.inferred[name]; ok && diag.Is(f.err, diag.UnresolvedColumn) {
			return fmt.Sprintf("%s is not here, so its columns are named as in the INSERT at %s: list them there, or create the table in a script given with -i", name, at)
		}
	}
	variable, undefined := errors.AsType[undefinedVariable](f.err)
	switch {
	case undefined && st.review.lost[variableKey(variable.name)] != nil:
		return "see to the statement at " + st.review.lost[variableKey(variable.name)].at.String() + " first, which was to set it"
	case undefined:
		return variable.remedy()
	case diag.Is(f.err, diag.TableOrViewNotFound), diag.Is(f.err, diag.RequiresSinglePartNamespace):
		return "correct the name, or give the table with --data, --table, --catalog or --warehouse, or the script that makes it with -i"
	}
	return "correct it if Spark refuses it too; if only Tenon does, write -- tenon: ignore unchecked above it"
}
