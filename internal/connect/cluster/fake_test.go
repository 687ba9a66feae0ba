package cluster

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

// spark plays a server that keeps a session's settings, and notes what it is asked.
type spark struct {
	pb.UnimplementedSparkConnectServiceServer
	// misbehave, if set, sees each request first, and may fail it.
	misbehave func(context.Context, proto.Message) error

	sync.Mutex
	// serverSide is empty for Spark 3.5. A server that is lax does not check it.
	serverSide string
	lax        bool
	settings   map[string]string
	// answers holds those to the next calls that run a plan. After them, each completes at once.
	answers  []answer
	requests []proto.Message
}

// answer is the responses of one stream, and the error that follows them.
type answer struct {
	responses []*pb.ExecutePlanResponse
	err       error
}

// listen starts the server on loopback, and returns it with its port.
func (s *spark) listen(t *testing.T, options ...grpc.ServerOption) (*grpc.Server, int) {
	if s.settings == nil {
		s.settings = map[string]string{}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer(options...)
	pb.RegisterSparkConnectServiceServer(server, s)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return server, listener.Addr().(*net.TCPAddr).Port
}

func (s *spark) start(t *testing.T, parameters string) *Client {
	_, port := s.listen(t)
	return connect(t, "sc://127.0.0.1:%d/;"+parameters, port)
}

func connect(t *testing.T, format string, port int) *Client {
	client, err := NewClient(fmt.Sprintf(format, port))
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// admit notes a request, which names the session that its client last saw, and returns the present one.
func (s *spark) admit(ctx context.Context, request proto.Message, observed string) (string, error) {
	if s.misbehave != nil {
		if err := s.misbehave(ctx, request); err != nil {
			return "", err
		}
	}
	s.Lock()
	defer s.Unlock()
	if observed != "" && observed != s.serverSide && !s.lax {
		return "", status.Error(codes.Internal, "[INVALID_HANDLE.SESSION_CHANGED] The handle is invalid.")
	}
	s.requests = append(s.requests, request)
	return s.serverSide, nil
}

func received[Request proto.Message](s *spark) (requests []Request) {
	s.Lock()
	defer s.Unlock()
	for _, message := range s.requests {
		if request, ok := message.(Request); ok {
			requests = append(requests, request)
		}
	}
	return requests
}

func (s *spark) AnalyzePlan(ctx context.Context, request *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	session, err := s.admit(ctx, request, request.GetClientObservedServerSideSessionId())
	return &pb.AnalyzePlanResponse{ServerSideSessionId: session}, err
}

func (s *spark) Interrupt(ctx context.Context, request *pb.InterruptRequest) (*pb.InterruptResponse, error) {
	session, err := s.admit(ctx, request, request.GetClientObservedServerSideSessionId())
	return &pb.InterruptResponse{ServerSideSessionId: session}, err
}

func (s *spark) ReleaseExecute(ctx context.Context, request *pb.ReleaseExecuteRequest) (*pb.ReleaseExecuteResponse, error) {
	session, err := s.admit(ctx, request, request.GetClientObservedServerSideSessionId())
	return &pb.ReleaseExecuteResponse{ServerSideSessionId: session}, err
}

func (s *spark) ReleaseSession(ctx context.Context, request *pb.ReleaseSessionRequest) (*pb.ReleaseSessionResponse, error) {
	session, err := s.admit(ctx, request, "")
	return &pb.ReleaseSessionResponse{ServerSideSessionId: session}, err
}

func (s *spark) Config(ctx context.Context, request *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	session, err := s.admit(ctx, request, request.GetClientObservedServerSideSessionId())
	if err != nil {
		return nil, err
	}
	s.Lock()
	defer s.Unlock()
	response, operation := &pb.ConfigResponse{ServerSideSessionId: session}, request.GetOperation()
	for _, pair := range operation.GetSet().GetPairs() {
		s.settings[pair.GetKey()] = pair.GetValue()
	}
	for _, key := range operation.GetUnset().GetKeys() {
		delete(s.settings, key)
	}
	for _, key := range operation.GetGetOption().GetKeys() {
		if value, ok := s.settings[key]; ok {
			response.Pairs = append(response.Pairs, &pb.KeyValue{Key: key, Value: &value})
		}
	}
	return response, nil
}

type responseStream = grpc.ServerStreamingServer[pb.ExecutePlanResponse]

func (s *spark) ExecutePlan(request *pb.ExecutePlanRequest, out responseStream) error {
	return s.respond(request, request.GetClientObservedServerSideSessionId(), out)
}

func (s *spark) ReattachExecute(request *pb.ReattachExecuteRequest, out responseStream) error {
	return s.respond(request, request.GetClientObservedServerSideSessionId(), out)
}

func (s *spark) respond(request proto.Message, observed string, out responseStream) error {
	session, err := s.admit(out.Context(), request, observed)
	if err != nil {
		return err
	}
	next := s.nextAnswer()
	for _, response := range next.responses {
		response.ServerSideSessionId = session
		if err := out.Send(response); err != nil {
			return err
		}
	}
	return next.err
}

func (s *spark) nextAnswer() answer {
	s.Lock()
	defer s.Unlock()
	if len(s.answers) == 0 {
		return completion("end")
	}
	next := s.answers[0]
	s.answers = slices.Delete(s.answers, 0, 1)
	return next
}

func completion(id string) answer {
	complete := &pb.ExecutePlanResponse_ResultComplete_{ResultComplete: &pb.ExecutePlanResponse_ResultComplete{}}
	return answer{responses: []*pb.ExecutePlanResponse{{ResponseId: id, ResponseType: complete}}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
