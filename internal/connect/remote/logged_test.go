package remote_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"

	"github.com/tenon-sql/tenon/internal/connect/remote"
	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/session"
)

// scribe plays a cluster that has the plug-ins. It notes the views and the statements that it is sent, and has no rows.
type scribe struct {
	pb.UnimplementedSparkConnectServiceServer
	mutex sync.Mutex
	notes []string
	// views numbers the names that Tenon makes up.
	views []string
}

func (*scribe) Config(context.Context, *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	return &pb.ConfigResponse{}, nil
}

func (*scribe) AnalyzePlan(context.Context, *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	noColumns := &pb.DataType{Kind: &pb.DataType_Struct_{Struct: &pb.DataType_Struct{}}}
	return &pb.AnalyzePlanResponse{Result: &pb.AnalyzePlanResponse_Schema_{Schema: &pb.AnalyzePlanResponse_Schema{Schema: noColumns}}}, nil
}

func (s *scribe) ExecutePlan(request *pb.ExecutePlanRequest, out grpc.ServerStreamingServer[pb.ExecutePlanResponse]) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	command := request.GetPlan().GetCommand()
	if view := command.GetCreateDataframeView(); view != nil {
		name, files := strings.Trim(view.GetName(), "`"), view.GetInput().GetRead().GetDataSource()
		s.notes = append(s.notes, fmt.Sprint(name, " = ", files.GetFormat(), " ", files.GetPaths(), " ", files.GetOptions()))
		if strings.HasPrefix(name, "tenon_") {
			s.views = append(s.views, name, fmt.Sprint("view", len(s.views)/2))
		}
	} else if sql := command.GetSqlCommand().GetSql(); sql != "" && !strings.HasPrefix(sql, "SHOW") {
		s.notes = append(s.notes, sql)
	}
	return out.Send(&pb.ExecutePlanResponse{ResponseType: &pb.ExecutePlanResponse_ResultComplete_{ResultComplete: &pb.ExecutePlanResponse_ResultComplete{}}})
}

func TestLoggedTablesGoInTheirOwnFormat(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	// The cluster may know later versions than Tenon does.
	const metadata = `{"format-version": 3}`
	for name, text := range map[string]string{
		"d/_delta_log/00000000000000000000.json": `{"protocol": {"minReaderVersion": 99}}`,
		"hadoop/metadata/v1.metadata.json":       metadata,
		"kept/metadata/00001-a.metadata.json":    metadata,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for sql, want := range map[string][]string{
		"TABLE d": {"d = delta [file:./d] map[]", "TABLE d"},
		"MERGE INTO delta.`d` t USING kept ON true WHEN MATCHED THEN DELETE": {
			"d = delta [file:./d] map[]", "kept = iceberg [file:./kept/metadata/00001-a.metadata.json] map[]", "MERGE INTO delta.`file:./d` t USING kept ON true WHEN MATCHED THEN DELETE"},
		"SELECT delta.x FROM delta.`s3://b/t` VERSION AS OF 1 delta": {"SELECT delta.x FROM delta.`s3://b/t` VERSION AS OF 1 delta"},
		"TABLE iceberg.`hadoop`":                                     {"view0 = iceberg [file:./hadoop] map[]", "TABLE view0"},
		"SELECT d.x FROM d VERSION AS OF 3": {
			"view0 = delta [file:./d] map[versionAsOf:3]", "d = delta [file:./d] map[]", "SELECT d.x FROM view0 AS `d`"},
		"SELECT 1 FROM iceberg.`./hadoop` TIMESTAMP AS OF '2024-01-31 08:00:00+01:00' h": {
			"view0 = iceberg [file:./hadoop] map[timestampAsOf:2024-01-31T07:00:00Z]", "SELECT 1 FROM view0 h"},
	} {
		cluster := &scribe{}
		if err := cluster.run(t, sql); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
		shorter := strings.NewReplacer(append(cluster.views, filepath.ToSlash(folder), ".")...)
		for i, note := range cluster.notes {
			cluster.notes[i] = shorter.Replace(note)
		}
		if !slices.Equal(cluster.notes, want) {
			t.Errorf("%s\n got %q\nwant %q", sql, cluster.notes, want)
		}
	}
}

func (s *scribe) run(t *testing.T, sql string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	pb.RegisterSparkConnectServiceServer(server, s)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	own, err := session.New(session.Options{Backend: remote.At("sc://" + listener.Addr().String())})
	if err != nil {
		return err
	}
	defer func() { _ = own.Close() }()
	err = own.AddFolder(t.Context(), ".")
	for st := range own.Statements(sql) {
		err = errors.Join(err, st.Exec(t.Context()))
	}
	return err
}
