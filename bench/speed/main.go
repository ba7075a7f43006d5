// Command speed times spotter's programs as whole processes, interleaved with an
// empty Go program, and prints the tables of docs/performance.md.
//
//	go run ./bench/speed [flags] [FILE.turns.jsonl ...]
//
// Without files, it generates synthetic turns. -tables selects the tables to print.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// benchmark is one benchmark run. All of its files are below dir.
type benchmark struct {
	dir   string
	turns turnSource
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("speed: ")
	sizes := flag.String("stored", "2000,20000,200000", "the stores' sizes in `turns`")
	probeCount := flag.Int("probes", 200, "`turns` to replay through the hook for each store")
	megabytes := flag.Int("import", 500, "`MB` of transcripts to import")
	tableNames := flag.String("tables", "hooks,commands,train,import,files", "the `tables` to print")
	keepDir := flag.String("keep", "", "work in this `directory` and keep it, for profiling")
	flag.Parse()

	b := benchmark{dir: *keepDir, turns: readSource(flag.Args())}
	getHomes := sync.OnceValue(func() (homes []benchHome) {
		for size := range strings.SplitSeq(*sizes, ",") {
			homes = append(homes, b.newPopulatedHome("stored", must(strconv.Atoi(size))))
		}
		return homes
	})
	tables := map[string]func(){
		"hooks":    func() { b.timeHooks(getHomes(), *probeCount) },
		"commands": func() { b.timeCommands(getHomes()) },
		"train":    func() { timeTraining(getHomes()) },
		"import":   func() { b.timeImport(*megabytes) },
		"files":    func() { b.timeFileInputs() },
	}
	for name := range strings.SplitSeq(*tableNames, ",") {
		if tables[name] == nil {
			log.Fatalf("-tables: unknown table %q; the tables are %s", name, flag.Lookup("tables").DefValue)
		}
	}
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "spotter-speed-"))
		defer os.RemoveAll(b.dir)
	}
	b.dir = must(filepath.Abs(b.dir))
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.dir+"/bin/",
		"spotter/cmd/...", "spotter/bench/speed/empty", "spotter/bench/speed/peak")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	panicOnError(build.Run())

	for name := range strings.SplitSeq(*tableNames, ",") {
		tables[name]()
	}
}

// panicOnError panics if err is not nil. Unlike log.Fatal, this runs the deferred cleanup.
func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	panicOnError(err)
	return value
}

func printHeader(titles ...string) {
	fmt.Println()
	printRow(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
