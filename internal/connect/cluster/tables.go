package cluster

import (
	"context"
	"math"
	"regexp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Files says how the cluster reads a table.
type Files struct {
	Format  string
	Path    string
	Options map[string]string
	// Schema is nil if the cluster should find it.
	Schema []types.Field
}

// Files returns the rows of files that the cluster reads itself.
func (c *Client) Files(files Files) *Relation {
	source := object{"format": files.Format, "paths": []string{files.Path}, "options": files.Options}
	if files.Schema != nil {
		source["schema"] = syntax.QuoteSchema(files.Schema)
	}
	return &Relation{client: c, plan: object{"read": object{"dataSource": source}}}
}

// Table returns the rows of a table or view that the cluster knows by name, after any database's name.
func (c *Client) Table(parts ...string) *Relation {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = syntax.QuoteName(part)
	}
	return &Relation{client: c, plan: object{"read": object{"namedTable": object{"unparsedIdentifier": strings.Join(quoted, ".")}}}}
}

// Tables lists the lasting tables and views of the cluster's current database.
func (c *Client) Tables(ctx context.Context) ([]string, error) { return c.tables(ctx, false) }

// TemporaryViews lists the session's temporary views.
func (c *Client) TemporaryViews(ctx context.Context) ([]string, error) { return c.tables(ctx, true) }

func (c *Client) tables(ctx context.Context, temporary bool) (names []string, err error) {
	const nameColumn, temporaryColumn = 1, 2
	listing, err := c.Run(ctx, Statement{Text: "SHOW TABLES"})
	if err != nil {
		return nil, err
	}
	fields, err := listing.Schema(ctx)
	if err != nil {
		return nil, err
	}
	err = listing.Read(ctx, fields, func(b *vector.Batch) error {
		for row := range b.Len {
			if (b.Cols[temporaryColumn].Ints[row] != 0) == temporary {
				names = append(names, strings.Clone(b.Cols[nameColumn].StringAt(row)))
			}
		}
		return nil
	})
	return names, err
}

// Define makes the relation a temporary view of the session.
func (r *Relation) Define(ctx context.Context, name string) error {
	return r.client.command(ctx, object{"createDataframeView": object{"input": r.plan, "name": syntax.QuoteName(name), "replace": true}})
}

// Undefine drops a temporary view if the session has it, and never a lasting one.
func (c *Client) Undefine(ctx context.Context, name string) error {
	return c.execute(ctx, object{"root": object{"catalog": object{"dropTempView": object{"viewName": name}}}}, func(proto.Message) error { return nil })
}

// Describe returns the relation's columns, and Spark's estimate of its size to the one decimal place that Spark prints.
func (r *Relation) Describe(ctx context.Context) (*catalog.Unreachable, error) {
	fields, err := r.Schema(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := r.explain(ctx, "EXPLAIN_MODE_COST")
	if err != nil {
		return nil, err
	}
	size := regexp.MustCompile(`Statistics\(sizeInBytes=([0-9.E+]+) (\w+)`).FindStringSubmatch(plan)
	if size == nil {
		return nil, &Error{Message: "the cluster's plan gives no size"}
	}
	bytes, err := bytesize.Parse(size[1] + size[2])
	if err != nil {
		bytes = math.MaxInt64 // Spark's mark for a size that it does not know
	}
	return &catalog.Unreachable{Fields: fields, Size: bytes}, nil
}
