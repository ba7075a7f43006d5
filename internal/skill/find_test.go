package skill

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkFindThousand(b *testing.B) {
	root := b.TempDir()
	for i := range 1000 {
		s := Skill{Name: fmt.Sprint("skill-", i), Description: strings.Repeat("Ship a release when asked. ", 8), Body: strings.Repeat("1. Run `make check`, and read what it prints.\n", 100)}
		dir := filepath.Join(root, s.Name)
		if err := (Files{FileName: {Data: []byte(s.Markdown())}}).Write(dir); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		if found, _ := Find(SearchPaths{Skills: []string{root}}); len(found) != 1000 {
			b.Fatalf("found %d", len(found))
		}
	}
}
