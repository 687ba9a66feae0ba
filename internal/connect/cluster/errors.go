package cluster

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/spark-connect-go/spark/sparkerrors"
	"google.golang.org/grpc/codes"
)

// Error is a failure of the cluster or of the way to it.
type Error struct {
	// Class is Spark's name for the failure, such as TABLE_OR_VIEW_NOT_FOUND, or empty.
	Class   string
	Message string
}

func (e *Error) Error() string { return e.Message }

// HasClass reports whether err is an Error of the given class.
func HasClass(err error, class string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Class == class
}

// IsFixedSetting reports whether err refuses a setting because it is fixed when the cluster starts.
func IsFixedSetting(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.HasPrefix(failure.Class, "CANNOT_MODIFY")
}

// classOf returns Spark's name for the failure of a call. Spark 3.5 gives it only at the start of the message.
func classOf(err error) string {
	failure := sparkerrors.FromRPCError(err)
	if class, _, closed := strings.Cut(failure.Message, "] "); failure.ErrorClass == "" && closed && strings.HasPrefix(class, "[") {
		return class[1:]
	}
	return failure.ErrorClass
}

const writeInstead = "have the cluster write the result instead, with -o and a URL or a folder"

// outcome turns the result of a request into an error in plain words.
func (c *Client) outcome(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, plain := errors.AsType[*Error](err); plain {
		return err
	}
	failure := sparkerrors.FromRPCError(err)
	failure.ErrorClass = classOf(err)
	return &Error{Class: failure.ErrorClass, Message: c.address.hideSecrets(c.describe(failure) + c.rootCause(ctx, failure))}
}

// rootCause fetches the reason for a failure whose own message gives none.
func (c *Client) rootCause(ctx context.Context, failure *sparkerrors.SparkError) string {
	if failure.ErrorClass != "FAILED_READ_FILE.NO_HINT" && failure.ErrorClass != "TASK_WRITE_FAILED" {
		return ""
	}
	var details struct{ Errors []struct{ Message string } }
	response, err := c.invoke(ctx, "FetchErrorDetails", object{"errorId": failure.ErrorId})
	if err != nil || decode(response, &details) != nil || len(details.Errors) < 2 {
		return ""
	}
	return "\ncaused by: " + withoutTrace(details.Errors[len(details.Errors)-1].Message)
}

func (c *Client) describe(failure *sparkerrors.SparkError) string {
	where, message := "the cluster at "+c.address.String(), withoutTrace(failure.Message)
	switch {
	case failure.Code == codes.Unavailable && c.answered.Load():
		return "lost the connection to " + where + ": " + message
	case failure.Code == codes.Unavailable:
		return "cannot reach " + where + ": " + message
	case strings.Contains(message, "stopped SparkContext") || strings.Contains(message, "SparkContext was shut down"):
		return where + " is shutting down"
	case failure.Code == codes.Unauthenticated || failure.Code == codes.PermissionDenied:
		return where + " refused the credentials: " + message
	case failure.Code == codes.ResourceExhausted:
		return "too much data for the connection to " + where + " (" + message + "); " +
			"grpc_max_message_size in the address sets the limit on this side; for a large result, " + writeInstead
	case strings.Contains(message, "spark.driver.maxResultSize"):
		return "too much data for the connection to " + where + " (" + message + "); " + writeInstead
	case failure.ErrorClass == "PATH_NOT_FOUND" || failure.ErrorClass == "FAILED_READ_FILE.FILE_NOT_EXIST":
		return where + " cannot see a path; it reads files itself, so they must be on storage that it shares: " + message
	}
	return "Spark: " + message
}

// withoutTrace drops the Java stack trace or the unresolved plan that follows a message.
func withoutTrace(message string) string {
	for _, start := range []string{"\n\tat ", ";\n'"} {
		message, _, _ = strings.Cut(message, start)
	}
	return strings.TrimSpace(message)
}
