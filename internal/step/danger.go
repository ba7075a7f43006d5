package step

import (
	"path"
	"slices"
	"strings"
)

const (
	forceFlags = "--force --force-with-lease --force-reset --accept-data-loss --auto-approve -auto-approve " +
		"--no-preserve-root --prod -Force"
	// destroyFlags make a command of any program dangerous.
	destroyFlags = "--delete --drop --purge --wipe --destroy --reset-offsets --full-refresh --upload-app --upload-package --broadcast"
	// packageManagers modify only packages that can be reinstalled.
	packageManagers   = "npm pnpm yarn bun pip uv poetry pipx conda cargo brew gem bundle composer pod"
	dangerousPrograms = "dd shred wipefs fdisk parted mkfs truncate dropdb dropuser rimraf shutdown reboot halt poweroff " +
		"ansible-playbook semantic-release np gh-pages userdel nixos-rebuild lvremove vgremove pvremove blkdiscard " +
		"sendmail msmtp mailx"
)

// hasDangerousArgs reports whether the flags and operands in args make step dangerous.
func hasDangerousArgs(step Step, args words) bool {
	program, _, _ := strings.Cut(step.Template, " ")
	switch step.Template {
	case "git push":
		return args.hasFlag("-f -d --delete --mirror --prune --tags --follow-tags "+forceFlags) || pushesTag(args) ||
			args.hasAny("heroku dokku production") || slices.ContainsFunc(args, func(w word) bool { return strings.IndexAny(w.text, "+:") == 0 })
	case "git reset":
		return args.hasFlag("--hard")
	case "git clean", "git switch", "git tag", "git worktree remove", "git submodule deinit":
		return args.hasFlag("-f --force --discard-changes")
	case "git checkout":
		return args.hasFlag("-f --force") || args.hasAny(". --") && !args.hasAny("--ours --theirs")
	case "git restore":
		return !args.hasFlag("-S --staged") || args.hasFlag("-W --worktree")
	case "git branch":
		return args.hasFlag("-D -M -f --force")
	case "git add":
		return false
	case "git stash drop", "git reflog", "git update-ref":
		return args.hasAny("drop expire delete -d")
	case "chmod", "chown", "chgrp":
		return args.hasFlag("-R --recursive") && !hasOnlyTempOperands(args)
	case "rm", "ri", "remove-item":
		// Without a literal operand, the command deletes the paths that a pipe, a glob or find supplies.
		hasNoLiteralOperand := len(args.listOperands("")) == 0 || strings.ContainsAny(args.String(), "*{")
		return (args.hasFlag("-r -R --recursive -Recurse -recurse -Force") || hasNoLiteralOperand) && !hasOnlyTempOperands(args)
	case "rmdir", "rd", "del":
		return args.hasAny("/s /S /q /Q")
	case "find":
		return args.hasAny("-delete")
	case "rsync", "scp", "aws s3 sync", "gsutil rsync", "rclone sync":
		return strings.Contains(args.String(), "--delete") || isUpload(args) || program == "rclone"
	case "gh repo edit":
		return args.hasFlag("--visibility")
	case "git lfs migrate":
		return args.hasAny("import export")
	case "robocopy":
		return args.hasAny("/MIR /mir /PURGE /purge")
	case "go run", "cargo run", "gh workflow run":
		// The target is classified by its name, like a script.
		target := args.skipWords(args.indexAny("run") + 1).listOperands("").firstText()
		_, isDangerous := classifyName(trimExtension(path.Base(target)))
		return isDangerous
	case "bq query":
		return hasDestructiveStatement(args.String())

	case "docker compose down", "docker-compose down", "podman compose down":
		return args.hasFlag("-v --volumes")
	case "docker rm":
		return args.hasFlag("-v --volumes -f --force")
	case "docker build", "docker buildx build":
		return args.hasFlag("--push")
	case "pg_restore", "mongorestore":
		return args.hasFlag("-c --clean --drop")

	case "crontab":
		return args.hasFlag("-r")
	case "iptables", "ip6tables":
		return args.hasFlag("-A -I -D -F -X -P --append --insert --delete --flush --policy")
	case "pm clear", "pm uninstall", "fastboot flash", "fastboot flashall", "rclone move", "mc rm", "oras push", "lerna version",
		"cast send", "nft flush", "ufw reset", "ufw disable", "vercel", "goreleaser":
		return true
	case "npm dist-tag", "npm owner", "npm access":
		return args.hasAny("add rm set grant revoke")
	case "diskutil":
		return strings.HasPrefix(args.firstText(), "erase")
	}
	if containsWord(dangerousPrograms, program) || program == "manage.py" && args.hasAny("zero") || strings.HasPrefix(program, "mkfs.") {
		return true
	}
	if isDatabaseClient(step) && isDumpFileName(args.findFlagValue("-f --file")) {
		return true
	}
	if containsWord("aws gsutil gcloud", program) && args.hasAny("cp") && args.hasFlag("-r --recursive") {
		return isUpload(args)
	}
	if step.Class == Effect && containsWord("prod production", args.findFlagValue("--target --env --environment --stage")) {
		return true
	}
	return step.Class == Effect && (args.hasFlag(forceFlags) && !isPackageReinstall(step, program) ||
		!containsWord("git gh glab", program) && (args.hasFlag(destroyFlags) || hasDestructiveStatement(args.findFlagValue("--command --sql --query --eval --execute"))))
}

// isUpload reports whether the last operand of a copy command is a remote path.
func isUpload(args words) bool {
	operands := args.listOperands("-e -i -P -o --exclude --include --profile --region --acl --cache-control")
	return len(operands) > 1 && strings.Index(operands[len(operands)-1].text, ":") > len("C")
}

// modifiesInfrastructure reports whether the operands of a cluster or cloud tool contain one of mutationVerbs.
func modifiesInfrastructure(operands words) bool {
	hasMutationVerb := false
	for _, operand := range operands[:min(len(operands), maxSubcommands)] {
		for _, part := range splitName(operand.text) {
			if !hasMutationVerb && containsWord(localConfigSubcommands, part) || part == "invalidation" {
				return false
			}
			hasMutationVerb = hasMutationVerb || containsWord(mutationVerbs, part)
		}
	}
	return hasMutationVerb
}

const (
	mutationVerbs = "create delete update put set unset modify change edit patch replace attach detach add remove rm mv import install " +
		"stop restart reboot scale resize restore cordon taint untaint unlock rotate enable disable " +
		"del cancel refund capture pay void send deallocate"
	// localConfigSubcommands modify only the local machine.
	localConfigSubcommands = "config configure auth login account context repo dependency plugin components extension workspace local dev"
)

// isPackageReinstall reports whether step is a package operation, in which --force only
// overwrites packages or caches and --prod only omits some.
func isPackageReinstall(step Step, program string) bool {
	return containsWord(packageManagers, program) &&
		containsWord("install ci add link clean sync update upgrade", step.Template[strings.LastIndexByte(step.Template, ' ')+1:])
}

func hasOnlyTempOperands(args words) bool {
	operands := args.listOperands("")
	return len(operands) > 0 && !slices.ContainsFunc(operands, func(w word) bool {
		const root = "/tmp/"
		return !strings.HasPrefix(w.text, root) || len(w.text) == len(root) || w.text[len(root)] == '*' ||
			strings.Contains(w.text, "..") || strings.Contains(w.text, "$")
	})
}

func isBlockDevice(file string) bool {
	return strings.HasPrefix(file, "/dev/sd") || strings.HasPrefix(file, "/dev/nvme") || strings.HasPrefix(file, "/dev/disk")
}

func isHelpOrVersionQuery(step Step, args words) bool {
	return args.hasAny("--help") || step.Template == "xcodebuild" && args.hasAny("-list -showBuildSettings -showdestinations") ||
		len(args) == 1 && args.hasAny("--version -version")
}

func isDryRun(step Step, args words) bool {
	switch program, subcommand, _ := strings.Cut(step.Template, " "); {
	case program == "git" && containsWord("clean push", subcommand), program == "rsync", program == "make":
		return args.hasFlag("-n --dry-run")
	case program == "ansible-playbook":
		return args.hasFlag("-C --check --syntax-check --list-tasks --list-hosts")
	case program == "goreleaser":
		return args.hasFlag("--snapshot")
	}
	return args.hasFlag("--dry-run --dryrun -WhatIf --noop")
}
