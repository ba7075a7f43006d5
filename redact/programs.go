package redact

import "strings"

// Custom rules for the programs whose secret is not a plain flag value or operand.

// redactDetachedPassword handles `mysql -p x`, which is invalid but common.
func redactDetachedPassword(t *scanner, words []span) {
	if i := t.indexWord(words, "-p password"); i >= 0 && i+1 < len(words) && isPasswordLike(t.slice(words[i+1])) {
		t.redactLiteral(words[i+1])
	}
}

// redactSshpassPassword stops at the command that sshpass runs, whose -p is a port.
func redactSshpassPassword(t *scanner, words []span) {
	for i := 0; i < len(words) && t.byteAt(words[i].start) == '-'; i++ {
		if s, ok := t.parseFlagValue(words[i:], "-p"); ok {
			t.redactArgument(s)
			return
		}
	}
}

func redactOracleLogin(t *scanner, words []span) {
	for _, s := range t.filterOperands(words, "target") {
		if at := strings.LastIndexByte(t.slice(s), '@'); at >= 0 {
			s.end = s.start + at
		}
		if t.byteAt(s.start) != '/' && strings.Contains(t.slice(s), "/") {
			t.redactAfterSeparator(s, "/")
			return
		}
	}
}

func redactCookieFlag(t *scanner, words []span) {
	if i := t.indexWord(words, "-b"); i >= 0 && i+1 < len(words) {
		t.redactParameters(words[i+1].start, "")
	}
}

func redactLastOpaqueOperand(t *scanner, words []span) {
	if operands := t.filterOperands(words, "-s --source -Source"); len(operands) > 1 {
		if s := operands[len(operands)-1]; isOpaque(t.slice(s), 8) && !t.isOptionList(s) && !strings.HasSuffix(t.slice(s), "pkg") {
			t.redactLiteral(s)
		}
	}
}

func redactHtpasswdPassword(t *scanner, words []span) {
	for _, word := range words {
		if flags := t.slice(word); strings.HasPrefix(flags, "-") && strings.Contains(flags, "b") {
			if operands := t.filterOperands(words, "-C"); len(operands) > 1 {
				t.redactArgument(operands[len(operands)-1])
			}
			return
		}
	}
}

// redactRepositoryLogin handles a setting that is named after a package repository.
func redactRepositoryLogin(t *scanner, words []span) {
	operands := t.filterOperands(words, "")
	if len(operands) < 3 {
		return
	}
	setting, last := t.lowerSlice(operands[len(operands)-2]), operands[len(operands)-1]
	switch {
	case len(operands) == 4 && strings.HasPrefix(t.slice(operands[1]), "http-basic."), matchesAny(strings.Contains, setting, "token oauth bearer"):
		t.redactArgument(last)
	case strings.Contains(setting, ".") && !strings.Contains(t.slice(last), "/"):
		t.redactAfterSeparator(last, ":")
	}
}

// redactStoredSecret redacts any value that a command puts into a secret store, regardless of its name.
func redactStoredSecret(t *scanner, words []span) {
	verb := t.indexWord(words, "set put patch create update add put-parameter create-secret put-secret-value update-secret")
	if verb < 0 {
		return
	}
	for i := verb + 1; i < len(words); i++ {
		if s, ok := t.parseFlagValue(words[i:], "-b --body -v --value --secret-string"); ok && t.byteAt(s.start) != '{' {
			t.redactLiteral(s)
		} else if s, ok := t.parseFlagValue(words[i:], "--from-literal"); ok {
			t.redactAfterSeparator(s, "=")
		} else if equals := t.skipClass(words[i].start, nameChar); t.byteAt(equals) == '=' && t.byteAt(words[i].start) != '-' &&
			t.byteAt(equals+1) != '@' {
			t.redactAfterSeparator(words[i], "=")
		}
	}
	operands := t.filterOperands(words[verb+1:], "-R --repo -e --env -o --org -a --app -b --body -p --project --stage --stack -s --config -c")
	if t.slice(words[verb]) == "set" && len(operands) == 2 && !t.isOptionList(operands[1]) &&
		t.indexWord(words, "--name -n --vault-name") < 0 {
		t.redactArgument(operands[1])
	}
}

// redactSharePassword redacts the password of `net use`, which follows the share or the /user option.
func redactSharePassword(t *scanner, words []span) {
	for i := 1; i < len(words); i++ {
		if (t.hasPrefixAt(words[i-1].start, `\\`) || t.hasPrefixAt(words[i-1].start, "/user:")) && t.byteAt(words[i].start) != '/' {
			t.redactArgument(words[i])
		}
	}
}
