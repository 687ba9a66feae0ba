package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/sparkplan"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// remote is the cluster that a session's statements run on. The session keeps a copy of the cluster's
// settings and temporary views, from which it predicts plans.
type remote struct {
	client *cluster.Client

	mutex     sync.Mutex
	connected bool
	// sent holds what the cluster has been given under each name.
	sent map[catalog.Key]shipment
	// paths holds the table for each format.`path` that has been named, and beneath the tables that each view reads.
	paths   map[string]*catalog.Table
	beneath map[catalog.Key][]*catalog.Table
}

func newRemote(address string) (*remote, error) {
	client, err := cluster.NewClient(address)
	return &remote{client: client, sent: map[catalog.Key]shipment{}, paths: map[string]*catalog.Table{}, beneath: map[catalog.Key][]*catalog.Table{}}, err
}

// connect sends the session's settings, the first time.
func (st *Statement) connect(ctx context.Context) error {
	r := st.session.remote
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.connected {
		return nil
	}
	err := st.exchangeSettings(ctx)
	r.connected = err == nil
	return err
}

// exchangeSettings gives the cluster the user's settings and those that decide rows, and adopts the rest of its own.
// A joined session gets only the user's.
func (st *Statement) exchangeSettings(ctx context.Context) error {
	s, current := st.session, st.session.currentSettings()
	wanted := map[string]string{}
	if !s.remote.client.Joined() {
		wanted = map[string]string{"spark.sql.ansi.enabled": "true", "spark.sql.session.timeZone": localZoneName(), cluster.SubstituteKey: "false"}
	}
	for key, value := range current.given {
		if !staysHere(key) {
			wanted[key] = value
		}
	}
	for key, value := range wanted {
		err := s.remote.client.Set(ctx, key, value)
		if cluster.IsFixedSetting(err) {
			s.options.Warn(fmt.Sprintf("the setting %s is ignored: it is fixed when the cluster starts", key))
		} else if err != nil {
			return err
		}
	}
	var keys []string
	for _, entry := range current.List() {
		if _, sent := wanted[entry.Key]; !sent && !staysHere(entry.Key) {
			keys = append(keys, entry.Key)
		}
	}
	values, err := s.remote.client.Get(ctx, keys)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for key, value := range values {
		_, _ = s.settings.Set(key, value) // a value that Tenon cannot read only makes its predictions worse
	}
	st.settings.Settings = s.settings.Settings
	return err
}

// staysHere reports whether a setting is about variables, which are replaced here, where positions are known.
func staysHere(key string) bool {
	return strings.HasPrefix(key, VariablePrefix) || key == cluster.SubstituteKey
}

// localZoneName names the machine's time zone, or failing that its present offset.
func localZoneName() string {
	name := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if _, set := os.LookupEnv("TZ"); !set {
		link, _ := os.Readlink("/etc/localtime")
		_, name, _ = strings.Cut(link, "zoneinfo/")
	}
	if _, err := time.LoadLocation(name); err != nil || name == "" {
		return time.Now().Format("-07:00")
	}
	return name
}

func (st *Statement) runRemotely(ctx context.Context) (*Result, error) {
	if err := st.connect(ctx); err != nil {
		return nil, err
	}
	switch tree := st.tree().(type) {
	case *syntax.Set:
		if staysHere(tree.Key) {
			return st.runLocally(ctx)
		}
	case *syntax.CreateFileView:
		if bind.Storage(tree.Storage).Location != "" {
			return nil, st.createRemoteFileView(ctx, tree)
		}
	case *syntax.InsertDirectory:
		if err := st.checkDirectory(ctx, tree); err != nil {
			return nil, err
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
	result := st.newResult(fields, func(ctx context.Context, emit func(*vector.Batch) error) error {
		return relation.Read(ctx, fields, emit)
	})
	_, result.IsText = st.tree().(*syntax.Explain)
	result.onCluster = relation
	return result, nil
}

// submit sends the tables that the statement uses, and then the statement.
func (st *Statement) submit(ctx context.Context, why purpose) (*cluster.Relation, error) {
	client := st.session.remote.client
	text, err := st.shipTables(ctx, why)
	if err == nil && client.Joined() && strings.Contains(text, "${") {
		err = client.Set(ctx, cluster.SubstituteKey, "false")
	}
	if err != nil {
		return nil, err
	}
	return client.Run(ctx, cluster.Statement{Text: text, Positional: st.parameters.positional, Named: st.parameters.named})
}

// mirror repeats in the session what the statement did to the cluster's settings or temporary views.
func (st *Statement) mirror(ctx context.Context) (hasNoRows bool, err error) {
	switch tree := st.tree().(type) {
	case *syntax.Set:
		if !tree.HasValue {
			return false, nil
		}
		st.session.remote.client.Keep(tree.Key)
		return true, st.command(ctx)
	case *syntax.Reset:
		return true, errors.Join(st.command(ctx), st.exchangeSettings(ctx))
	case *syntax.CreateView:
		if tree.Temporary {
			paths, err := st.pathUses(ctx)
			if err != nil {
				return false, err
			}
			t := &catalog.Table{Name: catalog.Identifier{tree.Name.Last()}, Kind: catalog.KindView, Temporary: true}
			// Tenon may not support all that the cluster does; that matters only if a prediction needs the view.
			t.View, t.Fault = bind.NewView(st.env(ctx), tree)
			st.session.remote.noteView(t.Name, st.tablesNamed(paths))
			st.session.tables.Put(t)
		}
	case *syntax.Drop:
		if len(tree.Name.Parts) == 1 {
			if t := st.session.tables.Find(tree.Name.Parts); t != nil {
				st.session.tables.Remove(t)
			}
			return true, nil
		}
	}
	return false, nil
}

func (st *Statement) explainRemotely(ctx context.Context, analyze bool) (*Explanation, error) {
	if analyze {
		return nil, errors.New("--analyze is not supported on a cluster: Spark's own web page shows what a query did")
	}
	if queryIn(st.tree()) == nil {
		// Spark would carry out a command, and a statement that Tenon cannot read may be one.
		return nil, errors.Join(st.syntaxError, errors.New("on a cluster, only a statement that Tenon can read and that holds a query is explained; "+
			"for anything else, run EXPLAIN with tenon query"))
	}
	if err := st.connect(ctx); err != nil {
		return nil, err
	}
	query, err := st.withText(st.queryText())
	if err != nil || !query.IsQuery() {
		return nil, errors.New("the query of this statement cannot be explained on its own: run EXPLAIN with tenon query")
	}
	relation, err := query.submit(ctx, toPlan)
	if err != nil {
		return nil, err
	}
	e := &Explanation{}
	if plan, err := st.Plan(ctx); err == nil {
		e.Root = plan.Root
		e.Report = explain.New(ctx, plan, st.reportOptions())
	} else if ctx.Err() == nil {
		st.session.options.Warn("Tenon has no prediction for this query: " + err.Error())
	}
	printed, err := relation.PrintedPlan(ctx)
	e.Cluster = sparkplan.Compare(printed, e.Root)
	return e, err
}

// queryText returns the query that the statement holds and ends with, under any WITH that comes before INSERT.
func (st *Statement) queryText() string {
	tree := st.tree()
	for explained, ok := tree.(*syntax.Explain); ok; explained, ok = tree.(*syntax.Explain) {
		tree = explained.Statement
	}
	query := queryIn(tree)
	from := func(pos diag.Pos) string { return st.Source.Text[int(pos)-1-st.Source.Offset:] }
	if len(query.Definitions()) == 0 || query.Definitions()[0].Name.Pos() > query.Pos() {
		return from(query.Pos())
	}
	with := "WITH "
	if query.Definitions()[0].Recursive {
		with += "RECURSIVE "
	}
	return with + strings.TrimSuffix(from(query.Definitions()[0].Name.Pos()), from(tree.Pos())) + "(" + from(query.Pos()) + "\n)"
}
