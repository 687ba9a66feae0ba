package cluster

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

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
		if ran := len(received[*pb.ExecutePlanRequest](c.server)); ran != 1 {
			t.Errorf("%s: the server ran %d statements", name, ran)
		}
	}
}

func TestResponsesOfAnotherSessionAreRefused(t *testing.T) {
	server := &spark{serverSide: "a", lax: true}
	client := server.start(t, "")
	_, err := client.Run(t.Context(), Statement{Text: "USE staging"})
	must(t, err)
	run, release := received[*pb.ExecutePlanRequest](server)[0], received[*pb.ReleaseExecuteRequest](server)[0]
	if run.GetClientObservedServerSideSessionId() != "a" || release.GetClientObservedServerSideSessionId() != "a" {
		t.Errorf("the session is not named in both %v and %v", run, release)
	}
	server.Lock()
	server.serverSide = "b"
	server.Unlock()
	expectFailure(t, client, "has restarted or ended the session")
}

func TestStreamsAreResumedAndReleased(t *testing.T) {
	server := &spark{serverSide: "a", answers: []answer{
		{responses: []*pb.ExecutePlanResponse{{ResponseId: "1"}, {ResponseId: "2"}}},
		{},
		{responses: []*pb.ExecutePlanResponse{{ResponseId: "3"}}, err: status.Error(codes.Unavailable, "a proxy hung up")},
		completion("4"),
	}}
	var got []string
	must(t, server.start(t, "").execute(t.Context(), &pb.Plan{}, func(response *pb.ExecutePlanResponse) error {
		got = append(got, response.GetResponseId())
		return nil
	}))
	for _, request := range received[*pb.ReattachExecuteRequest](server) {
		got = append(got, "after "+request.GetLastResponseId())
	}
	if want := "1,2,3,4,after 2,after 2,after 3"; strings.Join(got, ",") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	plans := received[*pb.ExecutePlanRequest](server)
	if len(plans) != 1 || !plans[0].GetRequestOptions()[0].GetReattachOptions().GetReattachable() {
		t.Errorf("the plans were %v", plans)
	}
	var until, all bool
	for _, request := range received[*pb.ReleaseExecuteRequest](server) {
		isAll := request.GetReleaseAll() != nil
		until, all = until || !isAll, all || isAll
	}
	if !until || !all || len(received[*pb.InterruptRequest](server)) > 0 {
		t.Errorf("the releases were %v", received[*pb.ReleaseExecuteRequest](server))
	}
}

func TestAnswerThatCannotBeResumed(t *testing.T) {
	forgotten := status.Error(codes.Internal, "[INVALID_HANDLE.OPERATION_NOT_FOUND] Operation not found.")
	server := &spark{answers: []answer{{}, {err: forgotten}, {responses: []*pb.ExecutePlanResponse{{}}}}}
	client := server.start(t, "")
	expectFailure(t, client, "OPERATION_NOT_FOUND")
	expectFailure(t, client, "did not finish its answer")
	if ran := len(received[*pb.ExecutePlanRequest](server)); ran != 2 {
		t.Errorf("two statements ran %d times", ran)
	}
}

func TestParametersTravelWhereSpark35Looks(t *testing.T) {
	server := &spark{}
	client := server.start(t, "")
	_, err := client.Run(t.Context(), Statement{Text: "SELECT ?, :b",
		Positional: []*logical.Literal{logical.Int(types.Int32, 7)}, Named: map[string]*logical.Literal{"b": logical.Bool(true)}})
	must(t, err)
	if args := received[*pb.ExecutePlanRequest](server)[0].GetPlan().GetCommand().GetSqlCommand().GetArgs(); len(args) != 2 {
		t.Errorf("got %v", received[*pb.ExecutePlanRequest](server))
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
	data := received[*pb.ExecutePlanRequest](server)[0].GetPlan().GetCommand().GetCreateDataframeView().GetInput().GetLocalRelation().GetData()
	reader, err := ipc.NewReader(bytes.NewReader(data))
	must(t, err)
	defer reader.Release()
	if !reader.Next() || reader.RecordBatch().NumRows() != 5000 || reader.Next() {
		t.Error("the first batch does not hold all 5000 rows")
	}
}

func TestMessageSizeIsApplied(t *testing.T) {
	large := &pb.ExecutePlanResponse_ArrowBatch_{ArrowBatch: &pb.ExecutePlanResponse_ArrowBatch{Data: make([]byte, 20000)}}
	server := &spark{answers: []answer{{responses: []*pb.ExecutePlanResponse{{ResponseId: "1", ResponseType: large}}}}}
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
	client.CancelLoan("kept")
	must(t, client.Close())
	released := received[*pb.ReleaseSessionRequest](server)
	if want := map[string]string{"theirs": "1", "empty": "", "kept": "2"}; !maps.Equal(server.settings, want) || len(released) > 0 {
		t.Errorf("left the settings %v, after %d releases", server.settings, len(released))
	}
}
