package cluster

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

// response is any answer of the server's. Each names its session.
type response interface {
	GetSessionId() string
	GetServerSideSessionId() string
}

// method is a call of the service.
type method[Request, Result any] func(context.Context, Request, ...grpc.CallOption) (Result, error)

// send starts a call with the address's headers, unless the session is lost.
func send[Request, Result any](ctx context.Context, c *Client, m method[Request, Result], request Request) (result Result, err error) {
	if _, lost := c.identity.current(); lost != nil {
		return result, lost
	}
	ctx = metadata.AppendToOutgoingContext(ctx, c.address.headers...)
	if c.address.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+c.address.token)
	}
	result, err = m(ctx, request)
	return result, c.noteFailure(err)
}

// invoke makes a request that has one response, and checks whose session answered.
func invoke[Request any, Response response](ctx context.Context, c *Client, m method[Request, Response], request Request) (Response, error) {
	answer, err := send(ctx, c, m, request)
	if err != nil {
		return answer, err
	}
	return answer, c.recognize(answer)
}

// call is invoke for an answer that the user waits for: it gives up on a dead server, and fails in plain words.
func call[Request any, Response response](ctx context.Context, c *Client, m method[Request, Response], request Request) (Response, error) {
	ctx, stop := c.watch(ctx)
	defer stop()
	answer, err := invoke(ctx, c, m, request)
	return answer, c.outcome(ctx, err)
}

func (c *Client) user() *pb.UserContext { return &pb.UserContext{UserId: c.address.user} }

// observed returns the server's own name for the session, or nil while it has given none.
func (c *Client) observed() *string {
	if serverSide, _ := c.identity.current(); serverSide != "" {
		return &serverSide
	}
	return nil
}

func (c *Client) analyzeRequest() *pb.AnalyzePlanRequest {
	return &pb.AnalyzePlanRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
	}
}

func (c *Client) configRequest(operation *pb.ConfigRequest_Operation) *pb.ConfigRequest {
	return &pb.ConfigRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		Operation: operation,
	}
}

func (c *Client) executeRequest(operation string, plan *pb.Plan) *pb.ExecutePlanRequest {
	return &pb.ExecutePlanRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		OperationId: &operation, Plan: plan,
		RequestOptions: []*pb.ExecutePlanRequest_RequestOption{{
			RequestOption: &pb.ExecutePlanRequest_RequestOption_ReattachOptions{ReattachOptions: &pb.ReattachOptions{Reattachable: true}},
		}},
	}
}

func (c *Client) reattachRequest(operation string) *pb.ReattachExecuteRequest {
	return &pb.ReattachExecuteRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		OperationId: operation,
	}
}

func (c *Client) releaseRequest(operation string) *pb.ReleaseExecuteRequest {
	return &pb.ReleaseExecuteRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		OperationId: operation,
	}
}

func (c *Client) interruptRequest(operation string) *pb.InterruptRequest {
	return &pb.InterruptRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID, Interrupt: &pb.InterruptRequest_OperationId{OperationId: operation},
	}
}

func (c *Client) errorDetailsRequest(id string) *pb.FetchErrorDetailsRequest {
	return &pb.FetchErrorDetailsRequest{
		SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent, ClientObservedServerSideSessionId: c.observed(),
		ErrorId: id,
	}
}

func (c *Client) releaseSessionRequest() *pb.ReleaseSessionRequest {
	return &pb.ReleaseSessionRequest{SessionId: c.session, UserContext: c.user(), ClientType: &c.address.agent}
}
