package cluster

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// spark plays a server that keeps a session's settings, and notes what it is asked.
type spark struct {
	sync.Mutex
	// serverSide is empty for Spark 3.5. A server that is lax does not check it.
	serverSide string
	lax        bool
	settings   map[string]string
	// streams holds the answers to the next calls that run a plan. After them, each completes at once.
	streams  []stream
	requests map[string][]proto.Message
}

type stream struct {
	responses []object
	err       error
}

func (s *spark) start(t *testing.T, parameters string) *Client {
	s.requests = map[string][]proto.Message{}
	if s.settings == nil {
		s.settings = map[string]string{}
	}
	_, port := serveAnswers(t, s.answer)
	return connect(t, "sc://127.0.0.1:%d/;"+parameters, port)
}

func (s *spark) answer(_ context.Context, method string, request proto.Message) ([]object, error) {
	s.Lock()
	defer s.Unlock()
	if seen := textOf(request, "client_observed_server_side_session_id"); seen != "" && seen != s.serverSide && !s.lax {
		return nil, status.Error(codes.Internal, "[INVALID_HANDLE.SESSION_CHANGED] The handle is invalid.")
	}
	s.requests[method] = append(s.requests[method], request)
	next := stream{responses: []object{{}}}
	switch method {
	case "Config":
		next.responses[0], next.err = s.configure(request)
	case "ExecutePlan", "ReattachExecute":
		if next.responses[0] = completion("end"); len(s.streams) > 0 {
			next, s.streams = s.streams[0], s.streams[1:]
		}
	}
	for _, response := range next.responses {
		response["serverSideSessionId"] = s.serverSide
	}
	return next.responses, next.err
}

func (s *spark) configure(request proto.Message) (object, error) {
	var config struct {
		Operation struct {
			Set              struct{ Pairs []struct{ Key, Value string } }
			GetOption, Unset struct{ Keys []string }
		}
	}
	err := decode(request, &config)
	for _, pair := range config.Operation.Set.Pairs {
		s.settings[pair.Key] = pair.Value
	}
	for _, key := range config.Operation.Unset.Keys {
		delete(s.settings, key)
	}
	var pairs []object
	for _, key := range config.Operation.GetOption.Keys {
		if value, ok := s.settings[key]; ok {
			pairs = append(pairs, object{"key": key, "value": value})
		}
	}
	return object{"pairs": pairs}, err
}

func (s *spark) received(method string) []proto.Message {
	s.Lock()
	defer s.Unlock()
	return slices.Clone(s.requests[method])
}

func completion(id string) object { return object{"responseId": id, "resultComplete": object{}} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingRunsInASessionThatWasReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		server *spark
		change func(*spark)
	}{
		"restart":        {&spark{serverSide: "a"}, func(s *spark) { s.serverSide = "b" }},
		"restart of 3.5": {&spark{settings: map[string]string{"spark.app.id": "a"}}, func(s *spark) { s.settings["spark.app.id"] = "b" }},
		"expiry on 3.5":  {&spark{}, func(s *spark) { clear(s.settings) }},
	} {
		client := c.server.start(t, "")
		must(t, client.Set(t.Context(), SubstituteKey, "false"))
		_, err := client.Run(t.Context(), Statement{Text: "USE staging"})
		must(t, err)
		c.server.Lock()
		c.change(c.server)
		c.server.Unlock()
		expectFailure(t, client, "has restarted or ended the session")
		expectFailure(t, client, "has restarted or ended the session")
		if ran := len(c.server.received("ExecutePlan")); ran != 1 {
			t.Errorf("%s: the server ran %d statements", name, ran)
		}
	}
}

func TestResponsesOfAnotherSessionAreRefused(t *testing.T) {
	server := &spark{serverSide: "a", lax: true}
	client := server.start(t, "")
	_, err := client.Run(t.Context(), Statement{Text: "USE staging"})
	must(t, err)
	for _, method := range []string{"ExecutePlan", "ReleaseExecute"} {
		if got := textOf(server.received(method)[0], "client_observed_server_side_session_id"); got != "a" {
			t.Errorf("%s names the session %q", method, got)
		}
	}
	server.Lock()
	server.serverSide = "b"
	server.Unlock()
	expectFailure(t, client, "has restarted or ended the session")
}

func TestStreamsAreResumedAndReleased(t *testing.T) {
	server := &spark{serverSide: "a", streams: []stream{
		{responses: []object{{"responseId": "1"}, {"responseId": "2"}}},
		{},
		{responses: []object{{"responseId": "3"}}, err: status.Error(codes.Unavailable, "a proxy hung up")},
		{responses: []object{completion("4")}},
	}}
	var got []string
	must(t, server.start(t, "").execute(t.Context(), object{}, func(response proto.Message) error {
		got = append(got, textOf(response, "response_id"))
		return nil
	}))
	for _, request := range server.received("ReattachExecute") {
		got = append(got, "after "+textOf(request, "last_response_id"))
	}
	if want := "1,2,3,4,after 2,after 2,after 3"; strings.Join(got, ",") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	plans := server.received("ExecutePlan")
	if len(plans) != 1 || !strings.Contains(strings.ReplaceAll(fmt.Sprint(plans[0]), " ", ""), "reattachable:true") {
		t.Errorf("the plans were %v", plans)
	}
	var until, all bool
	for _, request := range server.received("ReleaseExecute") {
		_, isAll := member(request, "release_all")
		until, all = until || !isAll, all || isAll
	}
	if !until || !all || len(server.received("Interrupt")) > 0 {
		t.Errorf("the releases were %v", server.received("ReleaseExecute"))
	}
}

func TestAnswerThatCannotBeResumed(t *testing.T) {
	forgotten := status.Error(codes.Internal, "[INVALID_HANDLE.OPERATION_NOT_FOUND] Operation not found.")
	server := &spark{streams: []stream{{}, {err: forgotten}, {responses: []object{{}}}}}
	client := server.start(t, "")
	expectFailure(t, client, "OPERATION_NOT_FOUND")
	expectFailure(t, client, "did not finish its answer")
	if ran := len(server.received("ExecutePlan")); ran != 2 {
		t.Errorf("two statements ran %d times", ran)
	}
}

func TestParametersTravelWhereSpark35Looks(t *testing.T) {
	server := &spark{}
	client := server.start(t, "")
	_, err := client.Run(t.Context(), Statement{Text: "SELECT ?, :b",
		Positional: []*logical.Literal{logical.Int(types.Int32, 7)}, Named: map[string]*logical.Literal{"b": logical.Bool(true)}})
	must(t, err)
	args, _ := member(server.received("ExecutePlan")[0], "plan", "command", "sql_command", "args")
	if args.Map().Len() != 2 {
		t.Errorf("got %v", server.received("ExecutePlan"))
	}
	broken := &logical.Literal{Type: types.String, Value: types.Value{Str: "\xff"}}
	if _, err := client.Run(t.Context(), Statement{Text: "SELECT ?", Positional: []*logical.Literal{broken}}); err == nil {
		t.Error("a string that is not UTF-8 was sent")
	}
}

func uploadNumbers(t *testing.T, client *Client, batches int) error {
	rows, err := client.Upload([]types.Field{{Name: "n", Type: types.Int64}}, func(emit func(*vector.Batch) error) error {
		b := vector.NewBatch([]types.Type{types.Int64})
		for b.Len = 0; b.Len < 1000; b.Len++ {
			b.Cols[0].AppendValue(types.IntValue(int64(b.Len)))
		}
		for range batches {
			if err := emit(b); err != nil {
				return err
			}
		}
		return nil
	})
	must(t, err)
	return rows.Define(t.Context(), "t")
}

func TestUploadIsOneBatch(t *testing.T) {
	server := &spark{}
	must(t, uploadNumbers(t, server.start(t, ""), 5))
	data, _ := member(server.received("ExecutePlan")[0], "plan", "command", "create_dataframe_view", "input", "local_relation", "data")
	reader, err := ipc.NewReader(bytes.NewReader(data.Bytes()))
	must(t, err)
	defer reader.Release()
	if !reader.Next() || reader.RecordBatch().NumRows() != 5000 || reader.Next() {
		t.Error("the first batch does not hold all 5000 rows")
	}
}

func TestMessageSizeIsApplied(t *testing.T) {
	server := &spark{streams: []stream{{responses: []object{{"responseId": "1", "arrowBatch": object{"data": make([]byte, 20000)}}}}}}
	client := server.start(t, "grpc_max_message_size=10000")
	expectFailure(t, client, "grpc_max_message_size")
	must(t, uploadNumbers(t, client, 1))
	if err := uploadNumbers(t, client, 2); err == nil || !strings.Contains(err.Error(), "grpc_max_message_size") {
		t.Errorf("got error %v", err)
	}
	if len(client.address.headers) > 0 {
		t.Errorf("sent the headers %v", client.address.headers)
	}
}

func TestJoinedSessionGetsItsSettingsBack(t *testing.T) {
	server := &spark{serverSide: "a", settings: map[string]string{"theirs": "1", "empty": ""}}
	client := server.start(t, "session_id=7b1e6c52-3f0a-4c1d-9a55-0d2f4e8b6a10")
	for _, key := range []string{"theirs", "theirs", "empty", "new", "kept"} {
		must(t, client.Set(t.Context(), key, "2"))
	}
	client.Keep("kept")
	must(t, client.Close())
	released := server.received("ReleaseSession")
	if want := map[string]string{"theirs": "1", "empty": "", "kept": "2"}; !maps.Equal(server.settings, want) || len(released) > 0 {
		t.Errorf("left the settings %v, after %d releases", server.settings, len(released))
	}
}
