package cluster

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// reattachPause keeps a server that is away, or has nothing to say, from being asked in a tight loop.
const reattachPause = 100 * time.Millisecond

// operation is one run of a plan. It is reattachable, as only then does Spark send no faster than the client reads.
// The server ends such a stream every two minutes, and the client asks for what follows the last response that it took.
type operation struct {
	client *Client
	id     string
	each   func(proto.Message) error

	responses    int
	lastResponse string
	complete     bool
	// refusal is an error that came from this side.
	refusal error
	// taken holds the newest response that the server has yet to be told to forget.
	taken chan string
}

// execute runs a plan and passes on each response. If it ends early, so does the work on the cluster.
func (c *Client) execute(ctx context.Context, plan object, each func(proto.Message) error) error {
	if err := c.confirmSession(ctx); err != nil {
		return err
	}
	o := &operation{client: c, id: uuid.NewString(), each: each, taken: make(chan string, 1)}
	defer o.end()
	ctx, stop := c.watch(ctx)
	var releaser sync.WaitGroup
	defer releaser.Wait()
	defer stop()
	releaser.Go(func() { o.releaseTaken(ctx) })
	return o.follow(ctx, plan)
}

// follow reads streams until one says that the result is complete. The plan is sent only once, as it may be a write.
func (o *operation) follow(ctx context.Context, plan object) error {
	c := o.client
	err := o.stream(ctx, "ExecutePlan", object{"plan": plan, "requestOptions": []object{{"reattachOptions": object{"reattachable": true}}}})
	var brokenSince time.Time
	for seen := 0; ; {
		if o.refusal != nil || o.complete {
			return o.refusal
		}
		if err == nil || o.responses > seen {
			brokenSince = time.Time{}
		}
		if err != nil && brokenSince.IsZero() {
			brokenSince = time.Now()
		}
		if err != nil && (!isPassing(err) || !c.answered.Load() || time.Since(brokenSince) > c.patience/3) {
			return c.outcome(ctx, err)
		}
		if o.responses == seen {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-time.After(reattachPause):
			}
		}
		position := object{}
		if o.lastResponse != "" {
			position["lastResponseId"] = o.lastResponse
		} else if o.responses > 0 {
			return &Error{Message: "the cluster at " + c.address.String() + " did not finish its answer, and cannot resume it; Spark 3.5 and later can"}
		}
		seen = o.responses
		err = o.stream(ctx, "ReattachExecute", position)
	}
}

// isPassing reports whether a stream broke in a way that leaves the operation running.
func isPassing(err error) bool {
	return status.Code(err) == codes.Unavailable || classOf(err) == "INVALID_CURSOR.DISCONNECTED"
}

// stream makes one call, and takes its responses.
func (o *operation) stream(ctx context.Context, method string, fields object) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	fields["operationId"] = o.id
	ctx, request, err := o.client.request(ctx, method, fields)
	if err != nil {
		return err
	}
	stream, err := o.client.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, service+method)
	if err != nil {
		return err
	}
	// After io.EOF from SendMsg, RecvMsg has the cause.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err := stream.CloseSend(); err != nil {
		return err
	}
	for !o.complete && o.refusal == nil {
		response, err := newMessage("ExecutePlanResponse")
		if err != nil {
			return err
		}
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return o.client.noteFailure(err)
		}
		o.refusal = o.take(response)
	}
	return nil
}

func (o *operation) take(response proto.Message) error {
	if err := o.client.recognize(response); err != nil {
		return err
	}
	if err := o.each(response); err != nil {
		return err
	}
	o.responses++
	o.lastResponse = textOf(response, "response_id")
	if _, o.complete = member(response, "result_complete"); !o.complete && o.lastResponse != "" {
		select {
		case <-o.taken:
		default:
		}
		o.taken <- o.lastResponse
	}
	return nil
}

// releaseTaken lets the server forget responses, without holding up the reader.
func (o *operation) releaseTaken(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-o.taken:
			// After a failure, the next release covers this one.
			_, _ = o.client.invoke(ctx, "ReleaseExecute", object{"operationId": o.id, "releaseUntil": object{"responseId": id}})
		}
	}
}

// end stops the operation if it may still be running, and frees what the server holds for it.
func (o *operation) end() {
	ctx, cancel := farewell()
	defer cancel()
	if !o.complete {
		_, _ = o.client.invoke(ctx, "Interrupt", object{"interruptType": "INTERRUPT_TYPE_OPERATION_ID", "operationId": o.id})
	}
	_, _ = o.client.invoke(ctx, "ReleaseExecute", object{"operationId": o.id, "releaseAll": object{}})
}
