package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/protobuf/proto"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Relation is rows that the cluster can compute.
type Relation struct {
	client *Client
	plan   object
}

// Run has the cluster carry out a command, or only analyse a query, and returns the statement's rows.
func (c *Client) Run(ctx context.Context, statement Statement) (*Relation, error) {
	command, err := statement.command()
	if err != nil {
		return nil, err
	}
	var result struct{ Relation map[string]json.RawMessage }
	err = c.execute(ctx, object{"command": object{"sqlCommand": command}}, func(response proto.Message) error {
		if value, ok := member(response, "sql_command_result"); ok {
			return decode(value.Message().Interface(), &result)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	relation := &Relation{client: c, plan: object{}}
	for name, value := range result.Relation {
		relation.plan[name] = value
	}
	return relation, nil
}

// Schema returns the relation's columns.
func (r *Relation) Schema(ctx context.Context) ([]types.Field, error) {
	var answer struct{ Schema struct{ Schema dataType } }
	if err := r.analyze(ctx, object{"schema": object{"plan": object{"root": r.plan}}}, &answer); err != nil {
		return nil, err
	}
	row, err := answer.Schema.Schema.convert()
	return row.Fields, err
}

func (r *Relation) explain(ctx context.Context, mode string) (string, error) {
	var answer struct {
		Explain struct{ ExplainString string }
	}
	err := r.analyze(ctx, object{"explain": object{"plan": object{"root": r.plan}, "explainMode": mode}}, &answer)
	return answer.Explain.ExplainString, err
}

func (r *Relation) analyze(ctx context.Context, question object, answer any) error {
	response, err := r.client.call(ctx, "AnalyzePlan", question)
	if err != nil {
		return err
	}
	return decode(response, answer)
}

// Read computes the rows and passes them on as they arrive. The fields are those of Schema.
func (r *Relation) Read(ctx context.Context, fields []types.Field, emit func(*vector.Batch) error) error {
	var rows int64
	count := func(b *vector.Batch) error {
		rows += int64(b.Len)
		return emit(b)
	}
	return r.client.execute(ctx, object{"root": r.plan}, func(response proto.Message) error {
		data, ok := member(response, "arrow_batch", "data")
		if !ok {
			return nil
		}
		first := rows
		if start, ok := member(response, "arrow_batch", "start_offset"); ok && start.Int() != first {
			return fmt.Errorf("the cluster sent the rows from %d on, where those from %d were due", start.Int(), first)
		}
		if err := readArrow(data.Bytes(), fields, count); err != nil {
			return err
		}
		if promised, ok := member(response, "arrow_batch", "row_count"); ok && promised.Int() != rows-first {
			return fmt.Errorf("the cluster sent %d rows in a batch of %d", rows-first, promised.Int())
		}
		return nil
	})
}

// Select returns expressions, given as SQL, over the relation's columns, which names renames in order if it is not nil.
func (r *Relation) Select(names []string, expressions ...string) *Relation {
	input, items := r.plan, make([]object, len(expressions))
	if names != nil {
		input = object{"toDf": object{"input": input, "columnNames": names}}
	}
	for i, text := range expressions {
		items[i] = object{"expressionString": object{"expression": text}}
	}
	return &Relation{client: r.client, plan: object{"project": object{"input": input, "expressions": items}}}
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
	return r.client.command(ctx, object{"writeOperation": object{
		"input": r.plan, "path": path, "source": format, "options": options,
		"partitioningColumns": partitionBy, "mode": "SAVE_MODE_ERROR_IF_EXISTS",
	}})
}

func (c *Client) command(ctx context.Context, command object) error {
	return c.execute(ctx, object{"command": command}, func(proto.Message) error { return nil })
}
