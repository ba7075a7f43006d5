package step

import (
	"slices"
	"strings"
)

const (
	bodyFlags = "-d --data --data-raw --data-binary --data-urlencode --json -F --form --post-data --post-file -Body"
	// requestFlags take a value that could be mistaken for the URL.
	requestFlags = bodyFlags + " -X --request --method -Method -H --header -o --output -u --user -A -e -b -c -w -m -T " +
		"--max-time --connect-timeout --retry -x --proxy"
	apiFieldFlags = "-f -F --field --raw-field --input"
)

// classifyHTTPRequest returns the step for an HTTP request. Its template is client, the method and the URL template.
func classifyHTTPRequest(client string, args words) Step {
	valueFlags, payloadFlags := requestFlags, bodyFlags
	if strings.HasSuffix(client, " api") {
		valueFlags, payloadFlags = apiFieldFlags+" -X --method -H --header -q --jq -t --template --hostname --cache", apiFieldFlags
	}
	operands := args.listOperands(valueFlags)
	method := strings.ToUpper(args.findFlagValue("-X --request --method -Method"))
	if containsWord("GET POST PUT PATCH DELETE HEAD", operands.firstText()) {
		method, operands = operands.firstText(), operands[1:]
	}
	url := operands.firstText()
	if index := slices.IndexFunc(operands, func(w word) bool { return strings.Contains(w.text, "://") }); index >= 0 {
		url = operands[index].text
	}
	urlTemplate := buildURLTemplate(url)
	switch {
	case strings.HasSuffix(urlTemplate, "graphql"):
		method = "query"
		if strings.Contains(args.String(), "mutation") {
			method = "mutation"
		}
	case isName(method):
	case args.findFlagValue("-T --upload-file") != "":
		method = "PUT"
	case args.findFlagValue(payloadFlags) != "" && !args.hasAny("-G --get"):
		method = "POST"
	default:
		method = "GET"
	}
	step := Step{Template: strings.TrimSpace(client + " " + method + " " + urlTemplate), Class: Effect}
	if containsWord("GET HEAD OPTIONS query", method) {
		step.Class = Reads
		return step
	}
	lastSegment := urlTemplate[strings.LastIndexByte(urlTemplate, '/')+1:]
	step.Dangerous = method == "DELETE" || containsWord(dangerousVerbs, lastSegment) || containsWord("merge releases deployments", lastSegment)
	return step
}

// buildURLTemplate replaces the identifier segments of url with "*": "repos/a/b/pulls/7" becomes "repos/*/*/pulls/*".
func buildURLTemplate(url string) string {
	const maxSegments = 8
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	segments := strings.SplitN(strings.Trim(url, "/"), "/", maxSegments+1)
	segments = segments[:min(len(segments), maxSegments)]
	identifierCount := 0 // number of following segments that are identifiers, regardless of their form
	for i, segment := range segments {
		host, _, _ := strings.Cut(segment[strings.LastIndexByte(segment, '@')+1:], ":")
		switch {
		case i == 0 && isName(host):
			segments[i] = host
		case identifierCount > 0 || !isSubcommand(segment):
			segments[i] = "*"
		}
		identifierCount--
		switch segment {
		case "repos":
			identifierCount = 2
		case "users", "orgs", "branches", "tags", "labels":
			identifierCount = 1
		case "contents":
			return strings.Join(segments[:i+1], "/")
		}
	}
	return strings.Join(segments, "/")
}
