package cluster

import (
	"context"
	"strings"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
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
	source := &pb.Read_DataSource{Format: &files.Format, Paths: []string{files.Path}, Options: files.Options}
	if files.Schema != nil {
		source.Schema = new(syntax.QuoteSchema(files.Schema))
	}
	return c.reading(&pb.Read{ReadType: &pb.Read_DataSource_{DataSource: source}})
}

func (c *Client) reading(read *pb.Read) *Relation {
	return &Relation{client: c, plan: &pb.Relation{RelType: &pb.Relation_Read{Read: read}}}
}

// Table returns the rows of a table or view that the cluster knows by name, after any database's name.
func (c *Client) Table(parts ...string) *Relation {
	return c.reading(&pb.Read{ReadType: &pb.Read_NamedTable_{NamedTable: &pb.Read_NamedTable{UnparsedIdentifier: quoted(parts)}}})
}

// Tables lists the lasting tables and views of a database, or with none of the current one. One that does not exist has none.
func (c *Client) Tables(ctx context.Context, database string) ([]string, error) {
	if database == "" {
		return c.tables(ctx, "", false)
	}
	names, err := c.tables(ctx, " IN "+syntax.QuoteName(database), false)
	if IsNoSuchName(err) {
		return nil, nil
	}
	return names, err
}

// TemporaryViews lists the session's temporary views.
func (c *Client) TemporaryViews(ctx context.Context) ([]string, error) {
	return c.tables(ctx, "", true)
}

func (c *Client) tables(ctx context.Context, where string, temporary bool) (names []string, err error) {
	const nameColumn, temporaryColumn = 1, 2
	listing, err := c.Run(ctx, Statement{Text: "SHOW TABLES" + where})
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
	view := &pb.CreateDataFrameViewCommand{Input: r.plan, Name: syntax.QuoteName(name), Replace: true}
	return r.client.command(ctx, &pb.Command{CommandType: &pb.Command_CreateDataframeView{CreateDataframeView: view}})
}

// Undefine drops a temporary view if the session has it, and never a lasting one.
func (c *Client) Undefine(ctx context.Context, name string) error {
	drop := &pb.Catalog{CatType: &pb.Catalog_DropTempView{DropTempView: &pb.DropTempView{ViewName: name}}}
	return c.execute(ctx, queryPlan(&pb.Relation{RelType: &pb.Relation_Catalog{Catalog: drop}}), discard)
}
