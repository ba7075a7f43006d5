package step

import (
	"slices"
	"strings"
	"testing"
)

// contentCommands write the word "marzipan" into a file.
var contentCommands = []string{
	`python3 -c "open('a.txt', 'w').write('marzipan')"`,
	`python3.12 -uc "print('marzipan', file=open('a', 'a'))"`,
	`python -c"from pathlib import Path; Path('a').write_text('marzipan')"`,
	`python -c "import json; json.dump({'a': 'marzipan'}, f)"`,
	`python -c "print('marzipan')" > a.txt`,
	`python -c "import sys; open('a', 'w').write(sys.argv[1])" marzipan`,
	`python -c "import os; os.system('echo marzipan > a')"`,
	`TEXT=marzipan python -c "import os; open('a', 'w').write(os.environ['TEXT'])"`,
	`python manage.py shell -c "open('a', 'w').write('marzipan')"`,
	`echo marzipan | python -c "import sys; open('a', 'w').write(sys.stdin.read())"`,
	`echo "open('a', 'w').write('marzipan')" | python3`,
	`python3 - <<< "open('a', 'w').write('marzipan')"`,
	`node -e "fs.appendFileSync('a', 'marzipan')"`,
	`node --input-type=module --eval="await writeFile('a', 'marzipan')"`,
	`node -p "'marzipan'" | tee a`,
	`bun -e "await Bun.write('a', 'marzipan')"`,
	`deno eval "Deno.writeTextFileSync('a', 'marzipan')"`,
	`npx tsx -e "writeFileSync('a', 'marzipan')"`,
	`ruby -e 'File.open("a", "w") { |f| f.puts "marzipan" }'`,
	`ruby -i -pe 'gsub(/a/, "marzipan")' a`,
	`bin/rails runner 'File.write("a", "marzipan")'`,
	`perl -0777pi.bak -e 's/a/marzipan/' a`,
	`perl -i -lpe 's/marzipan/b/' a`,
	`perl -e 'open(F, ">a");' -e 'print F "marzipan"'`,
	`php -r 'file_put_contents("a", "marzipan");'`,
	`Rscript -e 'cat("marzipan", file="a")'`,
	`lua -e 'io.open("a", "w"):write("marzipan")'`,
	`sed -i '2a marzipan' a`,
	`sed -i '' -e 's/a/b/' -e 's/c/marzipan/' a`,
	`sed -i .bak 's/a/marzipan/' a`,
	`sed -Ei.bak 's/a/marzipan/' a`,
	`sed --in-place --expression='s/a/marzipan/' a`,
	`sed 's/a/marzipan/' a > b`,
	`sed 's/a/marzipan/' -i a`,
	`find . -name '*.md' -exec sed -i 's/a/marzipan/' {} +`,
	`grep -l a . | xargs sed -i 's/a/marzipan/'`,
	`for f in *.md; do sed -i 's/a/marzipan/' "$f"; done`,
	`awk 'BEGIN { print "marzipan" > "a" }'`,
	`awk -v line=marzipan '{ print } END { print line }' a > b`,
	`gawk -i inplace '{ sub(/a/, "marzipan") } 1' a`,
	`jq '.name = "marzipan"' a.json | sponge a.json`,
	`jq --arg v marzipan '.name = $v' a.json > b.json`,
	`yq -i '.name = "marzipan"' a.yml`,
	`sd old marzipan a.txt`,
	`vim -es -c '%s/a/marzipan/' -c wq a`,
	`printf '1i\nmarzipan\n.\nw\n' | ed -s a`,
	`git apply <<< '+marzipan'`,
	`echo '+marzipan' | patch -p1`,
	`cp <(echo marzipan) a`,
	`tee a < <(echo marzipan)`,
	`install -m 600 /dev/stdin a <<< marzipan`,
	`echo 'echo marzipan > a' | sh`,
	`sh -c 'echo marzipan' > a`,
	`TEXT='marzipan cake'; echo "$TEXT" > a`,
	`pwsh -Command "Set-Content -Path a 'marzipan'"`,
	`pwsh -c "'marzipan' | Out-File a"`,
	`pwsh -c "[IO.File]::WriteAllText('a', 'marzipan')"`,
	`powershell -Command "(Get-Content a) -replace 'b', 'marzipan' | Set-Content a"`,
	`New-Item a -ItemType File -Value marzipan`,
	`$text = 'marzipan'; Set-Content a $text`,
	`"marzipan" > a`,
	`cmd /c "echo marzipan > a"`,
	`uv run --with x python -c "open('a', 'w').write('marzipan')"`,
	`pnpm with-env node -e "fs.writeFileSync('a', 'marzipan')"`,
	`docker exec app sed -i 's/a/marzipan/' a`,
	`docker run --rm -v .:/w python:3 python -c "open('a', 'w').write('marzipan')"`,
	`docker run --rm node node -e "fs.writeFileSync('a', 'marzipan')"`,
	`docker run --rm alpine sh -c 'echo marzipan > a'`,
	`kubectl exec pod -- perl -pi -e 's/a/marzipan/' a`,
	`ssh host sed -i 's/a b/c marzipan/' a`,
	`vagrant ssh -c 'echo marzipan > a'`,
	// As an earlier release stored them.
	`python -c "text = 'marzipan…" && ls`,
	`node -e "const text = 'marzipan …`,
}

func TestInlineContentIsOmitted(t *testing.T) {
	for _, command := range contentCommands {
		quoted := "'" + strings.ReplaceAll(command, "'", `'\''`) + "'"
		for _, variant := range []string{command, "bash -lc " + quoted, "ssh host " + quoted} {
			stored := TruncateCommand(variant, redactNothing)
			if strings.Contains(stored, "marzipan") {
				t.Errorf("TruncateCommand(%q) = %q", variant, stored)
			}
			if again := TruncateCommand(stored, redactNothing); again != stored {
				t.Errorf("TruncateCommand(%q) = %q, expected no change", stored, again)
			}
		}
	}
}

func TestCommandsWithoutContentAreUnchanged(t *testing.T) {
	for _, command := range []string{
		`python -c "import sys; print(sys.version)"`,
		`python -c "import json; print(json.load(open('a.json'))['a'])"`,
		`python tool.py -c config.yml > out.txt`,
		`python -m pytest -c setup.cfg > out.txt`,
		`node -e "process.stdout.write(require('./package.json').version)"`,
		`node -p "[1].map(x => x > 0)"`,
		`perl -Mstrict -ne 'print if /todo/' a`,
		`sed -n '/start/,/end/p' a`,
		`sed -n 1,20p a > b`,
		`sed -i 3d a`,
		`sed -i -f edits.sed a`,
		`awk '$3 > 100 { print "large", $1 } $3 > 5' a`,
		`awk '{ print $1 }' a > b`,
		`jq -r '.items[].name' a.json > names.txt`,
		`grep sed -i notes.txt`,
		`git commit -m "use sed -i 's/a/b/' and echo x > y"`,
		`psql -c "select 1" > out.txt`,
		`"$BIN" > out.txt`,
		`bun test > out.txt`,
		`npm install --save-dev tsx > install.log`,
	} {
		if stored := TruncateCommand(command, redactNothing); stored != command {
			t.Errorf("TruncateCommand(%q) = %q", command, stored)
		}
	}
}

func TestOmissionKeepsSteps(t *testing.T) {
	for _, command := range []string{
		`sed -i '' 's/1/2/' package.json && git commit -am bump`,
		`perl -pi -e 's/1/2/' Cargo.toml`,
		`yq -i '.a = "b"' chart.yaml && git push --force`,
		`python -c "open('a', 'w').write('b')" && make test`,
	} {
		if actual, expected := formatSteps(parseShellCall(TruncateCommand(command, redactNothing))), formatSteps(parseShellCall(command)); actual != expected {
			t.Errorf("%q: steps are %s, expected %s", command, actual, expected)
		}
	}
}

func TestOmittedDestructiveCodeIsDangerous(t *testing.T) {
	for _, command := range []string{
		`python -c "import shutil; shutil.rmtree('data'); open('a', 'w').write('marzipan')"`,
		`node -e "fs.rmSync('data', {recursive: true}); console.log('marzipan')" > log`,
		`python -c "shutil.rmtree('data') # ` + strings.Repeat("marzipan ", 80) + `"`,
		`echo 'DROP TABLE marzipan' | psql app > log`,
		`bash -c "rm -rf data; sed -i 's/a/marzipan/' a"`,
		`ls ) ; echo marzipan > a; git push --force`,
	} {
		stored := TruncateCommand(command, redactNothing)
		if strings.Contains(stored, "marzipan") || !slices.ContainsFunc(parseShellCall(stored), func(s Step) bool { return s.Dangerous }) {
			t.Errorf("TruncateCommand(%q) = %q with steps %s", command, stored, formatSteps(parseShellCall(stored)))
		}
		if again := TruncateCommand(stored, redactNothing); again != stored {
			t.Errorf("TruncateCommand(%q) = %q, expected no change", stored, again)
		}
	}
}
