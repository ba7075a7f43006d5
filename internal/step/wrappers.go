package step

import "strings"

const shells = "sh bash zsh dash ksh fish pwsh powershell cmd"

// wrapperSpec describes a program that runs another command.
type wrapperSpec struct {
	subcommands  string // the subcommands that run a command; empty if the program always does
	valueFlags   string // its flags that take a value
	operandCount int    // number of operands before the wrapped command
	takesScript  bool   // the remaining arguments are a shell script
}

func findWrapperSpec(program string) (wrapperSpec, bool) {
	const containerFlags = "-e --env -u --user -w --workdir -f --file -p --project-name --profile --env-file --context --index -l --label"
	switch program {
	case "command", "builtin", "exec", "nohup", "setsid", "noglob", "caffeinate", "unbuffer", "chronic", "winpty",
		"rtk", "proxy", "corepack", "cross-env", "xvfb-run", "xcrun", "arch", "wsl", "busybox":
		return wrapperSpec{valueFlags: "--sdk -sdk"}, true
	case "sudo", "doas":
		return wrapperSpec{valueFlags: "-u -g -p -C -D --user --group"}, true
	case "env":
		return wrapperSpec{valueFlags: "-u -C --unset --chdir"}, true
	case "time", "nice", "ionice", "stdbuf":
		return wrapperSpec{valueFlags: "-n -c -f -o"}, true
	case "timeout", "gtimeout", "flock", "taskset":
		return wrapperSpec{valueFlags: "-s -k -w --signal --kill-after", operandCount: 1}, true
	case "xargs", "parallel":
		return wrapperSpec{valueFlags: "-I -n -P -L -d -a -s -E -j"}, true
	case "npx", "bunx", "pnpx", "uvx", "dotenv":
		return wrapperSpec{valueFlags: "-p --package --from --with --python -e"}, true
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi", "conda", "mamba", "micromamba":
		return wrapperSpec{
			subcommands: "run", valueFlags: "--with --python -p --project --directory --package --extra --group --env-file -n --name -C -e",
		}, true
	case "npm", "pnpm", "yarn", "bun":
		return wrapperSpec{subcommands: "exec dlx x", valueFlags: packageFlags}, true
	case "bundle", "rbenv", "pyenv", "asdf", "opam", "composer", "fnm", "stack", "cabal":
		return wrapperSpec{subcommands: "exec"}, true
	case "dotenvx", "doppler", "op", "infisical", "devbox", "railway", "volta":
		return wrapperSpec{subcommands: "run", valueFlags: "-f -c -p --env-file --config --project --env --node"}, true
	case "direnv", "aws-vault":
		return wrapperSpec{subcommands: "exec", operandCount: 1}, true
	case "rustup":
		return wrapperSpec{subcommands: "run", operandCount: 1}, true
	case "docker", "podman", "docker-compose", "nerdctl":
		return wrapperSpec{subcommands: "exec", valueFlags: containerFlags, operandCount: 1}, true
	case "compose":
		return wrapperSpec{subcommands: "exec run", valueFlags: containerFlags + " -v --volume --name --entrypoint", operandCount: 1}, true
	case "ssh":
		return wrapperSpec{valueFlags: "-i -p -o -l -F -J -L -R -D", operandCount: 1, takesScript: true}, true
	case "eval", "watch":
		return wrapperSpec{valueFlags: "-n", takesScript: true}, true
	}
	return wrapperSpec{}, false
}

// stripWrappers removes the leading wrapper programs from args. rest is a
// command or, if isScript, the words of a shell script.
func stripWrappers(args words) (rest words, isScript bool) {
	const maxWrappers = 16
	for range maxWrappers {
		if len(args) < 2 {
			break
		}
		inner, isScript := findWrappedCommand(normalizeProgramName(args.firstText()), args[1:])
		if len(inner) == 0 {
			break
		}
		args = inner
		if isScript {
			return args, true
		}
	}
	return args, false
}

// findWrappedCommand returns the command in args that program runs, or nil if it runs none.
func findWrappedCommand(program string, args words) (inner words, isScript bool) {
	findArgsAfter := func(markers string) words {
		if index := args.indexAny(markers); index >= 0 {
			return args[index+1:]
		}
		return nil
	}
	switch {
	case containsWord("pwsh powershell cmd", program):
		return findArgsAfter("-c -Command -command /c /C"), true
	case containsWord(shells+" su", program):
		if script := args.skipFlags("-o"); args[:len(args)-len(script)].hasFlag("-c") {
			return script[:min(1, len(script))], true
		}
		return nil, false
	case program == "command" && args.hasAny("-v -V"):
		return nil, false
	case containsWord("mise rtx kubectl oc", program) && args.hasAny("exec x"):
		return findArgsAfter("--"), false
	case program == "nix":
		return findArgsAfter("-c --command"), false
	case program == "nix-shell":
		return findArgsAfter("--run --command"), true
	case program == "find":
		return findArgsAfter("-exec -execdir"), false
	case program == "yarn" && args.firstText() == "workspace" && len(args) > 2:
		return append(words{{program, args[1].start, args[1].end}}, args[2:]...), false
	case containsWord("docker podman", program) && args.firstText() == "compose":
		return findWrappedCommand("compose", args[1:])
	case program == "uv" && args.firstText() == "tool":
		return findWrappedCommand(program, args[1:])
	case program == "docker-compose":
		return findWrappedCommand("compose", args)
	case isPython(program) && args.hasAny("-m") && len(args.skipFlags("-W -X")) == len(findArgsAfter("-m")):
		return findArgsAfter("-m"), false
	}
	spec, ok := findWrapperSpec(program)
	if !ok {
		return nil, false
	}
	args = args.skipFlags(spec.valueFlags)
	if spec.subcommands != "" {
		if !containsWord(spec.subcommands, args.firstText()) {
			return nil, false
		}
		args = args[1:].skipFlags(spec.valueFlags)
	}
	args = args.skipWords(spec.operandCount).skipFlags("")
	for !spec.takesScript && isAssignment(args.firstText()) {
		args = args[1:]
	}
	return args, spec.takesScript
}

func isAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && isName(name)
}

func isPython(program string) bool { return program == "python" || program == "py" }

// normalizeProgramName reduces "/usr/bin/python3.12", "Git.exe" and "prettier@3" to the name that the tables use.
func normalizeProgramName(text string) string {
	name := strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:])
	if index := strings.IndexByte(name, '@'); index > 0 {
		name = name[:index]
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), ".bat")
	if unversioned := strings.TrimRight(name, "0123456789."); unversioned == "python" || unversioned == "pip" {
		return unversioned
	}
	return name
}
