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

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// reattachPause keeps a server that is away, or has nothing to say, from being asked in a tight loop.
const reattachPause = 100 * time.Millisecond

// operation is one run of a plan. It is reattachable, as only then does Spark send no faster than the client reads.
// The server ends such a stream every two minutes, and the client asks for what follows the last response that it took.
type operation struct {
	client *Client
	id     string
	each   func(*pb.ExecutePlanResponse) error

	responses    int
	lastResponse string
	complete     bool
	// refusal is an error that came from this side.
	refusal error
	// taken holds the newest response that the server has yet to be told to forget.
	taken chan string
}

// execute runs a plan and passes on each response. If it ends early, so does the work on the cluster.
func (c *Client) execute(ctx context.Context, plan *pb.Plan, each func(*pb.ExecutePlanResponse) error) error {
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
func (o *operation) follow(ctx context.Context, plan *pb.Plan) error {
	c := o.client
	err := stream(ctx, o, c.service.ExecutePlan, c.executeRequest(o.id, plan))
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
		if err != nil && (!c.isPassing(err) || !c.answered.Load() || time.Since(brokenSince) > c.patience/3) {
			return c.outcome(ctx, err)
		}
		if o.responses == seen {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-time.After(reattachPause):
			}
		}
		resume := c.reattachRequest(o.id)
		if o.lastResponse != "" {
			resume.LastResponseId = new(o.lastResponse)
		} else if o.responses > 0 {
			return &Error{Message: "the cluster at " + c.address.String() + " did not finish its answer, and cannot resume it; Spark 3.5 and later can"}
		}
		seen = o.responses
		err = stream(ctx, o, c.service.ReattachExecute, resume)
	}
}

// isPassing reports whether a stream broke in a way that leaves the operation running.
func (c *Client) isPassing(err error) bool {
	return status.Code(err) == codes.Unavailable || diag.Is(c.failureOf(err).class, diag.InvalidCursorDisconnected)
}

// stream makes one call, and takes its responses.
func stream[Request any](ctx context.Context, o *operation, m method[Request, grpc.ServerStreamingClient[pb.ExecutePlanResponse]], request Request) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	responses, err := send(ctx, o.client, m, request)
	if err != nil {
		return err
	}
	for !o.complete && o.refusal == nil {
		response, err := responses.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return o.client.noteFailure(err)
		}
		o.refusal = o.take(response)
	}
	return nil
}

func (o *operation) take(response *pb.ExecutePlanResponse) error {
	if err := o.client.recognize(response); err != nil {
		return err
	}
	if err := o.each(response); err != nil {
		return err
	}
	o.responses++
	o.lastResponse = response.GetResponseId()
	if o.complete = response.GetResultComplete() != nil; !o.complete && o.lastResponse != "" {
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
			release := o.client.releaseRequest(o.id)
			release.Release = &pb.ReleaseExecuteRequest_ReleaseUntil_{ReleaseUntil: &pb.ReleaseExecuteRequest_ReleaseUntil{ResponseId: id}}
			// After a failure, the next release covers this one.
			_, _ = invoke(ctx, o.client, o.client.service.ReleaseExecute, release)
		}
	}
}

// end stops the operation if it may still be running, and frees what the server holds for it.
func (o *operation) end() {
	ctx, cancel := farewell()
	defer cancel()
	c := o.client
	if !o.complete {
		_, _ = invoke(ctx, c, c.service.Interrupt, c.interruptRequest(o.id))
	}
	release := c.releaseRequest(o.id)
	release.Release = &pb.ReleaseExecuteRequest_ReleaseAll_{ReleaseAll: &pb.ReleaseExecuteRequest_ReleaseAll{}}
	_, _ = invoke(ctx, c, c.service.ReleaseExecute, release)
}
