package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"

	"spotter/bench/corpus"
	"spotter/internal/codec"
	"spotter/internal/fsutil"
	"spotter/internal/turn"
)

// turnSource holds the input turns. One session in five is held out of the stores, so that the hook is timed on new turns.
type turnSource struct{ stored, heldOut []turn.Turn }

func readSource(paths []string) (s turnSource) {
	var turns []turn.Turn
	for _, path := range paths {
		text, err := fsutil.ReadText(path)
		if err != nil {
			log.Fatal(err)
		}
		entries, err := corpus.Parse(text)
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		for _, entry := range entries {
			turns = append(turns, entry.Turn)
		}
	}
	if len(paths) == 0 {
		turns = generateTurns(4000)
	}
	for _, t := range turns {
		t.Project = "/projects/" + t.Project
		switch {
		case t.Prompt == "":
		case codec.Hash(t.Session)%5 == 0:
			s.heldOut = append(s.heldOut, t)
		default:
			s.stored = append(s.stored, t)
		}
	}
	if len(s.stored) == 0 || len(s.heldOut) == 0 {
		log.Fatal("the input files have too few sessions to hold any out")
	}
	return s
}

// cycleTurn returns turn n of count turns spread over the last 80 days. It cycles
// through turns, with new session ids in each cycle.
func cycleTurn(turns []turn.Turn, n, count int) turn.Turn {
	const span = 80 * 24 * time.Hour
	t := turns[n%len(turns)]
	t.ID, t.Session = int64(n), fmt.Sprint(t.Session, "-", n/len(turns))
	t.Time = time.Now().Add(-span / time.Duration(count) * time.Duration(count-n))
	return t
}

// generateTurns returns count synthetic turns: 80% unique requests with
// Zipf-distributed words, and 20% from three recurring tasks.
func generateTurns(count int) []turn.Turn {
	random := rand.New(rand.NewPCG(1, 2))
	ranks := rand.NewZipf(random, 1.1, 4, 5000)
	generateWord := func() string {
		n := ranks.Uint64()
		return fmt.Sprintf("%cu%ci%c", 'b'+n%20, 'b'+n/20%20, 'b'+n/400)
	}
	tasks := [][]string{
		{"commit and push", "git add -A && git commit -m 'Work'", "git push"},
		{"open a pr", "git push -u origin HEAD", "gh pr create --fill"},
		{"deploy to staging, and never use npm", "pnpm build", "fly deploy --app staging"},
	}
	turns := make([]turn.Turn, count)
	for i := range turns {
		lines := tasks[random.IntN(len(tasks))]
		t := turn.Turn{Agent: "claude", Session: fmt.Sprint(i / 6), Project: fmt.Sprint(i / 6 % 4)}
		if random.IntN(5) > 0 {
			words := make([]string, 3+random.IntN(30))
			for w := range words {
				words[w] = generateWord()
			}
			lines = []string{"fix the " + strings.Join(words, " "), "go test ./" + generateWord() + " 2>&1 | tail -20"}
			for range random.IntN(7) {
				file := "src/" + generateWord() + ".go"
				t.Calls = append(t.Calls, turn.Call{Tool: turn.Read, Target: file}, turn.Call{Tool: turn.Edit, Target: file})
			}
		}
		for _, command := range lines[1:] {
			t.Calls = append(t.Calls, turn.Call{Tool: turn.Shell, Target: command})
		}
		t.Prompt = lines[0]
		turns[i] = t
	}
	return turns
}
