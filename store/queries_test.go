package store

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

func openStoreWithRecords(t *testing.T, records ...*Record) *Store {
	t.Helper()
	s := openTestStore(t, filepath.Join(t.TempDir(), "spotter.db"))
	requireNoError(t, s.PutRecords(records))
	return s
}

func TestListReferencedRootsOrdersByFirstTurn(t *testing.T) {
	s := openStoreWithRecords(t, &Record{Project: "/web"}, &Record{}, &Record{Project: "/api"}, &Record{Project: "/web"}, &Record{Project: "/cli"})
	for _, root := range []string{"/api", "/archive", ""} {
		requireNoError(t, s.PutPattern(&Pattern{Project: root}))
	}
	roots, err := s.ListReferencedRoots()
	if expected := []string{"/web", "/api", "/cli", "/archive"}; err != nil || !slices.Equal(roots, expected) {
		t.Errorf("got %q, %v; expected %q", roots, err, expected)
	}
}

func TestListLatestPromptIDsStopsAtScanLimit(t *testing.T) {
	newPrompt := func(root string) *Record { return &Record{Project: root, Prompt: "deploy", Flags: Counted} }
	s := openStoreWithRecords(t, newPrompt("/web"), newPrompt("/web"), newPrompt("/api"),
		&Record{Project: "/web", Flags: Counted}, &Record{Project: "/web", Prompt: "not counted"}, newPrompt("/web"))
	for _, c := range []struct {
		project               string
		scanLimit             int
		expectedIDs           map[string][]int64
		expectedLastSkippedID int64
	}{
		{"", 6, map[string][]int64{"/web": {6, 2, 1}, "/api": {3}}, 0},
		{"", 4, map[string][]int64{"/web": {6}, "/api": {3}}, 2},
		{"/web", 5, map[string][]int64{"/web": {6, 2}}, 1},
	} {
		ids, lastSkippedID, err := s.ListLatestPromptIDs(c.project, c.scanLimit)
		if err != nil || !reflect.DeepEqual(ids, c.expectedIDs) || lastSkippedID != c.expectedLastSkippedID {
			t.Errorf("%+v: got %v, %d, %v", c, ids, lastSkippedID, err)
		}
	}
}
