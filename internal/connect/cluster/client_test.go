package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// serve starts a server that misbehaves, and returns it with its port.
func serve(t *testing.T, misbehave func(context.Context, proto.Message) error, options ...grpc.ServerOption) (*grpc.Server, int) {
	return (&spark{misbehave: misbehave}).listen(t, options...)
}

func expectFailure(t *testing.T, client *Client, want string) {
	t.Helper()
	_, err := client.Run(t.Context(), Statement{Text: "SELECT 1"})
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
		t.Errorf("got error %v, want one with %q and no token", err, want)
	}
}

func TestAddresses(t *testing.T) {
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "")
	for text, want := range map[string]string{
		"sc://host":                        "host:15002 false  []",
		"sc://[::1]:443/;use_ssl=true":     "[::1]:443 true  []",
		"sc://host:1/;token=a%3Bb==;x-y=z": "host:1 true a;b== [x-y z]",
		"sc://localhost/;token=t":          "localhost:15002 false t []",
	} {
		a, err := parseAddress(text)
		if got := fmt.Sprintf("%s %t %s %v", a, a.secure(), a.token, a.headers); err != nil || got != want {
			t.Errorf("%s: got %q and error %v, want %q", text, got, err, want)
		}
	}
	for _, text := range []string{
		"host:15002/;token=hush", "sc://host:port/;token=hush", "sc://host/token=hush", "sc://host?token=hush", "sc://me:hush@host",
		"sc://host/;hush", "sc://host/;token=hush%", "sc://host/;use_ssl=hush", "sc://host/;session_id=hush",
		"sc://host/;grpc_max_message_size=hush", "sc://host/;grpc_max_message_size=0",
	} {
		if _, err := parseAddress(text); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got error %v", text, err)
		}
	}
}

func TestTokenIsSentAndNeverShown(t *testing.T) {
	_, port := serve(t, func(ctx context.Context, _ proto.Message) error {
		return status.Errorf(codes.Unauthenticated, "%s from %s", metadata.ValueFromIncomingContext(ctx, "authorization"), metadata.ValueFromIncomingContext(ctx, "team"))
	})
	expectFailure(t, connect(t, "sc://localhost:%d/;token=hush;team=red", port), "refused the credentials: [Bearer <token>] from [red]")
	expectFailure(t, connect(t, "sc://127.0.0.1:%d/;token=hush", port), "TLS")
}

func TestUntrustedCertificateIsRefused(t *testing.T) {
	https := httptest.NewTLSServer(nil)
	https.Close()
	_, port := serve(t, func(context.Context, proto.Message) error { return nil },
		grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: https.TLS.Certificates})))
	expectFailure(t, connect(t, "sc://127.0.0.1:%d/;use_ssl=true;token=hush", port), "certificate")
}

func TestServerThatDies(t *testing.T) {
	running := make(chan struct{})
	server, port := serve(t, func(ctx context.Context, request proto.Message) error {
		if _, runs := request.(*pb.ExecutePlanRequest); runs {
			close(running)
			<-ctx.Done()
		}
		return ctx.Err()
	})
	client := connect(t, "sc://127.0.0.1:%d", port)
	client.patience = 600 * time.Millisecond
	if err := client.Set(t.Context(), "k", "v"); err != nil {
		t.Fatal(err)
	}
	go func() {
		<-running
		server.Stop()
	}()
	expectFailure(t, client, "lost the connection to the cluster at 127.0.0.1")
	expectFailure(t, connect(t, "sc://127.0.0.1:%d", port), "cannot reach the cluster at 127.0.0.1")
}

func TestServerThatShutsDown(t *testing.T) {
	_, port := serve(t, func(context.Context, proto.Message) error {
		return status.Error(codes.Internal, "Cannot call methods on a stopped SparkContext.\nThis stopped SparkContext was created at:")
	})
	expectFailure(t, connect(t, "sc://127.0.0.1:%d", port), "is shutting down")
}

func TestServerThatFreezes(t *testing.T) {
	_, port := serve(t, func(ctx context.Context, request proto.Message) error {
		switch request.(type) {
		case *pb.ExecutePlanRequest, *pb.ReattachExecuteRequest, *pb.AnalyzePlanRequest:
			<-ctx.Done()
		}
		return ctx.Err()
	})
	client := connect(t, "sc://127.0.0.1:%d", port)
	client.patience = 60 * time.Millisecond
	expectFailure(t, client, "has not answered")
}

func TestResultThatIsTooLarge(t *testing.T) {
	_, port := serve(t, func(context.Context, proto.Message) error {
		return status.Error(codes.Internal, "results are bigger than spark.driver.maxResultSize\n\tat org.apache")
	})
	expectFailure(t, connect(t, "sc://127.0.0.1:%d", port), "maxResultSize); have the cluster write")
}

func TestCancellingInterruptsTheOperation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	operations := make(chan string, 2)
	_, port := serve(t, func(call context.Context, request proto.Message) error {
		switch request := request.(type) {
		case *pb.InterruptRequest:
			operations <- request.GetOperationId()
		case *pb.ExecutePlanRequest:
			operations <- request.GetOperationId()
			cancel()
			<-call.Done()
		}
		return call.Err()
	})
	_, err := connect(t, "sc://127.0.0.1:%d", port).Run(ctx, Statement{Text: "SELECT 1"})
	if !errors.Is(err, context.Canceled) || len(operations) != 2 {
		t.Fatalf("got error %v after %d requests", err, len(operations))
	}
	if started, stopped := <-operations, <-operations; started != stopped {
		t.Errorf("started %s and stopped %s", started, stopped)
	}
}
