package feature

import (
	"spotter/internal/codec"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher/model"
)

// Turn is the features of one turn.
type Turn struct {
	ID     int64
	Time   int64 // Unix milliseconds
	Prompt Prompt
	Steps  Steps
}

// NewTurn combines prompt with the calls of t.
func NewTurn(t turn.Turn, prompt Prompt) Turn {
	return Turn{t.ID, t.Time.UnixMilli(), prompt, parseCalls(t.Calls)}
}

// Serialize lists the fields for the index.
func (t *Turn) Serialize(c *codec.Codec) {
	codec.Int(c, &t.ID)
	codec.Int(c, &t.Time)
	t.Prompt.Serialize(c)
	t.Steps.Serialize(c)
}

// EstimateContinuation returns the probability that t only continues previous, which is nil at the start of a session.
func (t *Turn) EstimateContinuation(previous *Turn) model.Probability {
	if t.Prompt.Command != "" || t.Prompt.Role == Routine || t.Prompt.Role == SessionCommand {
		return 0
	}
	var v model.Vector
	t.Prompt.addFeatures(&v)
	t.Steps.markMentioned(&t.Prompt).addFeatures(&v, t.Prompt.parse().topics)
	if previous == nil {
		v.Add("session start")
	} else {
		v.AddCount("minutes since previous", int(max(t.Time-previous.Time, 0)/60_000))
		v.AddCount("previous calls", previous.Steps.CallCount)
		v.AddBits("previous operation", uint64(previous.Steps.operations))
		v.AddIf("previous idle", previous.Steps.IsIdle())
		v.AddIf("both edit", previous.Steps.editCount > 0 && t.Steps.editCount > 0)
		v.AddCount("same files", wordlist.CountShared(t.Steps.files, previous.Steps.files))
	}
	return model.Quantize(v.Predict(model.Continuation, model.Subject{Turn: t.ID}))
}
