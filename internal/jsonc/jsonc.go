// Package jsonc edits a JSON settings file that another program owns. It preserves every byte
// outside an edit: comments, key order, indentation and line endings.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"spotter/internal/fsutil"
)

const (
	byteOrderMark = "\ufeff"
	whitespace    = " \t\r\n"
	// The parser is recursive, so the number of opening brackets is limited before parsing to bound its depth.
	maxContainers = 100_000
)

// File is a JSON object, with or without comments. Its methods take a path of keys, in
// which the key of an array element is its decimal index.
type File struct {
	path, bom, text string
	root            hujson.Value
	isModified      bool
}

// Load reads the file at path. A missing or blank file is an empty object.
func Load(path string) (*File, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, fsutil.MaxTextSize+1))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(data) > fsutil.MaxTextSize || bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > maxContainers {
		return nil, fmt.Errorf("%s: too large for a settings file; file left unchanged", path)
	}
	f := &File{path: path}
	text, hasBOM := strings.CutPrefix(string(data), byteOrderMark)
	if hasBOM {
		f.bom = byteOrderMark
	}
	if strings.Trim(text, whitespace) == "" {
		text = "{}\n"
	}
	if err := f.parse(text); err != nil {
		return nil, err
	}
	if f.root.Value.Kind() != '{' {
		return nil, f.newTypeError(&f.root, "an object")
	}
	return f, nil
}

func (f *File) parse(text string) error {
	// hujson requires a newline after a final line comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		// Only the line number is reported, because the error text can quote a secret.
		line := 1
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		return fmt.Errorf("%s: invalid JSON at line %d; file left unchanged",
			f.path, min(line, findLineNumber(text, len(strings.TrimRight(text, whitespace)))))
	}
	f.text, f.root = text, root
	// hujson accepts trailing commas, but no agent does.
	for value := range root.All() {
		if list := listItems(value); len(list) > 0 {
			if comma := f.findCommaAfter(list[len(list)-1]); comma >= 0 {
				return fmt.Errorf("%s: invalid JSON at line %d, a comma after the last item; file left unchanged", f.path, findLineNumber(text, comma))
			}
		}
	}
	return nil
}

func findLineNumber(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

func (f *File) newTypeError(value *hujson.Value, expected string) error {
	return fmt.Errorf("%s: expected %s at line %d; file left unchanged", f.path, expected, findLineNumber(f.text, value.StartOffset))
}

// Save writes the file if it was edited.
func (f *File) Save() error {
	if !f.isModified {
		return nil
	}
	return fsutil.WriteFile(f.path, []byte(f.bom+f.text), 0o600)
}

// IsStrict reports whether the file is plain JSON, without comments or a byte order mark.
func (f *File) IsStrict() bool { return f.bom == "" && f.root.IsStandard() }

// Get returns the value at keys as standard JSON, or "" if there is none.
func (f *File) Get(keys ...string) string {
	found := f.findValue(keys)
	if found == nil {
		return ""
	}
	value := found.Clone()
	value.Minimize()
	return value.String()
}

// Set stores value at keys, and creates missing parent objects.
func (f *File) Set(value any, keys ...string) error {
	if old := f.findValue(keys); old != nil {
		if f.Get(keys...) == encodeJSON(value, "", "") {
			return nil
		}
		return f.replaceText(f.text[:old.StartOffset] + f.formatValue(value, f.findIndentAt(old.StartOffset)) + f.text[old.EndOffset:])
	}
	parents, name := keys[:len(keys)-1], keys[len(keys)-1]
	parent := f.findValue(parents)
	if parent == nil || parent.Value.Kind() == 'n' {
		return f.Set(map[string]any{name: value}, parents...)
	}
	if parent.Value.Kind() != '{' {
		return f.newTypeError(parent, "an object")
	}
	return f.appendItem(parent, encodeJSON(name, "", "")+": ", value)
}

// Append adds value to the end of the array at keys, and creates the array if it is missing.
func (f *File) Append(value any, keys ...string) error {
	list := f.findValue(keys)
	if list == nil || list.Value.Kind() == 'n' {
		return f.Set([]any{value}, keys...)
	}
	if list.Value.Kind() != '[' {
		return f.newTypeError(list, "a list")
	}
	return f.appendItem(list, "", value)
}

func (f *File) replaceText(text string) error {
	f.isModified = true
	return f.parse(text)
}

// item is a member of an object or an element of an array.
type item struct {
	key          string
	first, value *hujson.Value // first is the name of a member, or the element itself
}

func listItems(container *hujson.Value) (list []item) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			member := &c.Members[i]
			list = append(list, item{member.Name.Value.(hujson.Literal).String(), &member.Name, &member.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, item{strconv.Itoa(i), &c.Elements[i], &c.Elements[i]})
		}
	}
	return list
}

// findItemIndex returns the index of the last item with key, or -1. JavaScript uses the last of duplicate keys.
func findItemIndex(list []item, key string) int {
	for i, item := range slices.Backward(list) {
		if item.key == key {
			return i
		}
	}
	return -1
}

func (f *File) findValue(keys []string) *hujson.Value {
	value := &f.root
	for _, key := range keys {
		list := listItems(value)
		index := findItemIndex(list, key)
		if index < 0 {
			return nil
		}
		value = list[index].value
	}
	return value
}

func encodeJSON(value any, prefix, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // a failure leaves text empty, which the next parse rejects
	return strings.TrimSpace(text.String())
}
