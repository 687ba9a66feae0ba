// Package sparkpb holds the messages of the Spark Connect protocol, and the gRPC stubs of its client and its server.
// scripts/connect-stubs generates all but this file.
package sparkpb

import "google.golang.org/protobuf/reflect/protoregistry"

// The messages stay out of protobuf's global registries. There, a program that also links
// another Spark Connect library would panic at its start, over two messages of one name.
var (
	ownFiles protoregistry.Files
	ownTypes protoregistry.Types
)
