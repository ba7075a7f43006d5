package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// alignedColumns is the delimiter of a table whose columns are separated by two or more spaces.
	alignedColumns = "  "
	// maxSpacedHeader is the length in bytes of the longest header whose names are separated by single spaces.
	maxSpacedHeader = 48
)

// redactTable redacts the column that keyword is the header of, or the row that it labels, in a Markdown,
// CSV, TSV or terminal table.
func (t *scanner) redactTable(keyword span, n nameKind) {
	line, ok := t.lineAt(keyword.start)
	if !ok {
		return
	}
	for _, delimiter := range [...]string{"|", "│", "\t", ",", ";", alignedColumns, " "} {
		if !strings.Contains(strings.TrimSpace(t.slice(line)), delimiter) || delimiter == " " && (n < nameToken || line.len() > maxSpacedHeader) {
			continue
		}
		cells := t.splitCells(line, delimiter)
		column := slices.IndexFunc(cells, func(cell span) bool { return cell.start <= keyword.start && keyword.end <= cell.end })
		if len(cells) < 2 || column < 0 || !t.labelsCell(keyword, cells[column]) {
			continue
		}
		if t.areColumnNames(cells) {
			t.redactColumn(line, keyword, len(cells), column, delimiter, n)
		}
		if isBordered := delimiter == "|" && (t.byteAt(line.start) == '|' || strings.Contains(t.slice(line), " | ")) || delimiter == "│" ||
			delimiter == "\t"; isBordered && n > nameWeak {
			for _, cell := range cells[column+1:] {
				if t.isStandaloneSecret(cell, n) {
					t.redactSpan(cell)
				}
			}
		}
	}
}

// splitCells returns the cells of line without padding and quotes. Borders at the ends of the line make no cells.
func (t *scanner) splitCells(line span, delimiter string) []span {
	switch delimiter {
	case "|", "│":
		line = t.trimSpan(t.trimSpan(line, " \t"), delimiter)
	case alignedColumns, " ":
		line = t.trimSpan(line, " ")
	}
	t.bytesRead += line.len()
	var cells []span
	start, inQuotes := line.start, false
	for i := line.start; i <= line.end; i++ {
		switch {
		case i == line.end || !inQuotes && strings.HasPrefix(t.raw[i:line.end], delimiter) && t.byteAt(i-1) != '\\':
			cell := t.trimSpan(t.trimSpan(span{start, i}, " \t"), "\"'`")
			if strings.HasPrefix(t.slice(cell), "**") {
				cell = t.trimSpan(cell, "*")
			}
			cells = append(cells, cell)
			start = i + len(delimiter)
			if delimiter[0] == ' ' && i < line.end {
				start = t.skipClass(i, blank)
			}
			i = start - 1
		case t.raw[i] == '"' && (inQuotes || i == start || i == start+1 && t.raw[start] == ' '):
			inQuotes = !inQuotes || t.byteAt(i+1) == '"' && i+1 < line.end
			if inQuotes && i > start+1 {
				i++ // a doubled quote
			}
		}
	}
	return cells
}

// labelsCell reports whether keyword is the last noun of a short cell: "Admin password (prod)", but not "password policy".
func (t *scanner) labelsCell(keyword, cell span) bool {
	const maxPrefixBytes = 32
	suffix := strings.TrimSpace(t.lower[keyword.end:cell.end])
	return keyword.start-cell.start <= maxPrefixBytes &&
		(suffix == "" || isListed(suffix, neutralSuffixes) || matchesAny(strings.HasPrefix, suffix, "( （"))
}

// isFirstRow reports whether no row with columnCount cells precedes line.
func (t *scanner) isFirstRow(line span, columnCount int, delimiter string) bool {
	for range 2 {
		if line.start == 0 {
			break
		}
		if line, _ = t.lineAt(line.start - 1); !isTableRule(t.slice(line)) {
			return len(t.splitCells(line, delimiter)) != columnCount || strings.Contains(t.slice(line), ", ") && delimiter == ","
		}
	}
	return true
}

// areColumnNames reports whether cells can be a header. Prose may precede the first cell.
func (t *scanner) areColumnNames(cells []span) bool {
	const maxNameRunes = 32
	return !slices.ContainsFunc(cells[1:], func(cell span) bool {
		v := t.slice(cell)
		return v == "" || utf8.RuneCountInString(v) > maxNameRunes || strings.ContainsAny(v, "=:{}[]<>$\"'") ||
			!space.occursIn(v) && isOpaque(v, 6) && !dash.occursIn(v)
	})
}

// isTableRule reports whether line is a horizontal rule, such as |---|---| or +---+---+.
func isTableRule(line string) bool {
	return strings.ContainsAny(line, "-=─═") && !strings.ContainsFunc(line, func(r rune) bool {
		return unicode.IsLetter(r) ||
			unicode.IsDigit(r)
	})
}

// redactColumn redacts one column of the rows after header. keyword names the column.
func (t *scanner) redactColumn(header, keyword span, columnCount, column int, delimiter string, n nameKind) {
	const maxUncertainRows = 4
	// Lists in prose and aligned code have the same shape as a table, so there a plain word is kept.
	isCertain := strings.HasPrefix(t.slice(header), "|") ||
		(column > 0 || delimiter == ",") && delimiter[0] != ' ' && !strings.Contains(t.slice(header), delimiter+" ")
	// Beside a column of users, an ambiguous name means a password.
	if isListed(t.lowerSlice(keyword), "pass pwd credential credentials secret") &&
		matchesAny(strings.Contains, t.lowerSlice(header), "user login account email") {
		n = namePassword
	}
	isFirst, rowCount := t.isFirstRow(header, columnCount, delimiter), 0
	for row, ok := t.nextLine(header.end); ok; row, ok = t.nextLine(row.end) {
		if isTableRule(t.slice(row)) {
			if rowCount > 0 && !isFirst {
				break
			}
			isCertain = true
			continue
		}
		// A row that only looks like a header must not make each later row read the rest of the table.
		if !isFirst && rowCount == maxUncertainRows {
			break
		}
		cells := t.splitCells(row, delimiter)
		if len(cells) < 2 || len(cells) > columnCount+1 || len(cells) != columnCount && rowCount == 0 {
			break
		}
		rowCount++
		if column >= len(cells) {
			continue
		}
		cell := cells[column]
		v := t.slice(cell)
		switch {
		case t.isStandaloneSecret(cell, n):
			t.redactSpan(cell)
		case !isCertain || !isFirst || nonASCII.occursIn(v):
		case n == namePassword && (!space.occursIn(v) || delimiter == "," && lowerCase.contains(v[0])):
			t.redactIfSecret(value{cell, true, cell.end}, n, bindingStated)
		case digit.matchesAll(v) && len(v) >= 3 && isListed(t.lowerSlice(keyword), "pin pincode otp cvv cvc 暗証番号 핀번호"):
			t.redactSpan(cell)
		case (n == nameToken || t.lowerSlice(keyword) == "secret") && isOpaque(v, 8) && !space.occursIn(v):
			t.redactLiteral(cell)
		}
	}
}
