package bind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// sources says of each column in the top node's expressions which scan it comes from, counting from 1.
func sources(root logical.Node) string {
	var scans []*logical.Scan
	logical.Visit(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			scans = append(scans, scan)
		}
	})
	var found []string
	for _, e := range logical.Exprs(root) {
		logical.VisitExpr(e, func(part logical.Expr) {
			if column, ok := part.(*logical.Column); ok {
				i := slices.IndexFunc(scans, func(scan *logical.Scan) bool { return slices.Contains(scan.Columns, column) })
				found = append(found, fmt.Sprint(column.Name, i+1))
			}
		})
	}
	return strings.Join(found, " ")
}

// The outcomes are those of the same DataFrames in Spark 4.1.
func TestColumnsFindTheirNodes(t *testing.T) {
	const ambiguous, foreign, unresolved = "[AMBIGUOUS_COLUMN_REFERENCE", "[CANNOT_RESOLVE_DATAFRAME_COLUMN", "[UNRESOLVED_COLUMN"
	start := frames()
	df, other := start.table("t").pick(col("k"), col("a"), col("v")), start.table("u").pick(col("k"), col("id"))
	some, narrow, x, y := df.filter(positive(col("a"))), df.pick(col("k"), col("a")), df.as("x"), df.as("y")
	on := func(left, right frame) frame { return left.join(right, binary(left.col("k"), "=", right.col("k"))) }
	both := on(df, other)
	for name, c := range map[string]struct {
		tree frame
		want string
	}{
		"one node on both sides":         {on(df, df), ambiguous},
		"a direct input wins":            {on(df, some), "k1 k2"},
		"a direct input on the right":    {on(some, df), "k1 k2"},
		"above the join, none is direct": {on(df, some).pick(df.col("a")), ambiguous},
		"the node on one side":           {on(df, some).pick(some.col("a")), "a2"},
		"its star":                       {on(df, some).pick(some.star()), "k2 a2 v2"},
		"a star on both sides":           {on(df, some).pick(df.star()), ambiguous},
		"aliases":                        {on(x, y).pick(y.col("a"), x.col("a")), "a2 a1"},
		"under two aliases":              {on(x, y).pick(df.col("a")), ambiguous},
		"one side drops the column":      {on(narrow, df).pick(df.col("v")), "v2"},
		"a hidden key":                   {df.joinUsing(syntax.FullJoin, other, "k").pick(other.col("k"), df.col("k")), "k2 k1"},
		"a star with a hidden key":       {df.joinUsing(syntax.FullJoin, other, "k").pick(other.star()), "k2 id2"},
		"a grouping key":                 {df.group(df.col("k")).pick(df.col("k")), "k1"},
		"a node that is not there":       {df.pick(other.col("k")), foreign},
		"the star of one":                {df.pick(other.star()), foreign},
		"a star that lost a column":      {narrow.pick(df.star()), foreign},
		"under a union":                  {df.combine(syntax.Union, df).pick(df.col("a")), foreign},
		"from inside a subquery":         {df.filter(&syntax.Exists{Query: &syntax.Query{Root: other.filter(positive(df.col("k"))).root}}), foreign},
		"a dropped column":               {narrow.pick(df.col("v")), unresolved},
		"a replaced column":              {df.project(named(df.col("a"), "a")).pick(df.col("a")), unresolved},
		"the right of a semi join":       {df.joinUsing(syntax.SemiJoin, other, "k").pick(other.col("id")), unresolved},
		"a name that the node lacks":     {both.pick(df.col("id")), unresolved},
		"a name that it has twice":       {both.pick(both.col("k")), "[AMBIGUOUS_REFERENCE"},
	} {
		query, err := c.tree.bind()
		if err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %s", name, err, c.want)
			}
			continue
		}
		checkPlan(t, query.Root)
		if got := sources(query.Root); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAComputedColumnIsFoundThroughAnAlias(t *testing.T) {
	computed := frames().table("t").project(named(binary(col("a"), "+", number(1)), "next"))
	const want = "Project[d.next](Project[t.a + 1](t))"
	if got := spellPlan(computed.as("d").pick(computed.col("next")).mustBind(t).Root); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
