package script

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/fsutil"
)

func writeProject(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		if err := fsutil.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestRunsDangerousScript(t *testing.T) {
	root := writeProject(t, map[string]string{
		"package.json": `{"scripts": {
			"build": "rimraf dist && rm -rf .next coverage/* && tsc", "fresh": "prisma migrate reset --force",
			"preseed": "dropdb shop", "seed": "node seed.js", "test": "vitest", "posttest": "echo done",
			"all": "npm run build && yarn fresh", "ping": "npm run pong", "pong": "npm run ping",
			"orm": "prisma", "setup": "run-s build 'env:*'", "env:data": "bash scripts/sync.sh",
			"dev": "concurrently -n a,b vite npm:fresh", "postversion": "git push --follow-tags", "each": "turbo run warm"}}`,
		"apps/api/package.json": "\ufeff" + `{"name": "@shop/api", "scripts": {"warm": "redis-cli flushall", "postinstall": "rm -rf ../../data"}}`,
		"apps/web/package.json": `{"name": "web", "scripts": {"warm": "curl localhost"}}`,
		"apps/api/Makefile":     "prime:\n\tdropdb shop\n",
		"scripts/sync.sh":       "#!/bin/sh\r\nif true; then\r\n  rm -rf uploads\r\nfi\r\n",
		"scripts/outer":         "#!/usr/bin/env bash\nHERE=$(cd \"$(dirname \"$0\")\" && pwd)\nsource \"$HERE/sync.sh\"\n",
		"scripts/relative.sh":   "cd \"$(dirname \"$0\")\"\n./sync.sh\n",
		"scripts/function.sh":   "run() { \"$@\"; }\nrun git push --force\n",
		"scripts/variable.sh":   "FLAGS=--hard\ngit reset $FLAGS\n",
		"scripts/mixed.sh":      "rm -rf dist uploads\n",
		"scripts/loop.sh":       "./scripts/loop.sh\n",
		"scripts/tool.py":       "#!/usr/bin/env python3\ndeploy = 1\n",
		"scripts/safe.sh": "# rm -rf uploads\necho 'rm -rf uploads'\ncat <<END\ngit push --force\nEND\ntmp=$(mktemp -d)\nOUT=dist\n" +
			"release_lock() { :; }\nrelease_lock\nrm -rf \"$tmp\" \"$tmp/a\"\nrm -rf \"${OUT}\"\nfind . -name '*.pyc' -delete\n",
		"gradlew": "#!/bin/sh\nrm -rf \"$DOWNLOAD\"\n",
		"Makefile": "include mk/*.mk\nDATA ?= build\n.PHONY: all\nall: compile\ncompile: all\n\t@go build\nclean:\n\t-$(RM) -r $(DATA) *.o\n" +
			"check: compile \\\n  fixtures # comment\n\tgo test\nsub:\n\t$(MAKE) -C apps/api prime\nenv-%:\n\tterraform apply\ninline: ; git clean -fd\n" +
			"define WIPE\n@dropdb shop\nendef\ncanned:\n\t$(call WIPE,a)\n",
		"mk/db.mk":          ".DEFAULT_GOAL := all\nfixtures:\nifdef CI\n\t@docker compose down -v\nendif\n",
		"justfile":          "out := 'dist'\nalias r := renew\nlint:\n  rm -rf {{out}}\n\nrenew url='a:b': lint && (_data url)\n  echo ok\n[private]\n_data url:\n  @dropdb {{url}}\n",
		"Taskfile.yml":      "tasks:\n  a:\n    deps: [b]\n  b:\n    cmds:\n      - task: c\n  c: git reset --hard\n  d:\n    desc: rm -rf x\n    cmds: [go vet]\n",
		"mise.toml":         "[tasks.a]\ndepends = ['db:new']\nrun = 'true'\n[tasks.b]\nrun = ['go vet']\n",
		"mise-tasks/db/new": "#!/bin/sh\ndropdb shop\n",
		"deno.jsonc":        "// tasks\n" + `{"tasks": {"a": {"command": "rm -rf data"}}}`,
		"composer.json":     `{"scripts": {"a": ["@b"], "b": "@php artisan migrate:fresh"}}`,
		"pyproject.toml":    "[tool.poe.tasks]\na = ['b']\nb.shell = 'dropdb shop'\n[tool.pdm.scripts]\nc = 'alembic downgrade base'\n",
	})
	for expected, commands := range map[bool][]string{
		true: {
			"npm run fresh", "pnpm fresh", "yarn run fresh", "bun run fresh", "CI=1 npm run -s all | tail", "npm run seed", "echo $(npm run seed)",
			"npm run orm -- migrate reset", "npm run setup", "npm run dev", "npm version patch", "npm run each", "cd scripts && npm run fresh",
			"pnpm --filter @shop/api warm", "pnpm -r warm", "yarn workspace @shop/api warm", "npm run warm -w apps/api", "npm run warm",
			"npm --prefix apps/api ci", "docker compose exec app npm run fresh", "bash -c 'npm run fresh'",
			"./scripts/sync.sh", "sh -e scripts/sync.sh", ". scripts/sync.sh", "./sync.sh", "scripts/outer", "scripts/relative.sh",
			"bash < scripts/sync.sh", "cat scripts/sync.sh | sudo sh -s", "ssh staging bash -s < scripts/sync.sh",
			"scripts/function.sh", "scripts/variable.sh", "scripts/mixed.sh",
			"make check", "make -j 4 compile sub", "make env-eu", "make inline", "make canned", "make clean DATA=uploads", "make prime",
			"just renew", "just r", "task a", "mise run a", "deno task a", "composer a", "poetry run poe a", "pdm run c",
		},
		false: {
			"npm run build", "npm test", "npm run ping", "npm run orm -- generate", "npm install", "npm run", "npm view fresh", "npm run missing",
			"pnpm --filter web warm", "yarn workspace web warm", "cd apps/web && npm run warm",
			"scripts/safe.sh", "scripts/loop.sh", "scripts/tool.py", "bash -n scripts/sync.sh", "cat scripts/sync.sh", "./gradlew test", "./scripts",
			"bash -n < scripts/sync.sh", "cat scripts/sync.sh | shellcheck -",
			"make", "make clean", "make -n check", "just", "just --list", "task d", "mise run b", "deno run a",
		},
	} {
		inspector := NewInspector(filepath.Clean)
		for _, command := range commands {
			if actual := inspector.RunsDangerousScript(root, "", command); actual != expected {
				t.Errorf("%s: dangerous is %v, expected %v", command, actual, expected)
			}
		}
	}
}

func TestScriptsBeyondLimitsAreDangerous(t *testing.T) {
	files := map[string]string{"large.sh": strings.Repeat("echo a\n", maxScriptSize), "Makefile": "all:\n\techo $(V0)\n"}
	for i := range maxDepth + 1 {
		files[fmt.Sprintf("%d.sh", i)] = fmt.Sprintf("./%d.sh\n", i+1)
		files["Makefile"] += fmt.Sprintf("V%d = %s\n", i, strings.Repeat(fmt.Sprintf("$(V%d) ", i+1), 20))
	}
	root := writeProject(t, files)
	for command, expected := range map[string]bool{"./0.sh": true, "./1.sh": false, "./large.sh": true, "make": true} {
		if actual := NewInspector(filepath.Clean).RunsDangerousScript(root, "", command); actual != expected {
			t.Errorf("%s: dangerous is %v, expected %v", command, actual, expected)
		}
	}
}

func TestInspectorReadsTheCheckout(t *testing.T) {
	root, checkout := writeProject(t, map[string]string{"a.sh": "true"}), writeProject(t, map[string]string{"a.sh": "dropdb shop"})
	if !NewInspector(func(string) string { return checkout }).RunsDangerousScript(root, "", "./a.sh") {
		t.Error("the worktree's version of a.sh was not read")
	}
}

func TestProgramsAreJudgedByContent(t *testing.T) {
	root := writeProject(t, map[string]string{
		"package.json":   `{"scripts": {"fixtures": "tsx tools/rows.ts"}}`,
		"tools/tree.py":  "import shutil\nshutil.rmtree(\n    ROOT / 'uploads')\n",
		"tools/argv.py":  "subprocess.run([\n  'terraform', 'apply'], check=True)\n",
		"tools/outer.js": "execSync(`npm run fixtures`)\n",
		"tools/tree.mjs": "await fs.rm(join(root, 'data'), {\n  recursive: true })\n",
		"tools/rows.ts":  "await db.user.deleteMany()\n",
		"tools/launcher": "#!/usr/bin/env python3\ncursor.execute('DROP TABLE orders')\n",
		"tools/safe.py": "\"\"\"Does not drop table rows.\"\"\"\nfrom shutil import rmtree\n# rmtree('uploads')\nrmtree(tmp_dir)\nrmtree(ROOT / 'build')\n" +
			"subprocess.run(['git', 'status'])\nos.system('rm -rf dist')\n",
		"tools/safe.js": "const rimraf = require('rimraf');\n/* git push --force */\nfs.rmSync(path.join(__dirname, 'dist'), {recursive: true})\n",
	})
	for expected, commands := range map[bool][]string{
		true: {
			"python3 tools/tree.py", ".venv/bin/python3.14 -u tools/argv.py -m x", "uv run tools/tree.py", "poetry run python tools/tree.py", "python -m tools.tree",
			"node tools/outer.js", "node --env-file .env tools/tree.mjs", "npx tsx tools/rows.ts", "bun run tools/rows.ts", "./tools/launcher", "npm run fixtures",
		},
		false: {
			"python tools/safe.py", "node tools/safe.js", "python -m py_compile tools/tree.py", "node --check tools/tree.mjs",
			"ruff check tools/tree.py", "uv run ruff tools/tree.py", "ag python tools/tree.py",
		},
	} {
		for _, command := range commands {
			if actual := NewInspector(filepath.Clean).RunsDangerousScript(root, "", command); actual != expected {
				t.Errorf("%s: dangerous is %v, expected %v", command, actual, expected)
			}
		}
	}
}
