package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Relation is rows that the cluster can compute.
type Relation struct {
	client *Client
	plan   *pb.Relation
}

// Run has the cluster carry out a command, or only analyse a query, and returns the statement's rows.
func (c *Client) Run(ctx context.Context, statement Statement) (*Relation, error) {
	command, err := statement.command()
	if err != nil {
		return nil, err
	}
	relation := &Relation{client: c}
	err = c.execute(ctx, commandPlan(&pb.Command{CommandType: &pb.Command_SqlCommand{SqlCommand: command}}), func(response *pb.ExecutePlanResponse) error {
		relation.plan = cmp.Or(response.GetSqlCommandResult().GetRelation(), relation.plan)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return relation, nil
}

func queryPlan(root *pb.Relation) *pb.Plan { return &pb.Plan{OpType: &pb.Plan_Root{Root: root}} }

func commandPlan(command *pb.Command) *pb.Plan {
	return &pb.Plan{OpType: &pb.Plan_Command{Command: command}}
}

// Schema returns the relation's columns, with their nullability.
func (r *Relation) Schema(ctx context.Context) ([]types.Field, error) {
	question := r.client.analyzeRequest()
	question.Analyze = &pb.AnalyzePlanRequest_Schema_{Schema: &pb.AnalyzePlanRequest_Schema{Plan: queryPlan(r.plan)}}
	answer, err := call(ctx, r.client, r.client.service.AnalyzePlan, question)
	if err != nil {
		return nil, err
	}
	row, err := typeOf(answer.GetSchema().GetSchema())
	return row.Fields, err
}

// PrintedPlan returns the physical plan as the cluster prints it, before any run-time change.
func (r *Relation) PrintedPlan(ctx context.Context) (string, error) {
	return r.explain(ctx, pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_SIMPLE)
}

func (r *Relation) explain(ctx context.Context, mode pb.AnalyzePlanRequest_Explain_ExplainMode) (string, error) {
	question := r.client.analyzeRequest()
	question.Analyze = &pb.AnalyzePlanRequest_Explain_{Explain: &pb.AnalyzePlanRequest_Explain{Plan: queryPlan(r.plan), ExplainMode: mode}}
	answer, err := call(ctx, r.client, r.client.service.AnalyzePlan, question)
	return answer.GetExplain().GetExplainString(), err
}

// Read computes the rows and passes them on as they arrive. The fields are those of Schema.
func (r *Relation) Read(ctx context.Context, fields []types.Field, emit func(*vector.Batch) error) error {
	var rows int64
	count := func(b *vector.Batch) error {
		rows += int64(b.Len)
		return emit(b)
	}
	return r.client.execute(ctx, queryPlan(r.plan), func(response *pb.ExecutePlanResponse) error {
		batch, first := response.GetArrowBatch(), rows
		if len(batch.GetData()) == 0 {
			return nil
		}
		if batch.StartOffset != nil && batch.GetStartOffset() != first {
			return fmt.Errorf("the cluster sent the rows from %d on, where those from %d were due", batch.GetStartOffset(), first)
		}
		if err := readArrow(batch.GetData(), fields, count); err != nil {
			return err
		}
		if promised := batch.GetRowCount(); promised != 0 && promised != rows-first {
			return fmt.Errorf("the cluster sent %d rows in a batch of %d", rows-first, promised)
		}
		return nil
	})
}

// Select returns expressions, given as SQL, over the relation's columns, which names renames in order if it is not nil.
func (r *Relation) Select(names []string, expressions ...string) *Relation {
	project := &pb.Project{Input: r.plan}
	if names != nil {
		project.Input = &pb.Relation{RelType: &pb.Relation_ToDf{ToDf: &pb.ToDF{Input: r.plan, ColumnNames: names}}}
	}
	for _, text := range expressions {
		project.Expressions = append(project.Expressions, unparsed(text))
	}
	return &Relation{client: r.client, plan: &pb.Relation{RelType: &pb.Relation_Project{Project: project}}}
}

func unparsed(text string) *pb.Expression {
	return &pb.Expression{ExprType: &pb.Expression_ExpressionString_{ExpressionString: &pb.Expression_ExpressionString{Expression: text}}}
}

func readArrow(data []byte, fields []types.Field, emit func(*vector.Batch) error) error {
	const unreadable = "cannot read the rows that the cluster sent: %w"
	reader, err := ipc.NewReader(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf(unreadable, err)
	}
	defer reader.Release()
	for reader.Next() {
		batch, err := arrowconv.Batch(fields, reader.RecordBatch())
		if err != nil {
			return fmt.Errorf(unreadable, err)
		}
		if err := batch.Each(vector.BatchRows, emit); err != nil {
			return err
		}
	}
	if err := reader.Err(); err != nil {
		return fmt.Errorf(unreadable, err)
	}
	return nil
}

// Write has the cluster write the rows to a new folder. It fails if the path exists,
// because Spark would empty it before it knew that the query succeeds.
func (r *Relation) Write(ctx context.Context, path, format string, options map[string]string, partitionBy []string) error {
	return r.client.command(ctx, &pb.Command{CommandType: &pb.Command_WriteOperation{WriteOperation: &pb.WriteOperation{
		Input: r.plan, SaveType: &pb.WriteOperation_Path{Path: path}, Source: &format, Options: options,
		PartitioningColumns: partitionBy, Mode: pb.WriteOperation_SAVE_MODE_ERROR_IF_EXISTS,
	}}})
}

func (c *Client) command(ctx context.Context, command *pb.Command) error {
	return c.execute(ctx, commandPlan(command), discard)
}

func discard(*pb.ExecutePlanResponse) error { return nil }
