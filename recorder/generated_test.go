package recorder_test

import (
	"testing"

	"spotter/internal/turn"
	"spotter/recorder"
)

func setKind(kind turn.Kind, e turn.Event) turn.Event {
	e.Kind = kind
	return e
}

func markAsSDK(e turn.Event) turn.Event {
	e.IsFromSDK = true
	return e
}

func TestLogRetractsAScheduledTurn(t *testing.T) {
	hookEvents := []turn.Event{newPrompt(0, "1", "", "poll"), newCall(1, "1", "a", "make a"), newPrompt(60, "2", "", "poll"), newCall(61, "2", "b", "make b")}
	logEvents := []turn.Event{
		newPrompt(0, "1", "r1", "poll"), newCall(1, "1", "a", "make a"),
		setKind(turn.Automated, newPrompt(60, "2", "r2", "poll")), newCall(61, "2", "b", "make b"),
	}
	hookFirst, logFirst := newFixture(t), newFixture(t)
	hookFirst.ingestHookEvents(hookEvents...)
	hookFirst.ingestLogEvents(logEvents...)
	hookFirst.assertTurns("poll: make a")
	logFirst.ingestLogEvents(logEvents...)
	logFirst.ingestHookEvents(hookEvents...)
	logFirst.assertTurns("poll: make a")
}

func TestRepeatedScheduledPromptCountsOnlyIfLoggedAsTyped(t *testing.T) {
	f := newFixture(t)
	f.ingestLogEvents(setKind(turn.Automated, newPrompt(0, "1", "r1", "poll")))
	f.ingestHookEvents(newPrompt(60, "2", "", "poll"), newPrompt(90, "3", "", "poll"), newCall(91, "3", "a", "make a"))
	f.assertTurns()
	revision, err := f.store.GetRevision()
	f.requireNoError(err)
	f.ingestLogEvents(setKind(turn.Automated, newPrompt(60, "2", "r2", "poll")))
	if changed, err := f.store.ListRecordsChangedSince(revision, -1); err != nil || len(changed) > 0 {
		t.Errorf("confirming a generated turn changed the revision of %+v, %v", changed, err)
	}
	f.ingestLogEvents(newPrompt(90, "3", "r3", "poll"), newCall(91, "3", "a", "make a"))
	f.assertTurns("poll: make a")
}

func TestGeneratedMessageDoesNotSplitTypedTurn(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newPrompt(0, "1", "", "first"), setKind(turn.Automated, newPrompt(1, "1", "", "")), newCall(2, "1", "a", "make a"))
	f.ingestLogEvents(setKind(turn.Injected, newPrompt(0, "1", "r0", "a reminder")), newPrompt(0, "1", "r1", "first"), newCall(2, "1", "a", "make a"),
		setKind(turn.Injected, newPrompt(9, "2", "r2", "a notification")), newCall(10, "2", "b", "make b"))
	f.assertTurns("first: make a, make b")
}

func TestRejectedCallStaysRemoved(t *testing.T) {
	f := newFixture(t)
	events := []turn.Event{
		newPrompt(0, "1", "r1", "first"), newCall(1, "1", "a", "make a"), newCall(2, "1", "b", "make b"), setKind(turn.CallRejected, newCall(3, "1", "a", "")),
	}
	f.ingestLogEvents(events...)
	f.assertTurns("first: make b")
	f.ingestLogEvents(events[:2]...)
	f.assertTurns("first: make b")
}

func TestSDKTurnsCountAfterEvidenceOfUser(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(markAsSDK(newPrompt(0, "1", "", "first")), newCall(1, "1", "a", "make a"))
	f.assertTurns()
	f.ingestHookEvents(markAsSDK(newPrompt(10, "2", "", "second")))
	f.assertTurns("first: make a", "second: ")
	f.ingestLogEvents(markAsSDK(newPrompt(0, "1", "r1", "first")), markAsSDK(newPrompt(10, "2", "r2", "second")))
	f.ingestHookEvents(markAsSDK(newPrompt(20, "3", "", "third")))
	f.assertTurns()
	f.ingestLogEvents(newPrompt(20, "3", "r3", "third"))
	f.ingestHookEvents(markAsSDK(newPrompt(30, "4", "", "fourth")))
	f.assertTurns("first: make a", "second: ", "third: ", "fourth: ")
}

func TestHookEventsWithoutPromptIDIgnoreAMidTurnPrompt(t *testing.T) {
	f := newFixture(t)
	steering := newPrompt(5, "r1", "r2", "go on")
	steering.IsMidTurn = true
	f.ingestHookEvents(newPrompt(0, "", "r1", "first"))
	f.ingestLogEvents(newPrompt(0, "r1", "r1", "first"), steering)
	f.ingestHookEvents(newCall(6, "", "", "make a"), newPrompt(20, "", "r3", "go on"), newCall(21, "", "", "make b"))
	f.ingestLogEvents(newCall(6, "r1", "a", "make a"), newPrompt(20, "r3", "r3", "go on"), newCall(21, "r3", "b", "make b"))
	f.assertTurns("first: make a", "go on: ", "go on: make b")
}

func TestStopWithoutPromptIDEndsTheLatestTurn(t *testing.T) {
	f := newFixture(t)
	f.ingestHookEvents(newPrompt(0, "", "r1", "first"), setKind(turn.Automated, newPrompt(60, "", "r2", "")))
	for second, expected := range map[int]bool{10: true, 70: false} {
		if actual, err := recorder.IsUserTurn(f.store, setKind(turn.Stopped, newPrompt(second, "", "", ""))); err != nil || actual != expected {
			t.Errorf("IsUserTurn at second %d = %v, %v", second, actual, err)
		}
	}
}
