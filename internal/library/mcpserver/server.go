// Package mcpserver serves the skill library over MCP, for agents that have no native skill support.
package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"spotter/internal/library"
	"spotter/internal/skill"
)

const instructions = "Skills are the user's own instructions for tasks that recur. Before you start on a task, " +
	"call skill_list. If a description fits the task, call skill_use and follow what it returns."

// New returns a server for the user-level skills and those of the project at checkout. The tools
// read the disk on every call, so a saved skill is visible immediately.
func New(checkout, version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "spotter", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	h := handlers{checkout}
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	mcp.AddTool(server, &mcp.Tool{
		Name: "skill_list", Annotations: readOnly,
		Description: "List the user's skills: the name of each, and when to use it.",
	}, h.listSkills)
	mcp.AddTool(server, &mcp.Tool{
		Name: "skill_use", Annotations: readOnly,
		Description: "Get the instructions of a skill, to follow them. It runs nothing.",
	}, h.useSkill)
	// MCP prompts are invoked only by the user, so they include the manual-only skills.
	for _, entry := range library.Open(checkout).Entries {
		if entry.ShadowedBy == nil {
			arguments := []*mcp.PromptArgument{{Name: "arguments", Description: entry.ExtraValue("argument-hint")}}
			server.AddPrompt(&mcp.Prompt{Name: entry.Name, Description: entry.Description, Arguments: arguments}, h.getPrompt)
		}
	}
	return server
}

type handlers struct{ checkout string }

type skillList struct {
	Skills []skillSummary `json:"skills"`
}

type skillSummary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (h handlers) listSkills(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, skillList, error) {
	list := skillList{Skills: []skillSummary{}}
	for _, entry := range library.Open(h.checkout).Entries {
		if entry.ShadowedBy == nil && !entry.IsManual {
			list.Skills = append(list.Skills, skillSummary{entry.Name, entry.Description})
		}
	}
	return nil, list, nil
}

type useRequest struct {
	Name      string `json:"name" jsonschema:"the skill's name, from skill_list"`
	Arguments string `json:"arguments,omitempty" jsonschema:"what the user said that the skill should work on"`
}

func (h handlers) useSkill(_ context.Context, _ *mcp.CallToolRequest, request useRequest) (*mcp.CallToolResult, any, error) {
	s, err := library.Find(h.checkout, request.Name)
	if err != nil {
		return nil, nil, err
	}
	if s.IsManual {
		return nil, nil, fmt.Errorf("only the user may start %s, by choosing this server's prompt of that name", s.Name)
	}
	return &mcp.CallToolResult{Content: []mcp.Content{renderSkill(s, request.Arguments)}}, nil, nil
}

func (h handlers) getPrompt(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	s, err := library.Find(h.checkout, request.Params.Name)
	if err != nil {
		return nil, err
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: renderSkill(s, request.Params.Arguments["arguments"])}}}, nil
}

func renderSkill(s skill.Skill, arguments string) mcp.Content {
	text := s.ExpandBody(arguments, strings.Fields(arguments))
	if s.Dir() != "" {
		text += "\n\nThis skill's own files are in " + s.Dir()
	}
	return &mcp.TextContent{Text: text}
}
