package redact

import "strings"

// isLiteral reports whether v is a literal value, and not a reference, a placeholder or a file path.
func isLiteral(v string) bool {
	return (alnum | nonASCII).occursIn(v) && !strings.HasPrefix(v, Mark) && !isReference(v) && !isPlaceholder(v) && !isFilePath(v)
}

func isReference(v string) bool {
	v = strings.TrimLeft(v, `\`)
	if strings.Contains(v, "$(") || strings.Contains(v, "${") || strings.Contains(v, "{{") || strings.HasPrefix(v, "#{") {
		return true
	}
	if variable, ok := strings.CutPrefix(v, "$"); ok {
		variable = strings.TrimPrefix(variable, "env:")
		if end := strings.IndexAny(variable, `/:.\ `); end > 0 {
			variable = variable[:end]
		}
		// "$ecret123" is a password, and "$TOKEN2" is a variable.
		return nameChar.matchesAll(variable) && (len(variable) == 1 ||
			!digit.contains(variable[0]) && (!digit.occursIn(variable) || !lowerCase.occursIn(variable)))
	}
	switch ends := v[:min(1, len(v))] + v[max(0, len(v)-1):]; ends {
	case "%%", "{}", "[]":
		return (letter | dash | dot | blank).matchesAll(v[1:max(1, len(v)-1)])
	case "<>", "``":
		return true
	}
	const openings = "op:// vault: env: file: fd: arn: ref+ secretref: os.environ/ process.env import.meta %( @/ @./"
	return matchesAny(strings.HasPrefix, v, openings) || isListed(v, "%s %q %v %d")
}

func isPlaceholder(v string) bool {
	const maxLength = 48
	if len(v) > maxLength {
		return false
	}
	lower := strings.ToLower(v)
	return strings.Trim(lower, "x*•.-_") == "" && len(v) > 2 ||
		strings.HasSuffix(v, "...") && len(v) < 12 ||
		!digit.occursIn(v) && (matchesAny(strings.HasPrefix, lower, "your_ your- <") || matchesAny(strings.HasSuffix, lower, "_here -here")) ||
		isListed(lower, "true false null nil none undefined yes no on off 0 1 string str int bool boolean number any required optional "+
			"redacted placeholder stdin include omit same-origin inherit write read")
}

func isFilePath(v string) bool {
	if matchesAny(strings.HasPrefix, v, `./ ../ ~/ .\`) || len(v) > 3 && v[1:3] == `:\` {
		return true
	}
	if !(nameChar | dot | base64Symbol).matchesAll(v) || strings.ContainsAny(v, "+=") {
		return false
	}
	if v[0] == '/' {
		return !isRandom(v) || strings.Contains(v, ".")
	}
	ext := v[strings.LastIndexByte(v, '.')+1:]
	return len(ext) < len(v) && isListed(ext, "txt json yaml yml toml env pem key crt pub p8 p12 pfx jks gpg enc conf cfg ini xml md log "+
		"go js jsx ts tsx mjs py rb rs java kt swift php c h cpp cs sh sql html css vue csv png jpg pdf lock")
}

// isExpression reports whether the unquoted value v is an expression in source code.
func isExpression(v string) bool {
	v = strings.TrimLeft(v, "&*!:@")
	end := 0
	for end < len(v) && (nameChar | dot).contains(v[end]) {
		end++
	}
	head, rest := v[:end], v[end:]
	if head == "" || digit.contains(head[0]) || isRandom(head) {
		return false
	}
	if rest != "" && isByteIn(rest[0], "([<") || matchesAny(strings.HasPrefix, rest, ":: ?. !(") {
		return !digit.occursIn(head) || strings.HasSuffix(v, ")") || strings.HasSuffix(v, "(") || strings.Contains(head, ".")
	}
	return strings.Contains(strings.Trim(head, "."), ".") && !digit.occursIn(head) && len(rest) <= 1
}

// isRegexpFragment reports whether v is part of a regular expression.
func isRegexpFragment(v string) bool {
	return matchesAny(strings.HasPrefix, v, `.* .+ [^ \s \S \w \d (.`) || strings.Contains(v, `\|`)
}

func isURL(v string) bool { return strings.Contains(v, "://") }
