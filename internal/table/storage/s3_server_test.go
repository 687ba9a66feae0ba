package storage_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

const (
	madeUpKey    = s3mock.Key
	madeUpSecret = s3mock.Secret
	bucketName   = "lake"
)

// s3Server is a seaweedfs on loopback with one bucket.
type s3Server struct {
	endpoint string
	client   *s3.Client
}

func startS3(t *testing.T) *s3Server {
	weed, err := exec.LookPath("weed")
	if err != nil {
		t.Skip("needs an S3 server: put seaweedfs's weed on PATH")
	}
	if testing.Short() {
		t.Skip("starts an S3 server")
	}
	dir := t.TempDir()
	identities := filepath.Join(dir, "identities.json")
	must(t, os.WriteFile(identities, fmt.Appendf(nil, `{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, madeUpKey, madeUpSecret), 0o600))
	arguments := []string{
		"-logtostderr", "server", "-dir", dir, "-ip", "127.0.0.1", "-ip.bind", "127.0.0.1", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=1s", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3", "-s3.config", identities, "-s3.iam=false", "-s3.port.iceberg=0",
		"-filer.localSocket", filepath.Join(dir, "f"), "-s3.localSocket", filepath.Join(dir, "s"),
	}
	ports := freePorts(t, 8)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		arguments = append(arguments, fmt.Sprintf("-%s.port=%d", service, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", service, ports[2*i+1]))
		// The server has no setting for where these go.
		t.Cleanup(func() { _ = os.Remove(fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", service, ports[2*i+1])) })
	}
	var output bytes.Buffer
	server := exec.CommandContext(t.Context(), weed, arguments...)
	server.Dir, server.Env, server.Stderr = dir, []string{"HOME=" + dir, "AWS_EC2_METADATA_DISABLED=true", "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}, &output
	must(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Logf("the server's log ends:\n%s", output.Bytes()[max(0, output.Len()-2000):])
		}
	})

	s := &s3Server{endpoint: fmt.Sprintf("http://127.0.0.1:%d", ports[0])}
	s.client = s3.New(s3.Options{
		BaseEndpoint: &s.endpoint, Region: "us-east-1", UsePathStyle: true, RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider(madeUpKey, madeUpSecret, ""),
	})
	s.awaitBucket(t)
	s3mock.UseEndpoint(t, s.endpoint)
	return s
}

func (s *s3Server) plant(t *testing.T, path string) {
	key := strings.TrimPrefix(path, lake+"/")
	_, err := s.client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String(bucketName), Key: &key, Body: strings.NewReader("planted")})
	must(t, err)
}

func freePorts(t *testing.T, n int) []int {
	ports := make([]int, n)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer func() { _ = listener.Close() }()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports
}

// awaitBucket waits until the server has made the bucket and stores objects in it.
func (s *s3Server) awaitBucket(t *testing.T) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(250 * time.Millisecond) {
		_, _ = s.client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String(bucketName)})
		_, err := s.client.PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: aws.String(bucketName), Key: aws.String("_ready"), Body: bytes.NewReader(make([]byte, 1<<16)),
		})
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the S3 server did not start: %v", err)
		}
	}
}

// through sends the test's requests by way of a proxy, in which meddle may change or fail each response.
func (s *s3Server) through(t *testing.T, meddle func(*http.Response) error) {
	target, err := url.Parse(s.endpoint)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse, proxy.FlushInterval, proxy.ErrorLog = meddle, -1, log.New(io.Discard, "", 0)
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	s3mock.UseEndpoint(t, server.URL)
}

// dropAfter makes the proxy drop the connection once it has passed on n bytes of a response's body.
func dropAfter(response *http.Response, n int64) {
	if response.ContentLength > n {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(io.LimitReader(response.Body, n), iotest.ErrReader(io.ErrUnexpectedEOF)), response.Body}
	}
}

func isRangedRead(response *http.Response) bool { return response.Request.Header.Get("Range") != "" }
