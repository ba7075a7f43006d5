package step

import (
	"slices"
	"strings"
)

// wrapsDestructiveCommand reports whether step passes a dangerous command to a new container, a device or a
// platform. step keeps its own template, because the execution target is part of the task.
func (w *stepCollector) wrapsDestructiveCommand(step Step, args words) bool {
	if w.depth == maxScriptDepth {
		return false
	}
	commands, isSharedSystem := findRemoteCommands(step.Template, args)
	for _, command := range commands {
		inner := stepCollector{source: command.firstText(), depth: w.depth + 1}
		if len(command) == 1 {
			inner.visitScript()
		} else {
			inner.visitCall(command, commandContext{})
		}
		classifyDatabaseSteps(inner.steps, command.String())
		if isSharedSystem {
			markRemoteSteps(inner.steps)
		}
		if slices.ContainsFunc(inner.steps, func(s Step) bool { return s.Dangerous }) {
			return true
		}
	}
	return false
}

// findRemoteCommands returns the commands that args may run on another system,
// and whether that system is shared with other users.
func findRemoteCommands(template string, args words) (commands []words, isSharedSystem bool) {
	program, subcommand, _ := strings.Cut(template, " ")
	verb := subcommand[strings.LastIndexByte(subcommand, ' ')+1:]
	rest := args.skipWords(args.indexAny(verb) + 1)
	readFlagCommand := func(flags string) []words { return []words{{{text: args.findFlagValue(flags)}}} }
	switch {
	case containsWord("docker podman nerdctl", program) && containsWord("run exec", verb):
		return findContainerCommands(rest), false
	case containsWord("kubectl oc k", program) && containsWord("run exec rsh debug", verb), containsWord("lxc incus multipass", program) && verb == "exec":
		if index := rest.indexAny("--"); index >= 0 {
			return []words{rest[index+1:]}, containsWord("kubectl oc k", program)
		}
		return []words{rest.skipFlags("-n -c --namespace --container").skipWords(1)}, false
	case template == "heroku run":
		return []words{rest.skipFlags("-a --app -r --remote -e --env -s --size")}, true
	case template == "adb shell":
		return []words{rest}, false
	case template == "vagrant ssh":
		return readFlagCommand("-c --command"), false
	case program == "ansible":
		return readFlagCommand("-a --args"), true
	case containsWord("fly flyctl", program) && verb == "ssh":
		return readFlagCommand("-C --command"), true
	case program == "gcloud" && args.hasAny("ssh"), template == "aws ecs execute-command":
		return readFlagCommand("--command"), true
	}
	return nil, false
}

// findContainerCommands parses the arguments of `docker run`. The words after the image are a command, or the arguments
// of the image's entrypoint, which usually has the image's name. It returns both interpretations.
func findContainerCommands(args words) []words {
	const booleanFlags = "--rm --init --privileged --detach --interactive --tty --read-only --quiet --no-deps --no-TTY " +
		"--service-ports --build --remove-orphans --publish-all --no-healthcheck"
	rest := args
	for len(rest) > 0 && rest[0].isFlag() {
		if flag := rest.firstText(); !containsWord(booleanFlags, flag) && !strings.Contains(flag, "=") && strings.Trim(flag, "-itdqPT") != "" &&
			(flag[1] == '-' || len(flag) == len("-v")) {
			rest = rest[1:]
		}
		rest = rest.skipWords(1)
	}
	if len(rest) < 2 {
		return nil
	}
	program := args[:len(args)-len(rest)].findFlagValue("--entrypoint")
	if program == "" {
		image, _, _ := strings.Cut(normalizeProgramName(rest.firstText()), ":")
		program = strings.TrimSuffix(image, "-cli")
	}
	return []words{rest[1:], slices.Concat(words{{text: program}}, rest[1:])}
}
