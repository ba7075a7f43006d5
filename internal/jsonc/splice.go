package jsonc

import (
	"cmp"
	"strings"

	"github.com/tailscale/hujson"
)

// appendItem appends value to container, after any comment that follows the current last item.
func (f *File) appendItem(container *hujson.Value, keyPrefix string, value any) error {
	outerIndent := f.findIndentAt(container.StartOffset)
	indent := outerIndent + f.detectIndentUnit()
	added := f.detectLineEnding() + indent + keyPrefix + f.formatValue(value, indent)

	closingOffset := container.EndOffset - 1
	before := strings.TrimRight(f.text[:closingOffset], whitespace)
	after := f.text[len(before):]
	if list := listItems(container); len(list) == 0 {
		if !strings.Contains(f.text[len(before):closingOffset], "\n") {
			after = f.detectLineEnding() + outerIndent + f.text[closingOffset:]
		}
	} else {
		last := list[len(list)-1]
		before = before[:last.value.EndOffset] + "," + before[last.value.EndOffset:]
	}
	return f.replaceText(before + added + after)
}

// Delete removes the value at keys, if there is one. Adjacent comments are preserved.
func (f *File) Delete(keys ...string) error {
	if f.findValue(keys) == nil {
		return nil
	}
	container := f.findValue(keys[:len(keys)-1])
	list := listItems(container)
	index := findItemIndex(list, keys[len(keys)-1])
	deleted := list[index]

	before, after := f.text[:deleted.first.StartOffset], f.text[deleted.value.EndOffset:]
	if comma := f.findCommaAfter(deleted); comma >= 0 {
		after = f.text[deleted.value.EndOffset:comma] + f.text[comma+1:]
	} else if index > 0 {
		comma = f.findCommaAfter(list[index-1])
		before = before[:comma] + before[comma+1:]
	}
	// The newline before the item may terminate a line comment.
	isAtLineEnd := strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n")
	if isAtLineEnd || !strings.Contains(string(deleted.first.BeforeExtra), "//") {
		before = strings.TrimRight(before, whitespace)
	}
	if rest := strings.TrimLeft(after, whitespace); len(list) == 1 && len(before) == container.StartOffset+1 && rest[0] != '/' {
		after = rest
	}
	return f.replaceText(before + after)
}

// findCommaAfter returns the offset of the comma that follows target, or -1.
func (f *File) findCommaAfter(target item) int {
	if index := target.value.EndOffset + len(target.value.AfterExtra); f.text[index] == ',' {
		return index
	}
	return -1
}

func (f *File) formatValue(value any, indent string) string {
	return strings.ReplaceAll(encodeJSON(value, indent, f.detectIndentUnit()), "\n", f.detectLineEnding())
}

// findIndentAt returns the indentation of the line that contains offset.
func (f *File) findIndentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *File) detectIndentUnit() string {
	unit := ""
	if list := listItems(&f.root); len(list) > 0 {
		unit = f.findIndentAt(list[0].first.StartOffset)
	}
	return cmp.Or(unit, "  ")
}

func (f *File) detectLineEnding() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// DeleteIfEmpty removes the array or object at keys if it contains no items and no comments.
func (f *File) DeleteIfEmpty(keys ...string) error {
	value := f.findValue(keys)
	if value == nil || len(listItems(value)) > 0 || strings.Trim(f.text[value.StartOffset:value.EndOffset], "{}[]"+whitespace) != "" {
		return nil
	}
	return f.Delete(keys...)
}
