package store

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"spotter/internal/turn"
	"spotter/matcher/index"
)

func openTestStore(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path, 10*time.Millisecond)
	requireNoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOpenRejectsNewerFormatWithoutWriting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "100% #1?.db")
	s := openTestStore(t, path)
	requireNoError(t, errors.Join(s.exec("PRAGMA user_version = 99"), s.Close()))
	before, err := os.ReadFile(path)
	requireNoError(t, err)
	_, err = Open(path, time.Second)
	if after, _ := os.ReadFile(path); !errors.Is(err, ErrNewerFormat) || GetRecoveryHint(err) == "" || !bytes.Equal(before, after) {
		t.Errorf("got %v; the file changed: %v", err, !bytes.Equal(before, after))
	}
}

func TestFailedWriteReturnsClassifiedErrorAndRollsBack(t *testing.T) {
	for pragma, expected := range map[string]error{"max_page_count = 1": ErrDiskFull, "query_only = ON": ErrReadOnly} {
		s := openTestStore(t, filepath.Join(t.TempDir(), "db"))
		requireNoError(t, s.exec("PRAGMA "+pragma))
		err := s.Write(func() error {
			_ = s.SetMetadata("large", string(make([]byte, 1<<20)))
			return s.SetMetadata("small", "stored")
		})
		if small, _ := s.GetMetadataString("small"); !errors.Is(err, expected) || GetRecoveryHint(err) == "" || small != "" {
			t.Errorf("%s: got %v, metadata value = %q", pragma, err, small)
		}
	}
}

func TestConcurrentWriterGetsErrBusy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	first, second := openTestStore(t, path), openTestStore(t, path)
	if err := first.Write(func() error { return second.SetMetadata("n", 1) }); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
}

func TestRecordRoundTrip(t *testing.T) {
	s := openTestStore(t, filepath.Join(t.TempDir(), "db"))
	stored := Record{
		Agent: "claude", Session: "s", Project: "/p", Time: time.UnixMilli(1e12), Flags: Counted | FromLog, PromptID: "1",
		Prompt: "'); DROP TABLE turns; --", CallCount: 3, Calls: []CallRecord{
			{turn.Call{Tool: turn.Shell, Target: "a <b && \"c\"\n\x1b 한 😀", Failed: true}, index.MaxID, -5, FromHook},
			{turn.Call{Tool: turn.MCP, Target: "db/query", Args: []string{"sql", "limit"}}, 0, 7, FromLog},
		},
	}
	requireNoError(t, s.PutRecords([]*Record{&stored}))
	if actual, err := s.LoadRecords(stored.ID); err != nil || !reflect.DeepEqual(actual, []Record{stored}) {
		t.Errorf("got %+v, %v", actual, err)
	}
}

func TestSkillTotalsMatchModelAfterRandomChanges(t *testing.T) {
	s := openTestStore(t, filepath.Join(t.TempDir(), "db"))
	random := rand.New(rand.NewPCG(1, 2))
	model := map[string]map[int64]bool{"a": {}, "b": {}}
	for range 500 {
		name, id := string(rune('a'+random.IntN(2))), 1+random.Int64N(4)
		r := Record{ID: id, Time: time.UnixMilli(id)}
		switch random.IntN(8) {
		case 0:
			requireNoError(t, s.ForgetAll(time.Now()))
			clear(model["a"])
			clear(model["b"])
		case 1:
			requireNoError(t, s.ForgetTurns([]int64{id}, time.Time{}))
			delete(model["a"], id)
			delete(model["b"], id)
		case 2:
			requireNoError(t, s.RemoveSkillUse(name, r))
			delete(model[name], id)
		default:
			requireNoError(t, s.AddSkillUse(name, r))
			model[name][id] = true
		}
		expected := map[string]Usage{}
		for name, ids := range model {
			if len(ids) > 0 {
				expected[name] = Usage{len(ids), time.UnixMilli(slices.Max(slices.Collect(maps.Keys(ids))))}
			}
		}
		if actual, err := s.LoadSkillUsage(); err != nil || !maps.Equal(actual, expected) {
			t.Fatalf("got %v, %v; expected %v", actual, err, expected)
		}
	}
}
