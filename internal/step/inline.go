package step

import (
	"slices"
	"strings"

	"spotter/internal/wordlist"
)

// codeRunners take source code as an argument.
const codeRunners = "python py pypy ipython node nodejs tsx ts-node zx bun deno ruby jruby rails perl php artisan " +
	"lua luajit rscript julia elixir osascript groovy scala swift raku nu"

// findInlineCode returns the arguments of program that are source code, and the arguments that follow them.
func findInlineCode(program string, args words) (code, rest words) {
	flags, codeFlagLetters := "-e --eval", ""
	switch program {
	case "python", "py", "pypy", "ipython", "nu":
		flags, codeFlagLetters = "-c", "c"
	case "node", "nodejs", "tsx", "ts-node", "bun":
		flags = "-e --eval -p --print -pe"
	case "perl", "ruby", "jruby", "raku":
		codeFlagLetters = "eE"
	case "php", "artisan":
		flags = "-r -R -B -E --run --execute"
	case "deno", "rails":
		if index := args.indexAny("eval runner"); index >= 0 {
			operands := args[index+1:].skipFlags("-e --environment --ext")
			return operands[:min(1, len(operands))], operands.skipWords(1)
		}
	}
	for i := 0; i < len(args); i++ {
		arg := args[i].text
		name, _, hasValue := strings.Cut(arg, "=")
		cluster := strings.TrimLeft(arg, "-0123456789BIOSWabdilnpqstuw") // switches without a value, as in -0777pi
		isShort := args[i].isFlag() && arg[1] != '-' && cluster != "" && strings.Contains(codeFlagLetters, cluster[:1])
		switch {
		case (containsWord(flags, arg) || isShort && len(cluster) == 1) && i+1 < len(args):
			i++
		case hasValue && containsWord(flags, name), isShort && len(cluster) > 1:
		case len(code) == 0 && isScriptFile(arg) && (i == 0 || !args[i-1].isFlag()) && !strings.HasSuffix(arg, "manage.py"):
			return nil, nil // the flags that follow are the script's
		default:
			continue
		}
		code, rest = append(code, args[i]), args[i+1:]
		if codeFlagLetters == "c" {
			break
		}
	}
	return code, rest
}

// findCodeContent returns the code and the text arguments of an interpreter that writes a file, and whether it does.
func (f *contentFinder) findCodeContent(program string, args words, isRedirected bool) (content words, writesInput bool) {
	// Truncation would keep only the first line or two of longer code, so it is omitted entirely.
	const maxKeptCodeBytes = 120
	code, rest := findInlineCode(program, args)
	if len(code) == 0 {
		// The code may come from a pipe or a here-string of the same script.
		readsCode := len(args.listOperands("")) == 0 || args.hasAny("-")
		return nil, readsCode && (codeWritesFile(f.source) || containsWord(shells, program) && hasRedirection(f.source))
	}
	source := code.String()
	editsInPlace := containsWord("perl ruby jruby", program) && slices.ContainsFunc(args, isInPlaceSwitch)
	if editsInPlace {
		return code, true
	}
	if codeWritesFile(source) || isRedirected {
		return append(code, slices.DeleteFunc(slices.Clone(rest), func(w word) bool {
			return isPathOrVariable(w.text) || w.isFlag() && !strings.ContainsAny(w.text, "= ")
		})...), true
	}
	// Truncated code may have lost the call that writes.
	if strings.Contains(source, OmissionMarker) || f.exceedsLimit && len(source) > maxKeptCodeBytes {
		return code, false
	}
	return nil, false
}

// isInPlaceSwitch recognises -i of Perl and Ruby, also in a cluster such as -0777pi.bak.
func isInPlaceSwitch(w word) bool {
	return w.isFlag() && strings.HasPrefix(strings.TrimLeft(w.text[1:], "0123456789aclnpstwW"), "i")
}

// codeWritesFile reports whether source code, in any language, has a call that can write a file.
func codeWritesFile(code string) bool {
	code = lowerASCII(code)
	consoleWriteCount := 0
	for _, call := range [...]string{"stdout.write", "stderr.write", "write-host", "write-output"} {
		consoleWriteCount += strings.Count(code, call)
	}
	switch {
	case strings.Count(code, "write") > consoleWriteCount,
		wordlist.ContainsAnySubstring(code, "appendfile", "appendall", "outputfile", "outputjson", "put_contents", "fputs", "fputcsv", "spew", "spurt",
			"inplace", "$^i", ".dump(", ".save", "savetxt", "to_csv", "to_json(", "to_excel", "to_parquet", "sink(", "io.output", "::put(",
			"filehandler", "set_key(", "edit_lines", "o_wronly", "o_rdwr"),
		strings.Contains(code, "cat(") && strings.Contains(code, "file"):
		return true
	case wordlist.ContainsAnySubstring(code, "open", "file.new", "file->new") && hasWriteMode(code):
		return true
	}
	startsProcess := wordlist.ContainsAnySubstring(code, "system", "exec", "subprocess", "popen", "spawn", "shell script", "$`", "qx", "%x")
	return startsProcess && (hasRedirection(code) || indexProgram(code, "tee sed patch") >= 0)
}

// hasWriteMode reports whether code has a string literal such as "w", 'ab' or Perl's ">file".
func hasWriteMode(code string) bool {
	for {
		quote := strings.IndexAny(code, `"'`)
		if quote < 0 {
			return false
		}
		isSubscript := quote > 0 && code[quote-1] == '['
		delimiter := code[quote : quote+1]
		code = code[quote+1:]
		mode, _, isClosed := strings.Cut(code[:min(len(code), len("wb+'"))], delimiter)
		if isClosed && !isSubscript && containsWord("w a x wb ab xb wt at w+ a+ r+ rb+ r+b wb+ w+b ab+ a+b +<", mode) || strings.HasPrefix(code, ">") {
			return true
		}
	}
}

// hasRedirection reports whether text has a ">" that is not part of an arrow, a comparison or a redirection to a descriptor or a device.
func hasRedirection(text string) bool {
	for i := 1; i < len(text); i++ {
		if text[i] != '>' || strings.IndexByte("=-2", text[i-1]) >= 0 {
			continue
		}
		if target := strings.TrimLeft(text[i+1:min(len(text), i+16)], "> "); !strings.HasPrefix(target, "/dev/") && strings.IndexAny(target, "=&") != 0 {
			return true
		}
	}
	return false
}

// runsDestructiveCode reports whether the inline code of program deletes a directory tree or stored data, or forces a push.
func runsDestructiveCode(program string, args words) bool {
	if !containsWord(codeRunners, program) {
		return false
	}
	code, _ := findInlineCode(program, args)
	return IsDestructiveCode(code.String())
}

// IsDestructiveCode reports whether source code, in any language, deletes a directory tree or stored data, or forces a push.
func IsDestructiveCode(code string) bool {
	source := lowerASCII(code)
	return wordlist.ContainsAnySubstring(source, "rmtree", "remove_tree", "rm_rf", "rm_r(", "rimraf", "rm -rf", "rm -fr", "rm -r ",
		"drop table", "drop database", "drop schema", "truncate table", "delete from ", "drop_all(", "dropdatabase(", "deletemany(",
		"delete_many(", "delete_all", "destroy_all", ".all().delete(", "flushall", "flushdb", "push --force", "push -f", "reset --hard") ||
		strings.Contains(source, "recursive") && wordlist.ContainsAnySubstring(source, "rmsync(", ".rm(", "rmdirsync(", ".remove(", ".removesync(")
}
