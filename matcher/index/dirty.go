package index

import (
	"maps"
	"slices"
)

// ListDirtyIDs lists the records that changed since they were last written.
func (t *Table[T, P]) ListDirtyIDs() []int64 { return slices.Collect(maps.Keys(t.dirty)) }
