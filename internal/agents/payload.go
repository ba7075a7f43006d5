package agents

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// Payload reads the fields of a hook's JSON object, and records the first validation error.
type Payload struct {
	gjson.Result
	err error
}

// ParsePayload returns a Payload for data, with an error recorded if data is not a JSON object.
func ParsePayload(data []byte) *Payload {
	p := &Payload{Result: gjson.ParseBytes(data)}
	if !p.IsObject() || !gjson.ValidBytes(data) {
		p.RecordError(errors.New("the payload is not a JSON object"))
	}
	return p
}

// RecordError records err, unless an error is already recorded.
func (p *Payload) RecordError(err error) { p.err = cmp.Or(p.err, err) }

// Err returns the first recorded error.
func (p *Payload) Err() error { return p.err }

// RequireString returns the string field name, and records an error if it is missing or empty.
func (p *Payload) RequireString(name string) string {
	value := p.ReadString(name)
	if value == "" {
		p.RecordError(fmt.Errorf("the payload has no %s", name))
	}
	return value
}

// ReadString returns the string field name, which may be missing or null.
func (p *Payload) ReadString(name string) string {
	field := p.Get(name)
	if field.Type != gjson.String && field.Type != gjson.Null {
		p.RecordError(fmt.Errorf("the payload's %s is not a string", name))
	}
	return field.Str
}

// ReadObject returns the object field name, which may be missing or null.
func (p *Payload) ReadObject(name string) gjson.Result {
	field := p.Get(name)
	if !field.IsObject() && field.Type != gjson.Null {
		p.RecordError(fmt.Errorf("the payload's %s is not an object", name))
	}
	return field
}

// ParseTimestamp returns the "timestamp" field of record, or the zero time if it is missing or invalid.
func ParseTimestamp(record gjson.Result) time.Time {
	timestamp, _ := time.Parse(time.RFC3339, record.Get("timestamp").Str)
	return timestamp
}
