package sparkpb

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

func TestNamesAreLeftFreeForOtherLibraries(t *testing.T) {
	if ownFiles.NumFilesByPackage("spark.connect") == 0 {
		t.Error("the package's own registry is empty")
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("spark.connect", func(file protoreflect.FileDescriptor) bool {
		t.Errorf("%s is in the global registry", file.Path())
		return true
	})
}
