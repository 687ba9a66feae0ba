package session

import (
	"path"
	"slices"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// addResources notes the files that a cluster would fetch. Nothing here runs them, so none is opened.
func (s *Session) addResources(tree *syntax.AddResources) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, written := range tree.Paths {
		if resource := (syntax.Resource{Kind: tree.Kind, Path: written}); !slices.Contains(s.resources, resource) {
			s.resources = append(s.resources, resource)
		}
	}
}

func (st *Statement) listResources(tree *syntax.ListResources) *Result {
	s := st.session
	s.mutex.Lock()
	added := slices.Clone(s.resources)
	s.mutex.Unlock()
	var paths []string
	for _, resource := range added {
		// Spark knows a jar by the last part of its path.
		isAskedFor := func(asked string) bool {
			return asked == resource.Path || tree.Kind == "JAR" && path.Base(asked) == path.Base(resource.Path)
		}
		if resource.Kind == tree.Kind && (tree.Paths == nil || slices.ContainsFunc(tree.Paths, isAskedFor)) {
			paths = append(paths, resource.Path)
		}
	}
	return st.lines("Results", paths)
}
