package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"spotter/internal/skill"
)

// mcpTestClient is an MCP SDK client connected to `spotter mcp` in a temporary home directory.
type mcpTestClient struct {
	t       *testing.T
	home    string
	session *mcp.ClientSession
}

func (client *mcpTestClient) saveSkill(s skill.Skill) {
	client.t.Helper()
	if err := (skill.Files{skill.FileName: {Data: []byte(s.Markdown())}}).Write(filepath.Join(client.home, ".claude", "skills", s.Name)); err != nil {
		client.t.Fatal(err)
	}
}

func newMCPTestClient(t *testing.T) *mcpTestClient {
	client := &mcpTestClient{t: t, home: t.TempDir()}
	client.saveSkill(skill.Skill{Name: "notes", Description: "Write release notes", Body: `Notes for $ARGUMENTS, by awk '{print \$1}'`})
	client.saveSkill(skill.Skill{Name: "deploy", Description: "Deploy the shop", Body: "Deploy to $0", IsManual: true})
	cmd := exec.Command("spotter", "mcp")
	cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
	cmd.Env = []string{"HOME=" + client.home, "USERPROFILE=" + client.home, "SPOTTER_HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
	var err error
	if client.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := client.session.Close(); err != nil {
			t.Errorf("close the MCP session: %v", err)
		}
	})
	return client
}

func (client *mcpTestClient) callTool(tool string, arguments map[string]any) (text string, isError bool) {
	client.t.Helper()
	result, err := client.session.CallTool(client.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		client.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestMCPListReloadsSkills(t *testing.T) {
	client := newMCPTestClient(t)
	if text, _ := client.callTool("skill_list", nil); text != `{"skills":[{"description":"Write release notes","name":"notes"}]}` {
		t.Errorf("listed %s", text)
	}
	client.saveSkill(skill.Skill{Name: "later", Description: "Saved meanwhile"})
	if text, _ := client.callTool("skill_list", nil); !strings.Contains(text, "Saved meanwhile") {
		t.Errorf("listed %s", text)
	}
}

func TestMCPUseReturnsBodyOrError(t *testing.T) {
	client := newMCPTestClient(t)
	text, isError := client.callTool("skill_use", map[string]any{"name": "notes", "arguments": "1.2"})
	if isError || !strings.HasPrefix(text, "Notes for 1.2, by awk '{print $1}'") || !strings.Contains(text, client.home) {
		t.Errorf("got %q", text)
	}
	for name, expected := range map[string]string{"../notes": "may hold only", "nothing": "no such skill", "deploy": "only the user", "": "no name"} {
		if text, isError := client.callTool("skill_use", map[string]any{"name": name}); !isError || !strings.Contains(text, expected) {
			t.Errorf("%q: got %q, expected %q", name, text, expected)
		}
	}
}

func TestMCPExposesManualSkillAsPrompt(t *testing.T) {
	result, err := newMCPTestClient(t).session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "deploy", Arguments: map[string]string{"arguments": "staging"}})
	if err != nil || !strings.HasPrefix(result.Messages[0].Content.(*mcp.TextContent).Text, "Deploy to staging") {
		t.Errorf("got %+v, %v", result, err)
	}
}
