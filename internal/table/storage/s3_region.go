package storage

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

const (
	defaultRegion = "us-east-1"
	regionHeader  = "X-Amz-Bucket-Region"
)

// bucket has a client for the region that it is thought to be in.
type bucket struct {
	name     string
	settings aws.Config
	client   atomic.Pointer[s3.Client]
	// conditional says that the server has been seen to obey If-None-Match.
	conditional atomic.Bool
}

// moveTo makes a client for a region. A copy of another's options would share parts that making it writes to.
func (b *bucket) moveTo(region string) *s3.Client {
	client := s3.NewFromConfig(b.settings, func(o *s3.Options) {
		// Servers other than Amazon's seldom have a host name for each bucket.
		o.Region, o.UsePathStyle = region, o.BaseEndpoint != nil
	})
	b.client.Store(client)
	return client
}

// ask makes a request. If the bucket turns out to be in another region it makes it again there, as all later ones will be.
func ask[Answer any](ctx context.Context, b *bucket, request func(*s3.Client) (Answer, error)) (Answer, error) {
	client := b.client.Load()
	answer, err := request(client)
	if region := b.regionAfter(ctx, client, err); region != "" && region != client.Options().Region {
		answer, err = request(b.moveTo(region))
	}
	return answer, plainly(err)
}

// regionAfter returns the bucket's region if an error may mean that the request went to another.
func (b *bucket) regionAfter(ctx context.Context, client *s3.Client, err error) string {
	status, region := statusAndRegion(err)
	if region != "" || status != http.StatusBadRequest && status/100 != 3 {
		return region
	}
	// Not every refusal names the region. The answer to this does, even if it is a refusal too.
	head, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
	if err == nil {
		return aws.ToString(head.BucketRegion)
	}
	_, region = statusAndRegion(err)
	return region
}

func statusAndRegion(err error) (status int, region string) {
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.Response != nil && refusal.Response.Response != nil {
		return refusal.HTTPStatusCode(), refusal.Response.Header.Get(regionHeader)
	}
	return 0, ""
}
