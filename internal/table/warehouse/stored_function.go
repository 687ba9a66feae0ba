package warehouse

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/catalog"
)

type storedFunction struct {
	Class      string            `json:"class,omitempty"`
	Resources  []storedResource  `json:"resources,omitempty"`
	Parameters []storedParameter `json:"parameters,omitempty"`
	Returns    string            `json:"returns,omitempty"`
	Columns    []storedParameter `json:"columns,omitempty"`
	Body       string            `json:"body,omitempty"`
	Settings   map[string]string `json:"settings,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Folder     string            `json:"folder,omitempty"`
	ReadsData  bool              `json:"reads_data,omitempty"`
}

type storedParameter struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Default string `json:"default,omitempty"`
	Comment string `json:"comment,omitempty"`
}

type storedResource struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
}

func storeFunction(f *catalog.Function) storedFunction {
	parameter := func(p catalog.Parameter) storedParameter { return storedParameter(p) }
	return storedFunction{
		Class: f.Class, Resources: convert(f.Resources, func(r catalog.Resource) storedResource { return storedResource(r) }),
		Parameters: convert(f.Parameters, parameter), Returns: f.Returns, Columns: convert(f.Columns, parameter),
		Body: f.Body, Settings: f.Settings, Comment: f.Comment, Folder: f.Folder, ReadsData: f.ReadsData,
	}
}

func (s storedFunction) load(name catalog.Identifier) (*catalog.Function, error) {
	if s.Class == "" && s.Body == "" {
		return nil, errors.New("a function must have a body or a class")
	}
	parameter := func(p storedParameter) catalog.Parameter { return catalog.Parameter(p) }
	return &catalog.Function{
		Name: name, Class: s.Class, Resources: convert(s.Resources, func(r storedResource) catalog.Resource { return catalog.Resource(r) }),
		Parameters: convert(s.Parameters, parameter), Returns: s.Returns, Columns: convert(s.Columns, parameter),
		Body: s.Body, Settings: s.Settings, Comment: s.Comment, Folder: s.Folder, ReadsData: s.ReadsData,
	}, nil
}
