package runner

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/aggregate"
	"github.com/tenon-sql/tenon/internal/exec/generate"
	"github.com/tenon-sql/tenon/internal/exec/shared"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/exec/window"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// input plans the input of node, for the demanded columns and those of node's expressions.
// It also returns a stand-in that tells node's operator which columns it gets.
func (p *planner) input(node, input logical.Node, d demand) (stream.Rows, logical.Node, error) {
	d.columns = among(input.Output(), d.columns, logical.ColumnsIn(logical.Exprs(node)...))
	d.keys = keysOn(d.keys, input.Output())
	var rows stream.Rows
	var err error
	if drawsFromSeed(node) {
		rows, err = p.inSequence(input, d.columns)
	} else {
		rows, err = p.plan(input, d)
	}
	if len(rows.Columns) > len(d.columns) {
		rows = stream.Project(rows, logical.PassThrough(d.columns))
	}
	return rows, &logical.Values{Columns: rows.Columns}, err
}

func (p *planner) filter(node *logical.Filter, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	if table, passed := tableUnder(node.Input); table != nil && isPushable(node.Condition) && (!d.repeatable || derive.KeepsOrder(table)) {
		for _, fused := range passed {
			p.profile.Of(fused).Fused.Store(true)
		}
		return p.filteredScan(table, node.Condition, d, metrics), nil
	}
	d.first, d.wanted = 0, node.Condition
	rows, _, err := p.input(node, node.Input, d)
	return stepOver(rows, d, logical.Exprs(node), func(rows stream.Rows) stream.Rows {
		return stream.Filter(rows, node.Condition, among(rows.Columns, d.columns))
	}), err
}

func (p *planner) project(node *logical.Project, d demand) (stream.Rows, error) {
	var items []logical.Item
	wanted := logical.ColumnSet{}
	wanted.Add(d.columns...)
	for _, item := range node.Items {
		if wanted[item.Column] {
			items = append(items, item)
			delete(wanted, item.Column)
		}
	}
	needed := &logical.Project{Items: items}
	d.columns, d.keys, d.wanted = nil, keysThrough(d.keys, node.Items), nil
	rows, _, err := p.input(needed, node.Input, d)
	return stepOver(rows, d, logical.Exprs(needed), func(rows stream.Rows) stream.Rows { return stream.Project(rows, items) }), err
}

func (p *planner) expand(node *logical.Expand) (stream.Rows, error) {
	rows, _, err := p.input(node, node.Input, demand{})
	return stream.Expand(rows, node.Columns, node.Projections), err
}

func (p *planner) aggregate(node *logical.Aggregate, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	rows, standIn, err := p.input(node, node.Input, demand{keys: keysThrough(d.keys, node.Keys)})
	if err != nil {
		return rows, err
	}
	node = &logical.Aggregate{Input: standIn, Keys: node.Keys, Calls: node.Calls}
	return stream.Rows{Operator: aggregate.New(node, rows, metrics), Columns: node.Output()}, nil
}

func (p *planner) sort(node *logical.Sort, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	rows, standIn, err := p.input(node, node.Input, demand{columns: d.columns, keys: d.keys})
	if err != nil {
		return rows, err
	}
	node = &logical.Sort{Input: standIn, Keys: node.Keys}
	if d.first == 0 {
		return stream.Rows{Operator: sorting.New(node, rows, metrics), Columns: rows.Columns}, nil
	}
	return stream.Rows{Operator: sorting.NewTop(node, d.first, rows, metrics), Columns: rows.Columns}, nil
}

func (p *planner) limit(node *logical.Limit, d demand) (stream.Rows, error) {
	limit := stream.Limit{Count: node.Count, Offset: node.Offset}
	below := demand{columns: d.columns, ordered: true, repeatable: d.repeatable}
	if limit.End() < math.MaxInt64 {
		below.first, below.limited = limit.End(), true
	}
	rows, err := p.plan(node.Input, below)
	limit.Input = rows
	return stream.Rows{Operator: limit, Columns: rows.Columns}, err
}

func (p *planner) window(node *logical.Window, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	var partitionColumns []*logical.Column
	for _, e := range node.PartitionBy {
		if column, ok := e.(*logical.Column); ok {
			partitionColumns = append(partitionColumns, column)
		}
	}
	rows, standIn, err := p.input(node, node.Input, demand{columns: d.columns, keys: keysOn(d.keys, partitionColumns)})
	if err != nil {
		return rows, err
	}
	narrowed := *node
	narrowed.Input = standIn
	return stream.Rows{Operator: window.New(&narrowed, d.wanted, rows, metrics), Columns: narrowed.Output()}, nil
}

func (p *planner) generate(node *logical.Generate, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	d.first, d.wanted = 0, nil
	rows, standIn, err := p.input(node, node.Input, d)
	if err != nil {
		return rows, err
	}
	narrowed := *node
	narrowed.Input = standIn
	return stepOver(rows, d, logical.Exprs(node), func(rows stream.Rows) stream.Rows {
		return stream.Rows{Operator: generate.New(&narrowed, rows, metrics), Columns: narrowed.Output()}
	}), nil
}

func (p *planner) union(node *logical.Union, d demand) (stream.Rows, error) {
	columns := among(node.Columns, d.columns)
	inputs := make(stream.Union, len(node.Inputs))
	for i, input := range node.Inputs {
		output := input.Output()
		items := make([]logical.Item, len(columns))
		for k, column := range columns {
			items[k] = logical.Item{Column: column, Expr: output[slices.Index(node.Columns, column)]}
		}
		rows, err := p.project(&logical.Project{Input: input, Items: items}, d)
		if err != nil {
			return rows, err
		}
		inputs[i] = rows
	}
	return stream.Rows{Operator: inputs, Columns: columns}, nil
}

func (p *planner) share(node *logical.Shared, metrics *exec.Metrics) (stream.Rows, error) {
	if p.shared[node.ID] == nil {
		rows, err := p.plan(node.Input, demand{columns: node.Output()})
		if err != nil {
			return rows, err
		}
		p.shared[node.ID] = &shared.Result{Input: stream.Project(rows, logical.PassThrough(node.Output())), Metrics: metrics}
	} else {
		metrics.Note("computed once, where it is first used")
	}
	return stream.Rows{Operator: p.shared[node.ID], Columns: node.Output()}, nil
}
