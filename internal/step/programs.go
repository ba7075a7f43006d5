package step

// Programs without subcommands.
const (
	// builtins produce no step.
	builtins = "echo printf true false : test [ [[ export unset set shopt source . alias exit return break continue " +
		"sleep wait read local declare trap popd clear history shift umask ulimit yes write-host write-output start-sleep"
	readOnlyPrograms = "ls ll la l dir cat bat head tail less more wc grep egrep fgrep rg ag ack find fd fdfind tree eza exa lsd " +
		"stat file du df pwd which whereis where type command whoami id groups hostname uname date cal uptime env printenv " +
		"ps pgrep top htop btop lsof netstat ss free sort uniq cut tr awk gawk sed gsed jq yq xq fx column paste join " +
		"comm diff delta cmp nl tac rev fold fmt seq expr bc xxd od hexdump strings base64 basename dirname realpath readlink " +
		"md5 md5sum sha1sum sha256sum shasum cksum man tldr dig nslookup host ping traceroute nc journalctl dmesg " +
		"tokei cloc scc nm otool ldd objdump readelf sw_vers mdfind mdls zcat zgrep iconv pbpaste fzf xargs mktemp uuidgen " +
		"nproc nvidia-smi ffprobe identify pdftotext json.tool jobs tig lazygit k9s z findstr get-childitem get-content " +
		"select-string select-object where-object foreach-object sort-object measure-object format-table format-list " +
		"get-item get-location get-command get-process test-path resolve-path out-string out-null convertfrom-json " +
		"gci gc select measure"
	checkPrograms = "pytest py.test unittest tox nox coverage mypy pyright basedpyright ty ruff black isort flake8 pylint bandit " +
		"py_compile compileall jest vitest mocha ava karma cypress tsc vue-tsc tsgo svelte-check eslint oxlint oxfmt biome " +
		"prettier stylelint knip markdownlint markdownlint-cli2 cspell codespell vale esbuild webpack rollup tsup " +
		"gofmt gofumpt goimports golangci-lint staticcheck govulncheck gosec gotestsum rustfmt rustc rspec rubocop " +
		"standardrb brakeman phpunit pest phpstan psalm phpcs php-cs-fixer pint swiftlint swiftformat swiftc xcodebuild " +
		"ktlint detekt javac kotlinc gcc g++ cc clang clang++ clang-format clang-tidy cmake ctest ninja meson msbuild " +
		"shellcheck shfmt bats hadolint yamllint actionlint tflint checkov trivy semgrep gitleaks sqlfluff luacheck stylua " +
		"ts-prune depcheck madge size-limit deptry vulture pip-audit ansible-lint kubeconform tfsec swift-format " +
		"pre-commit prek lefthook lint-staged commitlint hyperfine"
	// outputFormatters reformat the output of a build.
	outputFormatters = "xcpretty xcbeautify tparse prettier pino-pretty"
	interpreters     = "python py pypy node tsx ts-node ruby perl php lua rscript julia elixir osascript"
	// simpleEffectPrograms have no subcommands, so their first argument is a value.
	simpleEffectPrograms = "rm rmdir mv cp ln mkdir chmod chown chgrp kill pkill killall open xdg-open code cursor tar zip unzip " +
		"gzip gunzip rsync scp sftp ssh dd truncate shred trash install pbcopy xclip say ffmpeg convert magick pandoc " +
		"codesign createdb dropdb pg_dump pg_restore mysqldump mongodump mongorestore ssh-keygen ssh-add uvicorn " +
		"gunicorn robocopy xcopy ri remove-item copy-item move-item new-item del rd"
	httpClients     = "curl wget http https xh invoke-webrequest invoke-restmethod iwr irm"
	databaseClients = "psql pgcli mysql mariadb sqlite3 duckdb sqlcmd clickhouse clickhouse-client mongo mongosh " +
		"redis-cli valkey-cli cqlsh snowsql"
	// packageBinaries are the values of NAME for which `pnpm NAME` runs a program instead of a package script.
	packageBinaries = "prisma drizzle-kit playwright wrangler vercel changeset turbo nx next vite expo supabase tsx"

	packageFlags = "--filter -F -C --dir --prefix --cwd --workspace --package --registry --loglevel"
)

// toolSpec describes a program with subcommands. Its lists contain only the subcommands that classifyName would
// misclassify. "a/b" is a nested subcommand, and "a/*" matches every subcommand of a.
type toolSpec struct {
	valueFlags            string // flags that take a value
	maxDepth              int    // maximum subcommand depth, not counting groups
	groups                string // subcommands that have subcommands
	aliases               string // alias=subcommand
	runsScripts           bool   // `tool run x` is `tool x`
	hasMultipleTargets    bool   // each operand is a target to run
	managesInfrastructure bool   // it modifies a shared cluster or cloud account
	defaultClass          Class  // the class of a command without a subcommand

	reads, checks, effects, dangerous string
}

func findToolSpec(program string) (toolSpec, bool) {
	for _, table := range [...]func(string) *toolSpec{findVersionControlSpec, findLanguageToolSpec, findTaskRunnerSpec, findInfrastructureSpec} {
		if t := table(program); t != nil {
			return *t, true
		}
	}
	return toolSpec{}, false
}

func findVersionControlSpec(program string) *toolSpec {
	switch program {
	case "git":
		return &toolSpec{
			valueFlags: "-C -c --git-dir --work-tree -m", groups: "stash remote worktree submodule lfs bisect sparse-checkout",
			reads: "blame grep rev-parse rev-list ls-files ls-tree ls-remote merge-base merge-tree shortlog reflog " +
				"for-each-ref name-rev check-ignore cherry fsck whatchanged range-diff",
			effects: "format-patch worktree/prune remote/prune", dangerous: "filter-branch filter-repo stash/clear",
		}
	case "gh", "glab":
		return &toolSpec{
			valueFlags: "-R --repo", maxDepth: 2, reads: "search/* pr/checks run/download release/download auth/token",
			dangerous: "release/create pr/merge mr/merge release/upload repo/archive secret/set variable/set",
		}
	case "jj", "hg", "svn", "sl", "gt":
		return &toolSpec{
			valueFlags: "-R -r -m", groups: "git bookmark op branch stack", reads: "st blame annotate", effects: "describe git/fetch resolve",
		}
	}
	return nil
}

func findLanguageToolSpec(program string) *toolSpec {
	switch program {
	case "npm", "pnpm", "yarn", "bun", "deno":
		return &toolSpec{
			valueFlags: packageFlags, runsScripts: true, groups: "task pm cache config npm", aliases: "i=install t=test rm=remove",
			defaultClass: Effect, effects: "ci version prune watch", dangerous: "deprecate",
		}
	case "go":
		return &toolSpec{valueFlags: "-C", groups: "mod tool work", reads: "doc env mod/graph", checks: "mod/tidy fix", effects: "get"}
	case "cargo":
		return &toolSpec{
			valueFlags: "--manifest-path -p -Z", groups: "nextest insta sqlx migrate database",
			aliases: "b=build t=test c=check r=run", reads: "metadata", checks: "doc nextest/* deny machete udeps tarpaulin miri",
		}
	case "uv", "pip", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda", "mamba", "pixi", "twine":
		return &toolSpec{
			valueFlags: "--directory --project -C", groups: "pip tool env python", reads: "freeze pip/freeze", effects: "version", dangerous: "upload",
		}
	case "gem", "bundle", "composer", "pod", "mix", "swift", "dart", "flutter", "zig", "stack", "cabal", "rustup":
		return &toolSpec{
			groups: "package pub trunk", checks: "credo dialyzer",
			effects: "pub/get deps.get package/resolve", dangerous: "push trunk/push",
		}
	case "dotnet":
		// `dotnet publish` only builds into a local directory.
		return &toolSpec{groups: "ef database migrations nuget tool", checks: "publish pack", dangerous: "nuget/push"}
	case "rails", "artisan", "manage.py", "django-admin", "flask", "alembic", "prisma", "drizzle-kit", "knex", "goose", "dbt":
		return &toolSpec{
			groups: "db migrate", reads: "routes showmigrations current",
			dangerous: "flush downgrade down reset db/push push migrate/deploy db:schema:load",
		}
	case "next", "vite", "astro", "nuxt", "ng", "expo", "playwright", "changeset", "hugo", "mkdocs":
		return &toolSpec{defaultClass: Effect, effects: "version"}
	case "brew", "apt", "apt-get", "dnf", "yum", "apk", "winget", "choco", "nix", "asdf", "nvm":
		return &toolSpec{groups: "services flake"}
	}
	return nil
}

func findTaskRunnerSpec(program string) *toolSpec {
	switch program {
	case "make", "gmake", "just", "task", "rake", "mage", "invoke":
		return &toolSpec{valueFlags: "-C -f -d --directory --file --justfile", hasMultipleTargets: true, defaultClass: Checks, checks: "all"}
	case "mise", "turbo", "nx", "lerna", "moon":
		return &toolSpec{valueFlags: "-C --cd --filter -F --scope", runsScripts: true, reads: "tasks which where env current"}
	case "mvn", "mvnw", "gradle", "gradlew", "sbt", "bazel", "bazelisk":
		return &toolSpec{valueFlags: "-pl -f -P -p -x --tests", groups: "clean", hasMultipleTargets: true, defaultClass: Checks, checks: "package clean/package"}
	case "fastlane":
		return &toolSpec{groups: "ios android mac", hasMultipleTargets: true, effects: "snapshot screenshot", dangerous: "beta deliver pilot supply"}
	}
	return nil
}

func findInfrastructureSpec(program string) *toolSpec {
	switch program {
	case "docker", "podman", "nerdctl", "docker-compose":
		return &toolSpec{
			valueFlags: "-f --file -p --project-name --profile --env-file --context -H",
			groups:     "compose image container volume network system buildx builder stack service",
			reads:      "images stats port config compose/config system/df",
			dangerous:  "push compose/push image/push volume/rm stack/rm service/update service/rm",
		}
	case "kubectl", "oc", "k":
		return &toolSpec{
			valueFlags: "-n --namespace --context --kubeconfig -f -l -o", groups: "rollout config auth", managesInfrastructure: true,
			reads:     "events api-resources auth/can-i config/current-context",
			dangerous: "apply replace patch scale drain set rollout/restart rollout/undo",
		}
	case "helm", "helmfile":
		return &toolSpec{
			valueFlags: "-n --namespace --kube-context -f -e", groups: "repo dependency",
			checks: "template", dangerous: "install upgrade uninstall push apply sync",
		}
	case "terraform", "tofu", "terragrunt", "pulumi", "cdk", "sam", "sst", "serverless", "sls":
		return &toolSpec{
			groups: "state workspace stack run-all", managesInfrastructure: true, reads: "output",
			checks: "plan preview synth", dangerous: "apply run-all/apply up remove state/rm state/push",
		}
	case "aws":
		return &toolSpec{
			valueFlags: "--profile --region --output --endpoint-url", maxDepth: 2, managesInfrastructure: true, reads: "logs/tail dynamodb/scan",
			dangerous: "s3/rm s3/rb lambda/update-function-code ecs/update-service ec2/run-instances",
		}
	case "gcloud", "az", "doctl", "gsutil", "bq", "argocd", "flux", "eksctl", "istioctl", "nomad", "vault":
		return &toolSpec{
			valueFlags: "--project --region --zone --subscription", maxDepth: maxSubcommands,
			managesInfrastructure: true, dangerous: "rm storage/rm app/sync webapp/up job/run",
		}
	case "fly", "flyctl", "vercel", "netlify", "wrangler", "firebase", "heroku", "railway", "supabase", "eas", "kamal":
		return &toolSpec{
			valueFlags: "-a --app -c --config -e --env --project", defaultClass: Effect, managesInfrastructure: program != "supabase", reads: "tail releases",
			groups:    "apps machine secrets secret env pages d1 kv r2 db migration migrations functions volumes",
			dangerous: "up launch submit db/push pg:reset",
		}
	case "stripe", "twilio", "shopify", "doppler", "consul", "etcdctl", "s3cmd", "cf", "hcloud", "linode-cli", "oci", "openstack":
		return &toolSpec{valueFlags: "--api-key --project-name -p --endpoints", maxDepth: 2, managesInfrastructure: true, dangerous: "push/* theme/push secrets/upload"}
	case "packer":
		// `packer build` starts cloud instances and stores an image there.
		return &toolSpec{checks: "inspect", dangerous: "build"}
	case "skaffold", "buf", "dvc", "huggingface-cli", "hf", "notarytool":
		return &toolSpec{dangerous: "run push gc upload submit"}
	case "systemctl", "launchctl", "pm2", "supervisorctl", "tmux", "adb", "simctl", "defaults":
		return &toolSpec{valueFlags: "-s -L", reads: "is-active is-enabled capture-pane devices logcat", dangerous: "reboot poweroff uninstall"}
	}
	return nil
}
