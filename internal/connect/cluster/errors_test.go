package cluster

import (
	"context"
	"errors"
	"maps"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func TestAFailureKeepsTheClustersClass(t *testing.T) {
	const message = "[A_LATER.CLASS] No entry for hush."
	detailed, err := status.New(codes.Internal, message).WithDetails(&errdetails.ErrorInfo{Metadata: map[string]string{
		"errorClass": "A_LATER.CLASS", "sqlState": "42000", "messageParameters": `{"user": "hush"}`,
	}})
	if err != nil {
		t.Fatal(err)
	}
	for sent, want := range map[*status.Status]diag.Classified{
		detailed:                            {SQLState: "42000", Parameters: map[string]string{"user": "<token>"}},
		status.New(codes.Internal, message): {}, // as Spark 3.5 sends it
	} {
		_, port := serve(t, func(context.Context, proto.Message) error { return sent.Err() })
		_, err := connect(t, "sc://localhost:%d/;token=hush", port).Run(t.Context(), Statement{Text: "SELECT 1"})
		got, ok := errors.AsType[*diag.Classified](err)
		if !ok || got.Class != "A_LATER.CLASS" || got.SQLState != want.SQLState || !maps.Equal(got.Parameters, want.Parameters) ||
			err.Error() != "Spark: [A_LATER.CLASS] No entry for <token>." {
			t.Errorf("got %#v in %v", got, err)
		}
	}
}
