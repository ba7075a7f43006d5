package discover

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

const (
	maxReplyBytes    = 1 << 20
	maxProposalCount = 100
)

// Reply is a model's answer to a digest. Its values are not validated.
type Reply struct {
	Proposals []Proposal `json:"patterns"`
	// RejectedIDs are the known patterns that are not worth saving.
	RejectedIDs []string `json:"reject"`
}

// Proposal is one pattern in a Reply.
type Proposal struct {
	Kind     string            `json:"kind"`
	Name     string            `json:"name"`
	Sentence string            `json:"sentence"`
	Turns    []turnReference   `json:"turns"`
	Runs     [][]turnReference `json:"runs"`
}

// turnReference is a turn ID as the model wrote it: "t12", "T12", "12" or 12.
type turnReference string

// UnmarshalJSON implements json.Unmarshaler.
func (r *turnReference) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '0' {
		*r = turnReference(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(r))
}

// parseID returns the ID of r, or 0 if r is not a turn ID.
func (r turnReference) parseID() int64 {
	id, err := turn.ParseID(string(r))
	if err != nil {
		id, _ = turn.ParseID("t" + string(r))
	}
	return id
}

// ReadReply reads the one JSON object with a "patterns" key in source. Prose and code fences around it are ignored.
func ReadReply(source io.Reader) (Reply, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxReplyBytes+1))
	if err != nil {
		return Reply{}, fmt.Errorf("read proposals: %w", err)
	}
	if len(data) > maxReplyBytes {
		return Reply{}, fmt.Errorf("the proposals exceed %d bytes", maxReplyBytes)
	}
	reply, err := parseReply(fsutil.DecodeText(string(data)))
	if err != nil {
		return Reply{}, fmt.Errorf("malformed proposals: %w", err)
	}
	return reply, nil
}

func parseReply(text string) (reply Reply, err error) {
	objects, err := findReplyObjects(text)
	switch {
	case err != nil:
		return reply, err
	case len(objects) == 0:
		return reply, errors.New(`expected a JSON object with the key "patterns"`)
	case len(objects) > 1:
		return reply, fmt.Errorf(`expected one JSON object with the key "patterns", found %d`, len(objects))
	}
	if err := json.Unmarshal(objects[0], &reply); err != nil {
		if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
			return reply, fmt.Errorf("the value at %.80s has the wrong type", mismatch.JSONPointer)
		}
		return reply, err
	}
	if reply.Proposals == nil {
		return reply, errors.New(`"patterns" must be an array`)
	}
	if len(reply.Proposals) > maxProposalCount {
		return reply, fmt.Errorf("%d patterns exceed the limit of %d", len(reply.Proposals), maxProposalCount)
	}
	return reply, nil
}

// findReplyObjects returns the outermost JSON objects in text that have a "patterns" key, or the first syntax error in one.
func findReplyObjects(text string) (objects []jsontext.Value, err error) {
	for offset := 0; ; {
		distance := strings.IndexByte(text[offset:], '{')
		if distance < 0 {
			return objects, nil
		}
		start := offset + distance
		decoder := jsontext.NewDecoder(strings.NewReader(text[start:]))
		value, err := decoder.ReadValue()
		if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = start + max(int(syntaxErr.ByteOffset), 1)
			if strings.Contains(text[start:offset], `"patterns"`) {
				return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:offset], "\n"), syntaxErr.Err)
			}
			continue
		} else if err != nil {
			return nil, err
		}
		offset = start + int(decoder.InputOffset())
		var members map[string]jsontext.Value
		if json.Unmarshal(value, &members) == nil && members["patterns"] != nil {
			objects = append(objects, value)
		}
	}
}
