package agents

import "time"

// minTypingPause is the least time that a user needs to read a reply and send the next prompt.
const minTypingPause = 2 * time.Second

// SDKSession distinguishes a user in an SDK-based editor from a program on the same SDK. A program
// sends one prompt, or each prompt as soon as the previous reply ends. It is part of a log reader's state.
type SDKSession struct {
	Attended     bool      `json:",omitempty"`
	LastActivity time.Time `json:",omitzero"`
}

// AddPrompt records a prompt at promptTime, and reports whether the session may still be a program's.
func (s *SDKSession) AddPrompt(promptTime time.Time) (isUnattended bool) {
	s.Attended = s.Attended || !s.LastActivity.IsZero() && promptTime.Sub(s.LastActivity) >= minTypingPause
	s.LastActivity = promptTime
	return !s.Attended
}

// AddReply records output of the agent at replyTime.
func (s *SDKSession) AddReply(replyTime time.Time) {
	if !s.LastActivity.IsZero() && replyTime.After(s.LastActivity) {
		s.LastActivity = replyTime
	}
}
