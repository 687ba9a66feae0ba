// Package remote is the backend that runs a session's statements on a Spark cluster.
package remote

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// backend is the cluster that a session's statements run on. The session keeps a copy of the cluster's
// settings and temporary views, from which it predicts plans.
type backend struct {
	session *session.Session
	client  *cluster.Client

	current atomic.Pointer[namespace]

	mutex     sync.Mutex
	connected bool
	// sent holds what the cluster has been given under each name.
	sent map[string]shipment
	// paths holds the table for each format.`path` that has been named, and beneath the tables that each view reads.
	paths   map[string]*catalog.Table
	beneath map[string][]*catalog.Table
}

// At returns the session option for the cluster at a Spark Connect address, and for no address that of a local session.
func At(address string) func(*session.Session) (session.Backend, error) {
	if address == "" {
		return nil
	}
	return func(s *session.Session) (session.Backend, error) {
		client, err := cluster.NewClient(address)
		if err != nil {
			return nil, err
		}
		b := &backend{
			session: s, client: client,
			sent: map[string]shipment{}, paths: map[string]*catalog.Table{}, beneath: map[string][]*catalog.Table{},
		}
		b.current.Store(&namespace{catalog.DefaultDatabase, catalog.DefaultDatabase})
		return b, nil
	}
}

// statement is a statement on its way to the cluster.
type statement struct {
	*session.Statement
	backend *backend
}

func (b *backend) Run(ctx context.Context, st *session.Statement) (*session.Result, error) {
	return statement{st, b}.run(ctx)
}

func (b *backend) Close() error { return b.client.Close() }

func (st statement) run(ctx context.Context) (*session.Result, error) {
	if err := st.connect(ctx); err != nil {
		return nil, err
	}
	switch tree := st.Tree().(type) {
	case *syntax.Set:
		if staysHere(tree.Key) {
			return st.RunLocally(ctx)
		}
	case *syntax.CreateFileView:
		if bind.Storage(tree.Storage).Location != "" && !tree.Global {
			return nil, st.createFileView(ctx, tree)
		}
	case *syntax.DescribeDetail:
		if st.ownTable(ctx, tree.Table.Parts) != nil {
			return st.RunLocally(ctx)
		}
	case *syntax.DescribeHistory:
		if st.ownTable(ctx, tree.Table.Parts) != nil { // the cluster has only a view
			return st.RunLocally(ctx)
		}
	case *syntax.Drop:
		if t := st.unknownThere(tree.Name.Parts); t != nil {
			return nil, st.dropView(ctx, t)
		}
	}
	for _, insert := range syntax.InsertsIn(st.Tree()) {
		if tree, ok := insert.(*syntax.InsertDirectory); ok {
			if err := st.backend.checkDirectory(ctx, bind.Storage(tree.Storage).Location); err != nil {
				return nil, diag.Place(tree.Pos(), err)
			}
		}
	}
	relation, err := st.submit(ctx, toRun)
	if err != nil {
		return nil, err
	}
	if hasNoRows, err := st.mirror(ctx); hasNoRows || err != nil {
		return nil, err
	}
	fields, err := relation.Schema(ctx)
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	result := st.NewResult(fields, func(ctx context.Context, emit func(*vector.Batch) error) error {
		return relation.Read(ctx, fields, emit)
	})
	_, result.IsText = st.Tree().(*syntax.Explain)
	result.SaveInPlace = func(ctx context.Context, path string, options sink.Options) (bool, error) {
		there, err := clusterWrites(ctx, path, options)
		if !there || err != nil {
			return false, err
		}
		return true, st.backend.save(ctx, relation, path, options)
	}
	return result, nil
}

// submit sends the tables that the statement uses, and then the statement.
func (st statement) submit(ctx context.Context, why purpose) (*cluster.Relation, error) {
	client := st.backend.client
	text, err := st.shipTables(ctx, why)
	if err == nil && client.Joined() && strings.Contains(text, "${") {
		err = client.Set(ctx, cluster.SubstituteKey, "false")
	}
	if err != nil {
		return nil, err
	}
	env := st.Env(ctx)
	return client.Run(ctx, cluster.Statement{Text: text, Positional: env.Positional, Named: env.Named})
}

// runHere carries out a command in the session alone.
func (st statement) runHere(ctx context.Context) error {
	_, err := st.RunLocally(ctx)
	return err
}
