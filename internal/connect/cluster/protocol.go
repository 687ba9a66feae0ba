package cluster

import (
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	// The import registers Spark Connect's messages.
	_ "github.com/apache/spark-connect-go/spark/client/base"
)

// spark-connect-go's own session holds a whole result in memory, binds no parameters and cannot interrupt,
// and its message types are internal. So its messages are reached through the protobuf registry,
// and are written and read in their JSON form.

const service = "/spark.connect.SparkConnectService/"

// object is a message in its JSON form.
type object map[string]any

func newMessage(name string) (proto.Message, error) {
	t, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		return nil, fmt.Errorf("message %s: %w", name, err)
	}
	return t.New().Interface(), nil
}

func encode(name string, fields object) (proto.Message, error) {
	message, err := newMessage(name)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return message, protojson.Unmarshal(text, message)
}

// decode copies a message's fields into the struct that target points to.
func decode(message proto.Message, target any) error {
	text, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, target)
}

// member returns the field at the end of a path of names, if it is set.
func member(message proto.Message, path ...protoreflect.Name) (protoreflect.Value, bool) {
	value := protoreflect.ValueOfMessage(message.ProtoReflect())
	for _, name := range path {
		field := value.Message().Descriptor().Fields().ByName(name)
		if field == nil || !value.Message().Has(field) {
			return protoreflect.Value{}, false
		}
		value = value.Message().Get(field)
	}
	return value, true
}

// textOf returns a string field, or "" if the message lacks it.
func textOf(message proto.Message, name protoreflect.Name) string {
	if value, ok := member(message, name); ok {
		return value.String()
	}
	return ""
}
