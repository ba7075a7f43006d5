package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// testHome is a home directory in which a test creates repositories.
type testHome struct {
	*testing.T
	directory       string
	repositoryCount int
	filesByRoot     map[string][]string
}

func newTestHome(t *testing.T) *testHome {
	directory, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", directory)
	t.Setenv("USERPROFILE", directory)
	return &testHome{T: t, directory: directory, filesByRoot: map[string][]string{}}
}

func (h *testHome) getPath(name string) string { return filepath.Join(h.directory, name) }

func (h *testHome) assertNoError(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *testHome) writeFile(name, text string) {
	h.assertNoError(os.MkdirAll(filepath.Dir(h.getPath(name)), 0o700))
	h.assertNoError(os.WriteFile(h.getPath(name), []byte(text), 0o600))
}

// createRepository takes remotes as "NAME URL".
func (h *testHome) createRepository(name string, remotes ...string) Entry {
	config := "[core]\n\tbare = false\n"
	for _, remote := range remotes {
		remoteName, url, _ := strings.Cut(remote, " ")
		config += "[remote \"" + remoteName + "\"]\r\n\turl = " + url + "\r\n"
	}
	h.writeFile(name+"/.git/config", config)
	h.writeFile(name+"/.git/description", "")
	h.repositoryCount++
	created := time.Date(2026, 1, h.repositoryCount, 0, 0, 0, 0, time.UTC)
	h.assertNoError(os.Chtimes(h.getPath(name+"/.git/description"), created, created))
	return Inspect(h.getPath(name))
}

// assertProjects resolves recorded in the working directory currentName, and compares the projects of all returned entries.
func (h *testHome) assertProjects(currentName string, recorded []Entry, expected ...string) []Entry {
	h.Helper()
	resolved, err := Resolver{
		CurrentRoot: h.getPath(currentName),
		IsExcluded:  func(root string) bool { return filepath.Base(root) == "excluded" },
		LoadFiles:   func([]string) (map[string][]string, error) { return h.filesByRoot, nil },
	}.Resolve(recorded)
	h.assertNoError(err)
	var actual []string
	for _, entry := range resolved {
		actual = append(actual, filepath.ToSlash(strings.TrimPrefix(entry.Project, h.directory+string(filepath.Separator))))
	}
	if strings.Join(actual, " ") != strings.Join(expected, " ") {
		h.Errorf("root %s: projects = %q, expected %q", recorded[len(recorded)-1].Root, actual, expected)
	}
	return resolved
}

func TestClonesShareOneProject(t *testing.T) {
	h := newTestHome(t)
	original := h.createRepository("shop", "origin git@example.com:acme/shop.git")
	for remotes, expected := range map[string]string{
		"origin https://dev:password@example.com/Acme/shop/":                     "shop",
		"origin ssh://git@example.com:2222/acme/shop.git":                        "shop",
		"hub example.com:acme/shop":                                              "shop",
		"origin git@example.com:dev/shop,upstream https://example.com/acme/shop": "shop",
		"origin " + filepath.ToSlash(original.Root):                              "shop",
		"origin ../shop": "shop",
		"origin git@example.com:acme/shop-api.git":                                "other",
		"origin git@example.org:acme/shop.git":                                    "other",
		"origin git@example.com:acme/blog,template https://example.com/acme/shop": "other",
		"origin ../other": "other",
	} {
		t.Log(remotes)
		h.assertProjects("", []Entry{original, h.createRepository("other", strings.Split(remotes, ",")...)}, "shop", expected)
	}
}

func TestRenamedRepositoryKeepsItsProject(t *testing.T) {
	h := newTestHome(t)
	recorded := []Entry{h.createRepository("src/blog"), h.createRepository("src/shop", "origin example.com:shop")}
	h.assertNoError(os.Rename(h.getPath("src/shop"), h.getPath("src/store")))
	h.writeFile("src/store/.git/config", "[remote \"origin\"]\nurl = example.com:store\n")
	h.writeFile("src/shop/.idea/workspace.xml", "") // an editor recreates the old directory
	recorded = h.assertProjects("", recorded, "src/blog", "src/store", "src/store")

	h.writeFile("work/2026/.keep", "")
	h.assertNoError(os.Rename(h.getPath("src/store"), h.getPath("work/2026/front")))
	h.assertProjects("", recorded, "src/blog", "src/store", "src/store")
	h.assertProjects("work/2026/front", recorded, "src/blog", "work/2026/front", "work/2026/front", "work/2026/front")

	h.assertNoError(os.Rename(h.getPath("src/blog"), h.getPath("src/excluded")))
	h.assertProjects("", recorded[:1], "src/blog")
}

func TestDeletedRepositoryStaysSeparate(t *testing.T) {
	h := newTestHome(t)
	recorded := []Entry{h.createRepository("shop"), h.createRepository("shop-admin")}
	h.assertNoError(os.RemoveAll(h.getPath("shop-admin")))
	h.createRepository("blog") // may reuse the inode
	h.assertProjects("blog", recorded, "shop", "shop-admin")
}

func TestMissingDirectoryIsAttributedByEvidence(t *testing.T) {
	h := newTestHome(t)
	repositories := []Entry{h.createRepository("src/shop"), h.createRepository("src/shop-api")}
	h.writeFile("src/shop/.git/worktrees/a/gitdir", h.getPath("tmp/a/.git")+"\n")
	h.writeFile("src/shop/.git/refs/heads/feature/cart-badge", "")
	h.writeFile("src/shop/.git/refs/heads/docs", "")
	h.writeFile("src/shop/.git/packed-refs", "# pack-refs\n1a2b refs/heads/fix-tax\n3c4d refs/heads/shared-name\n")
	h.writeFile("src/shop-api/.git/refs/heads/shared-name", "")
	h.writeFile("src/shop-notes/todo.md", "")
	h.writeFile("src/shop.worktrees/.keep", "")
	files := []string{"cart/total.go", "cart/tax.go", "web/cart.html"}
	for _, file := range files {
		h.writeFile("src/shop/"+file, "")
	}
	h.filesByRoot[h.getPath("old/name")] = files
	h.filesByRoot[h.getPath("old/two")] = files[:2]
	h.filesByRoot[h.getPath("src/shop-ios")] = []string{"App/Cart.swift", "App/Tax.swift", "App/Main.swift"}

	for _, root := range []string{
		"src/shop-login", "src/shop.login/web", "src/shop.worktrees/login", ".codex/worktrees/1a2b/shop", "conductor/workspaces/shop/oslo",
		"tmp/a/web", "tmp/cart-badge", "tmp/feature-cart-badge", "src/fix-tax", "old/name",
	} {
		h.assertProjects("", append(repositories[:2:2], Inspect(h.getPath(root))), "src/shop", "src/shop-api", "src/shop")
	}
	h.assertProjects("", append(repositories[:2:2], Inspect(h.getPath("src/shop-api-login"))), "src/shop", "src/shop-api", "src/shop-api")
	for _, root := range []string{
		"src/shopping", "src/shop-notes", "src/shop-notes/deleted", "src/shop-ios", "clients/shop", "tmp/docs", "tmp/shared-name", "old/two",
	} {
		h.assertProjects("", append(repositories[:2:2], Inspect(h.getPath(root))), "src/shop", "src/shop-api", root)
	}
}

func TestAttributionPersistsAfterEvidenceIsRemoved(t *testing.T) {
	h := newTestHome(t)
	h.createRepository("shop")
	h.writeFile("shop/.git/refs/heads/fix-tax", "")
	resolved := h.assertProjects("", []Entry{Inspect(h.getPath("fix-tax"))}, "shop", "shop")
	h.assertNoError(os.Remove(h.getPath("shop/.git/refs/heads/fix-tax")))
	h.assertProjects("", resolved, "shop", "shop")
}

func TestIsWithinComparesWholePathElements(t *testing.T) {
	for directory, expected := range map[string]bool{"/srv/shop": true, "/srv/": true, "/": true, "/srv/sh": false, "/srv/shop/web": false, "": false} {
		if actual := IsWithin("/srv/shop", directory); actual != expected {
			t.Errorf("IsWithin(/srv/shop, %q) = %v", directory, actual)
		}
	}
}

func TestSelectRootsRequiresProofOfSameCheckout(t *testing.T) {
	h := newTestHome(t)
	oldName := h.createRepository("prototype")
	h.assertNoError(os.Rename(h.getPath("prototype"), h.getPath("shop")))
	h.writeFile("shop/.git/refs/heads/shop-fix", "")
	shop := Inspect(h.getPath("shop"))
	copied := Entry{Root: h.getPath("backup/shop"), Identity: shop.Identity}
	copied.Inode++
	entries := []Entry{shop, oldName.refresh(), copied}
	for _, name := range []string{"shop-fix", "shop.worktrees/a", "prototype/src", "shop-admin"} {
		entries = append(entries, Inspect(h.getPath(name)))
	}
	for directory, expected := range map[string]string{
		"shop":       "shop prototype shop-fix shop.worktrees/a prototype/src",
		"shop-admin": "shop-admin",
		"backup":     "backup/shop",
	} {
		roots, _ := SelectRoots(entries, h.getPath(directory))
		if actual := filepath.ToSlash(strings.ReplaceAll(strings.Join(roots, " "), h.directory+string(filepath.Separator), "")); actual != expected {
			t.Errorf("SelectRoots(%s) = %q, expected %q", directory, actual, expected)
		}
	}
}
